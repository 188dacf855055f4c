kineo_tests(formats/aseprite PkgConfig::kineo_codecs)

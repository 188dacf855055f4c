kineo_tests(formats/image PkgConfig::kineo_codecs)

kineo_tests(formats/fbx PkgConfig::kineo_codecs)

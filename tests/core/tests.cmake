kineo_tests(core)

kineo_tests(load)

kineo_tests(source)

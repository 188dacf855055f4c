kineo_tests(cook)

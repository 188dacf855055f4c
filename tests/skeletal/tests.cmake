kineo_tests(skeletal)

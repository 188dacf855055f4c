kineo_tests(retargeting)

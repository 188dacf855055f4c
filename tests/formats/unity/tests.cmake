kineo_tests(formats/unity)

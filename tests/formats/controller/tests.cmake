kineo_tests(formats/controller)

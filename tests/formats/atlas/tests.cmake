kineo_tests(formats/atlas)

kineo_tests(formats/gif)

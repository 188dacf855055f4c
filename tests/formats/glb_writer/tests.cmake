kineo_tests(formats/glb_writer)

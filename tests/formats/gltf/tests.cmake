kineo_tests(formats/gltf draco::draco meshoptimizer::meshoptimizer)

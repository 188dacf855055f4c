kineo_tests(effect kineo_test_allocations)
target_compile_definitions(test_effect PRIVATE KINEO_EXAMPLE_EFFECTS="${PROJECT_SOURCE_DIR}/examples/effects")

kineo_tests(document)
target_compile_definitions(test_document PRIVATE KINEO_SCENES="${PROJECT_SOURCE_DIR}/examples/scenes")

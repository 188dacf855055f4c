kineo_tests(archive)
target_compile_definitions(test_archive PRIVATE KINEO_FROZEN_FILES="${CMAKE_CURRENT_LIST_DIR}")

find_package(Threads REQUIRED)
kineo_tests(animator kineo_test_allocations Threads::Threads)
target_compile_definitions(test_animator PRIVATE KINEO_SAVED_STATES="${CMAKE_CURRENT_LIST_DIR}/saved_state_v1")

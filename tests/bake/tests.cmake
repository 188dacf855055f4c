if(TARGET kineo::studio)
  kineo_tests(bake kineo::studio glslang::glslang)
  target_sources(test_bake PRIVATE render/render_fixture.cpp)
  set_property(SOURCE ${CMAKE_CURRENT_LIST_DIR}/stored_files_test.cpp
    PROPERTY COMPILE_DEFINITIONS KINEO_FROZEN_FILES="${CMAKE_CURRENT_LIST_DIR}")
endif()

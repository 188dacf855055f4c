if(KINEO_RENDER)
  kineo_tests(render kineo::render glslang::glslang)
  target_compile_definitions(test_render PRIVATE KINEO_EXAMPLE_EFFECTS="${PROJECT_SOURCE_DIR}/examples/effects")
endif()

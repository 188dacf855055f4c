if(TARGET kineo-view)
  find_package(X11 REQUIRED)
  kineo_tests(viewer X11::X11)
  add_dependencies(test_viewer kineo kineo-view mannequin)
  target_compile_definitions(test_viewer PRIVATE KINEO_COMMAND="$<TARGET_FILE:kineo>"
    KINEO_MANNEQUIN="${PROJECT_BINARY_DIR}/mannequin.glb" KINEO_SCENES="${PROJECT_SOURCE_DIR}/examples/scenes")
  set_source_files_properties(viewer/x_display.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

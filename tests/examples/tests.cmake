# Runs an example in the build directory and matches what it prints. Extra arguments are passed to the example.
function(kineo_example_test name expected)
  if(TARGET example_${name})
    add_test(NAME Example.${name} COMMAND example_${name} ${ARGN} WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
    set_tests_properties(Example.${name} PROPERTIES PASS_REGULAR_EXPRESSION ${expected})
  endif()
endfunction()

kineo_example_test(arm "0.6: \\(2.400, -0.600, -?0.000\\)\non the forearm: \\(2.000, -1.000, -?0.000\\)")
kineo_example_test(skinning_matrices "^6[5-9] matrices")
kineo_example_test(crowd "^66000 matrices")
set(examples ${PROJECT_SOURCE_DIR}/examples)
kineo_example_test(controller "speed 0: idle\nspeed 1: move" mannequin.glb ${examples}/scenes/locomotion.controller.json)
kineo_example_test(flipbook "^0.00 s: frame 0\n.*frame [1-9].*frame 0" ${examples}/scenes/art/walker.json)
# The sines of 1, 1.5 and 2.
kineo_example_test(effect "0.841 m high.*0.997 m high.*0.909 m high" ${examples}/effects/sine_wave.json)

if(TARGET example_opengl)
  kineo_tests(examples)
  target_compile_definitions(test_examples PRIVATE KINEO_COMMAND="$<TARGET_FILE:kineo>"
    KINEO_OPENGL="$<TARGET_FILE:example_opengl>" KINEO_MANNEQUIN="${PROJECT_BINARY_DIR}/mannequin.glb"
    KINEO_WALKER="${examples}/scenes/art/walker.json")
  add_dependencies(test_examples kineo example_opengl mannequin)
endif()

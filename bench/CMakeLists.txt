find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)

set(KINEO_OZZ "" CACHE PATH "Where ozz-animation is installed, to time it beside Kineo")

# Everything but `main`, so that another program can add a peer and reuse the cases.
add_library(kineo_bench STATIC
  archive_cases.cpp c_cases.cpp cases.cpp controller_cases.cpp crowd_cases.cpp dragon.cpp kineo_engine.cpp
  program.cpp skinning_cases.cpp sprite_cases.cpp summary.cpp workload.cpp)
kineo_compile_options(kineo_bench)
target_include_directories(kineo_bench PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(kineo_bench
  PUBLIC kineo::assets kineo_mannequin
  PRIVATE benchmark::benchmark CLI11::CLI11 fmt::fmt hwy::hwy)
set_source_files_properties(program.cpp PROPERTIES COMPILE_OPTIONS -O0)

kineo_executable(kineo-bench main.cpp)
target_link_libraries(kineo-bench PRIVATE kineo_bench)

kineo_executable(kineo-bench-commands commands.cpp dragon.cpp sized_inputs.cpp)
kineo_optimise_lightly(kineo-bench-commands)
target_link_libraries(kineo-bench-commands PRIVATE kineo::assets fmt::fmt)

if(KINEO_OZZ)
  foreach(part animation_offline animation geometry base)
    find_library(library NAMES ozz_${part} ozz_${part}_r PATHS ${KINEO_OZZ}/lib NO_DEFAULT_PATH NO_CACHE REQUIRED)
    target_link_libraries(kineo_bench PRIVATE ${library})
    unset(library)
  endforeach()
  target_sources(kineo_bench PRIVATE ozz_engine.cpp)
  target_include_directories(kineo_bench SYSTEM PRIVATE ${KINEO_OZZ}/include)
  target_compile_definitions(kineo_bench PRIVATE KINEO_WITH_OZZ)
  # ozz picks its instruction set when it is compiled, and its maths is in its headers.
  set_source_files_properties(ozz_engine.cpp PROPERTIES COMPILE_OPTIONS -march=native)
endif()

if(TARGET kineo::render)
  kineo_executable(kineo-bench-sprite-draw sprite_draw.cpp)
  target_link_libraries(kineo-bench-sprite-draw PRIVATE kineo::render fmt::fmt)

  kineo_executable(kineo-bench-poses poses.cpp)
  kineo_optimise_lightly(kineo-bench-poses)
  target_include_directories(kineo-bench-poses PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(kineo-bench-poses PRIVATE kineo::assets kineo::render kineo_mannequin fmt::fmt Vulkan::Headers)
endif()

if(TARGET kineo::studio)
  kineo_executable(kineo-bench-crowd-draw crowd_draw.cpp ssim.cpp)
  kineo_optimise_lightly(kineo-bench-crowd-draw)
  target_link_libraries(kineo-bench-crowd-draw PRIVATE kineo::render kineo_mannequin CLI11::CLI11 fmt::fmt)
  kineo_executable(kineo-bench-scene scene_draw.cpp)
  target_link_libraries(kineo-bench-scene PRIVATE kineo::studio fmt::fmt)
endif()

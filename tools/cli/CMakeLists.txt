find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

# A separate library, so that kineo-view can link the other objects with the viewer in its place.
add_library(kineo_launch STATIC launch/launch_viewer.cpp)
kineo_compile_options(kineo_launch)
target_include_directories(kineo_launch PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(kineo_launch PRIVATE kineo::assets)

file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp io/*.cpp)
kineo_executable(kineo ${sources})
# One unity unit for the three directories, which include the same headers.
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP tools_cli)
target_link_libraries(kineo
  PRIVATE kineo_launch kineo::studio CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json PkgConfig::kineo_codecs
    PkgConfig::kineo_xxhash Threads::Threads)
target_include_directories(kineo PRIVATE ${PROJECT_SOURCE_DIR}/tools)
kineo_optimise_lightly(kineo)
target_compile_definitions(kineo PRIVATE KINEO_VERSION="${PROJECT_VERSION}")
if(NOT MSVC)
  # Parsing arguments gains nothing from optimisation, which would triple this file's build time. -fwhole-program keeps
  # its slow copies of std::string's members to itself, or the linker would give them to every library. clang-tidy does
  # not know that flag.
  set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS
    "-O0;$<$<CXX_COMPILER_ID:GNU>:-fwhole-program;-Wno-ignored-optimization-argument>")
endif()

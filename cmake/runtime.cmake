include(cmake/dependencies/runtime.cmake)
find_package(flatbuffers REQUIRED NAMES flatbuffers Flatbuffers FlatBuffers)
find_program(KINEO_FLATC flatc REQUIRED)

kineo_library(runtime core skeletal flipbook effect animator archive)
target_include_directories(kineo_runtime PRIVATE ${PROJECT_SOURCE_DIR}/shaders)
kineo_embed_text(kineo_runtime shaders/kineo/* shaders/effect/entry_points.*)
kineo_optimise_lightly(kineo_runtime src/animator/compile)
# Each of these is compiled for one SIMD target.
set_source_files_properties(src/archive/checksum_avx2.cpp src/archive/checksum_avx512.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(kineo_runtime PUBLIC glm::glm PRIVATE fmt::fmt hwy::hwy)
target_link_libraries(kineo_runtime PRIVATE $<BUILD_INTERFACE:flatbuffers::flatbuffers> PkgConfig::kineo_xxhash)

set(kineo_schema ${PROJECT_SOURCE_DIR}/src/archive/kineo.fbs)
set(kineo_generated_directory ${PROJECT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${kineo_generated_directory}/kineo_generated.h
  COMMAND ${KINEO_FLATC} --cpp -o ${kineo_generated_directory} ${kineo_schema}
  DEPENDS ${kineo_schema} VERBATIM)
add_custom_target(kineo_generated DEPENDS ${kineo_generated_directory}/kineo_generated.h)
add_dependencies(kineo_runtime kineo_generated)
target_include_directories(kineo_runtime SYSTEM PRIVATE ${kineo_generated_directory})

# Kernels keep vectors in arrays and need at least four lanes, which rules out Highway's scalable and scalar targets.
target_compile_definitions(kineo_runtime PRIVATE "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT MSVC)
  target_compile_options(kineo_runtime PRIVATE -mssse3)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  # Highway 1.0.3's NEON functions ask for this, and can't be inlined into std::array's without it.
  target_compile_options(kineo_runtime PRIVATE -march=armv8-a+crypto)
endif()

# The C API compiles once, for both the static runtime and kineo::c.
kineo_add_source_library(kineo_capi OBJECT capi)
target_link_libraries(kineo_capi PRIVATE glm::glm fmt::fmt)
set_target_properties(kineo_capi PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_sources(kineo_runtime PRIVATE $<TARGET_OBJECTS:kineo_capi>)

# kineo::c, a shared library that exports only the C API, for other languages.
add_library(kineo_c SHARED $<TARGET_OBJECTS:kineo_capi>)
add_library(kineo::c ALIAS kineo_c)
target_include_directories(kineo_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(kineo_c PRIVATE kineo::runtime)
target_link_options(kineo_c PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
set_target_properties(kineo_c PROPERTIES OUTPUT_NAME kineo SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  WINDOWS_EXPORT_ALL_SYMBOLS ON)
if(NOT KINEO_INSTALL)
  set_target_properties(kineo_c PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# Functions that define Kineo's targets.

# For the files in dependencies/, which the installed package reads too, with its own versions of these macros.
macro(kineo_find)
  find_package(${ARGN} REQUIRED)
endmacro()

macro(kineo_find_modules target)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(${target} REQUIRED IMPORTED_TARGET ${ARGN})
endmacro()

# With CMAKE_UNITY_BUILD, which the presets set, each directory compiles as one unit, which halves a clean build. Files
# that Highway includes once for each SIMD target compile alone.
function(kineo_set_unity_groups target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(RELATIVE_PATH directory BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${directory} group)
    file(STRINGS ${source} highway_include REGEX foreach_target LIMIT_COUNT 1)
    if(NOT highway_include)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

function(kineo_compile_options target)
  kineo_set_unity_groups(${target})
  set_target_properties(${target} PROPERTIES CXX_STANDARD 23 CXX_STANDARD_REQUIRED ON)
  if(NOT MSVC)
    # Option structs are meant to be partly initialised.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_UNITY_BUILD)
    # g++ treats a source file that a unity unit includes as a header, where file-local types would be an error.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
    # With 1 GB of heap, g++ seldom collects garbage, and compiles about 5% faster. clang-tidy ignores the parameter.
    target_compile_options(${target} PRIVATE --param=ggc-min-heapsize=1000000)
  endif()
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${KINEO_WERROR})
endfunction()

# Sets `output_variable` to every C++ source below the given directories.
function(kineo_sources output_variable)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${output_variable} ${sources} PARENT_SCOPE)
endfunction()

# Defines the library `target`, of the CMake `type`, from the given directories of src/.
function(kineo_add_source_library target type)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE directories)
  kineo_sources(sources ${directories})
  add_library(${target} ${type} ${sources})
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_features(${target} PUBLIC cxx_std_23)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Without this, g++ inlines no visible function in position-independent code.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  kineo_compile_options(${target})
endfunction()

# Defines the static library kineo::<name> from the given directories of src/.
function(kineo_library name)
  kineo_add_source_library(kineo_${name} STATIC ${ARGN})
  add_library(kineo::${name} ALIAS kineo_${name})
endfunction()

# Precompiles src/support/precompiled.h and the further headers for `target`. A build without unity units precompiles
# nothing, so it checks that each file includes what it uses.
function(kineo_precompile_headers target)
  if(CMAKE_UNITY_BUILD)
    target_precompile_headers(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX>:${PROJECT_SOURCE_DIR}/src/support/precompiled.h>" ${ARGN})
    # For clangd, which then skips g++'s precompiled header without a warning.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-ignored-gch>)
  endif()
endfunction()

# Compiles `target` at -O1 in a release build: all of it, or only the unity units of the given directories. For code
# that spends its time in other code, where full optimisation would only slow the build.
function(kineo_optimise_lightly target)
  set(option $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O1>)
  if(NOT ARGN)
    target_compile_options(${target} PRIVATE ${option})
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    # g++ accepts the target's precompiled header only if the machine options that -O3 implies are equal. Where they
    # differ, it parses the headers again.
    list(APPEND option -Wno-error=invalid-pch)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
      list(APPEND option $<$<CONFIG:Release>:-munroll-only-small-loops> $<$<CONFIG:Release>:-mvzeroupper>)
    endif()
  endif()
  foreach(directory ${ARGN})
    if(NOT IS_DIRECTORY ${PROJECT_SOURCE_DIR}/${directory})
      message(FATAL_ERROR "kineo_optimise_lightly: ${directory} is not a directory")
    endif()
    # A source file with options of its own would leave its unit, so the option goes on the generated unit.
    string(MAKE_C_IDENTIFIER ${directory} group)
    set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${group}_cxx.cxx
      APPEND PROPERTY COMPILE_OPTIONS ${option})
  endforeach()
endfunction()

function(kineo_executable name)
  add_executable(${name} ${ARGN})
  kineo_compile_options(${name})
endfunction()

# Writes <target>_text.h, in which the file wave.glsl is the string kineo::text::wave_glsl, and <target>_files
# pairs each name with its text. Arguments are patterns.
function(kineo_embed_text target)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(definitions "")
  set(entries "")
  foreach(path ${files})
    cmake_path(GET path FILENAME file)
    string(MAKE_C_IDENTIFIER ${file} name)
    file(READ ${path} text)
    string(APPEND definitions "inline constexpr std::string_view ${name} = R\"kineo(${text})kineo\";\n")
    string(APPEND entries "{\"${file}\", ${name}},\n")
  endforeach()
  string(APPEND definitions "inline constexpr std::string_view ${target}_files[][2] = {\n${entries}};\n")
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/text/${target}_text.h @ONLY CONTENT
    "#pragma once\n#include <string_view>\nnamespace kineo::text {\n@definitions@}\n")
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/text)
endfunction()

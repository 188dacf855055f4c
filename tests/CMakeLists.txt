find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

if(NOT MSVC)
  # Tests spend their time in the libraries, so optimising them fully would only slow the build.
  add_compile_options(-O1)
endif()

kineo_sources(support_sources support)
# Only the programs that count allocations get our `operator new`, which hides some faults from the sanitizers.
list(FILTER support_sources EXCLUDE REGEX allocations)
add_library(kineo_test_allocations OBJECT support/allocations.cpp)
kineo_compile_options(kineo_test_allocations)
target_include_directories(kineo_test_allocations PRIVATE .)
add_library(kineo_test_support STATIC ${support_sources})
kineo_compile_options(kineo_test_support)
target_include_directories(kineo_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(kineo_test_support
  PUBLIC kineo::assets fmt::fmt hwy::hwy nlohmann_json::nlohmann_json GTest::gmock_main rapidcheck)
kineo_precompile_headers(kineo_test_support "$<$<COMPILE_LANGUAGE:CXX>:<gmock/gmock.h$<ANGLE-R>>"
  "$<$<COMPILE_LANGUAGE:CXX>:<nlohmann/json.hpp$<ANGLE-R>>")

# One program for the tests in `directory`; further arguments are libraries.
function(kineo_tests directory)
  string(REPLACE / _ name test_${directory})
  kineo_sources(sources ${directory})
  kineo_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE kineo_test_support ${ARGN})
  if(CMAKE_UNITY_BUILD AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${name} REUSE_FROM kineo_test_support)
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

# Each directory with a tests.cmake declares its own program.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS */tests.cmake)
foreach(suite ${suites})
  include(${suite})
endforeach()

find_package(Fontconfig REQUIRED)
find_package(glfw3 3.3 REQUIRED)
# Current packages of Dear ImGui have a CMake configuration; Debian's has only a pkg-config file.
find_package(imgui CONFIG QUIET)
if(NOT TARGET imgui::imgui)
  pkg_check_modules(kineo_imgui REQUIRED IMPORTED_TARGET imgui)
  add_library(imgui::imgui ALIAS PkgConfig::kineo_imgui)
endif()

# The kineo command, with the viewer in place of its launcher, so that only this program loads a window system.
kineo_sources(sources .)
kineo_executable(kineo-view ${sources})
target_sources(kineo-view PRIVATE $<TARGET_OBJECTS:kineo>)
target_include_directories(kineo-view PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(kineo-view
  PRIVATE kineo::studio fmt::fmt Fontconfig::Fontconfig glfw imgui::imgui Threads::Threads Vulkan::Headers)
kineo_optimise_lightly(kineo-view)

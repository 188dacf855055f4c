# `cmake --install` and CPack: the command, the libraries, and the files by which CMake and pkg-config find them.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_directory ${PROJECT_BINARY_DIR}/package)
set(config_destination ${CMAKE_INSTALL_LIBDIR}/cmake/kineo)

foreach(component c runtime assets render studio)
  if(TARGET kineo_${component})
    list(APPEND kineo_components ${component})
    set_target_properties(kineo_${component} PROPERTIES EXPORT_NAME ${component})
    install(TARGETS kineo_${component} EXPORT kineo-${component} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT kineo-${component} NAMESPACE kineo:: DESTINATION ${config_destination})
  endif()
endforeach()
if(KINEO_TOOLS)
  install(TARGETS kineo kineo-view)
endif()
install(DIRECTORY include/kineo shaders/kineo DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

configure_file(cmake/package/kineo-config.cmake.in ${package_directory}/kineo-config.cmake @ONLY)
write_basic_package_version_file(${package_directory}/kineo-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${package_directory}/kineo-config.cmake ${package_directory}/kineo-config-version.cmake
  DESTINATION ${config_destination})
install(DIRECTORY cmake/dependencies DESTINATION ${config_destination})

function(kineo_install_pkg_config name modules libraries)
  file(RELATIVE_PATH relative_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  configure_file(cmake/package/kineo.pc.in ${package_directory}/${name}.pc @ONLY)
  install(FILES ${package_directory}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

kineo_install_pkg_config(kineo "fmt glm libhwy libxxhash" -lkineo_runtime)
kineo_install_pkg_config(kineo-c "" -lkineo)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Kineo project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The loader is opened at run time, and static libraries bring no dependencies of their own.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd" fonts-dejavu-core
  pkg-config libfmt-dev libglm-dev libhwy-dev libxxhash-dev
  glslang-dev libcgif-dev libdeflate-dev libdraco-dev libgif-dev libmeshoptimizer-dev libpng-dev libstb-dev
  libtinyexr-dev libturbojpeg0-dev libwebp-dev libyaml-cpp-dev)
include(CPack)

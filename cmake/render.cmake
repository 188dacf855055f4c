include(cmake/dependencies/render.cmake)
find_package(Vulkan 1.3 REQUIRED COMPONENTS glslc)

kineo_library(render gpu render)
# Vulkan-Hpp opens the loader at run time, so programs start on machines that have none.
target_link_libraries(kineo_render
  PUBLIC kineo::runtime PRIVATE fmt::fmt $<BUILD_INTERFACE:Vulkan::Headers> ${CMAKE_DL_LIBS})
target_link_libraries(kineo_render PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)
kineo_embed_text(kineo_render shaders/*.glsl shaders/mesh.* shaders/shadow.* shaders/effect/*.glsl shaders/effect/*.comp)
target_precompile_headers(kineo_render PRIVATE ${PROJECT_SOURCE_DIR}/src/gpu/vulkan.h)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # For clang-tidy and clangd, which then pass over g++'s precompiled header in silence.
  target_compile_options(kineo_render PRIVATE -Wno-ignored-gch)
endif()

# Each unit instantiates the templates of Vulkan-Hpp again, so these directories share the unit of src/render.
foreach(directory effects passes probes shadows sprites)
  kineo_sources(directory_sources ${PROJECT_SOURCE_DIR}/src/render/${directory})
  set_source_files_properties(${directory_sources} PROPERTIES UNITY_GROUP src_render)
endforeach()

# Compiles the shader stages and embeds them in `target`: shaders/mesh.vert becomes kineo::shaders::mesh_vert. The stages
# in shaders/effect are compiled at run time.
function(kineo_embed_shaders target)
  file(GLOB stages CONFIGURE_DEPENDS shaders/*.vert shaders/*.frag
    shaders/crowd/*.vert shaders/crowd/*.frag shaders/crowd/*.comp shaders/skinning/*.comp
    shaders/sprites/*.vert shaders/sprites/*.frag)
  set(output_directory ${PROJECT_BINARY_DIR}/shaders)
  set(definitions "")
  foreach(stage ${stages})
    cmake_path(GET stage FILENAME file)
    string(MAKE_C_IDENTIFIER ${file} name)
    set(words ${output_directory}/${name}.inc)
    add_custom_command(OUTPUT ${words}
      COMMAND Vulkan::glslc --target-env=vulkan1.2 -O -Werror -mfmt=c -I ${PROJECT_SOURCE_DIR}/shaders
        -MD -MF ${words}.d -o ${words} ${stage}
      DEPENDS ${stage} DEPFILE ${words}.d VERBATIM)
    target_sources(${target} PRIVATE ${words})
    string(APPEND definitions "static constexpr auto ${name}_words = std::to_array<uint32_t>(\n"
      "#include \"${name}.inc\"\n);\nconstinit const Spirv ${name} = ${name}_words;\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output_directory}/shaders.cpp CONTENT
    "#include \"render/shaders.h\"\n#include <array>\nnamespace kineo::shaders {\n${definitions}}\n")
  target_sources(${target} PRIVATE ${output_directory}/shaders.cpp)
endfunction()

kineo_embed_shaders(kineo_render)

# glslang is built without the type information that this check of UndefinedBehaviorSanitizer's needs.
target_compile_options(kineo_render PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=vptr>)

kineo_sources(sources mesh motion)
add_library(kineo_mannequin STATIC mannequin.cpp rig.cpp ${sources})
kineo_compile_options(kineo_mannequin)
kineo_optimise_lightly(kineo_mannequin)
target_include_directories(kineo_mannequin PUBLIC .)
target_link_libraries(kineo_mannequin PUBLIC kineo::assets)

kineo_executable(kineo-mannequin main.cpp)
target_link_libraries(kineo-mannequin PRIVATE kineo_mannequin)

set(mannequin_file ${PROJECT_BINARY_DIR}/mannequin.glb)
add_custom_command(OUTPUT ${mannequin_file} COMMAND kineo-mannequin ${mannequin_file} DEPENDS kineo-mannequin VERBATIM)
add_custom_target(mannequin ALL DEPENDS ${mannequin_file})

add_library(kineo_art STATIC banner.cpp campfire.cpp explosion.cpp island.cpp landscape.cpp procedural.cpp walker.cpp)
kineo_compile_options(kineo_art)
target_include_directories(kineo_art PUBLIC .)
target_link_libraries(kineo_art PUBLIC kineo::assets PRIVATE fmt::fmt)
if(NOT MSVC)
  # Fused multiply-adds would move edges by a pixel on the processors that have them.
  target_compile_options(kineo_art PRIVATE -ffp-contract=off)
endif()

kineo_executable(kineo-art main.cpp)
target_link_libraries(kineo-art PRIVATE kineo_art)

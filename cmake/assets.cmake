include(cmake/dependencies/assets.cmake)
find_package(nlohmann_json REQUIRED)

kineo_library(assets support source document formats cook load)
target_link_libraries(kineo_assets
  PUBLIC kineo::runtime
  PRIVATE draco::draco fmt::fmt GIF::GIF meshoptimizer::meshoptimizer $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
    PkgConfig::kineo_codecs PkgConfig::kineo_xxhash Threads::Threads tinyexr::tinyexr)
kineo_precompile_headers(kineo_assets)
kineo_optimise_lightly(kineo_assets src/document src/formats/atlas src/formats/controller src/formats/effect
  src/formats/gltf/write src/formats/unity src/formats/unsupported src/load/sprites)

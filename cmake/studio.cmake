kineo_library(studio scene bake)
target_link_libraries(kineo_studio
  PUBLIC kineo::assets kineo::render
  PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> Threads::Threads)
target_include_directories(kineo_studio PRIVATE ${PROJECT_SOURCE_DIR}/shaders)
kineo_embed_text(kineo_studio shaders/bake/*)
kineo_precompile_headers(kineo_studio)
kineo_optimise_lightly(kineo_studio src/scene/document src/scene/load src/scene/playback)

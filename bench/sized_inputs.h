#pragma once

#include <filesystem>

#include "dragon.h"

// Source files of any size. Each function throws if it can't write.
namespace kineo::bench {

void write_model(const CentipedeSize& size, const std::filesystem::path& glb);
/// A character without clips, and a file without a mesh for each clip.
void write_clip_files(int clips, const std::filesystem::path& directory);
/// Different pictures of 32x32 pixels, in clips of ten.
void write_frames(int frame_count, const std::filesystem::path& directory);
/// Each state plays a clip of its own, and has two transitions out and one from Any State.
void write_controller(int state_count, const std::filesystem::path& json);
/// A sum of sine waves, each of which takes five nodes.
void write_effect(int nodes, const std::filesystem::path& json);

}  // namespace kineo::bench

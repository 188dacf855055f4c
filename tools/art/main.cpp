#include <iostream>

#include "art.h"
#include "kineo/formats/glb_writer.h"
#include "kineo/formats/image.h"
#include "kineo/load/files.h"

int main(int argc, char** argv) {
    if (argc != 2 || std::string_view(argv[1]).starts_with('-')) {
        std::cerr << "Writes the art of the example scenes.\nUsage: kineo-art DIRECTORY\n";
        return 2;
    }
    const std::filesystem::path directory = argv[1];
    const auto make_file_writer = [&](const std::string& file_name) {
        return
            [path = directory / file_name](std::span<const std::byte> bytes) { return kineo::write_file(path, bytes); };
    };
    for (const kineo::art::NamedImage& named_image : kineo::art::make_all_images()) {
        const auto result =
            kineo::formats::write_png(named_image.image).and_then(make_file_writer(named_image.file_name));
        if (!result) return kineo::report(result.error());
    }
    const std::string atlas = kineo::art::make_walker_atlas();
    auto result = make_file_writer("walker.json")(std::as_bytes(std::span(atlas)));
    if (result)
        result = kineo::formats::write_glb(kineo::art::make_island_model()).and_then(make_file_writer("island.glb"));
    if (result)
        result = kineo::formats::write_glb(kineo::art::make_banner_model()).and_then(make_file_writer("banner.glb"));
    return result ? 0 : kineo::report(result.error());
}

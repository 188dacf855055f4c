#include <gmock/gmock.h>
#include <webp/demux.h>

#include "command.h"
#include "kineo/formats/glb_writer.h"
#include "kineo/formats/image.h"
#include "kineo/load/files.h"
#include "kineo/render/device.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

using testing::HasSubstr;

/// The mean row of the red pixels.
double compute_red_centroid_row(std::span<const Rgba8> pixels, uint32_t width) {
    double sum = 0;
    double count = 0;
    for (size_t index = 0; index < pixels.size(); ++index) {
        if (pixels[index].r < 180 || pixels[index].g > 80) continue;
        const size_t row = index / width;
        sum += static_cast<double>(row);
        ++count;
    }
    return sum / count;
}

/// A red triangle that faces the camera. Its first clip holds still, and in its second it rises steadily for a second.
class RenderCommand : public testing::Test {
protected:
    RenderCommand() {
        source::NodeTrack static_pose{model.add_joint("lift")};
        source::NodeTrack rise_track = static_pose;
        static_pose.translation.add(0, {0, 0, 0});
        rise_track.translation.add(0, {0, 0, 0});
        rise_track.translation.add(1, {0, 3, 0});
        model.clips = {{.name = "hold", .node_tracks = {static_pose}},
                       {.name = "rise", .duration = 1, .node_tracks = {rise_track}}};
        model.meshes.push_back({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .indices = {0, 1, 2}});
        model.materials.push_back({.colour = {1, 0, 0, 1}});
        model.instances.push_back({.bindings = {{}}, .materials = {0}});
        file = directory.write("a lift.glb", formats::write_glb(model).value());
    }

    CommandResult run_render(const std::string& output, std::vector<std::string> options = {}) const {
        options.insert(options.begin(), {"render", file, "-o", directory.path() / output});
        return run_kineo(options);
    }

    std::vector<std::byte> render_to_bytes(const std::string& output, const std::vector<std::string>& options) const {
        const CommandResult result = run_render(output, options);
        EXPECT_EQ(result.exit_status, 0);
        EXPECT_EQ(result.stdout_text + result.stderr_text, "");
        return read_file(directory.path() / output).value();
    }

    Image render_still(const std::vector<std::string>& options) const {
        return formats::read_image(render_to_bytes("still.PNG", options)).value();
    }

    source::Model model;
    TemporaryDirectory directory;
    std::string file;
};

// The clip spans 4 m, which take 88% of 100 rows; the triangle's centre starts a third of a metre up.
double compute_expected_row(double seconds) {
    return 93.5 - 22 * (3 * seconds + 1.0 / 3);
}

TEST_F(RenderCommand, SelectsFirstAnimatedClipAtAnyIndex) {
    const source::Clip rise_clip = model.clips[1];
    const std::vector static_pose(6, model.clips[0]);
    for (const int position : {1, 6}) {
        model.clips = static_pose;
        model.clips.insert(model.clips.begin() + position, rise_clip);
        file = directory.write("many.glb", formats::write_glb(model).value());
        EXPECT_NEAR(compute_red_centroid_row(render_still({"--size", "60x100", "--time", "0.5"}).pixels, 60),
                    compute_expected_row(0.5), 1)
            << position;
    }
}

TEST_F(RenderCommand, StillSamplesFirstAnimatedClipAtTime) {
    const Image start = render_still({"--size", "60x100"});
    EXPECT_EQ(start.width, 60);
    EXPECT_EQ(start.height, 100);
    EXPECT_NEAR(compute_red_centroid_row(start.pixels, 60), compute_expected_row(0), 1);
    EXPECT_NEAR(compute_red_centroid_row(render_still({"--size", "60x100", "--time", "0.5"}).pixels, 60),
                compute_expected_row(0.5), 1);

    const Image static_pose = render_still({"--clip", "hold"});
    EXPECT_EQ(static_pose.width, 512);
    EXPECT_NEAR(compute_red_centroid_row(static_pose.pixels, 512), 512 * (0.94 - 0.88 / 3), 2);
}

TEST_F(RenderCommand, AnimationCoversOneClipCycle) {
    const auto bytes = render_to_bytes("loop.webp", {"--size", "60x100", "--fps", "4", "--time", "0.5"});
    const WebPData data{reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
    const std::unique_ptr<WebPAnimDecoder, void (*)(WebPAnimDecoder*)> decoder(WebPAnimDecoderNew(&data, nullptr),
                                                                               WebPAnimDecoderDelete);
    int milliseconds = 0;
    for (const double seconds : {0.5, 0.75, 0.0, 0.25}) {
        uint8_t* pixels = nullptr;
        ASSERT_TRUE(WebPAnimDecoderGetNext(decoder.get(), &pixels, &milliseconds));
        EXPECT_NEAR(compute_red_centroid_row({reinterpret_cast<const Rgba8*>(pixels), 6000}, 60),
                    compute_expected_row(seconds), 1);
    }
    EXPECT_FALSE(WebPAnimDecoderHasMoreFrames(decoder.get()));
    EXPECT_EQ(milliseconds, 1000);
}

TEST_F(RenderCommand, WritesGifForZeroDurationClip) {
    render_to_bytes("held.gif", {"--size", "32x32", "--clip", "hold"});
    EXPECT_THAT(directory.read("held.gif"), testing::StartsWith("GIF89a"));
}

TEST_F(RenderCommand, SelectsDeviceByIndexOrName) {
    const std::vector<render::DeviceInfo> devices = render::list_devices().value();
    const auto device = std::ranges::find(devices, "", &render::DeviceInfo::unsupported_reason);
    ASSERT_NE(device, devices.end());
    for (const std::string& selector : {std::to_string(device - devices.begin()), device->name}) {
        const Image image = render_still({"--size", "60x100", "--device", selector});
        EXPECT_NEAR(compute_red_centroid_row(image.pixels, 60), compute_expected_row(0), 1) << selector;
    }
}

TEST_F(RenderCommand, UnknownDeviceListsDevicesAndWritesNothing) {
    const std::string device_name = render::list_devices().value().at(0).name;
    const std::string scene = directory.write("scene.json", R"({"objects": [{"model": "a lift.glb"}]})");
    for (const std::string& input : {file, scene}) {
        const CommandResult result =
            run_kineo({"render", input, "-o", directory.path() / "out.png", "--device", "no such device"});
        EXPECT_EQ(result.exit_status, 1) << input;
        EXPECT_THAT(result.stderr_text, testing::AllOf(HasSubstr("no such device"), HasSubstr(device_name))) << input;
        EXPECT_FALSE(std::filesystem::exists(directory.path() / "out.png"));
    }
    EXPECT_EQ(run_render("out.png", {"--device", ""}).exit_status, 2);
}

TEST_F(RenderCommand, InvalidUsageExitsWithStatus2) {
    EXPECT_EQ(run_render("picture.jpg").exit_status, 2);
    for (const char* size : {"64", "0x64", "64x-1", "64x64x64", "9000x64", "wide"}) {
        EXPECT_EQ(run_render("picture.png", {"--size", size}).exit_status, 2) << size;
    }
    for (const char* fps : {"0", "nan", "inf"})
        EXPECT_EQ(run_render("picture.gif", {"--fps", fps}).exit_status, 2) << fps;
}

TEST_F(RenderCommand, InvalidInputExitsWithStatus1WithoutWriting) {
    EXPECT_THAT(run_render("out.gif", {"--clip", "fall"}).stderr_text, HasSubstr("no clip \"fall\""));
    const CommandResult limit_result = run_render("out.gif", {"--fps", "1e9"});
    EXPECT_EQ(limit_result.exit_status, 1);
    EXPECT_THAT(limit_result.stderr_text, HasSubstr("lower --fps"));
    EXPECT_FALSE(std::filesystem::exists(directory.path() / "out.gif"));

    file = directory.write("model.png", directory.read("a lift.glb"));
    EXPECT_THAT(run_render("model.png").stderr_text, HasSubstr("would replace an input"));
}

TEST_F(RenderCommand, NeverReplacesModelTexture) {
    directory.write("hero.png", formats::write_png(Image(2, 2, {0, 255, 0, 255})).value());
    const std::string texture = directory.read("hero.png");
    file = directory.write("hero.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "accessors": [{"componentType": 5126, "count": 3, "type": "VEC3"}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": "hero.png"}]})");
    EXPECT_THAT(run_render("hero.png").stderr_text, HasSubstr("hero.png: the output would replace an input"));
    EXPECT_EQ(directory.read("hero.png"), texture);
}

}  // namespace
}  // namespace kineo::test

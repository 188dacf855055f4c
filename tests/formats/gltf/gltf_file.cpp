#include "formats/gltf/gltf_file.h"

#include <nlohmann/json.hpp>

#include "kineo/source/evaluate.h"
#include "support/error.h"

namespace kineo::test {

using nlohmann::json;

GltfFile::GltfFile() : json_(std::make_shared<json>()) {
    set("", R"({"asset": {"version": "2.0"}, "buffers": [{}], "nodes": [{"mesh": 0}]})");
    add_attribute("POSITION", 3, {0, 0, 0, 1, 0, 0, 0, 1, 0});
}

GltfFile& GltfFile::set(const std::string& pointer, std::string_view value) {
    (*json_)[json::json_pointer(pointer)] = json::parse(value);
    return *this;
}

size_t GltfFile::add_view(std::span<const std::byte> bytes) {
    set("/bufferViews/-",
        fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}}})", buffer_.size(), bytes.size()));
    buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
    buffer_.resize((buffer_.size() + 3) / 4 * 4);
    set("/buffers/0/byteLength", buffer_.size());
    return (*json_)["bufferViews"].size() - 1;
}

size_t GltfFile::add_accessor(size_t view, int component, size_t width, size_t count, bool is_normalized) {
    std::string type = width == 16 ? "MAT4" : fmt::format("VEC{}", width);
    if (width == 1) type = "SCALAR";
    set("/accessors/-",
        fmt::format(R"({{"bufferView": {}, "componentType": {}, "type": "{}", "count": {}, "normalized": {}}})", view,
                    component, type, count, is_normalized));
    return (*json_)["accessors"].size() - 1;
}

void GltfFile::add_channel(std::string_view target, const std::vector<float>& times, size_t output,
                           std::string_view interpolation) {
    set("/animations/0/samplers/-",
        fmt::format(R"({{"input": {}, "output": {}, "interpolation": "{}"}})", add(1, times), output, interpolation));
    set("/animations/0/channels/-", fmt::format(R"({{"sampler": {}, "target": {}}})", channel_count_++, target));
}

std::string GltfFile::to_text() const {
    return json_->dump();
}

std::vector<std::byte> GltfFile::to_glb() const {
    std::string chunk = to_text();
    chunk.resize((chunk.size() + 3) / 4 * 4, ' ');
    const auto encode_uint32 = [](size_t value) {
        return std::string{static_cast<char>(value), static_cast<char>(value >> 8), static_cast<char>(value >> 16),
                           static_cast<char>(value >> 24)};
    };
    std::vector<std::byte> file =
        to_bytes("glTF" + encode_uint32(2) + encode_uint32(28 + chunk.size() + buffer_.size()) +
                 encode_uint32(chunk.size()) + "JSON" + chunk + encode_uint32(buffer_.size()) + "BIN" + '\0');
    file.insert(file.end(), buffer_.begin(), buffer_.end());
    return file;
}

source::Model GltfFile::read(const formats::Neighbours& file_resolver) const {
    return value_or_throw(formats::read_gltf(to_glb(), file_resolver));
}

std::string GltfFile::read_error_message() const {
    return get_error_message(formats::read_gltf(to_glb()));
}

std::string make_pointer_target(std::string_view path) {
    return fmt::format(R"({{"path": "pointer", "extensions": {{"KHR_animation_pointer": {{"pointer": "{}"}}}}}})",
                       path);
}

std::vector<std::byte> to_bytes(std::string_view text) {
    const auto bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
}

std::string get_error_message(const Result<source::Model>& result) {
    return result ? "no error" : result.error().message;
}

formats::Neighbours make_single_file_resolver(std::string path, std::vector<std::byte> bytes) {
    return [file_path = std::move(path),
            contents = std::move(bytes)](std::string_view requested_path) -> Result<std::vector<std::byte>> {
        if (requested_path != file_path) return make_error(fmt::format("no file {}", requested_path));
        return contents;
    };
}

std::vector<glm::dvec3> compute_posed_vertices(const source::Model& model, std::optional<double> seconds,
                                               size_t instance) {
    const source::Pose pose =
        seconds ? source::evaluate_pose(model, model.clips.at(0), *seconds) : source::make_rest_pose(model);
    return source::compute_deformed_positions(model, instance, pose, source::compute_world_matrices(model, pose));
}

}  // namespace kineo::test

#include "formats/gltf/exported_glb.h"

#include <cstring>

#include "formats/gltf/container.h"
#include "kineo/formats/glb_writer.h"
#include "support/error.h"

namespace kineo::test {

ExportedGlb::ExportedGlb(const source::Model& model) : bytes_(value_or_throw(formats::write_glb(model))) {
    const formats::gltf::Container container = formats::gltf::parse_container(bytes_);
    json_ = nlohmann::json::parse(container.json);
    if (container.binary) buffer_.assign(container.binary->begin(), container.binary->end());
}

nlohmann::json ExportedGlb::get(const std::string& pointer) const {
    const nlohmann::json::json_pointer path(pointer);
    return json_.contains(path) ? json_[path] : nlohmann::json();
}

std::vector<std::byte> ExportedGlb::get_view(const std::string& pointer) const {
    const nlohmann::json& view = json_.at("bufferViews").at(get(pointer).get<size_t>());
    const std::span bytes = std::span(buffer_).subspan(view.at("byteOffset"), view.at("byteLength"));
    return {bytes.begin(), bytes.end()};
}

std::vector<float> ExportedGlb::get_floats(const std::string& pointer) const {
    const std::vector<std::byte> bytes = get_view(fmt::format("/accessors/{}/bufferView", get(pointer).get<size_t>()));
    std::vector<float> numbers(bytes.size() / sizeof(float));
    std::memcpy(numbers.data(), bytes.data(), std::span(numbers).size_bytes());
    return numbers;
}

source::Model ExportedGlb::read() const {
    return value_or_throw(formats::read_gltf(bytes_));
}

}  // namespace kineo::test

#pragma once

#include <nlohmann/json.hpp>

#include "formats/gltf/gltf_file.h"

namespace kineo::test {

/// The output of `write_glb` for a model. The constructor throws the writer's error.
class ExportedGlb {
public:
    explicit ExportedGlb(const source::Model& model);

    /// The value at a JSON pointer, or null.
    nlohmann::json get(const std::string& pointer) const;
    /// The contents of the buffer view whose index is at `pointer`.
    std::vector<std::byte> get_view(const std::string& pointer) const;
    /// The numbers of the float accessor whose index is at `pointer`. It must fill its buffer view.
    std::vector<float> get_floats(const std::string& pointer) const;

    const std::vector<std::byte>& get_bytes() const { return bytes_; }
    source::Model read() const;

private:
    std::vector<std::byte> bytes_;
    nlohmann::json json_;
    std::vector<std::byte> buffer_;
};

/// Matches a JSON value that equals `text`.
inline auto equals_json(std::string_view text) {
    return testing::Eq(nlohmann::json::parse(text));
}

}  // namespace kineo::test

#pragma once

#include <deque>
#include <map>

#include "document/json/nlohmann_conversion.h"
#include "formats/gltf/read_model.h"
#include "formats/gltf/write/document.h"

namespace kineo::formats::glb {

/// The reader's checked view, for JSON that a file supplied.
using JsonView = formats::Json;

/// A retained file, read again. Comparing a model with `get_model` shows what has changed since the first read.
class SourceFile {
public:
    /// Borrows `file`.
    explicit SourceFile(const source::RetainedFile& file);
    SourceFile(const SourceFile&) = delete;
    SourceFile& operator=(const SourceFile&) = delete;

    bool is_file_of(const source::Origin& origin) const { return origin.file.get() == &file_; }
    gltf::Document& get_document() { return document_; }
    JsonView get_root() const { return document_.get_root(); }
    const source::Model& get_model() const { return mapped_model_.model; }
    std::span<const gltf::NodeMapping> get_node_mappings() const { return mapped_model_.node_mappings; }

    /// Entry `index` of a top-level array. Absent if there is none.
    JsonView get_entry(const char* array, size_t index) const { return document_[array].at(index); }
    /// Returns `copy_sanitized` of entry `index` of a top-level array.
    Json copy_entry(const char* array, size_t index) const;

    // Each of these returns what was read from the object that `origin.index` identifies.
    const source::Node& get_node(const source::Origin& origin) const;
    /// More than one if the node has EXT_mesh_gpu_instancing.
    std::span<const source::MeshInstance> get_instances(const source::Origin& origin) const;
    const source::Texture& get_texture(const source::Origin& origin) const;
    const source::Clip& get_clip(const source::Origin& origin) const;

private:
    const source::RetainedFile& file_;
    Neighbours file_resolver_;
    gltf::Document document_;
    gltf::MappedModel mapped_model_;
    std::map<uint32_t, size_t> texture_indices_by_image_;
};

/// The retained files of one model, each read when it is first needed.
class SourceFiles {
public:
    /// `model` must outlive this object.
    explicit SourceFiles(const source::Model& model);

    /// The model's own file, of which the output is a changed copy. Null if it has none.
    SourceFile* get_base() const { return base_; }
    /// `get_base()` if `origin` is in that file, and otherwise null.
    SourceFile* find_base(const source::Origin& origin) const;
    /// Null if `origin` has no file.
    SourceFile* open(const source::Origin& origin);
    /// In the order in which they were opened.
    const std::deque<SourceFile>& get_opened() const { return opened_; }

private:
    std::deque<SourceFile> opened_;
    std::map<const source::RetainedFile*, SourceFile*> by_file_;
    SourceFile* base_ = nullptr;
};

/// A deep copy of a glTF object without the members that the reader ignores and the schema forbids: null members, empty
/// arrays, -1 as an index, a `byteStride` of 0 and names that are not text. Extras and extensions are copied exactly.
/// An absent `object` gives an empty one.
Json copy_sanitized(const JsonView& object);

}  // namespace kineo::formats::glb

#pragma once

#include "formats/gltf/write/model_data/compare.h"
#include "formats/gltf/write/references.h"
#include "formats/gltf/write/source_file.h"

namespace kineo::formats::glb {

/// The state that the sections of one output file share. The document starts as a copy of the model's retained file, if
/// it has one, and each section overwrites the properties that differ from the model.
struct ExportContext {
    /// Has passed `source::validate`.
    const source::Model& model;
    SourceFiles source_files{model};
    /// Borrows buffer views from `source_files`.
    Document document;
    RemovableEntries removable;

    TargetMorphs target_morphs = find_target_morphs(model);
    /// The target morphs of the model as it was read from the base file.
    TargetMorphs base_target_morphs;
    /// For each material of the model, its index in the document.
    std::vector<uint32_t> material_indices;
};

}  // namespace kineo::formats::glb

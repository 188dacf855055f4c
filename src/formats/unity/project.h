#pragma once

#include <map>
#include <set>

#include "formats/fbx/takes.h"
#include "formats/unity/yaml.h"
#include "kineo/formats/unity.h"

namespace kineo::formats::unity {

/// A file of the project, parsed.
struct Document {
    /// Empty for the file that is being read.
    std::string guid;
    std::string name;
    /// A model's one object is its .meta file.
    bool is_model = false;
    std::map<int64_t, YamlNode> objects;
    /// Those of a model that is a readable FBX file.
    std::vector<fbx::Take> takes;

    /// The object's fields, which are absent unless it exists and is of this class.
    Yaml find_object(int64_t file_id, std::string_view class_name) const;
};

/// A controller's file and the files that it references, each read once, with their warnings.
class Project {
public:
    Project(std::span<const std::byte> bytes, UnityAssetResolver find_asset);

    const Document& get_controller_file() const { return controller_file_; }
    /// The file that a reference in `referring_file` points into; null if it can't be found or read.
    const Document* resolve_file(const Reference& reference, const Document& referring_file);
    /// Whether `resolve_file` found the file with this GUID, and warned that it cannot be read.
    bool is_unreadable(const std::string& guid) const { return unreadable_guids_.contains(guid); }

    /// Counts one object against the limit, since shared objects could otherwise expand without bound.
    void count_object();
    /// Appends `location` to the single warning that has `text`.
    void warn(const std::string& text, const std::string& location);
    std::vector<std::string> format_warnings() const;

private:
    UnityAssetResolver find_asset_;
    Document controller_file_;
    std::map<std::string, std::optional<Document>> files_by_guid_;
    std::map<std::string, std::set<std::string>> locations_by_warning_;
    std::set<std::string> unreadable_guids_;
    size_t object_count_ = 0;
};

}  // namespace kineo::formats::unity

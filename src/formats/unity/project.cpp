#include "formats/unity/project.h"

#include "formats/unity/import_settings.h"
#include "support/checks.h"

namespace kineo::formats::unity {
namespace {

std::map<int64_t, YamlNode> parse_objects(std::span<const std::byte> bytes) {
    std::map<int64_t, YamlNode> objects;
    for (YamlObject& object : parse_yaml(bytes)) objects.emplace(object.file_id, std::move(object.root));
    return objects;
}

Document parse_asset(const std::string& guid, const UnityAsset& asset) {
    with_context([&] { require_utf8_text(asset.meta); }, "{}.meta", asset.name);
    if (!has_model_importer(asset.meta)) return {guid, asset.name, false, parse_objects(asset.bytes)};
    // The model may be in another format, or be a Git LFS pointer.
    const auto takes = catch_to_result([&] { return fbx::read_takes(asset.bytes); });
    return {guid, asset.name, true, parse_objects(asset.meta), takes.value_or(std::vector<fbx::Take>())};
}

}  // namespace

Yaml Document::find_object(int64_t file_id, std::string_view class_name) const {
    static const YamlNode empty_node;
    const auto found = objects.find(file_id);
    return Yaml(found != objects.end() ? found->second : empty_node)[class_name];
}

Project::Project(std::span<const std::byte> bytes, UnityAssetResolver find_asset)
    : find_asset_(std::move(find_asset)), controller_file_{.objects = parse_objects(bytes)} {}

const Document* Project::resolve_file(const Reference& reference, const Document& referring_file) {
    if (reference.guid.empty()) return &referring_file;
    const auto [entry, is_new] = files_by_guid_.try_emplace(reference.guid);
    if (is_new && find_asset_) {
        const Result<UnityAsset> asset = find_asset_(reference.guid);
        Result<Document> parsed = asset.and_then([&](const UnityAsset& found) {
            return catch_to_result(
                [&] { return with_context([&] { return parse_asset(reference.guid, found); }, "{}", found.name); });
        });
        if (parsed) {
            entry->second = std::move(*parsed);
        } else if (asset || asset.error().code == ErrorCode::unsupported) {
            unreadable_guids_.insert(reference.guid);
            warn("these files can't be read", parsed.error().message);
        }
    }
    return entry->second ? &*entry->second : nullptr;
}

void Project::count_object() {
    check_limit(++object_count_, limits::max_controller_object_count, "states, transitions, conditions and motions");
}

void Project::warn(const std::string& text, const std::string& location) {
    locations_by_warning_[text].insert(location);
}

std::vector<std::string> Project::format_warnings() const {
    std::vector<std::string> messages;
    for (const auto& [text, locations] : locations_by_warning_) {
        std::string location_list;
        for (const std::string& location : locations)
            location_list.append(location_list.empty() ? ": " : ", ").append(location);
        messages.push_back(text + location_list);
    }
    return messages;
}

}  // namespace kineo::formats::unity

#include "kineo/load/controller.h"

#include "document/json/json.h"
#include "kineo/archive/open.h"
#include "kineo/load/unity_assets.h"
#include "load/derived_clips.h"
#include "load/file_context.h"

namespace kineo {
namespace {

Result<ControllerFile> read_any_controller(std::span<const std::byte> bytes, const ClipBinding& binding,
                                           const formats::UnityAssetResolver& find_asset = {}) {
    if (formats::is_unity_controller(bytes)) return formats::read_unity_controller(bytes, find_asset, binding);
    if (is_archive(bytes)) {
        return open_controller(bytes).transform([&](spec::Controller spec) {
            ControllerFile file{std::move(spec)};
            if (!binding.renamed.empty())
                file.warnings.emplace_back("bindings are not used: a cooked controller has its clips");
            return file;
        });
    }
    return catch_to_result([&] {
        // The JSON reader reports syntax errors with their line.
        if (!formats::starts_with_json_object(as_text(bytes))) {
            throw_unknown_format(bytes, "a controller's JSON, nor a Unity controller that was saved as text");
        }
        return value_or_throw(formats::read_controller(bytes, binding));
    });
}

}  // namespace

Result<ControllerFile> load_controller(std::span<const std::byte> bytes, const ControllerLoadOptions& options) {
    return read_any_controller(bytes, options.binding);
}

Result<ControllerFile> load_controller(const std::filesystem::path& path, const ControllerLoadOptions& options) {
    return read_file(path, options.on_read).and_then([&](const std::vector<std::byte>& bytes) {
        return add_path_to_messages(
            path, read_any_controller(bytes, options.binding, make_unity_asset_finder(path, options.on_read)));
    });
}

Result<ControllerFile> load_controller_for_character(const std::filesystem::path& path, Character& character,
                                                     ControllerLoadOptions options) {
    options.binding.target = target_of(character);
    options.binding.target->accepts_derived_clips = true;
    return load_controller(path, options).and_then([&](ControllerFile file) {
        return add_path_to_error(
            path, catch_to_result([&] {
                for (std::string& warning : add_derived_clips(file.derived_clips, character)) {
                    file.warnings.push_back(Error{std::move(warning)}.with_context(path.string()).message);
                }
                return std::move(file);
            }));
    });
}

}  // namespace kineo

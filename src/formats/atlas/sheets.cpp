#include "formats/atlas/sheets.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "formats/atlas/fields.h"
#include "formats/image/image_header.h"
#include "formats/image/orientation.h"
#include "kineo/formats/image.h"
#include "kineo/support/text.h"
#include "support/checks.h"

namespace kineo::formats::atlas {
namespace {

using Path = std::filesystem::path;

Result<std::vector<std::byte>> read_referenced_file(const Neighbours& resolver, const std::string& file) {
    return resolver ? resolver(file) : make_error(ErrorCode::not_found, file + ": no other file can be read here");
}

/// The path of `reference`, which occurs in `file`, relative to the first file's directory.
Path resolve_sibling_path(const Path& file, std::string_view reference) {
    return (file.parent_path() / to_forward_slashes(reference)).lexically_normal();
}

std::vector<FrameEntry> read_array_entries(const Json& frames) {
    std::vector<FrameEntry> entries;
    for (const Json& frame : frames.get_elements()) entries.push_back({frame["filename"].as_string_or_empty(), frame});
    return entries;
}

void add_sheets(std::string_view text, const std::string& file, std::vector<Sheet>& sheets) {
    Sheet sheet{.document = parse_json(text), .file = file, .is_in_first_file = sheets.empty()};
    const Json root(*sheet.document);
    if (!root["frames"] && root["textures"].size() > 0) {
        for (const Json& texture : root["textures"].get_elements()) {
            sheet.meta = texture;
            sheet.entries = read_array_entries(texture["frames"]);
            sheets.push_back(sheet);
        }
        return;
    }
    if (!root["frames"]) throw_error("the file is not an atlas; expected a \"frames\" or \"textures\" key");
    sheet.meta = root["meta"];
    sheet.animations = root["animations"].get_members();
    if (!root["frames"].is_object()) sheet.entries = read_array_entries(root["frames"]);
    for (const auto& [name, frame] : root["frames"].get_members()) sheet.entries.push_back({name, frame});
    sheets.push_back(std::move(sheet));
}

/// Candidate paths of the image, in order of preference. Exporters write absolute paths, and users rename files.
std::vector<std::string> list_image_candidates(const Sheet& sheet) {
    std::vector<std::string> candidates;
    const auto add_candidate = [&](const Path& path) {
        if (!std::ranges::contains(candidates, path.generic_string())) candidates.push_back(path.generic_string());
    };
    if (const std::string_view image_name = sheet.meta["image"].as_string_or_empty(); !image_name.empty()) {
        const Path path = resolve_sibling_path(sheet.file, image_name);
        if (path.is_relative() && !image_name.contains(':')) add_candidate(path);
        add_candidate(Path(sheet.file).replace_filename(path.filename()));
    }
    // The file's stem is ambiguous if the file has several pages.
    if (candidates.empty() || Json(*sheet.document)["textures"].size() <= 1) {
        add_candidate(Path(sheet.file).replace_extension(".png"));
    }
    return candidates;
}

}  // namespace

std::vector<Sheet> read_sheets(std::string_view text, std::string_view file_name, const Neighbours& resolver) {
    std::vector<Sheet> sheets;
    add_sheets(text, std::string(file_name), sheets);
    std::set<std::string> visited_files{to_lower_case(file_name)};
    const Json related_files = sheets.front().meta["related_multi_packs"];
    for (const Json& name : related_files.get_elements()) {
        const std::string file = resolve_sibling_path(file_name, name.as_string()).generic_string();
        if (!visited_files.insert(to_lower_case(file)).second) continue;
        check_limit(sheets.size() + 1, limits::max_atlas_page_count, "pages");
        const std::vector<std::byte> bytes = value_or_throw(read_referenced_file(resolver, file));
        with_context([&] { add_sheets(as_text(bytes), file, sheets); }, "{}", file);
    }
    check_limit(sheets.size(), limits::max_atlas_page_count, "pages");
    return sheets;
}

void check_page_pixel_limit(std::span<const Sheet> sheets, const Neighbours& resolver) {
    if (sheets.size() == 1) return;
    PixelBudget budget;
    for (const Sheet& sheet : sheets) {
        for (const std::string& file : sheet.with_file_context([&] { return list_image_candidates(sheet); })) {
            const Result<std::vector<std::byte>> bytes = read_referenced_file(resolver, file);
            if (!bytes) continue;
            with_context([&] { reserve_image_budget(*bytes, budget); }, "{}", file);
            break;
        }
    }
}

source::SpritePage read_page(const Sheet& sheet, const Neighbours& resolver, std::vector<std::string>& warnings) {
    const Json declared_size = sheet.meta["size"];
    std::optional<source::SpritePage> mismatched_page;
    std::string failures;
    ErrorCode failure_code = ErrorCode::not_found;
    for (const std::string& file : list_image_candidates(sheet)) {
        const Result<std::vector<std::byte>> bytes = read_referenced_file(resolver, file);
        if (!bytes) {
            failures += (failures.empty() ? "" : "; ") + bytes.error().message;
            if (failure_code == ErrorCode::not_found) failure_code = bytes.error().code;
            continue;
        }
        source::SpritePage page{file, with_context([&] { return value_or_throw(read_image(*bytes)); }, "{}", file)};
        // A size that fits the stored pixels and not the upright ones was written by a tool that ignores Exif.
        const uint32_t orientation = read_exif_orientation(*bytes);
        const glm::ivec2 stored_size(page.image.width, page.image.height);
        const bool changes_size = orientation >= 5 && stored_size.x != stored_size.y;
        if (!changes_size || !declared_size || read_size(declared_size) != stored_size) {
            page.image = apply_exif_orientation(std::move(page.image), orientation);
        }
        if (!declared_size || read_size(declared_size) == glm::ivec2(page.image.width, page.image.height)) return page;
        if (!mismatched_page) mismatched_page = std::move(page);
    }
    if (!mismatched_page) throw_error(failure_code, "the atlas image can't be read: {}", failures);
    warnings.push_back(fmt::format("{} is {}x{}, but {} was written for an image of {}x{}", mismatched_page->name,
                                   mismatched_page->image.width, mismatched_page->image.height, sheet.file,
                                   read_size(declared_size).x, read_size(declared_size).y));
    return std::move(*mismatched_page);
}

}  // namespace kineo::formats::atlas

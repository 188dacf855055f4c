#include "formats/atlas/atlas_files.h"

#include <algorithm>

#include "formats/atlas/fields.h"
#include "formats/atlas/sheets.h"
#include "kineo/support/text.h"

namespace kineo::formats::atlas {

std::vector<std::string> list_referenced_files(std::span<const std::byte> bytes, std::string_view file_name,
                                               const Neighbours& resolver) {
    const std::vector<Sheet> sheets = read_sheets(as_text(bytes), file_name, resolver);
    check_page_pixel_limit(sheets, resolver);
    std::vector<std::string> files;
    std::vector<std::string> ignored_warnings;
    for (const Sheet& sheet : sheets) {
        if (!sheet.is_in_first_file) files.push_back(sheet.file);
        files.push_back(read_page(sheet, resolver, ignored_warnings).name);
    }
    return files;
}

bool is_kineo_page(std::span<const std::byte> bytes, std::string_view related_file) {
    const auto matches_meta = [&] {
        const auto document = parse_json(as_text(bytes));
        const Json meta = Json(*document)["meta"];
        return meta["app"].as_string_or_empty() == kineo_app_name &&
               (related_file.empty() || std::ranges::contains(meta["related_multi_packs"].get_elements(), related_file,
                                                              &Json::as_string_or_empty));
    };
    return catch_to_result(matches_meta).value_or(false);
}

}  // namespace kineo::formats::atlas

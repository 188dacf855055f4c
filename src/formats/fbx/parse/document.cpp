#include "formats/fbx/parse/document.h"

namespace kineo::formats::fbx {

const Record& Record::operator[](std::string_view child) const {
    static constexpr Record missing;
    const auto found = std::ranges::find(children, child, &Record::name);
    return found != children.end() ? *found : missing;
}

Document::Document(std::string_view file, Budget& budget) : binary(has_binary_signature(file)), budget_(&budget) {
    if (binary) {
        parse_binary(file, *this);
    } else if (has_ascii_signature(file)) {
        parse_ascii(file, *this);
    } else {
        throw_error("not an FBX file");
    }
}

void require_version_7(int64_t version) {
    if (version >= 7000) return;
    throw_error(
        ErrorCode::unsupported,
        "FBX {}.{} is too old: export it again as FBX 2011 (7.1) or later, or convert it with Autodesk's FBX Converter",
        version / 1000, version / 100 % 10);
}

}  // namespace kineo::formats::fbx

#include "font_selector.h"

#include <fontconfig/fontconfig.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <memory>
#include <span>

namespace kineo::viewer {
namespace {

std::string_view get_string_property(FcPattern* font, const char* property) {
    FcChar8* text = nullptr;
    return FcPatternGetString(font, property, 0, &text) == FcResultMatch ? reinterpret_cast<const char*>(text) : "";
}

/// Dear ImGui reads only TrueType and CFF outlines, uncompressed.
bool is_supported_font(FcPattern* font) {
    FcBool is_color_font = FcFalse;
    FcPatternGetBool(font, FC_COLOR, 0, &is_color_font);
    const std::string_view format = get_string_property(font, FC_FONTFORMAT);
    const std::string_view file = get_string_property(font, FC_FILE);
    return is_color_font == FcFalse && (format == "TrueType" || format == "CFF") && !file.ends_with(".woff") &&
           !file.ends_with(".woff2");
}

std::vector<FontFace> assign_font_faces(std::set<uint32_t> code_points) {
    const std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)> pattern(
        FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif")), FcPatternDestroy);
    FcConfigSubstitute(nullptr, pattern.get(), FcMatchPattern);
    FcDefaultSubstitute(pattern.get());
    FcResult result{};
    const std::unique_ptr<FcFontSet, decltype(&FcFontSetDestroy)> fonts(
        FcFontSort(nullptr, pattern.get(), FcFalse, nullptr, &result), FcFontSetDestroy);
    std::vector<FontFace> faces;
    if (!fonts) return faces;
    for (FcPattern* font : std::span(fonts->fonts, static_cast<size_t>(fonts->nfont))) {
        FcCharSet* character_set = nullptr;
        if (!is_supported_font(font) || FcPatternGetCharSet(font, FC_CHARSET, 0, &character_set) != FcResultMatch)
            continue;
        FontFace face{std::string(get_string_property(font, FC_FILE))};
        FcPatternGetInteger(font, FC_INDEX, 0, &face.index);
        // The upper 16 bits select a style of a variable font.
        face.index &= 0xffff;
        std::erase_if(code_points, [&](uint32_t code_point) {
            if (FcCharSetHasChar(character_set, code_point) == FcFalse) return false;
            face.ranges.insert(face.ranges.end(), 2, static_cast<ImWchar>(code_point));
            return true;
        });
        if (face.ranges.empty()) continue;
        face.ranges.push_back(0);
        faces.push_back(std::move(face));
    }
    return faces;
}

}  // namespace

FontSelector::FontSelector() {
    for (uint32_t code_point = ' '; code_point <= 0xff; ++code_point) code_points_.insert(code_point);
    add_text("…←→↑↓\uFFFD");
}

void FontSelector::add_text(std::string_view text) {
    while (!text.empty()) {
        unsigned code_point = 0;
        const int byte_count = ImTextCharFromUtf8(&code_point, text.data(), text.data() + text.size());
        if (code_point > 0xff) code_points_.insert(code_point);
        text.remove_prefix(std::clamp<size_t>(static_cast<size_t>(byte_count), 1, text.size()));
    }
}

std::vector<FontFace> FontSelector::select_faces() {
    selected_code_point_count_ = code_points_.size();
    return assign_font_faces(code_points_);
}

}  // namespace kineo::viewer

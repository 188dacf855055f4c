#include "document/text_style.h"

#include <algorithm>

#include "document/json/tokens.h"

namespace kineo::document {
namespace {

using formats::Json;

class StyleDetector {
public:
    explicit StyleDetector(std::string_view text) : text_(text) {}

    TextStyle detect_style(const Json& root) {
        visit_value(root, /*is_root=*/true);
        TextStyle style;
        if (text_.contains('\r')) style.newline = text_.contains("\r\n") ? "\r\n" : "\r";
        style.indent = indent_.value_or(style.indent);
        style.colon = colon_.value_or(style.colon);
        style.comma_space = comma_space_.value_or(style.colon.ends_with(' ') ? " " : "");
        style.object_padding = objects_.padding.value_or("");
        style.array_padding = arrays_.padding.value_or("");
        style.expands_objects = objects_.has_expanded_example && !objects_.padding;
        style.expands_arrays = arrays_.has_expanded_example && !arrays_.padding;
        return style;
    }

private:
    struct ContainerStyle {
        /// Set by the first container whose first child is on the line of its opening bracket.
        std::optional<std::string_view> padding;
        bool has_expanded_example = false;
    };

    static void record_example(std::optional<std::string_view>& convention, std::string_view trivia) {
        if (!convention && !has_newline(trivia) && !has_comment(trivia)) convention = trivia;
    }

    void visit_value(const Json& json, bool is_root) {
        const std::vector<Json> children = get_children(json);
        if (children.empty()) return;
        const std::string_view opening_trivia = get_leading_trivia(text_, json, children, 0);
        ContainerStyle& container_style = json.is_object() ? objects_ : arrays_;
        record_example(container_style.padding, opening_trivia);
        // The root and a list of containers are expanded in every style, so they tell nothing.
        const bool is_container_list = json.is_array() && (children[0].is_object() || children[0].is_array());
        container_style.has_expanded_example |= has_newline(opening_trivia) && !is_root && !is_container_list;

        for (size_t index = 0; index < children.size(); ++index) {
            const std::string_view trivia = get_leading_trivia(text_, json, children, index);
            if (index > 0) record_example(comma_space_, trivia);
            if (!indent_ && has_newline(trivia)) indent_ = get_last_line_indent(trivia);
            if (json.is_object()) {
                const formats::JsonRange range = children[index].get_range();
                const size_t key_end = formats::skip_json_string(text_, range.key_begin);
                record_example(colon_, text_.substr(key_end, range.begin - key_end));
            }
            visit_value(children[index], /*is_root=*/false);
        }
    }

    std::string_view text_;
    std::optional<std::string> indent_;
    std::optional<std::string_view> colon_;
    std::optional<std::string_view> comma_space_;
    ContainerStyle objects_;
    ContainerStyle arrays_;
};

}  // namespace

TextStyle detect_text_style(std::string_view text, const Json& root) {
    return StyleDetector(text).detect_style(root);
}

std::vector<Json> get_children(const Json& container) {
    if (container.is_array()) return container.get_elements();
    std::vector<Json> children;
    for (const auto& [key, value] : container.get_members()) children.push_back(value);
    return children;
}

std::string_view get_leading_trivia(std::string_view text, const Json& container, std::span<const Json> children,
                                    size_t index) {
    const bool is_closing = index == children.size();
    size_t begin = index == 0 ? container.get_range().begin + 1 : children[index - 1].get_range().end;
    if (index > 0 && !is_closing) begin = formats::skip_json_trivia(text, begin) + 1;
    const size_t end = is_closing ? container.get_range().end - 1 : children[index].get_range().key_begin;
    return text.substr(begin, end - begin);
}

}  // namespace kineo::document

#include "document/text_patch.h"

#include <algorithm>
#include <map>

#include "document/json/tokens.h"
#include "document/text_style.h"

// "Trivia" is the white space and the comments between two tokens.
namespace kineo::document {
namespace {

using formats::Json;

/// How the children of an edited container correspond to those of the original.
struct Alignment {
    explicit Alignment(size_t original_count) : matches(original_count), insertions(original_count + 1) {}

    /// For each original child: its edited node, or null if it was removed.
    std::vector<const EditNode*> matches;
    /// For each original child, and for the closing bracket: the added nodes that precede it.
    std::vector<std::vector<const EditNode*>> insertions;
};

Alignment align_members(const EditNode& object, const Json& original) {
    // A null member is absent from the edited tree, but stays in the text.
    static const EditNode null_node;
    const std::vector<Json::Member> members = original.get_members();
    Alignment alignment(members.size());
    std::map<std::string_view, size_t> indices_by_key;
    for (size_t index = 0; index < members.size(); ++index) {
        indices_by_key.emplace(members[index].first, index);
        if (!members[index].second) alignment.matches[index] = &null_node;
    }
    for (const EditNode& child : object.children) {
        if (const auto entry = indices_by_key.find(child.key); entry != indices_by_key.end()) {
            alignment.matches[entry->second] = &child;
        } else {
            alignment.insertions.back().push_back(&child);
        }
    }
    return alignment;
}

Alignment align_elements(const EditNode& array, const Json& original) {
    Alignment alignment(original.size());
    // Edits that cancel each other can leave the original values at other original indices.
    if (array.children.size() == original.size() && array.to_value() == make_edit_tree(original).to_value()) {
        for (size_t index = 0; index < original.size(); ++index) alignment.matches[index] = &array.children[index];
        return alignment;
    }
    // A bare value that became an array element has the index 0, whatever the original was.
    const auto has_original = [&](const EditNode& child) {
        return child.original_index.value_or(SIZE_MAX) < original.size();
    };
    for (const EditNode& child : array.children) {
        if (has_original(child)) alignment.matches[*child.original_index] = &child;
    }
    // An added element that equals a removed one at the same position takes over its text.
    const auto find_removed_element = [&](const EditNode& child, size_t first_index) -> std::optional<size_t> {
        const Value value = child.to_value();
        for (size_t index = first_index; index < original.size() && alignment.matches[index] == nullptr; ++index) {
            if (make_edit_tree(original.at(index)).to_value() == value) return index;
        }
        return std::nullopt;
    };
    size_t next_index = 0;
    for (const EditNode& child : array.children) {
        if (const auto index = has_original(child) ? child.original_index : find_removed_element(child, next_index)) {
            alignment.matches[*index] = &child;
            next_index = *index + 1;
        } else {
            alignment.insertions[next_index].push_back(&child);
        }
    }
    return alignment;
}

std::string_view trim_leading_spaces(std::string_view trivia) {
    return trivia.substr(std::min(trivia.find_first_not_of(" \t"), trivia.size()));
}

/// Merges the trivia from before and after a removed child. Every comment stays, and no empty line appears.
std::string merge_trivia(std::string_view leading, std::string_view trailing, bool is_closing) {
    const std::string_view trimmed_trailing = trim_leading_spaces(trailing);
    if (has_newline(trimmed_trailing.substr(0, 1))) {
        return std::string(leading.substr(0, leading.find_last_not_of(" \t\r\n") + 1)).append(trailing);
    }
    if (is_closing && !has_comment(leading) && !has_comment(trailing)) return std::string(trailing);
    return std::string(leading).append(trimmed_trailing);
}

/// Returns the length of the comments that start `trivia` and end their line, which describe the preceding value.
size_t measure_end_of_line_comments(std::string_view trivia) {
    size_t length = 0;
    for (size_t offset = trivia.find_first_not_of(" \t"); offset < trivia.size();
         offset = trivia.find_first_not_of(" \t", length)) {
        if (trivia[offset] != '/') return length;
        length = formats::skip_json_comment(trivia, offset);
    }
    return 0;
}

class TextPatcher {
public:
    TextPatcher(std::string_view text, const Json& root) : text_(text), style_(detect_text_style(text, root)) {}

    std::string patch_root(const EditNode& node, const Json& original) {
        output_ = text_.substr(0, original.get_range().begin);
        write_value(node, original, /*starts_line=*/true);
        output_ += text_.substr(original.get_range().end);
        return std::move(output_);
    }

private:
    /// The progress through one container.
    struct ContainerState {
        const Json& original;
        std::vector<Json> children;
        /// The indentation of the line on which the container opens.
        std::string indent;
        bool has_output_child = false;
        /// The trivia between the last child that was written and its comma.
        std::string_view comma_trivia;
    };

    void write_value(const EditNode& node, const Json& original, bool starts_line) {
        const formats::JsonRange range = original.get_range();
        const std::string_view original_text = text_.substr(range.begin, range.end - range.begin);
        const bool is_container = original.is_array() || original.is_object();
        if (is_container && node.value.get_type() == static_cast<ValueType>(original.get_type())) {
            // An empty container has no formatting to follow.
            const bool is_blank =
                formats::skip_json_trivia(original_text, 1) + 1 == original_text.size() && !has_comment(original_text);
            if (!is_blank || node.children.empty()) return write_container(node, original);
        } else if (node.is_array() && std::ranges::any_of(node.children, is_original_element)) {
            return write_wrapped_value(node, original);
        } else if (!is_container && node.value == to_value(original)) {
            output_ += original_text;
            return;
        }
        write_new_value(node, starts_line);
    }

    static bool is_original_element(const EditNode& node) { return node.original_index.has_value(); }

    /// Writes an array that has replaced its bare element, `original`.
    void write_wrapped_value(const EditNode& array, const Json& original) {
        output_ += '[' + style_.array_padding;
        for (const EditNode& child : array.children) {
            if (&child != array.children.data()) output_ += ',' + style_.comma_space;
            if (child.original_index) {
                write_value(child, original, /*starts_line=*/false);
            } else {
                write_new_value(child, /*starts_line=*/false);
            }
        }
        output_ += style_.array_padding + ']';
    }

    /// A value may span lines only if it, or its key, starts a line.
    void write_new_value(const EditNode& node, bool starts_line) {
        if (starts_line) return append_formatted(node.to_value(), style_, output_);
        output_ += format_inline(node.to_value(), style_);
    }

    void write_container(const EditNode& node, const Json& original) {
        const Alignment alignment = node.is_object() ? align_members(node, original) : align_elements(node, original);
        ContainerState state{original, get_children(original)};
        if (state.children.empty()) state.indent = get_last_line_indent(output_);
        output_ += node.is_object() ? '{' : '[';

        std::string trivia;
        for (size_t index = 0; index <= state.children.size(); ++index) {
            const bool is_closing = index == state.children.size();
            const std::string_view leading_trivia = get_leading_trivia(text_, original, state.children, index);
            const bool follows_removed_child = index > 0 && alignment.matches[index - 1] == nullptr;
            trivia = follows_removed_child ? merge_trivia(trivia, leading_trivia, is_closing) : leading_trivia;
            if (!alignment.insertions[index].empty())
                write_insertions(alignment.insertions[index], index, state, trivia);
            if (!is_closing) write_original_child(alignment.matches[index], index, state, trivia);
        }
        if (has_comment(state.comma_trivia)) output_ += state.comma_trivia;
        if (state.has_output_child || state.children.empty() || has_comment(trivia)) output_ += trivia;
        output_ += node.is_object() ? '}' : ']';
    }

    void begin_child(std::string_view trivia, ContainerState& state) {
        if (state.has_output_child) output_.append(state.comma_trivia).append(",");
        output_ += trivia;
        state.has_output_child = true;
        state.comma_trivia = {};
    }

    /// Writes `trivia` and original child `index` as `node`. If `node` is null, only adds its comments to `trivia`.
    void write_original_child(const EditNode* node, size_t index, ContainerState& state, std::string& trivia) {
        const formats::JsonRange range = state.children[index].get_range();
        const std::string_view key_text = text_.substr(range.key_begin, range.begin - range.key_begin);
        const size_t comma_offset =
            index + 1 < state.children.size() ? formats::skip_json_trivia(text_, range.end) : range.end;
        const std::string_view comma_trivia = text_.substr(range.end, comma_offset - range.end);
        if (node == nullptr) {
            if (has_comment(comma_trivia)) trivia += trim_leading_spaces(comma_trivia);
            return;
        }
        begin_child(trivia, state);
        output_ += key_text;
        write_value(*node, state.children[index], has_newline(trivia));
        state.comma_trivia = comma_trivia;
    }

    /// Returns the white space for a child that is added before original child `index`, as its neighbor has it.
    std::string get_separator(size_t index, const ContainerState& state) const {
        const size_t neighbor_index =
            state.has_output_child && !state.children.empty() ? std::min(index, state.children.size() - 1) : 0;
        const std::string_view trivia = get_leading_trivia(text_, state.original, state.children, neighbor_index);
        if (has_newline(trivia)) {
            return style_.newline +
                   (state.children.empty() ? state.indent + style_.indent : get_last_line_indent(trivia));
        }
        if (state.has_output_child && neighbor_index == 0) return style_.comma_space;
        return std::string(trivia.substr(0, trivia.find_first_not_of(" \t")));
    }

    /// Writes `nodes` before original child `index`, and leaves in `trivia` what is to follow them.
    void write_insertions(std::span<const EditNode* const> nodes, size_t index, ContainerState& state,
                          std::string& trivia) {
        const bool is_at_start = !state.has_output_child;
        std::string comments = trivia.substr(0, measure_end_of_line_comments(trivia));
        trivia.erase(0, comments.size());
        for (const EditNode* node : nodes) {
            std::string separator = get_separator(index, state);
            if (!comments.empty() && !has_newline(separator))
                separator = style_.newline + get_last_line_indent(output_);
            begin_child(std::exchange(comments, {}) + separator, state);
            if (state.original.is_object()) output_ += formats::quote_json_string(node->key) + style_.colon;
            write_new_value(*node, has_newline(separator));
        }
        if (is_at_start && index < state.children.size() && !has_newline(trivia)) {
            trivia = style_.comma_space + std::string(trim_leading_spaces(trivia));
        }
    }

    std::string_view text_;
    TextStyle style_;
    std::string output_;
};

}  // namespace

std::string patch_text(std::string_view text, const Json& original_root, const EditNode& root) {
    return TextPatcher(text, original_root).patch_root(root, original_root);
}

}  // namespace kineo::document

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "document/json/json_tree.h"
#include "document/json/tokens.h"
#include "kineo/core/limits.h"
#include "support/budget.h"

namespace kineo::formats {
namespace {

/// An iterator that publishes its position, since nlohmann's SAX interface does not report where a token is.
struct TrackingIterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char* position = nullptr;
    const char** published_position = nullptr;

    const char& operator*() const { return *position; }
    TrackingIterator& operator++() {
        *published_position = ++position;
        return *this;
    }
    bool operator==(const TrackingIterator& other) const { return position == other.position; }
};

/// Builds a `JsonTree` from nlohmann's SAX events. The interface dictates the names of the event functions.
class TreeBuilder {
public:
    TreeBuilder(std::string_view text, std::span<const ArrayLimit> array_limits, bool rejects_duplicate_keys)
        : text_(text), array_limits_(array_limits), rejects_duplicate_keys_(rejects_duplicate_keys) {}

    std::shared_ptr<const JsonTree> build_tree() {
        nlohmann::json::sax_parse(TrackingIterator{text_.data(), &lexer_position_},
                                  TrackingIterator{text_.data() + text_.size(), &lexer_position_}, this,
                                  nlohmann::json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
        tree_->root = pending_nodes_.front();
        return std::move(tree_);
    }

    bool null() {
        add_node(JsonType::null);
        return true;
    }
    bool boolean(bool value) {
        add_node(JsonType::boolean).unsigned_integer = value ? 1 : 0;
        return true;
    }
    bool number_integer(int64_t value) {
        add_number(JsonNumberType::signed_integer).signed_integer = value;
        return true;
    }
    bool number_unsigned(uint64_t value) {
        add_number(JsonNumberType::unsigned_integer).unsigned_integer = value;
        return true;
    }
    bool number_float(double value, const std::string& /*spelling*/) {
        add_number(JsonNumberType::floating_point).floating_point = value;
        return true;
    }
    bool string(const std::string& value) {
        JsonNode& node = add_node(JsonType::string);
        node.characters = copy_string(value);
        node.size = static_cast<uint32_t>(value.size());
        return true;
    }
    bool key(const std::string& value) {
        const uint32_t begin = consume_token();
        pending_key_ = allocator_.new_object<JsonKey>(copy_string(value), static_cast<uint32_t>(value.size()), begin);
        return true;
    }
    bool start_object(size_t /*size*/) { return open_container(JsonType::object); }
    bool start_array(size_t /*size*/) { return open_container(JsonType::array); }
    bool end_object() { return close_container(); }
    bool end_array() { return close_container(); }
    static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
    bool parse_error(size_t offset, const std::string& /*token*/, const std::exception& error) const {
        // nlohmann puts an error code in front, and may quote an entire embedded buffer at the end.
        constexpr size_t max_length = 200;
        std::string_view cause = error.what();
        cause.remove_prefix(cause.find(' ') + 1);
        // `offset` is after the token that the parser rejected.
        const size_t comma = skip_json_trivia(text_, token_end_);
        const bool is_trailing_comma = text_.substr(comma).starts_with(',') &&
                                       skip_json_trivia(text_, comma + 1) + 1 == offset && offset <= text_.size() &&
                                       std::string_view("]}").contains(text_[offset - 1]);
        throw_error("invalid JSON: {}{}", cause.substr(0, std::min(cause.find("; last read"), max_length)),
                    is_trailing_comma ? "; remove the trailing comma" : "");
    }

private:
    struct OpenContainer {
        JsonNode* node = nullptr;
        /// The index in `pending_nodes_` of its first child.
        size_t first_child_index = 0;
        const ArrayLimit* limit = nullptr;
    };

    /// Returns the offset of the token that the lexer has just read, and moves `token_end_` to its end.
    uint32_t consume_token() {
        size_t begin = skip_json_trivia(text_, token_end_);
        if (text_[begin] == ',' || text_[begin] == ':') begin = skip_json_trivia(text_, begin + 1);
        token_end_ = static_cast<uint32_t>(lexer_position_ - text_.data());
        return static_cast<uint32_t>(begin);
    }

    const char* copy_string(const std::string& value) {
        auto* characters = allocator_.allocate_object<char>(value.size());
        std::ranges::copy(value, characters);
        return characters;
    }

    JsonNode& add_node(JsonType type) {
        if (++value_count_ > limits::max_json_value_count) {
            throw_error(ErrorCode::limit_exceeded, "JSON value count exceeds the limit of {}",
                        limits::max_json_value_count);
        }
        JsonNode& node = *allocator_.new_object<JsonNode>();
        node.type = type;
        node.key = std::exchange(pending_key_, nullptr);
        node.begin = consume_token();
        node.end = token_end_;
        pending_nodes_.push_back(&node);
        if (!open_containers_.empty() && open_containers_.back().limit != nullptr) check_array_limit();
        return node;
    }

    JsonNode& add_number(JsonNumberType number_type) {
        JsonNode& node = add_node(JsonType::number);
        node.number_type = number_type;
        // The lexer reads one character past a number, which always ends with a digit.
        if (const char last = text_[token_end_ - 1]; last < '0' || last > '9') node.end = --token_end_;
        return node;
    }

    void check_array_limit() const {
        const OpenContainer& array = open_containers_.back();
        const size_t element_count = pending_nodes_.size() - array.first_child_index;
        with_context([&] { Budget(array.limit->max_count, array.limit->unit).consume(element_count); }, "{}",
                     array.limit->key);
    }

    bool open_container(JsonType type) {
        if (open_containers_.size() == limits::max_nesting_depth) {
            throw_error(ErrorCode::limit_exceeded, "JSON nesting depth exceeds the limit of {}",
                        limits::max_nesting_depth);
        }
        JsonNode& node = add_node(type);
        OpenContainer container{&node, pending_nodes_.size()};
        if (open_containers_.size() == 1 && node.key != nullptr) {
            const auto limit = std::ranges::find(array_limits_, node.get_key(), &ArrayLimit::key);
            if (limit != array_limits_.end()) container.limit = &*limit;
        }
        open_containers_.push_back(container);
        return true;
    }

    bool close_container() {
        JsonNode& node = *open_containers_.back().node;
        const size_t first_child_index = open_containers_.back().first_child_index;
        const std::span<const JsonNode*> children = std::span(pending_nodes_).subspan(first_child_index);
        const bool is_object = node.type == JsonType::object;
        const bool is_indexed = is_object && children.size() > JsonNode::max_unindexed_member_count;

        auto* stored_children = allocator_.allocate_object<const JsonNode*>(children.size() * (is_indexed ? 2 : 1));
        std::ranges::copy(children, stored_children);
        if (is_indexed || (is_object && rejects_duplicate_keys_)) sort_members(children);
        if (is_indexed) std::ranges::copy(children, stored_children + children.size());

        consume_token();
        node.end = token_end_;
        node.children = stored_children;
        node.size = static_cast<uint32_t>(children.size());
        pending_nodes_.resize(first_child_index);
        open_containers_.pop_back();
        return true;
    }

    /// Sorts the members of the innermost open object by key, and then by position.
    void sort_members(std::span<const JsonNode*> members) const {
        std::ranges::sort(members, {},
                          [](const JsonNode* member) { return std::pair(member->get_key(), member->begin); });
        if (!rejects_duplicate_keys_) return;
        const auto duplicate = std::ranges::adjacent_find(members, {}, &JsonNode::get_key);
        if (duplicate == members.end()) return;
        throw_error("{}: duplicate key \"{:.64}\"", format_open_path(), (*duplicate)->get_key());
    }

    /// Returns the path of the innermost open container.
    std::string format_open_path() const {
        std::string path;
        for (size_t depth = 1; depth < open_containers_.size(); ++depth) {
            const OpenContainer& container = open_containers_[depth];
            const size_t index = container.first_child_index - 1 - open_containers_[depth - 1].first_child_index;
            append_path_step(*container.node, index, path);
        }
        return path.empty() ? std::string(json_root_name) : path;
    }

    std::string_view text_;
    std::span<const ArrayLimit> array_limits_;
    bool rejects_duplicate_keys_;
    std::shared_ptr<JsonTree> tree_ = std::make_shared<JsonTree>();
    std::pmr::polymorphic_allocator<> allocator_{&tree_->arena};

    const char* lexer_position_ = nullptr;
    uint32_t token_end_ = 0;
    size_t value_count_ = 0;
    const JsonKey* pending_key_ = nullptr;
    /// The root, followed by the children so far of each open container.
    std::vector<const JsonNode*> pending_nodes_;
    std::vector<OpenContainer> open_containers_;
};

std::shared_ptr<const JsonTree> parse_tree(std::string_view text, std::span<const ArrayLimit> array_limits,
                                           bool rejects_duplicate_keys) {
    if (text.size() > UINT32_MAX) {
        throw_error(ErrorCode::limit_exceeded, "JSON text has {} bytes; expected at most {}", text.size(), UINT32_MAX);
    }
    return TreeBuilder(text, array_limits, rejects_duplicate_keys).build_tree();
}

}  // namespace

std::shared_ptr<const JsonTree> parse_json(std::string_view text, std::span<const ArrayLimit> array_limits) {
    return parse_tree(text, array_limits, false);
}

std::shared_ptr<const JsonTree> parse_strict_json(std::string_view text) {
    return parse_tree(text, {}, true);
}

}  // namespace kineo::formats

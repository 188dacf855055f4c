#include "formats/unity/yaml.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "formats/unsupported/unsupported_formats.h"
#include "kineo/support/text.h"
#include "support/checks.h"

namespace kineo::formats::unity {
namespace {

/// Builds a tree from the parser's events. yaml-cpp's own has no bound on depth or on what aliases repeat.
class TreeBuilder final : public YAML::EventHandler {
public:
    explicit TreeBuilder(size_t first_line) : first_line_(first_line) {}

    YamlNode release_root() { return std::move(root_); }
    size_t get_line(const YAML::Mark& mark) const { return first_line_ + std::max(mark.line, 0); }

private:
    struct OpenNode {
        YamlNode node;
        bool is_mapping;
        std::optional<YamlNode> key;
    };

    void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t /*anchor*/) override {
        add_node({.text = "", .line = get_line(mark)});
    }
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t /*anchor*/) override {
        throw_error("line {}: Unity's files have no aliases", get_line(mark));
    }
    void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                  const std::string& value) override {
        add_node({.text = value, .line = get_line(mark)});
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                         YAML::EmitterStyle::value /*style*/) override {
        begin_collection(mark, false);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                    YAML::EmitterStyle::value /*style*/) override {
        begin_collection(mark, true);
    }
    void OnSequenceEnd() override { end_collection(); }
    void OnMapEnd() override { end_collection(); }

    void begin_collection(const YAML::Mark& mark, bool is_mapping) {
        const auto check_depth = [&] {
            check_limit(node_stack_.size() + 1, limits::max_nesting_depth, "levels of nesting");
        };
        with_context(check_depth, "line {}", get_line(mark));
        node_stack_.push_back({{.line = get_line(mark)}, is_mapping});
    }

    void end_collection() {
        YamlNode node = std::move(node_stack_.back().node);
        node_stack_.pop_back();
        add_node(std::move(node));
    }

    void add_node(YamlNode node) {
        if (node_stack_.empty()) {
            root_ = std::move(node);
            return;
        }
        auto& [parent, is_mapping, key] = node_stack_.back();
        if (is_mapping && !key) {
            key = std::move(node);
            return;
        }
        if (key) {
            node.key = key->text.value_or("");
            node.line = key->line;
            key.reset();
        }
        parent.children.push_back(std::move(node));
    }

    size_t first_line_;
    std::vector<OpenNode> node_stack_;
    YamlNode root_;
};

/// The parser buffers everything after a bracket until it closes, so `TreeBuilder` would detect excess nesting too
/// late. Brackets in names count here too, hence the wide margin.
void check_open_brackets(std::string_view text, size_t first_line) {
    size_t depth = 0;
    for (const char character : text) {
        if (character == '[' || character == '{') ++depth;
        if ((character == ']' || character == '}') && depth > 0) --depth;
        if (depth > limits::max_node_count)
            throw_error(ErrorCode::limit_exceeded, "line {}: the object exceeds the limit of {} levels of nesting",
                        first_line, limits::max_nesting_depth);
    }
}

YamlNode parse_document(std::string_view text, size_t first_line) {
    check_open_brackets(text, first_line);
    TreeBuilder builder(first_line);
    std::istringstream stream{std::string(text)};
    try {
        YAML::Parser(stream).HandleNextDocument(builder);
    } catch (const YAML::Exception& error) {
        throw_error("line {}: {}", builder.get_line(error.mark), error.msg);
    }
    return builder.release_root();
}

/// From "--- !u!74 &7400000".
int64_t parse_file_id(std::string_view header, size_t line) {
    const size_t mark = header.find('&');
    if (mark == std::string_view::npos) return 0;
    header.remove_prefix(mark + 1);
    const auto id = parse_number<int64_t>(header.substr(0, header.find_first_of(" \t\r")));
    if (!id) throw_error("line {}: the object ID is \"{:.32}\"; expected an integer", line, header);
    return *id;
}

}  // namespace

void Yaml::throw_with_location(ErrorCode code, std::string_view predicate) const {
    kineo::throw_error(code, "line {}: {} {}", line_, key_.empty() ? "the value" : key_, predicate);
}

Yaml Yaml::operator[](std::string_view key) const {
    if (node_ != nullptr) {
        const auto found = std::ranges::find(node_->children, key, &YamlNode::key);
        if (found != node_->children.end()) return Yaml(*found);
    }
    Yaml missing_value = *this;
    missing_value.node_ = nullptr;
    if (node_ != nullptr) missing_value.key_ = key;
    return missing_value;
}

std::vector<Yaml> Yaml::get_children() const {
    if (node_ == nullptr) return {};
    if (node_->text && !node_->text->empty()) throw_error("is \"{:.32}\"; expected a list", *node_->text);
    return {node_->children.begin(), node_->children.end()};
}

std::string_view Yaml::as_string(std::optional<std::string_view> default_value) const {
    if (node_ == nullptr && default_value) return *default_value;
    if (node_ == nullptr) throw_error("is missing");
    if (!node_->text) throw_error("is a collection; expected a scalar");
    return *node_->text;
}

double Yaml::as_double(std::optional<double> default_value) const {
    if (node_ == nullptr && default_value) return *default_value;
    const auto value = parse_number<double>(as_string());
    if (!value || !is_finite_and_bounded(*value))
        throw_error("is \"{:.32}\"; expected a number from {:g} to {:g}", as_string(), -max_magnitude, max_magnitude);
    return *value;
}

int64_t Yaml::as_int64(std::optional<int64_t> default_value) const {
    if (node_ == nullptr && default_value) return *default_value;
    const auto value = parse_number<int64_t>(as_string());
    if (!value) throw_error("is \"{:.32}\"; expected an integer", as_string());
    return *value;
}

Reference Yaml::as_reference() const {
    return {(*this)["fileID"].as_int64(), to_lower_case((*this)["guid"].as_string(""))};
}

bool starts_with_class(std::span<const std::byte> bytes, int class_id) {
    const std::string_view start = as_text(bytes).substr(0, 256);
    return start.contains("%YAML") && start.contains(fmt::format("\n--- !u!{} ", class_id));
}

void require_utf8_text(std::span<const std::byte> bytes) {
    // Both UTF-16 and the binary header have a zero byte this early.
    if (!as_text(bytes).substr(0, 4).contains('\0')) return;
    throw_error(ErrorCode::unsupported, "{}", describe_unsupported_format(bytes).value_or("this is not UTF-8 text"));
}

// Unity's document headers are not YAML: a tag is declared once for all documents, and "stripped" may follow an anchor.
// So the file is split at the headers, and only the bodies go to the parser.
std::vector<YamlObject> parse_yaml(std::span<const std::byte> bytes) {
    check_limit(bytes.size(), limits::max_yaml_bytes, "bytes of YAML");
    require_utf8_text(bytes);
    constexpr std::string_view header_prefix = "\n--- ";
    std::string_view text = as_text(bytes);
    size_t header_offset = text.find(header_prefix);
    std::vector<YamlObject> objects;
    if (header_offset == std::string_view::npos) objects.push_back({.root = parse_document(text, 1)});
    size_t line = 1;
    while (header_offset != std::string_view::npos) {
        check_limit(objects.size() + 1, limits::max_node_count, "objects");
        line += std::ranges::count(text.substr(0, header_offset + 1), '\n');
        text.remove_prefix(header_offset + 1);
        const size_t body_offset = std::min(text.find('\n'), text.size());
        header_offset = text.find(header_prefix);
        // An object keeps its last line feed: the parser takes a carriage return without one for text.
        const std::string_view body_text =
            text.substr(body_offset, std::min(header_offset, text.size()) + 1 - body_offset);
        objects.push_back({parse_file_id(text.substr(0, body_offset), line), parse_document(body_text, line)});
    }
    return objects;
}

}  // namespace kineo::formats::unity

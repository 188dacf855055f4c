// Property tests on randomly formatted documents, with nlohmann's JSON Patch as the reference.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <nlohmann/json.hpp>
#include <random>

#include "kineo/document/json_document.h"
#include "support/unwrap.h"

namespace kineo::document {
namespace {

using Reference = nlohmann::json;
using test::unwrap;

/// Generates JSON text with irregular white space, numbered comments and unusual number spellings.
class TextGenerator {
public:
    struct Span {
        std::string pointer;
        size_t key_begin = 0;
        size_t begin = 0;
        size_t end = 0;
    };

    explicit TextGenerator(uint32_t seed) : rng_(seed) {
        if (sample_index(4) == 0) text = "\xEF\xBB\xBF";
        append_trivia();
        append_container("", 0);
        append_trivia();
    }

    size_t sample_index(size_t count) { return rng_() % count; }

    std::string text;
    /// Every value but the root.
    std::vector<Span> spans;
    /// The text and the offset of each comment.
    std::vector<std::pair<std::string, size_t>> comments;

private:
    void append_trivia() {
        constexpr std::array white_space{"", "", " ", "\t", "\n", "\n  ", "\r\n\t", "\n\n    "};
        text += white_space[sample_index(white_space.size())];
        if (sample_index(4) != 0) return;
        const bool is_line_comment = sample_index(2) == 0;
        comments.emplace_back(fmt::format("#{}: \",]}}", comments.size()), text.size());
        text += is_line_comment ? "//" + comments.back().first + "\n" : "/*" + comments.back().first + "*/";
        append_trivia();
    }

    void append_container(const std::string& pointer, int depth) {
        constexpr std::array scalars{"1", "1.0", "10e-1", "-0.250", "true", "false", R"("//")", R"("\u0041\\")"};
        const bool is_object = sample_index(2) == 0;
        text += is_object ? '{' : '[';
        append_trivia();
        const size_t child_count = sample_index(4) + (depth == 0 ? 1 : 0);
        for (size_t index = 0; index < child_count; ++index) {
            Span span{append_to_pointer(pointer, is_object ? fmt::format("k{}", 9 - index) : std::to_string(index))};
            if (index > 0) {
                text += ',';
                append_trivia();
            }
            span.key_begin = text.size();
            if (is_object) {
                text += fmt::format("\"k{}\":", 9 - index);
                append_trivia();
            }
            span.begin = text.size();
            if (depth < 3 && sample_index(2) == 0) {
                append_container(span.pointer, depth + 1);
            } else {
                text += scalars[sample_index(scalars.size())];
            }
            span.end = text.size();
            spans.push_back(span);
            append_trivia();
        }
        text += is_object ? '}' : ']';
    }

    std::mt19937 rng_;
};

constexpr uint32_t seed_count = 400;

Reference parse_reference(const std::string& text) {
    return Reference::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

JsonDocument parse_generated(const TextGenerator& generator) {
    static const Schema any_schema;
    return unwrap(JsonDocument::parse(generator.text, any_schema));
}

TEST(RandomEdit, SetReplacesOnlyTheBytesOfItsValue) {
    for (uint32_t seed = 0; seed < seed_count; ++seed) {
        const TextGenerator generator(seed);
        JsonDocument document = parse_generated(generator);
        ASSERT_EQ(document.to_text(), generator.text);
        for (const TextGenerator::Span& span : generator.spans) {
            const Value original_value = document.get(span.pointer);
            unwrap(document.set(span.pointer, 77));
            ASSERT_EQ(document.to_text(), std::string(generator.text).replace(span.begin, span.end - span.begin, "77"));
            unwrap(document.set(span.pointer, original_value));
            ASSERT_EQ(document.to_text(), generator.text);
        }
    }
}

TEST(RandomEdit, RemoveKeepsEveryCommentOutsideItsValue) {
    for (uint32_t seed = 0; seed < seed_count; ++seed) {
        const TextGenerator generator(seed);
        for (const TextGenerator::Span& span : generator.spans) {
            JsonDocument document = parse_generated(generator);
            ASSERT_TRUE(document.remove(span.pointer));
            const std::string text = document.to_text();
            for (const auto& [comment, offset] : generator.comments) {
                ASSERT_EQ(text.contains(comment), offset < span.key_begin || offset >= span.end)
                    << generator.text << text;
            }
        }
    }
}

/// One operation of JSON Patch, with `value` as JSON text.
struct PatchOperation {
    std::string name;
    std::string pointer;
    std::string value;
};

void apply_operation(const PatchOperation& operation, JsonDocument& document) {
    const std::string parent_pointer = operation.pointer.substr(0, operation.pointer.rfind('/'));
    if (operation.name == "remove") {
        ASSERT_TRUE(document.remove(operation.pointer));
    } else if (operation.name == "add" && document.get(parent_pointer).get_type() == ValueType::array) {
        unwrap(document.insert(operation.pointer, unwrap(Value::parse(operation.value))));
    } else {
        unwrap(document.set(operation.pointer, unwrap(Value::parse(operation.value))));
    }
}

/// Returns a random operation that is valid for `root`, and its inverse.
std::pair<PatchOperation, PatchOperation> generate_operation(const Reference& root, int step_index,
                                                             TextGenerator& generator) {
    constexpr std::array values{"1", "true", R"("A\\")", "[]", "[1, [2]]", "{}", R"({"k9": 1, "n": {"m": [3]}})"};
    const std::string value = values[generator.sample_index(values.size())];
    std::string pointer;
    for (const Reference* container = &root;;) {
        const size_t index = generator.sample_index(container->size() + 1);
        const bool is_insertion = index == container->size() || generator.sample_index(6) == 0;
        const auto child = std::next(container->begin(), static_cast<ptrdiff_t>(index));
        if (container->is_array()) {
            pointer = append_to_pointer(pointer, index);
        } else {
            pointer = append_to_pointer(pointer, is_insertion ? fmt::format("new{}", step_index) : child.key());
        }
        if (is_insertion) return {{"add", pointer, value}, {"remove", pointer}};
        container = &*child;
        if (container->is_structured() && generator.sample_index(3) != 0) continue;
        if (generator.sample_index(2) == 0) return {{"remove", pointer, "null"}, {"add", pointer, container->dump()}};
        return {{"replace", pointer, value}, {"replace", pointer, container->dump()}};
    }
}

TEST(RandomEdit, SequenceMatchesReferenceAndUndoRestoresBytes) {
    for (uint32_t seed = 0; seed < seed_count; ++seed) {
        TextGenerator generator(seed);
        JsonDocument document = parse_generated(generator);
        Reference expected = parse_reference(generator.text);
        std::vector<PatchOperation> undo_stack;
        for (int step_index = 0; step_index < 10; ++step_index) {
            const auto [operation, inverse] = generate_operation(expected, step_index, generator);
            undo_stack.push_back(inverse);
            apply_operation(operation, document);
            expected = expected.patch(Reference::array(
                {{{"op", operation.name}, {"path", operation.pointer}, {"value", parse_reference(operation.value)}}}));
            ASSERT_EQ(parse_reference(document.to_text()), expected) << generator.text << document.to_text();
        }
        for (; !undo_stack.empty(); undo_stack.pop_back()) apply_operation(undo_stack.back(), document);
        ASSERT_EQ(document.to_text(), generator.text);
    }
}

}  // namespace
}  // namespace kineo::document

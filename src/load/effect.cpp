#include "kineo/load/effect.h"

#include "document/json/json.h"
#include "kineo/archive/open.h"
#include "kineo/formats/effect.h"
#include "load/file_context.h"

namespace kineo {

Result<EffectGraph> load_effect_graph(const std::filesystem::path& path, const FileReadCallback& on_read) {
    return read_file(path, on_read).and_then([&](const std::vector<std::byte>& bytes) {
        const auto read_graph = [&] {
            if (is_archive(bytes)) return value_or_throw(open_effect_graph(bytes));
            if (!formats::starts_with_json_object(as_text(bytes)))
                throw_unknown_format(bytes, "an effect graph's JSON");
            return value_or_throw(formats::read_effect(bytes, neighbours_of(path, on_read)));
        };
        return add_path_to_error(path, catch_to_result(read_graph));
    });
}

Result<Effect> load_effect(const std::filesystem::path& path, const FileReadCallback& on_read) {
    return load_effect_graph(path, on_read).and_then([&](EffectGraph graph) {
        return add_path_to_error(path, Effect::create(std::move(graph)));
    });
}

}  // namespace kineo

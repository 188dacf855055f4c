#include <fmt/format.h>

#include "cases.h"

namespace kineo::bench {
namespace {

constexpr size_t clip_count = 50;

}  // namespace

std::vector<Case> make_archive_cases(const Workload& workload) {
    const auto open = [&workload, file = std::make_shared<AlignedBytes>()]() -> Step {
        if (file->empty()) *file = make_repeated_clip_archive(workload.character, clip_count);
        return [file] { open_character(*file).value(); };
    };
    return {{fmt::format("{}/open a .kineo file of {} clips", workload.name, clip_count), 1, {{"Kineo", open}}}};
}

}  // namespace kineo::bench

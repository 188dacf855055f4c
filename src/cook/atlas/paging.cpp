#include "cook/atlas/paging.h"

#include <algorithm>
#include <deque>
#include <numeric>

namespace kineo::atlas {
namespace {

using FitPredicate = FunctionRef<bool(const FrameGroup&)>;

/// Disjoint sets of frames that must share a page. Each frame starts in its own set.
class FrameGroupSets {
public:
    explicit FrameGroupSets(size_t frames) : group_indices_(frames), members_(frames) {
        std::iota(group_indices_.begin(), group_indices_.end(), 0);
        for (uint32_t frame = 0; frame < frames; ++frame) members_[frame] = {frame};
    }

    /// Joins the groups of the clip's frames, if together they fit a page.
    void merge_clip_groups(const SpriteSequence& clip, FitPredicate fits_page) {
        std::vector<uint32_t> groups;
        for (const SpriteKey& key : clip.keys) {
            if (key.frame) groups.push_back(group_indices_[*key.frame]);
        }
        std::ranges::sort(groups);
        groups.erase(std::unique(groups.begin(), groups.end()), groups.end());
        if (groups.size() < 2) return;

        FrameGroup merged;
        for (const uint32_t group : groups) merged.insert(merged.end(), members_[group].begin(), members_[group].end());
        if (!fits_page(merged)) return;
        for (const uint32_t group : groups) members_[group] = FrameGroup();
        for (const uint32_t frame : merged) group_indices_[frame] = groups.front();
        members_[groups.front()] = std::move(merged);
    }

    std::deque<FrameGroup> sort_by_area(std::span<const size_t> areas) {
        std::vector<std::pair<int64_t, uint32_t>> order;
        for (uint32_t group = 0; group < members_.size(); ++group) {
            int64_t area = 0;
            for (const uint32_t frame : members_[group]) area += static_cast<int64_t>(areas[frame]);
            if (!members_[group].empty()) order.emplace_back(-area, group);
        }
        std::ranges::sort(order);
        std::deque<FrameGroup> sorted;
        for (const auto& [area, group] : order) sorted.push_back(std::move(members_[group]));
        return sorted;
    }

private:
    std::vector<uint32_t> group_indices_;
    std::vector<FrameGroup> members_;
};

/// Adds groups from `next` on to the page while they fit, and returns the first that does not. Steps double and then
/// halve, so that a page of n frames is tried O(log n) times.
template <class Iterator>
Iterator fill_page(FrameGroup& page, Iterator next, const Iterator& end, FitPredicate fits_page) {
    bool is_growing = true;
    for (ptrdiff_t step = 1; step > 0 && next != end; step = is_growing ? 2 * step : step / 2) {
        const Iterator last = next + std::min(step, end - next);
        const size_t previous_size = page.size();
        for (Iterator group = next; group != last; ++group) page.insert(page.end(), group->begin(), group->end());
        if (fits_page(page)) {
            next = last;
        } else {
            page.resize(previous_size);
            is_growing = false;
        }
    }
    return next;
}

}  // namespace

std::vector<FrameGroup> assign_frames_to_pages(std::span<const size_t> areas, std::span<const SpriteSequence> clips,
                                               FitPredicate fits_page, FitPredicate fits_enlarged_page) {
    FrameGroup all_frames(areas.size());
    std::iota(all_frames.begin(), all_frames.end(), 0);
    if (fits_page(all_frames)) return {all_frames};

    // Short clips go first, so that a long clip over the same frames does not prevent their grouping.
    std::vector<const SpriteSequence*> clips_by_length;
    for (const SpriteSequence& clip : clips) clips_by_length.push_back(&clip);
    std::ranges::stable_sort(clips_by_length, {}, [](const SpriteSequence* clip) { return clip->keys.size(); });
    FrameGroupSets groups(areas.size());
    for (const SpriteSequence* clip : clips_by_length) groups.merge_clip_groups(*clip, fits_enlarged_page);

    std::deque<FrameGroup> pending_groups = groups.sort_by_area(areas);
    std::vector<FrameGroup> pages;
    while (!pending_groups.empty()) {
        FrameGroup& page = pages.emplace_back(std::move(pending_groups.front()));
        pending_groups.erase(pending_groups.begin(),
                             fill_page(page, pending_groups.begin() + 1, pending_groups.end(), fits_page));
        pending_groups.erase(fill_page(page, pending_groups.rbegin(), pending_groups.rend(), fits_page).base(),
                             pending_groups.end());
    }
    std::ranges::sort(pages, {}, [](const FrameGroup& page) { return std::ranges::min(page); });
    return pages;
}

}  // namespace kineo::atlas

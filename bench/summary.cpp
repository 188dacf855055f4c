#include "summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace kineo::bench {

void Summary::add(const Case& benchmark_case, const std::map<std::string, double>& times) {
    if (benchmark_case.summary_row.empty() || times.size() < 2) return;
    double best_peer_time = INFINITY;
    for (const auto& [library, time] : times) {
        if (library != "Kineo") best_peer_time = std::min(best_peer_time, time);
    }
    rows_[benchmark_case.summary_row].push_back({best_peer_time / times.at("Kineo"), benchmark_case.name});
}

void Summary::print() const {
    if (!rows_.empty())
        fmt::print("\n{:<48} {:>5} {:>8} {:>7}\n", "Against the best peer", "cases", "geomean", "worst");
    for (const auto& [row, ratios] : rows_) {
        double log_sum = 0;
        for (const Ratio& ratio : ratios) log_sum += std::log(ratio.value);
        const Ratio& min_ratio = *std::ranges::min_element(ratios, {}, &Ratio::value);
        fmt::print("{:<48} {:>5} {:>7.2f}x {:>6.2f}x  {}\n", row, ratios.size(),
                   std::exp(log_sum / static_cast<double>(ratios.size())), min_ratio.value, min_ratio.case_name);
    }
}

}  // namespace kineo::bench

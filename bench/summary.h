#pragma once

#include "cases.h"

namespace kineo::bench {

/// Gathers, for each row, how many times as fast as the best of the others Kineo was.
class Summary {
public:
    /// `times` is by library. A case with no row, or with nothing to compare, is left out.
    void add(const Case& benchmark_case, const std::map<std::string, double>& times);
    /// Each row's geometric mean and worst case.
    void print() const;

private:
    struct Ratio {
        double value = 0;
        std::string case_name;
    };

    std::map<std::string, std::vector<Ratio>> rows_;
};

}  // namespace kineo::bench

#pragma once

#include <cstdint>
#include <string_view>

#include "support/error.h"

namespace kineo {

/// A running total with a limit. A small file can refer to the same data any number of times, so readers consume a
/// budget before they allocate.
class Budget {
public:
    /// `unit` is a plural noun for messages, such as "decoded bytes", and must outlive the budget.
    Budget(uint64_t limit, std::string_view unit) : limit_(limit), remaining_(limit), unit_(unit) {}

    /// Consumes `count` times `unit_cost`. Returns false, and consumes nothing, if less than that remains.
    [[nodiscard]] bool try_consume(uint64_t count, uint64_t unit_cost = 1) {
        if (unit_cost > 0 && count > remaining_ / unit_cost) return false;
        remaining_ -= count * unit_cost;
        return true;
    }

    /// Consumes `count` times `unit_cost`, or throws `ErrorCode::limit_exceeded`.
    void consume(uint64_t count, uint64_t unit_cost = 1) {
        if (!try_consume(count, unit_cost)) throw_error(ErrorCode::limit_exceeded, error_format, limit_, unit_);
    }

    /// Consumes `count` times `unit_cost`, or throws `ErrorCode::limit_exceeded` through `location`, such as a JSON
    /// value, which adds its path to the message.
    template <class Location>
    void consume_at(const Location& location, uint64_t count, uint64_t unit_cost = 1) {
        if (!try_consume(count, unit_cost))
            location.throw_error(ErrorCode::limit_exceeded, error_format, limit_, unit_);
    }

private:
    static constexpr std::string_view error_format = "the file exceeds the limit of {} {}";

    uint64_t limit_;
    uint64_t remaining_;
    std::string_view unit_;
};

}  // namespace kineo

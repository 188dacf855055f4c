#pragma once

#include <cstddef>

#include "kineo/core/limits.h"
#include "support/budget.h"

namespace kineo::formats::fbx {

/// With compression, repeating curves and shared objects, a small file can require unbounded memory and time. Every
/// cost that is not proportional to the file size is charged here first.
class Budget {
public:
    explicit Budget(size_t file_bytes) : step_budget_((size_t{1} << 28) + 64 * file_bytes, "steps") {}

    template <class T>
    void consume_memory(size_t count) {
        byte_budget_.consume(count, sizeof(T));
    }

    /// A step is a few nanoseconds.
    void consume_steps(size_t step_count) {
        if (!step_budget_.try_consume(step_count))
            throw_error(ErrorCode::limit_exceeded, "the file is too complex for its size");
    }

private:
    kineo::Budget byte_budget_{limits::max_decoded_bytes, "decoded bytes"};
    kineo::Budget step_budget_;
};

}  // namespace kineo::formats::fbx

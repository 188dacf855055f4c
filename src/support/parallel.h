#pragma once

#include <cstddef>
#include <functional>

namespace kineo {

/// Returns the number of threads for `job_count` jobs, at most `max_thread_count`, where 0 is one per core.
size_t compute_worker_count(size_t job_count, size_t max_thread_count);

/// Calls `job` for each index below `job_count`. Worker 0 is the calling thread. After a job throws, no more are
/// started and the exception of the lowest index is rethrown, as in a serial loop.
void for_each_index(size_t job_count, size_t worker_count,
                    const std::function<void(size_t index, size_t worker_index)>& job);

}  // namespace kineo

#include "support/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace kineo {

size_t compute_worker_count(size_t job_count, size_t max_thread_count) {
    return std::max<size_t>(
        std::min<size_t>(job_count, max_thread_count > 0 ? max_thread_count : std::thread::hardware_concurrency()), 1);
}

void for_each_index(size_t job_count, size_t worker_count,
                    const std::function<void(size_t index, size_t worker_index)>& job) {
    struct JobFailure {
        size_t index = 0;
        std::exception_ptr exception;
    };
    std::atomic<size_t> next_index = 0;
    const auto run_jobs = [&](size_t worker_index) {
        for (size_t index = next_index++; index < job_count; index = next_index++) {
            try {
                job(index, worker_index);
            } catch (...) {
                next_index = job_count;
                return JobFailure{index, std::current_exception()};
            }
        }
        return JobFailure{job_count};
    };
    std::vector<std::future<JobFailure>> futures;
    for (size_t worker_index = 1; worker_index < worker_count; ++worker_index) {
        // If no thread can be started, the worker is deferred and finds no jobs left.
        futures.push_back(std::async(std::launch::async | std::launch::deferred, run_jobs, worker_index));
    }
    JobFailure first_failure = run_jobs(0);
    for (std::future<JobFailure>& future : futures) {
        if (JobFailure failure = future.get(); failure.index < first_failure.index) first_failure = std::move(failure);
    }
    if (first_failure.exception) std::rethrow_exception(first_failure.exception);
}

}  // namespace kineo

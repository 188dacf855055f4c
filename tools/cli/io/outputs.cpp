#include "outputs.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <optional>

#include <fmt/format.h>
#include "kineo/support/exception.h"
#include "output_checksum.h"

namespace kineo::cli {
namespace {

namespace fs = std::filesystem;

/// These threads wait for storage, so their number does not depend on the cores.
constexpr size_t sync_thread_count = 32;

/// Resolves `path` as it will resolve once its missing directories are created, as in "new/../hero.png".
fs::path resolve_path(const fs::path& path) {
    fs::path resolved = ".";
    for (const fs::path& component : path) {
        resolved /= component;
        if (component != "..") continue;
        // Once for each "..", because the rest of a path after a missing directory is only normalised lexically.
        std::error_code error;
        resolved = fs::weakly_canonical(resolved, error);
        if (error) return path;
    }
    return resolved;
}

std::optional<std::pair<uint64_t, uint64_t>> get_file_identity(const fs::path& path) {
    struct stat file{};
    if (stat(resolve_path(path).c_str(), &file) != 0) return std::nullopt;
    return std::pair<uint64_t, uint64_t>(file.st_dev, file.st_ino);
}

volatile std::sig_atomic_t pending_signal = 0;

/// Defers the signals that arrive during its lifetime until its destruction.
class SignalBlocker {
public:
    SignalBlocker() {
        for (auto& [number, handler] : saved_handlers_)
            handler = std::signal(number, [](int signal_number) { pending_signal = signal_number; });
    }
    SignalBlocker(const SignalBlocker&) = delete;
    SignalBlocker& operator=(const SignalBlocker&) = delete;
    ~SignalBlocker() {
        for (const auto& [number, handler] : saved_handlers_) std::signal(number, handler);
        // Exceeding the file size limit is reported as a write error, like a full disk.
        if (pending_signal != 0 && pending_signal != SIGXFSZ) std::raise(pending_signal);
        pending_signal = 0;
    }

private:
    struct SavedHandler {
        int number;
        void (*handler)(int) = nullptr;
    };
    std::array<SavedHandler, 4> saved_handlers_{{{SIGINT}, {SIGTERM}, {SIGHUP}, {SIGXFSZ}}};
};

Result<void> check_no_input_is_replaced(std::span<const FileToWrite> files, const InputFileSet& inputs) {
    for (const FileToWrite& file : files) {
        if (Result<void> result = inputs.check_output(file.path); !result) return result;
    }
    return {};
}

/// Why writing `file`, which has no checksum yet, would lose data. Empty if it would not.
std::string_view describe_conflict(const FileToWrite& file, std::string_view stem) {
    const fs::path path = resolve_path(file.path);
    std::error_code error;
    const fs::file_status status = fs::symlink_status(path, error);
    if (fs::is_symlink(status)) return "the file is a symbolic link";
    // `write_files` reports directories, pipes and invalid paths.
    if (!fs::is_regular_file(status)) return "";
    const ChecksumStatus checksum = verify_checksum(path, stem);
    if (checksum == ChecksumStatus::valid) return "";
    if (checksum == ChecksumStatus::mismatch) return "the file was edited or renamed after Kineo wrote it";
    const Result<std::vector<std::byte>> existing = read_file(path);
    return existing && std::ranges::equal(*existing, file.bytes) ? "" : "the file has no Kineo checksum";
}

Result<void> check_no_data_is_lost(std::span<const FileToWrite> files, std::string_view stem,
                                   const ReplacePolicy& policy) {
    constexpr size_t max_listed_count = 10;
    std::string message;
    size_t conflict_count = 0;
    for (const FileToWrite& file : files) {
        if (policy.force || file.path.filename() == policy.named_file) continue;
        const std::string_view conflict = describe_conflict(file, stem);
        if (conflict.empty() || ++conflict_count > max_listed_count) continue;
        message += fmt::format("{}: the output would replace an existing file, but {}\n", file.path.string(), conflict);
    }
    if (conflict_count == 0) return {};
    if (conflict_count > max_listed_count) message += fmt::format("and {} more\n", conflict_count - max_listed_count);
    return make_error(
        ErrorCode::invalid_argument,
        message + "Nothing was written. Choose another --output, or pass --force to replace existing files.");
}

/// The unchanged outputs for `stem` in the directory of `files`, other than `files` and `inputs`.
std::vector<fs::path> find_stale_outputs(std::span<const FileToWrite> files, std::string_view stem,
                                         const InputFileSet& inputs) {
    std::set<fs::path> current_names;
    for (const FileToWrite& file : files) current_names.insert(file.path.filename());
    std::vector<fs::path> stale_paths;
    std::error_code error;
    for (fs::directory_iterator entry(resolve_path(files.front().path.parent_path()), error);
         !error && entry != end(entry); entry.increment(error)) {
        const fs::path name = entry->path().filename();
        if (current_names.contains(name) || !is_derived_name(name.string(), stem)) continue;
        if (std::error_code ignored; !fs::is_regular_file(entry->symlink_status(ignored))) continue;
        if (inputs.check_output(entry->path()) && verify_checksum(entry->path(), stem) == ChecksumStatus::valid) {
            stale_paths.push_back(entry->path());
        }
    }
    return stale_paths;
}

/// `files` with checksums. The results point into `files` and into `headers`, which must be empty.
std::vector<FileToWrite> add_checksums(std::span<const FileToWrite> files, std::string_view stem,
                                       const ReplacePolicy& policy, std::vector<std::string>& headers) {
    std::vector<FileToWrite> outputs(files.begin(), files.end());
    headers.reserve(files.size());
    for (FileToWrite& output : outputs) {
        if (output.path.filename() == policy.named_file) continue;
        ChecksumHeader header = make_checksum_header(output.path.filename(), stem, output.bytes);
        output.bytes = output.bytes.subspan(header.replaced_size);
        output.header = std::as_bytes(std::span(headers.emplace_back(std::move(header.bytes))));
    }
    return outputs;
}

}  // namespace

void InputFileSet::add(const fs::path& input) {
    if (const auto file = get_file_identity(input)) files_.insert(*file);
}

FileReadCallback InputFileSet::on_read() {
    return [this](const fs::path& input) { add(input); };
}

SpriteLoadOptions InputFileSet::with_read_tracking(SpriteLoadOptions options) {
    options.on_read = on_read();
    return options;
}

Result<void> InputFileSet::check_output(const fs::path& output) const {
    const auto file = get_file_identity(output);
    if (file && files_.contains(*file))
        return make_error(ErrorCode::invalid_argument, output.string() + ": the output would replace an input");
    return {};
}

Result<void> write_outputs(std::span<const FileToWrite> files, const InputFileSet& inputs) {
    if (Result<void> result = check_no_input_is_replaced(files, inputs); !result) return result;
    const SignalBlocker signal_blocker;
    return write_files(files, sync_thread_count);
}

Result<void> write_output(const fs::path& path, std::span<const std::byte> bytes, const InputFileSet& inputs) {
    return write_outputs(std::array{FileToWrite{path, bytes}}, inputs);
}

Result<void> write_output_set(std::span<const FileToWrite> files, std::string_view stem, const InputFileSet& inputs,
                              const ReplacePolicy& policy) {
    if (files.empty()) return {};
    return catch_to_result([&] {
        value_or_throw(check_no_input_is_replaced(files, inputs));
        value_or_throw(check_no_data_is_lost(files, stem, policy));
        const std::vector<fs::path> stale_paths = find_stale_outputs(files, stem, inputs);
        std::vector<std::string> headers;
        const std::vector<FileToWrite> outputs = add_checksums(files, stem, policy, headers);

        const SignalBlocker signal_blocker;
        value_or_throw(write_files(outputs, sync_thread_count));
        for (const fs::path& path : stale_paths) {
            std::error_code error;
            fs::remove(path, error);
            if (error) {
                throw ErrorException(
                    {fmt::format("{}: cannot remove the stale output: {}", path.string(), error.message()),
                     ErrorCode::io_failure});
            }
        }
    });
}

}  // namespace kineo::cli

#include "support/temporary_directory.h"

#include <fmt/format.h>

#include <random>

#include "kineo/load/files.h"
#include "support/error.h"

namespace kineo::test {

namespace fs = std::filesystem;

TemporaryDirectory::TemporaryDirectory()
    : path_(fs::temp_directory_path() / fmt::format("kineo 测试 {}", std::random_device()())) {
    fs::create_directory(path_);
}

TemporaryDirectory::~TemporaryDirectory() {
    std::error_code ignored_error;
    fs::remove_all(path_, ignored_error);
}

fs::path TemporaryDirectory::write(const fs::path& name, std::span<const std::byte> bytes) const {
    value_or_throw(write_file(path_ / name, bytes));
    return path_ / name;
}

fs::path TemporaryDirectory::write(const fs::path& name, std::string_view text) const {
    return write(name, std::as_bytes(std::span(text)));
}

std::string TemporaryDirectory::read(const fs::path& name) const {
    const std::vector<std::byte> bytes = value_or_throw(read_file(path_ / name));
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace kineo::test

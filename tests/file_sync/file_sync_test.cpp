#include <gmock/gmock.h>

#include <cerrno>

#include "kineo/load/files.h"
#include "support/ascii_image.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

namespace fs = std::filesystem;

/// Receives the path of each descriptor that is synced, and returns the `errno` to simulate.
std::function<int(const fs::path&)> on_sync;

}  // namespace

int intercept_fsync(int descriptor) asm("__wrap_fsync");
int intercept_fsync(int descriptor) {
    errno = on_sync ? on_sync(fs::read_symlink("/proc/self/fd/" + std::to_string(descriptor))) : 0;
    return errno == 0 ? 0 : -1;
}

namespace {

class FileSync : public testing::Test {
protected:
    void TearDown() override { on_sync = nullptr; }

    TemporaryDirectory directory;
    fs::path root = fs::canonical(directory.path());
    std::vector<std::byte> bytes = copy_to_bytes("new");
};

TEST_F(FileSync, SyncsAllDataBeforeAnyRenameAndDirectoriesAfter) {
    const std::array files{FileToWrite{root / "out/a", bytes}, FileToWrite{root / "out/b", bytes, bytes}};
    std::vector<std::string> calls;
    on_sync = [&](const fs::path& path) {
        const auto renamed_count = std::ranges::count_if(files, [](const auto& file) { return fs::exists(file.path); });
        const std::string subject =
            fs::is_directory(path) ? path.lexically_relative(root).string() : directory.read(path);
        calls.push_back(subject + " after " + std::to_string(renamed_count));
        return 0;
    };
    ASSERT_TRUE(write_files(files));
    EXPECT_THAT(calls, testing::ElementsAre("new after 0", "newnew after 0", ". after 2", "out after 2"));
}

TEST_F(FileSync, SyncFailurePreservesExistingFile) {
    const fs::path path = directory.write("a", "old");
    on_sync = [](const fs::path&) { return EIO; };
    const Result<void> result = write_file(path, bytes);
    ASSERT_FALSE(result);
    EXPECT_THAT(result.error().message, testing::HasSubstr("a: Input/output error"));
    EXPECT_EQ(directory.read("a"), "old");
    EXPECT_EQ(std::ranges::distance(fs::directory_iterator(root)), 1);
}

TEST_F(FileSync, IgnoresUnsupportedSync) {
    on_sync = [](const fs::path&) { return EINVAL; };
    ASSERT_TRUE(write_file(root / "a", bytes));
    EXPECT_EQ(directory.read("a"), "new");
}

}  // namespace
}  // namespace kineo::test

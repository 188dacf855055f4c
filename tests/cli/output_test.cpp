// The files that remain when a command cannot finish writing.
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <map>

#include "command.h"
#include "support/ascii_image.h"
#include "support/models.h"
#include "support/temporary_directory.h"

namespace kineo::test {
namespace {

class Outputs : public testing::Test {
protected:
    /// Reads every file and directory, including hidden ones.
    std::map<std::filesystem::path, std::string> read_all_files() const {
        std::map<std::filesystem::path, std::string> files;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(directory.path())) {
            files[entry.path()] = entry.is_regular_file() ? directory.read(entry.path()) : "";
        }
        return files;
    }

    /// Transparent on the left and noisy on the right, so that the first of its two frames is by far the smaller file.
    static std::vector<std::byte> make_grid_flipbook() {
        Image image(128, 64);
        Rng rng(1);
        for (uint32_t pixel = 0; pixel < 64 * 64; ++pixel) {
            image.at(64 + pixel % 64, pixel / 64) = {static_cast<uint8_t>(rng.next_index(256)), 0, 0, 255};
        }
        return formats::write_png(image).value();
    }

    /// Limits every file, including those for stdout and stderr, to `bytes`.
    static CommandResult run_with_file_size_limit(rlim_t bytes, const std::vector<std::string>& arguments) {
        rlimit previous{};
        getrlimit(RLIMIT_FSIZE, &previous);
        const rlimit reduced_limit{bytes, previous.rlim_max};
        setrlimit(RLIMIT_FSIZE, &reduced_limit);
        return run_kineo(arguments, [&](int) { setrlimit(RLIMIT_FSIZE, &previous); });
    }

    TemporaryDirectory directory;
    std::filesystem::path file = directory.write("sheet.png", make_grid_flipbook());
    std::filesystem::path out = directory.write("out/000.png", "earlier").parent_path();
};

TEST_F(Outputs, WriteFailureLeavesFilesUnchanged) {
    directory.write("out/atlas.json", "earlier");
    directory.write("out/sheet.kineo", "earlier");
    const auto initial_files = read_all_files();
    for (const auto& [command, output] : {std::pair{"frames", out},
                                          {"frames", out / "new/folders"},
                                          {"pack", out / "atlas.json"},
                                          {"import", out / "sheet.kineo"}}) {
        const CommandResult result =
            run_with_file_size_limit(2048, {command, file, "--grid", "2x1", "-o", output, "--force"});
        EXPECT_THAT(result.stderr_text, testing::HasSubstr("File too large")) << command;
        EXPECT_EQ(read_all_files(), initial_files) << command;
    }
}

TEST_F(Outputs, DefersInterruptUntilWriteCompletes) {
    const size_t initial_count = read_all_files().size();
    const auto interrupt_while_writing = [&](int process) {
        siginfo_t child_info{};
        while (child_info.si_pid == 0 && std::ranges::distance(std::filesystem::directory_iterator(out)) == 1) {
            waitid(P_PID, process, &child_info, WEXITED | WNOHANG | WNOWAIT);
        }
        kill(process, SIGINT);
    };
    run_kineo({"frames", file, "--grid", "32x32", "-o", out, "--force"}, interrupt_while_writing);
    EXPECT_EQ(read_all_files().size(), initial_count + 1023);
    EXPECT_TRUE(formats::read_image(copy_to_bytes(directory.read("out/000.png"))));
    EXPECT_TRUE(formats::read_image(copy_to_bytes(directory.read("out/1023.png"))));
}

TEST_F(Outputs, DoesNotReplaceFifo) {
    ASSERT_EQ(mkfifo((out / "pipe.kineo").c_str(), 0600), 0);
    EXPECT_THAT(run_kineo({"import", file, "-o", out / "pipe.kineo"}).stderr_text,
                testing::HasSubstr("not a regular file"));
    EXPECT_TRUE(std::filesystem::is_fifo(out / "pipe.kineo"));
}

TEST_F(Outputs, DetectsInputThroughAliasedPaths) {
    // This is what a drive that ignores letter case shows.
    std::filesystem::create_hard_link(file, directory.path() / "SHEET.png");
    std::filesystem::create_directory_symlink(directory.path(), out / "up");
    const auto initial_files = read_all_files();
    for (const char* output : {"SHEET.png", "out/up/sheet.png", "new/../sheet.png", "new/../out/up/sheet.png"}) {
        EXPECT_THAT(run_kineo({"render", file, "-o", directory.path() / output}).stderr_text,
                    testing::HasSubstr("would replace an input"))
            << output;
    }
    EXPECT_EQ(read_all_files(), initial_files);
}

TEST_F(Outputs, OverlongNameLeavesFilesUnchanged) {
    // The page's name has the 255 bytes that a name may have, and the JSON's one more.
    const std::string name = std::string(251, 'a') + ".json";
    const auto initial_files = read_all_files();
    for (const auto& output : {out / name, out / "new" / name}) {
        EXPECT_THAT(run_kineo({"pack", file, "-o", output}).stderr_text, testing::HasSubstr("File name too long"));
        EXPECT_EQ(read_all_files(), initial_files);
    }
}

TEST_F(Outputs, ExitStatusIsCorrectWhenStreamWritesFail) {
    // The warning about the .meta file contains its name, and so exceeds the file size limit.
    const std::string name = std::string(240, 'a') + ".png";
    const auto small_image = directory.write(name, encode_ascii_png("r"));
    directory.write(name + ".meta", "a: [");

    const auto previous = std::signal(SIGXFSZ, SIG_IGN);
    const CommandResult warning_result = run_with_file_size_limit(200, {"frames", small_image, "-o", out, "--force"});
    const CommandResult failure_result = run_with_file_size_limit(0, {"info", out / "gone.glb"});
    const CommandResult help_result = run_with_file_size_limit(0, {"--help"});
    std::signal(SIGXFSZ, previous);
    EXPECT_THAT(warning_result.stderr_text, testing::StartsWith("warning: "));
    EXPECT_EQ(warning_result.exit_status, 0);
    EXPECT_EQ(failure_result.exit_status, 1);
    EXPECT_EQ(help_result.exit_status, 1);
}

TEST_F(Outputs, RejectsEmptyOutputPath) {
    const CommandResult result = run_kineo({"frames", directory.path() / "gone.png", "-o", ""});
    EXPECT_EQ(result.exit_status, 2);
    EXPECT_THAT(result.stderr_text, testing::HasSubstr("--output: the value is empty"));
}

}  // namespace
}  // namespace kineo::test

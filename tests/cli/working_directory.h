#pragma once

#include <gmock/gmock.h>

#include <map>
#include <sstream>

#include "bake/test_models.h"
#include "cli/command.h"
#include "kineo/formats/glb_writer.h"
#include "support/ascii_image.h"
#include "support/temporary_directory.h"
#include "support/unwrap.h"

namespace kineo::test {

/// Runs commands in a temporary directory that has `character_file.glb`, with the clip "slide", and `sheet.png`, of 3x2
/// pixels.
class WorkingDirectoryTest : public testing::Test {
protected:
    WorkingDirectoryTest() {
        directory.write("hero.glb", unwrap(formats::write_glb(make_sliding_triangle({0, 1, 2}))));
        directory.write("sheet.png", encode_ascii_png("rgb/wkr"));
        std::filesystem::current_path(directory.path());
    }
    void TearDown() override { std::filesystem::current_path(previous_directory_); }

    /// Splits `command_line` at spaces.
    static CommandResult run_command(const std::string& command_line) {
        std::istringstream tokens(command_line);
        return run_kineo({std::istream_iterator<std::string>(tokens), {}});
    }

    static void expect_success(const std::string& command_line) {
        const CommandResult result = run_command(command_line);
        EXPECT_EQ(result.exit_status, 0) << command_line << ": " << result.stderr_text;
    }

    /// The contents of the files below `subdirectory`, by their relative paths.
    std::map<std::string, std::string> read_tree(const std::filesystem::path& subdirectory) const {
        std::map<std::string, std::string> files;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(subdirectory)) {
            if (entry.is_regular_file()) files[entry.path().lexically_relative(subdirectory)] = directory.read(entry);
        }
        return files;
    }

    /// Expects the exit status, an error that contains `message`, and no change to any file.
    void expect_failure(const std::string& command_line, int status, const std::string& message) const {
        const auto initial_files = read_tree(".");
        const CommandResult result = run_command(command_line);
        EXPECT_EQ(result.exit_status, status) << command_line;
        EXPECT_THAT(result.stderr_text, testing::HasSubstr(message)) << command_line;
        EXPECT_TRUE(read_tree(".") == initial_files) << command_line;
    }

    TemporaryDirectory directory;

private:
    std::filesystem::path previous_directory_ = std::filesystem::current_path();
};

}  // namespace kineo::test

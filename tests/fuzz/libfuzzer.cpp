#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <random>

#include "fuzz/targets.h"

namespace {

const kineo::test::FuzzTarget* selected_target = nullptr;

/// Replaces one number in `text` with a boundary value, which random byte mutation seldom produces.
void mutate_number(std::string& text, std::minstd_rand& random) {
    constexpr std::array boundary_numbers{"0",
                                          "1",
                                          "2",
                                          "-1",
                                          "0.5",
                                          "255",
                                          "65536",
                                          "2147483647",
                                          "-2147483648",
                                          "4294967295",
                                          "9223372036854775807",
                                          "1e-300",
                                          "1e-30",
                                          "1e-7",
                                          "1e7",
                                          "1e14",
                                          "-1e14",
                                          "1e38",
                                          "1e308"};
    constexpr std::string_view number_characters = "0123456789.-";
    const size_t digit = text.find_first_of("0123456789", random() % (text.size() + 1));
    if (digit == std::string::npos) return;
    const size_t start = text.find_last_not_of(number_characters, digit) + 1;
    text.replace(start, text.find_first_not_of(number_characters, digit) - start,
                 boundary_numbers[random() % boundary_numbers.size()]);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.

/// libFuzzer ignores arguments that start with two dashes.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
    std::string names;
    for (const kineo::test::FuzzTarget& target : kineo::test::get_fuzz_targets()) {
        const std::string flag = fmt::format("--{}", target.name);
        if (*argc > 1 && (*argv)[1] == flag) selected_target = &target;
        names += " " + flag;
    }
    if (selected_target != nullptr) return 0;
    fmt::print(stderr, "usage: kineo-fuzz --FORMAT [LIBFUZZER'S ARGUMENTS]\nformats:{}\n", names);
    std::_Exit(2);
}

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
    std::minstd_rand random(seed);
    std::string text(data, data + size);
    const bool is_binary = text.contains('\0');
    if (is_binary || random() % 2 == 0) return LLVMFuzzerMutate(data, size, max_size);
    mutate_number(text, random);
    return text.copy(reinterpret_cast<char*>(data), max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    selected_target->run(std::as_bytes(std::span(data, size)));
    return 0;
}

// NOLINTEND(readability-identifier-naming)

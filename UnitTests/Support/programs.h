#pragma once

#include <string>
#include <vector>

struct ProgramResult {
    int status; // -1 if the program did not start, or was killed
    std::string out, err;
};

// Runs the command `arguments` without a shell, and waits for it to exit.
ProgramResult run_program(const std::vector<std::string> &arguments);

#define EXPECT_CONTAINS(text, substring) EXPECT_PRED_FORMAT2(testing::IsSubstring, substring, std::string(text))

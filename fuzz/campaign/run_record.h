// Memory that a campaign shares with one run of a target that is built on this library. It tells
// what libFuzzer's log cannot: how much was tested, and the input on which the process vanished.
#pragma once

#include <cstdint>
#include <string_view>

namespace splitcheck::fuzz {

// Names a file that holds a RunRecord, and then room for the longest input.
inline constexpr const char* kRunRecordVariable = "SPLITCHECK_RUN_RECORD";

struct RunRecord {
  std::uint64_t cases = 0;
  std::uint64_t split_cases = 0;  // Those that were read as several splits, and judged.
  std::uint64_t refused_cases = 0;
  std::uint64_t is_running_input = 0;
  std::uint64_t input_size = 0;
};

// This process's record. Outside a campaign, nobody reads it.
RunRecord& OwnRunRecord();

// Copies `input` to the record, and marks it as running until the caller clears the mark.
void RecordInput(std::string_view input);

}  // namespace splitcheck::fuzz

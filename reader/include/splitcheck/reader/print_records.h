// Reads files on several threads, and prints their records in order and in bounded memory.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "splitcheck/reader/record_reader.h"

namespace splitcheck {

// An open file, and how to read it.
struct PrintInput {
  ReadOptions options;
  StrayQuotes stray_quotes = StrayQuotes::kRefuse;
  // One of these is set.
  std::shared_ptr<const ByteSource> source;
  std::shared_ptr<ByteStream> stream;
  // Applied to an error in this file, so that it can name the file.
  std::function<Error(Error)> blame = std::identity();
};

struct PrintJob {
  // Opens the next file, and gives nothing after the last. Neither function is called concurrently
  // with itself.
  std::function<Result<std::optional<PrintInput>>()> next_input;
  // Takes the output. If it is not set, records are only counted.
  std::function<Result<void>(std::string_view)> write;

  std::size_t threads = 1;
  // If set, only this range of each source is read.
  std::optional<Range> range;
  // If not set, splits are sized to keep the threads busy.
  std::optional<std::uint64_t> split_size;
};

struct PrintTotals {
  std::uint64_t records = 0;
  std::uint64_t dropped_lines = 0;
};

// Writes each record and an LF; with a separator, its key, a tab and its value. UTF-16 is written
// as UTF-8. The records before an error are written too, whatever the number of threads.
Result<PrintTotals> PrintRecords(const PrintJob& job);

// A key or value of the record at `offset`, as it would be printed.
Result<std::string> PrintedText(std::string_view text, Encoding encoding, std::uint64_t offset);

}  // namespace splitcheck

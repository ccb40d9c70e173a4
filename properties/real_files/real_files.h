// Between real files and small cases, in both directions.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "splitcheck/properties/report.h"
#include "splitcheck/properties/subject.h"

namespace splitcheck {

struct FileCheck {
  std::filesystem::path path;
  ReadOptions options;
  std::optional<std::uint64_t> split_size;  // None: about ten sizes.
  // If set, no further size is begun after this long, and what is left of it goes to cuts through
  // the file's unusual records. Shrinking comes on top.
  std::optional<std::chrono::duration<double>> budget;
  KnownFailures known;
  // As in SearchConfig.
  std::function<void(Finding&)> on_finding;
  std::function<void(const Report&)> on_progress;
  std::stop_token stop;
};

// Looks for a split size at which `subject` misreads a real file, and shrinks the file to a case.
// Memory does not grow with the file. An error means that the file is unreadable, damaged, or not
// valid input for this subject.
Result<Report> CheckFile(Subject& subject, const FileCheck& check);

struct Scaled {
  enum class Status {
    kFails,       // The padded file is written, and fails.
    kCasePasses,  // There is no failure to pad.
    kNoneFails,   // No padding of it fails at that size.
    kBroken,
  };

  Status status = Status::kNoneFails;
  std::string message;  // How it fails, or why the subject is broken.
  std::uint64_t file_size = 0;
  Settings options;  // Those that the file is to be read with.
};

// The largest split size that Scale takes.
inline constexpr std::uint64_t kLargestScale = std::uint64_t{1} << 30;

// Pads `small` with plain records until its cuts fall on multiples of `split_size`, and writes the
// first padding that `subject` misreads to `output`.
Result<Scaled> Scale(Subject& subject, const Case& small, std::uint64_t split_size,
                     const std::filesystem::path& output, const std::stop_token& stop = {});

}  // namespace splitcheck

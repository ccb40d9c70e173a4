// Between real files and small cases, in both directions.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/report.h"
#include "splitcheck/properties/subject.h"

namespace splitcheck {

struct FileCheck {
  std::filesystem::path path;
  ReadOptions options;
  Pins pins;  // Only those of the subject's own settings count.
  // The file is of any format, so split reads are compared only with the unsplit one.
  bool opaque = false;
  std::optional<std::uint64_t> split_size;  // None: about ten sizes.
  // If set, no further size is begun after this long, and what is left of it goes to single cuts.
  // Shrinking comes on top.
  std::optional<std::chrono::duration<double>> budget;
  KnownFailures known;
  // Where a private file is written with the reader's messages that the report leaves out. Empty:
  // they are dropped.
  std::filesystem::path out;
  // As in SearchConfig. This alone sees the bytes of a private finding.
  std::function<void(Finding&)> on_finding;
  std::function<void(const Report&)> on_progress;
  std::stop_token stop;
};

// Whether a subject's files are not lines, by what it declares.
bool ImpliesOpaque(const Capabilities& can);

// Looks for a way to split a real file that `subject` misreads, and shrinks the file to a case,
// which is scrubbed or private. The report holds no bytes of a private case, and no message in
// which the reader may have quoted the file. Memory does not grow with the file. An error means
// that the file is unreadable, damaged or not valid input for this subject, or that it has changed.
Result<Report> CheckFile(Subject& subject, FileCheck check);

struct Scaling {
  std::uint64_t split_size = 0;
  std::filesystem::path folder;  // For the padded files.
  std::string grammar;           // Empty: the one that the case or the subject names.
  std::stop_token stop;
};

struct Scaled {
  enum class Status {
    kFails,           // The padded files are written, and fail.
    kFailsElsewhere,  // They pass, but `other` was met on the way.
    kCasePasses,      // There is no failure to pad.
    kNoneFails,       // The paddings that were read at that size pass.
    kUntested,        // None could be read at that size.
    kBroken,
  };

  Status status = Status::kUntested;
  std::string message;  // How it fails, what was tried, or why the subject is broken.
  std::vector<std::filesystem::path> paths;
  std::uint64_t size = 0;  // Of them all.
  // Those that the files are to be read with.
  Settings options;
  Settings settings;
  std::optional<Finding> other;
};

// The largest split size that Scale takes.
inline constexpr std::uint64_t kLargestScale = std::uint64_t{1} << 30;

// Pads a failing case, within its format, until its cuts fall on multiples of the split size, and
// writes the first padding that `subject` misreads. That of a private case is private too.
Result<Scaled> Scale(Subject& subject, const SavedCase& small, const Scaling& scaling);

}  // namespace splitcheck

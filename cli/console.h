// Standard output for results, standard error for the rest, and the signals that end a run.
#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <string_view>

#include "splitcheck/reader/error.h"

namespace splitcheck::cli {

enum class Exit {
  kPassed = 0,
  kViolation = 1,
  kBadInput = 2,
  kBroken = 3,
  kUntested = 4,
  kInterrupted = 130,
  kClosedPipe = 141,
};

// An error is told, and is Exit::kBadInput, unless nobody reads the output any more.
int StatusOf(const Result<Exit>& exit);

// Unbuffered.
Result<void> Print(std::string_view bytes);

// Prints a command's last output, and gives `exit` if it could.
Result<Exit> Conclude(std::string_view text, Exit exit = Exit::kPassed);

// Gathers small pieces of output into large writes.
class Printer {
 public:
  Result<void> Add(std::string_view bytes);
  // Prints the rest, also after an error in `so_far`. Gives the first error.
  Result<Exit> Finish(const Result<void>& so_far);

 private:
  Result<void> Flush();

  std::string pending_;
};

// One "splitcheck: ..." message on standard error, with unprintable bytes escaped.
void Tell(std::string_view message);

// A line on standard error that each call overwrites. It shows only on a terminal.
class StatusLine {
 public:
  StatusLine() = default;
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { Clear(); }

  void Show(std::string_view text);
  void Clear();

 private:
  bool shown_ = false;
};

// From now on, SIGINT, SIGTERM and SIGHUP stop the token, so that a run ends in good order.
std::stop_token StopOnSignals();

// From now on, a mapped file that shrinks ends the process with a message that names `path`.
// For one path in a run.
void BlameForBusErrors(const std::filesystem::path& path);

}  // namespace splitcheck::cli

// Standard output for results, standard error for the rest, and the signals that end a run.
#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <string_view>

#include "splitcheck/reader/error.h"

namespace splitcheck::cli {

// Unbuffered.
Result<void> Print(std::string_view bytes);

// Whether Print has failed because nobody reads its output, which is no cause for a message.
bool PipeIsClosed();

// Gathers small pieces of output into large writes.
class Printer {
 public:
  Result<void> Add(std::string_view bytes);
  Result<void> Flush();

 private:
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

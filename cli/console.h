// Standard output for results, standard error for the rest, and the signals that end a run.
#pragma once

#include <filesystem>
#include <string_view>

#include "splitcheck/reader/error.h"

namespace splitcheck::cli {

// Unbuffered. A closed pipe ends the process in silence; any other failure is an error.
Result<void> Print(std::string_view bytes);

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

// From now on, SIGINT, SIGTERM and SIGHUP call RequestStop(), so that a run ends in good order.
void StopOnSignals();

// From now on, a mapped file that shrinks ends the process with a message that names `path`.
void BlameForBusErrors(const std::filesystem::path& path);

}  // namespace splitcheck::cli

// Subjects that run in other processes, where a crash or a hang is a finding like any other.
// Nothing that they start outlives them.
#pragma once

#include <chrono>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/properties/subject.h"

namespace splitcheck {

struct ProcessLimits {
  // For one request, scaled up by the subject's measured speed.
  std::chrono::duration<double> timeout = std::chrono::seconds(5);
  // For an adapter's first line.
  std::chrono::duration<double> start_timeout = std::chrono::seconds(20);
  // Cuts short any wait, with Outcome::kStopped.
  std::stop_token stop;
};

// Starts `command` and reads its first line. An error quotes the offending line, and the end of
// the adapter's standard error.
Result<std::unique_ptr<Subject>> StartAdapter(std::vector<std::string> command,
                                              const ProcessLimits& limits = {});

// A command that prints one split, such as `split -n l/{k}/{n} {path}`. No shell is run.
// A malformed template is ErrorCause::kBadArgument.
Result<std::unique_ptr<Subject>> MakeCommandSubject(std::string_view command_template,
                                                    const ProcessLimits& limits = {});

// Speaks the protocol for `subject` on these descriptors, until the input closes.
void ServeAdapter(Subject& subject, int input, int output) noexcept;

// Runs `subject` in a forked copy of this process.
Result<std::unique_ptr<Subject>> Isolate(std::unique_ptr<Subject> subject,
                                         const ProcessLimits& limits = {});

}  // namespace splitcheck

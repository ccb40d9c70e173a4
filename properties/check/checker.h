// The property: for every file and every way to split it, the splits' records, taken in order,
// are the file's records. RapidCheck, libFuzzer, the search and replay only drive this.
//
//   Checker checker(subject, Probe(subject).dialect);
//   Verdict verdict = checker.Check(some_case);
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "splitcheck/properties/failure.h"
#include "splitcheck/properties/format.h"

namespace splitcheck {

struct Verdict {
  enum class Status {
    kPass,
    kFail,
    kRefused,
    kSkipped,  // Not valid input for this subject, or the run was stopped.
    kBroken,
  };

  Status status = Status::kPass;
  std::string message;  // Why it was refused, skipped or broken.
  // For kFail: at most one for each oracle, so that a fault unsplit hides none in splitting.
  std::vector<Failure> failures;
  std::uint64_t split_reads = 0;
  std::uint64_t slow_answers = 0;
  bool split = false;       // The file was read as several splits...
  bool unverified = false;  // ...or so we asked, of an engine that hides them.
};

// Whether the subject declares every option, codec and feature that `test_case` uses. Read sizes
// and overshoot do not count: a subject that cannot take them is checked without.
bool Supports(const Capabilities& capabilities, const Case& test_case);

// An error that names the first of `options` that the subject does not declare.
Result<void> CheckDeclared(const Capabilities& capabilities, const Settings& options);

// Keeps its buffers between cases. One thread at a time.
class Checker {
 public:
  Checker(Subject& subject, std::unique_ptr<Format> format);
  // For text. It is defined with that format.
  Checker(Subject& subject, const Dialect& dialect);
  ~Checker();

  Verdict Check(const Case& test_case);

  // The same verdicts, from one batch of requests.
  std::vector<Verdict> CheckAll(std::span<const Case> cases);

  // See Subject::SetImpatient.
  void SetImpatient(bool impatient);
  bool impatient() const { return impatient_; }

  Subject& subject() const { return subject_; }
  Format& format() const { return *format_; }

 private:
  struct Scratch;

  void FindPartition(Verdict& verdict);

  Subject& subject_;
  std::unique_ptr<Format> format_;
  bool impatient_ = false;
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace splitcheck

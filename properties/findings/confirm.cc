#include "splitcheck/properties/confirm.h"

#include <algorithm>
#include <chrono>

namespace splitcheck {
namespace {

// A failure that comes every other time passes one rerun by luck, and seldom eight.
bool FailsEveryTime(Checker& checker, const Failure& failure) {
  constexpr int kMostReruns = 8;
  // One that needs earlier requests would not come again in a replay.
  if (failure.kind > FailureKind::kHang) checker.subject().Restart();
  const auto enough = std::chrono::steady_clock::now() + std::chrono::milliseconds(300);
  for (int rerun = 0; rerun < kMostReruns; ++rerun) {
    if (!FailsAgain(checker, failure)) return false;
    if (std::chrono::steady_clock::now() > enough) break;
  }
  return true;
}

}  // namespace

bool FailsAgain(Checker& checker, const Failure& failure) {
  return std::ranges::any_of(checker.Check(failure.failing).failures, [&](const Failure& again) {
    return Symptom(again) == Symptom(failure);
  });
}

void Replace(Finding& finding, Failure shrunk) {
  if (shrunk.failing != finding.failure.failing) finding.case_path.clear();
  finding.failure = std::move(shrunk);
}

bool Confirm(Checker& checker, Failure shrunk, Finding& finding, const std::stop_token& stop) {
  constexpr std::size_t kTooSmallToBeSlow = 1024;
  const Case& found = finding.failure.failing;
  const bool hang = shrunk.kind == FailureKind::kHang;
  const bool changed = shrunk.failing != found;
  const bool was_impatient = checker.impatient();
  checker.SetImpatient(false);
  if (hang) {
    // Its message should tell of the full wait.
    for (Failure& again : checker.Check(shrunk.failing).failures) {
      finding.repeated = again.kind == FailureKind::kHang;
      if (finding.repeated) shrunk = std::move(again);
    }
  } else {
    finding.repeated = FailsEveryTime(checker, shrunk);
  }
  // A slow reader's hang shrinks to where it is just slower than the shrinker's patience.
  const bool only_slow = hang && found.content.size() > kTooSmallToBeSlow;
  const bool falls_back =
      !finding.repeated && changed && !only_slow && FailsEveryTime(checker, finding.failure);
  finding.repeated |= falls_back;
  checker.SetImpatient(was_impatient && (finding.repeated || only_slow || !hang));

  finding.flaky = !finding.repeated && !stop.stop_requested();
  if (!falls_back) Replace(finding, std::move(shrunk));
  return !(hang && finding.flaky);
}

}  // namespace splitcheck

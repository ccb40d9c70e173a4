#include "splitcheck/fuzz/campaign.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <future>
#include <limits>

#include "coverage.h"
#include "splitcheck/properties/files.h"
#include "target_runner.h"

namespace splitcheck::fuzz {
namespace {

// The working corpora are compacted between rounds, which bounds the disk that they take.
constexpr double kRoundSeconds = 1800;
constexpr double kLongestSlice = 120;
constexpr double kSecondsBetweenSummaries = 60;
// Failures of unknown cause are not grouped, so without a limit they could fill the disk.
constexpr std::size_t kMostFindingsOfATarget = 100;
constexpr double kNever = std::numeric_limits<double>::infinity();

class Campaign {
 public:
  Campaign(const CampaignConfig& config, Workspace workspace)
      : config_(config),
        workspace_(std::move(workspace)),
        summary_(config),
        time_given_(config.programs.size()) {
    for (std::size_t i = 0; i < config.programs.size(); ++i) {
      targets_.emplace_back(i, config, workspace_, summary_);
    }
  }

  Summary Run() {
    // An earlier campaign's verdict must not stand for this one, however soon it is killed.
    if (const Result<void> written = Watch(); !written) summary_.Abort(written.error().message);
    ForEachTarget(&TargetRunner::Replay);
    for (bool more = true; more;) {
      const double round_end = std::min(summary_.Seconds() + kRoundSeconds, config_.budget.count());
      OnAllCores([&] { return FuzzUntil(round_end); });
      more = !summary_.IsOver() && round_end < config_.budget.count() &&
             std::ranges::min(time_given_) < kNever;
      if (more) ForEachTarget(&TargetRunner::Compact);
    }
    Result<SourceCoverage> coverage = Fail(ErrorCause::kStopped, 0, "the campaign was cut short");
    if (!summary_.IsOver()) coverage = MeasureCoverage(targets_, config_.stop);
    if (!coverage)
      summary_.Remark("Lines and branches were not measured: " + coverage.error().message + '.');
    Summary summary = summary_.Snapshot();
    if (coverage) summary.coverage = std::move(*coverage);
    const Result<void> written = Write(summary);
    if (!written && !summary.error) summary.error = written.error().message;
    return summary;
  }

 private:
  // Meanwhile, this thread reports and watches the disk.
  void OnAllCores(const std::function<Result<void>()>& work) {
    const auto guarded = [&](const std::function<Result<void>()>& step) {
      try {
        if (const Result<void> done = step(); !done) summary_.Abort(done.error().message);
      } catch (const std::filesystem::filesystem_error& error) {
        summary_.Abort(error.what());
      }
    };
    std::vector<std::future<void>> workers(config_.jobs);
    for (auto& worker : workers) worker = std::async(std::launch::async, guarded, work);
    for (const std::future<void>& worker : workers) {
      while (worker.wait_for(std::chrono::milliseconds(250)) != std::future_status::ready) {
        guarded([&] { return Watch(); });
      }
    }
  }

  Result<void> Watch() {
    const Summary summary = summary_.Snapshot();
    if (config_.on_progress) config_.on_progress(summary);
    if (summary.seconds < next_write_ && summary.findings.size() == findings_written_) {
      return workspace_.CheckSpace();
    }
    next_write_ = summary.seconds + kSecondsBetweenSummaries;
    findings_written_ = summary.findings.size();
    Summary unfinished = summary;
    unfinished.interrupted = true;  // As it will have been, if no later summary replaces it.
    return Write(unfinished);
  }

  void ForEachTarget(Result<void> (TargetRunner::*step)()) {
    std::atomic<std::size_t> next = 0;
    OnAllCores([&]() -> Result<void> {
      for (std::size_t i = next++; i < targets_.size() && !summary_.IsOver(); i = next++) {
        if (Result<void> done = (targets_[i].*step)(); !done) return done;
      }
      return {};
    });
  }

  // The target that has had the least time goes next, so one that keeps failing starves no other.
  Result<void> FuzzUntil(double end) {
    const double share = config_.budget.count() * static_cast<double>(config_.jobs) /
                         static_cast<double>(targets_.size());
    while (!summary_.IsOver()) {
      const double began = summary_.Seconds();
      std::unique_lock lock(mutex_);
      const auto given = std::ranges::min_element(time_given_);
      if (*given == kNever || (end - began < 1 && *given > 0)) break;
      // libFuzzer runs for a second longer than it is told to.
      const double slice =
          std::max(std::floor(std::min({share / 3, kLongestSlice, end - began})), 2.0);
      *given += slice;
      lock.unlock();
      TargetRunner& target = targets_[given - time_given_.begin()];
      Result<void> done = target.Fuzz(std::chrono::seconds(std::lround(slice) - 1));
      if (!done) return done;
      lock.lock();
      *given += summary_.Seconds() - began - slice;
      if (target.findings() >= kMostFindingsOfATarget && std::exchange(*given, kNever) != kNever) {
        summary_.Remark(target.program().name + " has too many findings to be fuzzed further.");
      }
    }
    return {};
  }

  Result<void> Write(const Summary& summary) const {
    const std::filesystem::path& root = config_.out;
    return WriteFileAtomically(root / "summary.txt", RenderText(summary))
        .and_then([&] { return WriteFileAtomically(root / "summary.json", RenderJson(summary)); })
        .and_then([&] { return WriteFileAtomically(root / "summary.html", RenderHtml(summary)); });
  }

  const CampaignConfig& config_;
  const Workspace workspace_;
  LiveSummary summary_;
  std::deque<TargetRunner> targets_;
  std::mutex mutex_;
  std::vector<double> time_given_;
  double next_write_ = 0;
  std::size_t findings_written_ = 0;
};

}  // namespace

Result<Summary> RunCampaign(const CampaignConfig& config) {
  if (config.programs.empty()) return BadArgument("there is nothing to fuzz");
  return Workspace::Open(config.out).map([&](Workspace workspace) {
    return Campaign(config, std::move(workspace)).Run();
  });
}

}  // namespace splitcheck::fuzz

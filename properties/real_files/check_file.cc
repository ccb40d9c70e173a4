#include <set>

#include "excerpts.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/real_files.h"
#include "splitcheck/properties/shrink.h"
#include "splitcheck/properties/tally.h"
#include "splitcheck/properties/text_options.h"
#include "splitcheck/reader/plan.h"

namespace splitcheck {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::uint64_t kMostSplits = 20'000;
constexpr auto kLongestReduction = std::chrono::minutes(5);

// The engines' usual sizes, then ever more splits.
std::vector<std::uint64_t> SizesFor(std::uint64_t file_size) {
  constexpr std::size_t kWanted = 10;
  std::set<std::uint64_t, std::greater<>> sizes;
  for (const std::uint64_t usual : {kDefaultSplitSize, std::uint64_t{1} << 20}) {
    if (usual < file_size && file_size / usual <= kMostSplits) sizes.insert(usual);
  }
  for (const std::uint64_t splits : {2, 3, 7, 16, 37, 101, 331, 1009, 5, 61}) {
    if (sizes.size() < kWanted) sizes.insert(std::max<std::uint64_t>(file_size / splits, 1));
  }
  return {sizes.begin(), sizes.end()};
}

class FileChecker {
 public:
  FileChecker(Subject& subject, RealFile& file, const FileCheck& check, Report& report)
      : checker_(subject, file.dialect()), file_(file), check_(check), report_(report) {}

  void Run() {
    const std::vector<std::uint64_t> sizes =
        check_.split_size ? std::vector{*check_.split_size} : SizesFor(file_.stored().size());
    for (const std::uint64_t size : sizes) {
      TrySize(size);
      if (Over()) return;
    }
    // A size that leaves the file whole has shown nothing about splitting it.
    if (report_.split_cases == 0 && report_.refusals.empty()) {
      TrySize(std::max<std::uint64_t>(file_.stored().size() / 2, 1));
    }
    if (!check_.budget || check_.split_size || file_.options().codec != Codec::kNone) return;
    for (const std::uint64_t cut : UnusualCuts(file_)) {
      if (Over()) return;
      TryCut(cut);
    }
  }

 private:
  bool Over() const {
    return check_.stop.stop_requested() || report_.broken || !report_.findings.empty() ||
           (check_.budget && Clock::now() - start_ >= *check_.budget);
  }

  void Count(const Verdict& verdict, const char* stage) {
    Tally({&verdict, 1}, stage, report_);
    report_.seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    if (check_.on_progress) check_.on_progress(report_);
  }

  FileReading Read(std::uint64_t size) {
    FileReading reading = ReadAtSize(checker_.subject(), file_, size);
    Verdict verdict{.message = reading.message, .split_reads = reading.splits.size()};
    verdict.unverified = reading.splits_hidden && size < file_.stored().size();
    // One split is the whole truth about a file that cannot have more.
    const bool indivisible = !IsSplittable(file_.options()) || file_.stored().size() < 2;
    verdict.split = reading.outcome == Outcome::kOk &&
                    (verdict.unverified || reading.splits.size() > 1 || indivisible);
    if (reading.outcome == Outcome::kRefused) verdict.status = Verdict::Status::kRefused;
    if (reading.outcome == Outcome::kBroken) verdict.status = Verdict::Status::kBroken;
    if (reading.outcome == Outcome::kStopped) verdict.status = Verdict::Status::kSkipped;
    Count(verdict, "file");
    return reading;
  }

  void TrySize(std::uint64_t size) {
    const FileReading reading = Read(size);
    if (IsWrong(reading, file_)) Reduce(reading, size);
  }

  void Reduce(const FileReading& wrong, std::uint64_t size) {
    const std::string origin = check_.path.string() + ": " + Describe(wrong, file_, size);
    const auto deadline = Clock::now() + kLongestReduction;
    bool explained = false;
    VisitSuspects(file_, wrong, size, [&](const Case& excerpt) {
      Verdict verdict = checker_.Check(excerpt);
      explained = !verdict.failures.empty();
      if (explained) Pursue(std::move(verdict.failures.back()), origin);
      return explained || check_.stop.stop_requested() || Clock::now() > deadline;
    });
    if (explained) return;
    const Case no_bytes{.options = ToSettings(file_.options()), .splitting = SplitSize{size}};
    Keep({.failure = {.failing = no_bytes, .kind = KindOf(wrong, file_), .message = wrong.message},
          .origin = origin + "; no part of the file was seen to fail on its own",
          .has_case = false});
  }

  void TryCut(std::uint64_t cut) {
    const std::optional<Case> excerpt = ExcerptAround(file_, cut, 256);
    if (!excerpt) return;
    Verdict verdict = checker_.Check(*excerpt);
    Count(verdict, "excerpt");
    if (verdict.failures.empty() || CountIfKnown(check_.known, verdict.failures.back(), report_)) {
      return;
    }
    std::string origin =
        "the records around offset " + std::to_string(cut) + " fail when cut there";
    if (file_.stored().size() / cut <= kMostSplits) {
      const FileReading reading = Read(cut);
      if (IsWrong(reading, file_)) origin = Describe(reading, file_, cut);
    }
    Pursue(std::move(verdict.failures.back()), check_.path.string() + ": " + origin);
  }

  void Pursue(Failure failure, const std::string& origin) {
    if (CountIfKnown(check_.known, failure, report_)) return;
    const ShrinkLimits limits{
        .deadline = Clock::now() + kLongestReduction,
        .accept = [&](const Failure& smaller) { return !check_.known.Match(smaller); },
        .stop = check_.stop};
    Finding finding{.failure = Shrink(checker_, std::move(failure), limits), .origin = origin};
    finding.flaky =
        checker_.Check(finding.failure.failing).failures.empty() && !check_.stop.stop_requested();
    finding.repeated = !finding.flaky && !check_.stop.stop_requested();
    Keep(std::move(finding));
  }

  void Keep(Finding finding) {
    finding.stage = "file";
    if (check_.on_finding) check_.on_finding(finding);
    report_.findings.push_back(std::move(finding));
  }

  Checker checker_;
  RealFile& file_;
  const FileCheck& check_;
  Report& report_;
  const Clock::time_point start_ = Clock::now();
};

}  // namespace

Result<Report> CheckFile(Subject& subject, const FileCheck& check) {
  const auto start = Clock::now();
  if (auto valid = Validate(check.options); !valid) return Forward(valid);
  if (auto declared = CheckDeclared(subject.capabilities(), ToSettings(check.options)); !declared) {
    return Forward(declared);
  }
  const ProbeResult probed = Probe(subject);
  Report report = StartReport(check.known);
  report.subject = subject.capabilities().name;
  report.capabilities = subject.capabilities();
  report.dialect = probed.dialect;
  report.broken = probed.broken;
  if (!report.broken) {
    auto file = RealFile::Open(check.path, check.options, probed.dialect, check.stop);
    if (!file) return Forward(file);
    if (!check.stop.stop_requested()) FileChecker(subject, **file, check, report).Run();
  }
  report.interrupted = check.stop.stop_requested();
  report.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return report;
}

}  // namespace splitcheck

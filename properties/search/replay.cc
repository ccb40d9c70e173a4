#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/search.h"
#include "splitcheck/properties/tally.h"

namespace splitcheck {

Report Replay(Subject& subject, std::span<const SavedCase> cases, const KnownFailures& known,
              const std::stop_token& stop) {
  const auto start = std::chrono::steady_clock::now();
  const ProbeResult probed = Probe(subject);
  Report report = StartReport(known);
  report.subject = subject.capabilities().name;
  report.capabilities = subject.capabilities();
  report.dialect = probed.dialect;
  report.broken = probed.broken;
  report.replayed = true;

  Checker checker(subject, probed.dialect);
  for (const SavedCase& saved : cases) {
    if (report.broken || stop.stop_requested()) break;
    Verdict verdict = checker.Check(saved.value);
    Tally({&verdict, 1}, "regression", report);
    if (verdict.status == Verdict::Status::kSkipped) ++report.skipped;
    for (Failure& failure : verdict.failures) {
      if (CountIfKnown(known, failure, report)) continue;
      report.findings.push_back(
          {.failure = std::move(failure), .stage = "regression", .case_path = saved.path});
    }
  }
  report.interrupted = stop.stop_requested();
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return report;
}

}  // namespace splitcheck

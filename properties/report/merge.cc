#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "splitcheck/properties/render.h"

namespace splitcheck {
namespace {

Result<void> CheckComplete(std::span<const Report> shards) {
  if (shards.empty()) return BadArgument("there is no report to merge");
  const std::uint64_t count = shards[0].shard.count;
  std::set<std::uint64_t> seen;
  for (const Report& report : shards) {
    // A reader that never started has no name.
    const bool same_reader =
        report.subject == shards[0].subject || report.broken || shards[0].broken;
    if (report.shard.count != count || !same_reader) {
      return BadArgument("the reports differ in their reader or in their number of shards");
    }
    if (!seen.insert(report.shard.index).second) {
      return BadArgument(fmt::format("shard {}/{} is given twice", report.shard.index, count));
    }
  }
  for (std::uint64_t index = 1; index <= count; ++index) {
    if (!seen.contains(index))
      return BadArgument(fmt::format("shard {}/{} is missing", index, count));
  }
  return {};
}

void AddFinding(const Finding& finding, std::vector<Finding>& findings) {
  const auto signature = [](const Finding& one) { return Signature(one.failure); };
  const auto rank = [](const Finding& one) {
    return std::pair(one.flaky, one.failure.failing.content.size());
  };
  const auto same = std::ranges::find(findings, signature(finding), signature);
  if (same == findings.end()) {
    findings.push_back(finding);
  } else if (rank(finding) < rank(*same)) {
    *same = finding;
  }
}

void AddMatches(const KnownMatches& more, std::vector<KnownMatches>& known) {
  const auto name = [](const KnownMatches& one) { return one.rule.name; };
  const auto same = std::ranges::find(known, name(more), name);
  if (same == known.end()) {
    known.push_back(more);
  } else {
    same->matches += more.matches;
  }
}

}  // namespace

Result<Report> MergeShards(std::span<const Report> shards) {
  if (auto complete = CheckComplete(shards); !complete) return Forward(complete);
  Report merged = shards[0];
  merged.shard = {};
  for (const Report& report : shards.subspan(1)) {
    if (report.seed != merged.seed) merged.seed.reset();
    merged.seconds = std::max(merged.seconds, report.seconds);
    merged.cases += report.cases;
    merged.split_reads += report.split_reads;
    merged.split_cases += report.split_cases;
    merged.judged_cases += report.judged_cases;
    merged.unverified_cases += report.unverified_cases;
    merged.skipped += report.skipped;
    for (const auto& [stage, count] : report.cases_by_stage) merged.cases_by_stage[stage] += count;
    for (const auto& [reason, count] : report.refusals) merged.refusals[reason] += count;
    for (const Finding& finding : report.findings) AddFinding(finding, merged.findings);
    for (const KnownMatches& known : report.known) AddMatches(known, merged.known);
    if (!merged.broken) merged.broken = report.broken;
    merged.interrupted |= report.interrupted;
  }
  return merged;
}

}  // namespace splitcheck

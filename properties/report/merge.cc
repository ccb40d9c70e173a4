#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "report_fields.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/reported.h"

namespace splitcheck {
namespace {

// A run that ended before its search began knows neither its reader nor its configuration.
bool NeverBegan(const Report& report) {
  return report.configuration.empty() && (report.broken || report.interrupted);
}

// What the shards of one run agree on.
std::map<std::string, std::string> IdentityOf(const Report& report) {
  std::map<std::string, std::string> identity = report.configuration;
  identity["reader"] = report.subject;
  identity["format"] = report.format;
  return identity;
}

Result<void> CheckSameRun(const Report& first, const Report& other) {
  if (first.shard.count != other.shard.count) {
    return BadArgument("the reports differ in their number of shards");
  }
  if (NeverBegan(other)) return {};
  std::map<std::string, std::pair<std::string, std::string>> values;
  for (const auto& [name, value] : IdentityOf(first)) values[name].first = '\'' + value + '\'';
  for (const auto& [name, value] : IdentityOf(other)) values[name].second = '\'' + value + '\'';
  for (const auto& [name, both] : values) {
    if (both.first == both.second) continue;
    return BadArgument(fmt::format(
        "the reports are not of one run: they differ in {}, which is {} in shard {} and {} in "
        "shard {}",
        name, both.first.empty() ? "not set" : both.first, first.shard.index,
        both.second.empty() ? "not set" : both.second, other.shard.index));
  }
  return {};
}

Result<void> CheckComplete(const Report& first, std::span<const Report> shards) {
  const std::uint64_t count = first.shard.count;
  std::set<std::uint64_t> seen;
  for (const Report& report : shards) {
    if (auto same = CheckSameRun(first, report); !same) return same;
    if (!seen.insert(report.shard.index).second) {
      return BadArgument(fmt::format("shard {}/{} is given twice", report.shard.index, count));
    }
  }
  for (std::uint64_t index = 1; index <= count; ++index) {
    if (!seen.contains(index)) {
      return BadArgument(fmt::format("shard {}/{} is missing", index, count));
    }
  }
  return {};
}

// Saved cases stay apart, however alike their failures are.
std::string SymptomKey(const Finding& finding) {
  return Signature(finding.failure) + finding.trigger +
         (finding.stage == "regression" ? ' ' + finding.case_path.string() : "");
}

std::string CauseKey(const Finding& finding) {
  return finding.cause_key.empty() ? SymptomKey(finding) : finding.cause_key;
}

// Keeps the best case of each symptom that either has. The worst symptom leads.
Finding JoinCause(Finding one, Finding other) {
  const std::string cause_key = one.cause_key;
  const std::string trigger = one.trigger.empty() ? other.trigger : one.trigger;
  std::vector<Finding> all;
  for (Finding* cause : {&one, &other}) {
    std::vector<Finding> symptoms = std::exchange(cause->symptoms, {});
    all.push_back(std::move(*cause));
    std::ranges::move(symptoms, std::back_inserter(all));
  }
  std::ranges::stable_sort(all, ComesBefore);
  std::set<std::string> seen = {SymptomKey(all.front())};
  Finding joined = std::move(all.front());
  for (Finding& symptom : std::span(all).subspan(1)) {
    if (seen.insert(SymptomKey(symptom)).second) joined.symptoms.push_back(std::move(symptom));
  }
  joined.cause_key = cause_key;
  if (joined.trigger.empty()) joined.trigger = trigger;
  return joined;
}

// Adds each of `more` to `all`, or joins it to the element that has the same key.
template <typename T, typename Key, typename Join>
void Unite(const std::vector<T>& more, std::vector<T>& all, const Key& key, const Join& join) {
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < all.size(); ++i) places.emplace(key(all[i]), i);
  for (const T& item : more) {
    if (const auto same = places.find(key(item)); same != places.end()) {
      join(all[same->second], item);
    } else {
      all.push_back(item);
    }
  }
}

void AddCounts(const Report& report, Report& merged) {
  for (const auto& [name, count] : kSummedCounts) merged.*count += report.*count;
  for (const auto& [stage, count] : report.cases_by_stage) merged.cases_by_stage[stage] += count;
  for (const auto& [reason, count] : report.refusals) merged.refusals[reason] += count;
  for (const auto& [stage, outcome] : report.stages) {
    merged.stages[stage].judged_cases += outcome.judged_cases;
    merged.stages[stage].failed_cases += outcome.failed_cases;
  }
  merged.seconds = std::max(merged.seconds, report.seconds);
  merged.largest_file = std::max(merged.largest_file, report.largest_file);
  // A length is covered only if every shard finished its part. No value is the least.
  merged.covered_length = std::min(merged.covered_length, report.covered_length);
}

void AddLists(const Report& report, Report& merged) {
  using Status = RegressionOutcome::Status;
  Unite(report.findings, merged.findings, CauseKey,
        [](Finding& kept, const Finding& more) { kept = JoinCause(std::move(kept), more); });
  Unite(
      report.known, merged.known, [](const KnownMatches& known) { return known.rule.name; },
      [](KnownMatches& kept, const KnownMatches& more) { kept.matches += more.matches; });
  Unite(
      report.regressions, merged.regressions,
      [](const RegressionOutcome& saved) { return saved.path.string(); },
      [](RegressionOutcome& kept, const RegressionOutcome& more) {
        if (more.status == Status::kFailed || kept.status == Status::kSkipped) kept = more;
      });
  Unite(report.not_searched, merged.not_searched, std::identity(),
        [](const std::string&, const std::string&) {});
}

}  // namespace

Result<Report> MergeShards(std::span<const Report> shards) {
  if (shards.empty()) return BadArgument("there is no report to merge");
  const auto began = std::ranges::find_if_not(shards, NeverBegan);
  const Report& first = began != shards.end() ? *began : shards.front();
  if (auto complete = CheckComplete(first, shards); !complete) return Forward(complete);
  Report merged = first;
  merged.shard = {};
  for (const Report& report : shards) {
    if (&report == &first) continue;
    if (report.seed != merged.seed) merged.seed.reset();
    AddCounts(report, merged);
    AddLists(report, merged);
    for (const auto& [name, reason] : kReasons) {
      if (!(merged.*reason)) merged.*reason = report.*reason;
    }
    merged.interrupted |= report.interrupted;
  }
  std::ranges::stable_sort(merged.findings, ComesBefore);
  return merged;
}

}  // namespace splitcheck

#include "splitcheck/properties/search.h"

#include <algorithm>
#include <array>
#include <thread>

#include "properties/search/findings.h"
#include "properties/search/lanes.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/stop.h"

namespace splitcheck {
namespace {

std::string NameOf(Stage stage) {
  return std::array{"exhaustive", "random", "large"}.at(static_cast<std::size_t>(stage));
}

// Stands in for time where a run must repeat exactly: about what a quick reader takes.
double NominalSeconds(std::span<const Case> cases, std::span<const Verdict> verdicts) {
  double seconds = 0;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const double per_byte = cases[i].options.codec == Codec::kNone ? 1e-8 : 1e-7;
    seconds += 1e-5 + 5e-7 * static_cast<double>(verdicts[i].split_reads) +
               per_byte * static_cast<double>(cases[i].content.size());
  }
  return seconds;
}

// Enough cases to fill the subject's batch, or to make a turn's own cost small.
std::size_t CasesInTurn(const Lane& lane, std::size_t batch) {
  constexpr double kTurnSeconds = 3e-4;
  const double by_time =
      lane.cases == 0 ? 1 : kTurnSeconds * static_cast<double>(lane.cases) / lane.spent;
  const std::size_t by_batch = batch / (lane.stage == Stage::kExhaustive ? 8 : 2);
  const auto wanted = std::max(static_cast<std::size_t>(std::min(by_time, 1e6)), by_batch);
  return std::clamp<std::size_t>(wanted, 1, lane.most_at_once);
}

void Work(Checker& checker, const SearchSpace& space, const SearchConfig& config, std::size_t job,
          Findings& findings) {
  const Shard part{config.shard.index + job * config.shard.count, config.shard.count * config.jobs};
  Lanes lanes(space, config, part);
  std::vector<Case> storage;
  while (!findings.Over()) {
    Lane* lane = lanes.Next(findings.SecondsLeft());
    if (lane == nullptr) return;
    const double began = findings.Seconds();
    const std::size_t wanted = CasesInTurn(*lane, space.capabilities.batch);
    if (storage.size() < wanted) storage.resize(wanted);
    std::size_t count = 0;
    while (count < wanted && lane->next(storage[count])) ++count;
    lane->ended = count < wanted;

    const std::span<const Case> cases(storage.data(), count);
    std::vector<Verdict> verdicts = checker.CheckAll(cases);
    lanes.Charge(*lane, count,
                 config.max_cases ? NominalSeconds(cases, verdicts) : findings.Seconds() - began);
    findings.Take(checker, verdicts, NameOf(lane->stage));
  }
}

}  // namespace

Result<Report> Search(const SubjectFactory& make_subject, const SearchConfig& config) {
  if (config.jobs == 0) return BadArgument("the number of jobs must be at least 1");
  if (config.shard.index == 0 || config.shard.index > config.shard.count) {
    return BadArgument("a shard is K/N, with K from 1 to N");
  }
  SearchSpace space{.pinned = config.pinned};
  for (const Option option : config.pinned) {
    CopyOption(option, config.pinned_values, space.pinned_values);
  }
  if (auto valid = Validate(space.pinned_values); !valid) return tl::unexpected(valid.error());

  // Starting an engine and probing it are not charged to the budget.
  std::vector<std::unique_ptr<Subject>> subjects;
  ProbeResult probed;
  while (subjects.size() < config.jobs && !probed.broken) {
    Result<std::unique_ptr<Subject>> subject = make_subject();
    if (subject) {
      subjects.push_back(std::move(*subject));
    } else {
      probed.broken = subject.error().message;
    }
  }
  if (!probed.broken) {
    space.capabilities = subjects[0]->capabilities();
    if (auto usable = CheckDeclared(space.capabilities, space.pinned_values); !usable) {
      return tl::unexpected(usable.error());
    }
    probed = Probe(*subjects[0]);
    space.dialect = probed.dialect;
  }
  Findings findings(config);
  findings.Describe(space.capabilities, space.dialect);
  if (probed.broken) {
    if (!StopRequested()) findings.Break(*probed.broken);
    return findings.Finish();
  }

  Checker checker(*subjects[0], space.dialect);
  for (const SavedCase& saved : config.regressions) {
    Verdict verdict = checker.Check(saved.value);
    findings.Take(checker, {&verdict, 1}, "regression", saved.path);
  }
  std::vector<std::jthread> workers;
  for (std::size_t job = 1; job < config.jobs; ++job) {
    workers.emplace_back([&, job] {
      Checker own(*subjects[job], space.dialect);
      Work(own, space, config, job, findings);
    });
  }
  Work(checker, space, config, 0, findings);
  workers.clear();
  return findings.Finish();
}

}  // namespace splitcheck

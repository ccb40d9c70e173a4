// How soon the default search catches each mutant, and how fast the exhaustive stage runs.
//
//   search_bench [WORD]    only the rows whose name holds WORD
//
// It exits with 1 if a mutant survives, or if the reference reader fails.
#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "properties/mutants/mutants.h"
#include "splitcheck/properties/reference_subject.h"
#include "splitcheck/properties/search.h"

namespace splitcheck {
namespace {

constexpr std::uint64_t kSeeds = 20;

template <typename T>
T Median(std::vector<T> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

bool TimeMutant(const TestReader& mutant) {
  std::vector<std::uint64_t> cases;
  std::vector<double> to_find;
  std::vector<double> to_shrink;
  std::vector<std::size_t> sizes;
  for (std::uint64_t seed = 1; seed <= kSeeds; ++seed) {
    const Report report =
        Search([&] { return mutant.Make(); }, {.seed = seed, .first = true}).value();
    if (report.findings.empty()) {
      fmt::print("{:28} survived seed {}\n", mutant.name, seed);
      return false;
    }
    const Finding& finding = report.findings.front();
    cases.push_back(finding.cases_before + 1);
    to_find.push_back(1e3 * finding.seconds_before);
    to_shrink.push_back(1e3 * (report.seconds - finding.seconds_before));
    sizes.push_back(finding.failure.failing.content.size());
  }
  fmt::print("{:28}{:>7}{:>10.2f}{:>10.2f}{:>11.1f}{:>10.1f}{:>9}{:>9}{}\n", mutant.name,
             Median(cases), Median(to_find), std::ranges::max(to_find), Median(to_shrink),
             std::ranges::max(to_shrink), std::ranges::max(sizes), mutant.trigger_size,
             mutant.needs_process ? "  in a child process" : "");
  return true;
}

bool TimeExhaustiveStage() {
  constexpr int kRuns = 5;
  fmt::print("\nEvery string of up to 9 bytes on the reference reader, median of {} runs\n", kRuns);
  double one_job = 0;
  for (const std::size_t jobs : {1, 2}) {
    std::vector<double> rates;
    for (int run = 0; run < kRuns; ++run) {
      const SearchConfig config{.budget = std::nullopt,
                                .stages = {Stage::kExhaustive},
                                .exhaustive_length = 9,
                                .jobs = jobs};
      const Report report = Search([] { return MakeReferenceSubject(); }, config).value();
      if (report.verdict() != RunVerdict::kPass) return false;
      rates.push_back(static_cast<double>(report.split_reads) / report.seconds);
    }
    if (jobs == 1) one_job = Median(rates);
    fmt::print("jobs={}  {:.1f} million split reads a second  {:.2f}x\n", jobs, Median(rates) / 1e6,
               Median(rates) / one_job);
  }
  return true;
}

bool Run(std::string_view word) {
  const auto wanted = [&](std::string_view name) { return name.find(word) != name.npos; };
  fmt::print("Over {} seeds: the median and the worst, in ms. Bytes are the largest shrunk case.\n",
             kSeeds);
  fmt::print("{:28}{:>7}{:>10}{:>10}{:>11}{:>10}{:>9}{:>9}\n", "mutant", "cases", "to find",
             "worst", "to shrink", "worst", "bytes", "trigger");
  bool good = true;
  for (const TestReader& reader : TestReaders()) {
    if (reader.faulty && wanted(reader.name)) good &= TimeMutant(reader);
  }
  return (!wanted("exhaustive") || TimeExhaustiveStage()) && good;
}

}  // namespace
}  // namespace splitcheck

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  return splitcheck::Run(argc > 1 ? argv[1] : "") ? 0 : 1;
}

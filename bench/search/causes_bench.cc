// Whether the search gives one entry for each cause.
//
//   causes_bench singles|pairs [CASES [SEED [WORD]]]
//
// With CASES, each run has that many cases in place of the default budget, and repeats exactly.
// SEED also draws the 50 pairs. With WORD, only the readers whose name holds it are run.
// A WORD such as 2/4 runs the second of every four.
// It exits with 1 if fewer than 95% come out right.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <string>

#include "properties/mutants/pairs.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/quantities.h"

namespace splitcheck {
namespace {

void PrintEntries(const Report& report) {
  for (const Finding& entry : report.findings) {
    fmt::print("    [{}] {} {}: {}\n", entry.cause_key, Symptom(entry.failure),
               Quote(entry.failure.failing.content), entry.trigger);
    for (const Finding& other : entry.symptoms)
      fmt::print("        also {}: {}\n", Symptom(other.failure), other.trigger);
  }
  std::fflush(stdout);
}

bool IsChosen(const std::string& name, std::size_t index, const std::string& word) {
  const std::size_t slash = word.find('/');
  if (slash == std::string::npos) return name.find(word) != std::string::npos;
  const std::uint64_t parts =
      std::max<std::uint64_t>(ParseSize(word.substr(slash + 1)).value_or(1), 1);
  return index % parts + 1 == ParseSize(word.substr(0, slash)).value_or(0);
}

bool RunSingles(const SearchConfig& config, const std::string& word) {
  std::size_t runs = 0;
  std::size_t right = 0;
  for (std::size_t index = 0; const TestReader& reader : TestReaders()) {
    if (!reader.faulty || !IsChosen(reader.name, index++, word)) continue;
    const Report report = Search([&] { return reader.Make(); }, config).value();
    ++runs;
    right += report.findings.size() == 1 ? 1 : 0;
    fmt::print("{:28} {} {:.2f} s\n", reader.name, report.findings.size(), report.seconds);
    PrintEntries(report);
  }
  fmt::print("Exactly one entry: {} of {} mutants\n", right, runs);
  return 100 * right >= 95 * runs;
}

bool RunPairs(const SearchConfig& config, const std::string& word) {
  std::size_t runs = 0;
  std::size_t entries = 0;
  std::size_t listed = 0;
  for (std::size_t index = 0; const MutantPair& pair : RandomPairs(50, config.seed)) {
    const std::string name = pair.first->name + '+' + pair.second->name;
    if (!IsChosen(name, index++, word)) continue;
    const PairResult result = SearchPair(pair, config);
    ++runs;
    entries += result.both_entries ? 1 : 0;
    listed += result.both_listed ? 1 : 0;
    const char* outcome = result.both_entries ? "both" : result.both_listed ? "MERGED" : "MISSED";
    fmt::print("{:56} {} {} {:.2f} s\n", name, outcome, result.report.findings.size(),
               result.report.seconds);
    PrintEntries(result.report);
  }
  fmt::print("An entry for each: {} of {} pairs. Both at least listed: {}\n", entries, runs,
             listed);
  return 100 * entries >= 95 * runs;
}

}  // namespace
}  // namespace splitcheck

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  std::vector<std::string> words(argv + 1, argv + argc);
  words.resize(4);
  const auto cases = splitcheck::ParseSize(words[1].empty() ? "0" : words[1]);
  const auto seed = splitcheck::ParseSize(words[2].empty() ? "1" : words[2]);
  if ((words[0] != "singles" && words[0] != "pairs") || !cases || !seed) {
    fmt::print(stderr, "usage: causes_bench singles|pairs [CASES [SEED [WORD]]]\n");
    return 2;
  }
  splitcheck::SearchConfig config{.seed = *seed};
  if (*cases != 0) {
    config.budget.reset();
    config.max_cases = *cases;
  }
  const auto run = words[0] == "singles" ? splitcheck::RunSingles : splitcheck::RunPairs;
  return run(config, words[3]) ? 0 : 1;
}

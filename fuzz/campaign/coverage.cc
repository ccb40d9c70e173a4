#include "fuzz/campaign/coverage.h"

#include <re2/re2.h>

#include <fstream>
#include <sstream>

#include "properties/subjects/child.h"

namespace splitcheck::fuzz {
namespace {

namespace fs = std::filesystem;

Result<std::string> OutputOf(const std::vector<std::string>& command) {
  Result<std::unique_ptr<Child>> child = Child::Spawn(command);
  if (!child) return Forward(child);
  if ((*child)->WaitForEnd(std::chrono::minutes(10)) != Child::Wait::kEnded) {
    return BadArgument(command[0] + " did not finish");
  }
  if ((*child)->exit_status() == 0 && (*child)->signal() == 0) return (*child)->output();
  return BadArgument(command[0] + " failed: " + (*child)->DescribeEnd());
}

SourceCoverage ParseLcov(const std::string& text) {
  static const RE2 kUnreached(R"(DA:(\d+),0)");
  static const RE2 kTotal(R"((LF|LH|BRF|BRH):(\d+))");
  SourceCoverage coverage;
  std::map<std::string, std::uint64_t> totals;
  std::string file;
  std::vector<std::string> source;
  std::istringstream records(text);
  for (std::string record, name; std::getline(records, record);) {
    std::uint64_t number = 0;
    if (record.starts_with("SF:")) {
      file = fs::proximate(record.substr(3));
      std::ifstream lines(file);
      source.assign(1, "");
      for (std::string line; std::getline(lines, line);) source.push_back(line);
    } else if (RE2::FullMatch(record, kUnreached, &number)) {
      coverage.unreached.push_back({file, number, number < source.size() ? source[number] : ""});
    } else if (RE2::FullMatch(record, kTotal, &name, &number)) {
      totals[name] += number;
    }
  }
  coverage.lines = totals["LF"];
  coverage.lines_reached = totals["LH"];
  coverage.branches = totals["BRF"];
  coverage.branches_reached = totals["BRH"];
  return coverage;
}

}  // namespace

Result<SourceCoverage> MeasureCoverage(const std::deque<Fuzzing>& targets) {
  Result<ScratchFolder> scratch = ScratchFolder::Make();
  if (!scratch) return Forward(scratch);
  const fs::path merged = scratch->path() / "merged";
  std::vector<std::string> merge = {"llvm-profdata-19", "merge", "-o", merged};
  std::vector<std::string> report = {"llvm-cov-19",
                                     "export",
                                     "-format=lcov",
                                     "-skip-functions",
                                     "-ignore-filename-regex=^/usr/",
                                     "-instr-profile",
                                     merged};
  bool any = false;
  for (const Fuzzing& target : targets) {
    const fs::path profile = scratch->path() / (std::to_string(merge.size()) + ".profraw");
    Result<EngineRun> run = target.engine().Profile(target.folder().corpus, profile);
    if (!run) return Forward(run);
    if (run->failed || !fs::exists(profile)) continue;
    any = true;
    merge.push_back(profile);
    report.insert(report.end(), {"-object", target.engine().program().binary});
  }
  if (!any) {
    return BadArgument(
        "that takes a program built with -fprofile-instr-generate -fcoverage-mapping, which gets "
        "through its corpus");
  }
  return OutputOf(merge).and_then([&](auto&&) { return OutputOf(report); }).map(ParseLcov);
}

}  // namespace splitcheck::fuzz

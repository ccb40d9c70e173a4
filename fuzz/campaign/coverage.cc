#include "coverage.h"

#include <re2/re2.h>

#include <fstream>
#include <map>
#include <sstream>

#include "splitcheck/properties/child.h"
#include "splitcheck/properties/files.h"

namespace splitcheck::fuzz {
namespace {

namespace fs = std::filesystem;

// The major version of the clang that built `binary`, which notes it there. Empty if it does not.
Result<std::string> ClangVersionOf(const fs::path& binary) {
  static const RE2 kVersion(R"(clang version (\d+)\.)", RE2::Latin1);
  return ReadWholeFile(binary).map([](const std::string& bytes) {
    std::string version;
    RE2::PartialMatch(bytes, kVersion, &version);
    return version;
  });
}

// Only the tools of a compiler's own version read its profiles. Debian's names end in the version.
Result<std::string> RunLlvmTool(std::vector<std::string> command, const std::string& version,
                                const std::stop_token& stop) {
  const std::string tool = std::exchange(command[0], command[0] + '-' + version);
  Result<std::unique_ptr<Child>> child = Child::Spawn(command);
  if (!child) command[0] = tool, child = Child::Spawn(command);
  if (!child) return Forward(child);
  Child::Wait wait = Child::Wait::kTimeout;
  while (wait == Child::Wait::kTimeout && !stop.stop_requested()) {
    wait = (*child)->WaitForEnd(std::chrono::milliseconds(250));
  }
  if (wait != Child::Wait::kEnded) return Fail(ErrorCause::kIo, 0, command[0] + " did not finish");
  if ((*child)->exit_status() == 0 && (*child)->signal() == 0) return (*child)->output();
  return Fail(
      ErrorCause::kIo, 0,
      command[0] + " failed on the profile of clang " + version + ": " + (*child)->DescribeEnd());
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

Result<SourceCoverage> MeasureCoverage(std::deque<TargetRunner>& targets,
                                       const std::stop_token& stop) {
  Result<TemporaryFolder> folder = TemporaryFolder::Make();
  if (!folder) return Forward(folder);
  const fs::path merged = folder->path() / "merged";
  struct Commands {
    std::vector<std::string> merge = {"llvm-profdata", "merge"};
    std::vector<std::string> report = {"llvm-cov", "export", "-format=lcov", "-skip-functions",
                                       "-ignore-filename-regex=^/usr/"};
  };
  std::map<std::string, Commands> by_version;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const fs::path profile = folder->shell_safe_path() / (std::to_string(i) + ".profraw");
    if (Result<void> run = targets[i].Profile(profile); !run) return Forward(run);
    if (stop.stop_requested()) return Fail(ErrorCause::kStopped, 0, "the campaign was cut short");
    if (!fs::exists(profile)) continue;
    const fs::path& binary = targets[i].program().binary;
    Result<std::string> version = ClangVersionOf(binary);
    if (!version) return Forward(version);
    Commands& commands = by_version[*version];
    commands.merge.push_back(profile);
    commands.report.insert(commands.report.end(), {"-object", binary});
  }
  if (by_version.empty()) {
    return Fail(
        ErrorCause::kUnsupported, 0,
        "that takes a program built with -fprofile-instr-generate -fcoverage-mapping, which gets "
        "through its corpus");
  }
  std::string lcov;
  for (auto& [version, commands] : by_version) {
    commands.merge.insert(commands.merge.end(), {"-o", merged});
    commands.report.insert(commands.report.end(), {"-instr-profile", merged});
    Result<std::string> output = RunLlvmTool(commands.merge, version, stop);
    if (output) output = RunLlvmTool(commands.report, version, stop);
    if (!output) return Forward(output);
    lcov += *output;
  }
  return ParseLcov(lcov);
}

}  // namespace splitcheck::fuzz

#include <filesystem>
#include <iostream>
#include <iterator>

#include "environment.h"
#include "splitcheck/gtest.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/search.h"
#include "splitcheck/properties/shell_words.h"

namespace splitcheck::gtest {
namespace {

namespace fs = std::filesystem;

std::string SuiteName() {
  return testing::UnitTest::GetInstance()->current_test_info()->test_suite_name();
}

std::string ReplayCommand(const fs::path& saved) {
  const std::vector<std::string> words = {
      "env", "SPLITCHECK_REGRESSIONS=" + fs::absolute(saved).string(), program_invocation_name,
      "--gtest_filter=" + SuiteName() + ".Regressions"};
  return JoinWords(words);
}

Result<Report> ReplaySaved(Subject& subject, const Environment& settings) {
  std::vector<fs::path> paths;
  if (settings.regressions || fs::is_directory(kUsualRegressions)) {
    paths.push_back(settings.regressions.value_or(kUsualRegressions));
  }
  return LoadCases(paths).map([&](const std::vector<SavedCase>& cases) {
    return Replay(subject, cases, {settings.known});
  });
}

// The counts take a second or two on a quick reader. The time only bounds a very slow one.
SearchConfig ConfigFor(Part part, const Environment& settings) {
  const auto [stage, cases] = part == Part::kExhaustive ? std::pair(Stage::kExhaustive, 4000)
                              : part == Part::kRandom   ? std::pair(Stage::kRandom, 4000)
                                                        : std::pair(Stage::kLarge, 1500);
  SearchConfig config{.budget = settings.budget.value_or(std::chrono::minutes(1)),
                      .seed = settings.seed,
                      .first = !settings.budget,
                      .stages = {stage},
                      .known = settings.known};
  if (!settings.budget) config.max_cases = cases;
  return config;
}

Result<Report> Check(Part part, Result<std::unique_ptr<Subject>> subject) {
  Result<Environment> settings = ReadEnvironment();
  if (!settings) return Forward(settings);
  if (!subject) return Forward(subject);
  if (part == Part::kRegressions) return ReplaySaved(**subject, *settings);
  // Now, in case a reader in this process takes it down.
  std::cout << "SPLITCHECK_SEED=" << settings->seed << '\n' << std::flush;
  SearchConfig config = ConfigFor(part, *settings);
  config.on_finding = [&](Finding& finding) {
    if (const Result<fs::path> saved = SaveFailure(finding.failure, settings->out)) {
      finding.case_path = *saved;
    } else {
      std::cout << "The case could not be saved: " << Printable(saved.error().message) << '\n';
    }
  };
  return Search([&] { return std::move(subject); }, config);
}

}  // namespace

Result<std::unique_ptr<Subject>> Guard(std::unique_ptr<Subject> subject) {
  Result<Environment> settings = ReadEnvironment();
  if (!settings) return Forward(settings);
  const auto threads = std::distance(fs::directory_iterator("/proc/self/task"), {});
  if (settings->in_process || threads > 1) return subject;
  return Isolate(std::move(subject), settings->limits);
}

void RunPart(Part part, Result<std::unique_ptr<Subject>> subject, const char* file, int line) {
  Result<Report> report = Check(part, std::move(subject));
  if (!report) {
    ADD_FAILURE_AT(file, line) << Printable(report.error().message);
    return;
  }
  report->subject = SuiteName();
  for (Finding& finding : report->findings) {
    if (!finding.case_path.empty()) finding.replay_command = ReplayCommand(finding.case_path);
  }
  if (report->verdict() == RunVerdict::kPass) {
    std::cout << RenderText(*report);
  } else if (report->verdict() == RunVerdict::kUntested && part == Part::kRegressions) {
    GTEST_SKIP() << "There is no saved case that this reader takes.\n" << RenderText(*report);
  } else {
    ADD_FAILURE_AT(file, line) << RenderText(*report);
  }
}

}  // namespace splitcheck::gtest

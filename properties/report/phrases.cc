#include "phrases.h"

#include <fmt/format.h>

#include <array>
#include <span>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/case_json.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/settings.h"
#include "splitcheck/properties/shell_words.h"

namespace splitcheck {
namespace {

std::string List(std::span<const std::uint64_t> numbers) {
  constexpr std::size_t kMost = 12;
  const std::span<const std::uint64_t> shown = numbers.first(std::min(numbers.size(), kMost));
  std::string text = fmt::format("{}", fmt::join(shown, ", "));
  if (numbers.size() > kMost) text += fmt::format(" and {} more", numbers.size() - kMost);
  return text;
}

std::string DescribeSplits(const Case& test_case) {
  if (const auto* size = std::get_if<SplitSize>(&test_case.splitting)) {
    return "of " + Counted(size->bytes, "byte") + " each";
  }
  if (const auto* count = std::get_if<SplitCount>(&test_case.splitting)) {
    return fmt::format("{}, planned by the reader", count->splits);
  }
  const auto* cuts = std::get_if<Cuts>(&test_case.splitting);
  if (cuts == nullptr) return "every partition";
  if (cuts->at.empty()) return "one";
  if (test_case.hole) return "cut at " + List(cuts->at) + ", not counting the hole";
  return (test_case.codec() == Codec::kNone ? "cut at " : "cut at stored byte ") + List(cuts->at);
}

std::string DescribeHandoff(const Handoff& handoff) {
  const std::string after = "after " + Counted(handoff.after_records, "record");
  return handoff.kind == Handoff::Kind::kResume
             ? "each split is resumed from a checkpoint " + after
             : fmt::format("each split is asked to give away its bytes from {} {}", handoff.at,
                           after);
}

// A small case is given in full, since a CI log outlives the files of its run.
std::optional<std::string> DraftTest(const Finding& finding) {
  constexpr std::size_t kLongest = 300;
  if (!finding.has_case || finding.stage == "regression") return std::nullopt;
  Json json = {{"format", kCaseFormat}};
  json.update(CaseToJson(finding.failure.failing));
  if (json["options"].empty()) json.erase("options");
  if (const std::string line = FormatJson(json, -1); line.size() <= kLongest) {
    return fmt::format("save as a .json file in {}:\n{}", kUsualRegressions, line);
  }
  if (finding.case_path.empty()) return std::nullopt;
  return fmt::format("copy the case to {}", kUsualRegressions);
}

}  // namespace

std::string BrokenRule(const Failure& failure) {
  constexpr std::array kWhat = {"The reader crashes",
                                "The reader hangs",
                                "The reader fails on a valid file",
                                "Records come out of order",
                                "A record is lost",
                                "A record is read more than once",
                                "Neighbouring records are merged",
                                "A record is torn into pieces",
                                "The records are not the file's"};
  if (failure.oracle == Oracle::kOffsets) return "A record's offset is not where it starts.";
  if (failure.oracle == Oracle::kCounted)
    return "The reader's own count is not that of its records.";
  const char* when = failure.oracle == Oracle::kModel  ? "even when the file is not split"
                     : failure.oracle == Oracle::kHole ? "at offsets of 2 GiB and more"
                     : failure.failing.handoff         ? "when a split is handed over"
                                                       : "when the file is split";
  return fmt::format("{} {}.", kWhat.at(static_cast<std::size_t>(failure.kind)), when);
}

SavedCase AsSavedCase(const Failure& failure) {
  const std::string name = fmt::format("{}-{}", Name(failure.kind), Fingerprint(failure.failing));
  return {failure.failing, name, BrokenRule(failure)};
}

Result<std::filesystem::path> SaveFailure(const Failure& failure,
                                          const std::filesystem::path& folder) {
  return SaveCase(AsSavedCase(failure), folder);
}

std::string CommandToReplay(const std::filesystem::path& saved,
                            const std::vector<std::string>& reader) {
  std::vector<std::string> words = {program_invocation_name, "replay", saved.string()};
  if (words[2].starts_with('-')) words[2].insert(0, "./");
  words.insert(words.end(), reader.begin(), reader.end());
  return JoinWords(words);
}

std::string DescribeOptions(const Settings& options) {
  std::vector<std::string> words;
  for (const Setting& option : options) {
    const bool is_bytes = option.type == Setting::Type::kBytes;
    words.push_back(Escape(option.name) + '=' +
                    (is_bytes ? Quote(option.text) : option.ToString()));
  }
  return fmt::format("{}", fmt::join(words, " "));
}

std::string DescribeDialect(const Dialect& dialect) {
  Json json = DialectToJson(Declare(dialect));
  json.erase("readings");
  std::string text;
  for (const auto& [name, value] : json.items()) {
    std::string words = FormatJson(value, -1);
    std::erase_if(words, [](char byte) { return byte == '"' || byte == '[' || byte == ']'; });
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, words);
  }
  return text;
}

std::vector<Fact> Conditions(const Finding& finding) {
  const Case& test_case = finding.failure.failing;
  std::vector<Fact> facts = {{"splits", DescribeSplits(test_case)}};
  const auto add = [&](const char* label, const std::string& text) {
    if (!text.empty()) facts.push_back({label, text});
  };
  add("options", DescribeOptions(test_case.options));
  add("settings", DescribeOptions(test_case.settings));
  if (!test_case.read_sizes.empty())
    add("reads", "return at most " + List(test_case.read_sizes) + " bytes");
  if (test_case.overshoot != 0) {
    add("range", "the last runs " + Counted(test_case.overshoot, "byte") + " past the file's end");
  }
  if (test_case.handoff) add("handoff", DescribeHandoff(*test_case.handoff));
  add("message", Printable(finding.failure.message));
  add("origin", Printable(finding.origin));
  return facts;
}

std::vector<Fact> NextSteps(const Finding& finding) {
  std::vector<Fact> facts;
  if (finding.flaky) facts.push_back({"flaky", "it did not fail again when it was rerun"});
  if (finding.repeated) facts.push_back({"rerun", "it failed again"});
  if (!finding.case_path.empty()) facts.push_back({"case", Escape(finding.case_path.string())});
  if (!finding.replay_command.empty())
    facts.push_back({"replay", Printable(finding.replay_command)});
  if (const auto test = DraftTest(finding)) facts.push_back({"test", *test});
  return facts;
}

std::string_view Name(RunVerdict verdict) {
  return std::array{"pass", "fail", "broken", "untested", "incomplete"}.at(
      static_cast<std::size_t>(verdict));
}

std::string Headline(const Report& report) {
  const std::string name = Escape(report.subject.empty() ? "the reader" : report.subject);
  std::string totals = fmt::format("{}, {}, {:.1f} s", Counted(report.cases, "case"),
                                   Counted(report.split_reads, "split read"), report.seconds);
  if (report.seed) totals += fmt::format(", seed {}", *report.seed);
  if (report.shard.count > 1) {
    totals += fmt::format(", shard {}/{}", report.shard.index, report.shard.count);
  }
  const RunVerdict verdict = report.verdict();
  if (verdict == RunVerdict::kBroken) return "BROKEN: " + Printable(*report.broken);
  if (report.interrupted && report.findings.empty()) {
    return fmt::format("INTERRUPTED: no failure so far in {} ({})", name, totals);
  }
  if (verdict == RunVerdict::kPass) return fmt::format("PASS: {} ({})", name, totals);
  if (verdict == RunVerdict::kFail) {
    return fmt::format("FAIL: {} in {} ({})", Counted(report.findings.size(), "failure"), name,
                       totals);
  }
  const char* why = report.cases == 0        ? "ran no case"
                    : report.answered() == 0 ? "refused every case"
                                             : "never read a file as several splits";
  return fmt::format("UNTESTED: {} {} ({})", name, why, totals);
}

std::vector<std::string> Remarks(const Report& report) {
  std::vector<std::string> remarks;
  if (report.broken) return remarks;
  if (report.dialect &&
      (!report.findings.empty() || DescribeDialect(*report.dialect) != DescribeDialect({}))) {
    remarks.push_back("Dialect: " + DescribeDialect(*report.dialect));
  }
  for (const auto& [reason, count] : report.refusals) {
    remarks.push_back(fmt::format("Refused {}: {}", Counted(count, "case"), Escape(reason)));
  }
  for (const auto& [rule, matches] : report.known) {
    remarks.push_back(
        matches == 0 ? fmt::format("Known failure {} never matched. If it is fixed, remove it.",
                                   Escape(rule.name))
                     : fmt::format("Known failure {} matched {}: {}", Escape(rule.name),
                                   Counted(matches, "time"), Escape(rule.reason)));
  }
  if (report.skipped != 0) {
    remarks.push_back("Skipped " + Counted(report.skipped, "saved case") +
                      " outside the reader's options or dialect.");
  }
  if (report.unverified_cases != 0) {
    remarks.emplace_back("The engine hides its splits, so that it split the files is unverified.");
  }
  if (report.interrupted && !report.findings.empty())
    remarks.emplace_back("The run was interrupted.");
  return remarks;
}

}  // namespace splitcheck

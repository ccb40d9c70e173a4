#include "phrases.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "picture.h"
#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/case_json.h"
#include "splitcheck/properties/legible.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/settings.h"
#include "splitcheck/properties/shell_words.h"
#include "splitcheck/properties/splitting.h"

namespace splitcheck {
namespace {

std::string List(std::span<const std::uint64_t> numbers) {
  constexpr std::size_t kMost = 12;
  const std::span<const std::uint64_t> shown = numbers.first(std::min(numbers.size(), kMost));
  std::string text = fmt::format("{}", fmt::join(shown, ", "));
  if (numbers.size() > kMost) text += fmt::format(" and {} more", numbers.size() - kMost);
  return text;
}

// Whether the reader was asked to take the file in one piece.
bool IsWhole(const Case& test_case) { return test_case.splitting == Splitting(Cuts{}); }

// How many splits the reader is seen to have made. Zero if it did not tell.
std::size_t SplitsSeen(const Failure& failure) {
  return failure.splits_hidden ? 0 : failure.actual.size();
}

std::string DescribeCuts(const Failure& failure, Drive drive) {
  const Case& test_case = failure.failing;
  const std::vector<std::uint64_t> cuts = KnownCuts(failure, drive);
  if (test_case.hole) {
    return cuts.empty()
               ? "only those after the hole are read"
               : fmt::format("cut at {}, not counting the hole; what lies before {} is not read",
                             List(cuts), cuts.front());
  }
  if (cuts.empty()) return "one";
  if (test_case.codec() != Codec::kNone) return "cut at stored byte " + List(cuts);
  std::size_t empty = cuts.back() >= test_case.content.size() ? 1 : 0;
  for (std::size_t i = 0; i < cuts.size(); ++i)
    empty += cuts[i] == (i > 0 ? cuts[i - 1] : 0) ? 1 : 0;
  const std::string text = "cut at " + List(cuts);
  return empty == 0 ? text : text + ", which makes " + Counted(empty, "empty chunk");
}

std::string DescribeSplits(const Failure& failure, Drive drive) {
  const Splitting& splitting = failure.failing.splitting;
  const std::size_t seen = SplitsSeen(failure);
  const std::string made = seen == 0 ? "" : fmt::format("; the reader made {}", seen);
  const bool plans = drive == Drive::kSize || drive == Drive::kCount;
  if (IsEvery(splitting)) return "every partition";
  if (failure.failing.hole) return DescribeCuts(failure, drive);
  if (const auto* size = std::get_if<SplitSize>(&splitting)) {
    const std::string bytes = Counted(size->bytes, "byte");
    return plans ? "a size of " + bytes + " was asked for" + made : "of " + bytes + " each";
  }
  if (const auto* count = std::get_if<SplitCount>(&splitting)) {
    return fmt::format("a count of {} was asked for{}", count->splits, made);
  }
  return plans ? "none were asked for" + (seen > 1 ? made : "") : DescribeCuts(failure, drive);
}

std::string DescribeHandoff(const Handoff& handoff) {
  const std::string after = "after " + Counted(handoff.after_records, "record");
  return handoff.kind == Handoff::Kind::kResume
             ? "each split is resumed from a checkpoint " + after
             : fmt::format("each split is asked to give away its bytes from {} {}", handoff.at,
                           after);
}

std::string DescribeWritten(const WrittenRecords& written) {
  static constexpr std::size_t kMost = 6;
  static constexpr std::size_t kWidth = 36;
  const auto list = [](const auto& items, const char* separator, const auto& show) {
    std::vector<std::string> shown;
    for (const auto& item : std::span(items).first(std::min(items.size(), kMost))) {
      shown.push_back(show(item));
    }
    if (items.size() > kMost) shown.push_back(fmt::format("and {} more", items.size() - kMost));
    return fmt::format("{}", fmt::join(shown, separator));
  };
  const auto record = [](const std::string& bytes) { return BothEnds(bytes, kWidth); };
  const auto block = [&](const auto& records) { return '[' + list(records, ", ", record) + ']'; };
  if (written.blocks.empty()) return "no block";
  return Counted(written.blocks.size(), "block") +
         " of records: " + list(written.blocks, " ", block);
}

// An engine states its error first, and a stack trace ends with it, so both ends are kept.
std::string Shortened(std::string_view message) {
  constexpr std::size_t kEndLines = 6;
  std::vector<std::string> lines = SplitAt(message, '\n');
  std::erase(lines, "");
  if (lines.size() <= 3 * kEndLines) return std::string(message);
  return fmt::format("{}\n...{}, which --json gives...\n{}",
                     fmt::join(std::span(lines).first(kEndLines), "\n"),
                     Counted(lines.size() - 2 * kEndLines, "more line"),
                     fmt::join(std::span(lines).last(kEndLines), "\n"));
}

// What the file was made from, for the formats that know.
std::optional<Fact> Source(const Case& test_case) {
  if (const auto* written = std::get_if<WrittenRecords>(&test_case.held_to)) {
    return Fact{"written", DescribeWritten(*written)};
  }
  const auto* meant = std::get_if<RecordSpans>(&test_case.held_to);
  if (meant == nullptr) return std::nullopt;
  std::vector<std::uint64_t> starts;
  starts.reserve(meant->spans.size());
  for (const Range span : meant->spans) starts.push_back(span.start);
  return Fact{"grammar", "means " + Counted(starts.size(), "record") +
                             (starts.empty() ? "" : ", starting at " + List(starts))};
}

// Names only the circumstance that the failing request is known to have had.
const char* Circumstance(const Failure& failure, Drive drive) {
  const Case& failing = failure.failing;
  const bool in_chunks = drive == Drive::kChunks;
  const bool several = !failing.file_ends.empty();
  const std::size_t seen = SplitsSeen(failure);
  if (failure.needs_earlier_requests) return "after earlier requests";
  if (failure.oracle == Oracle::kHole) return "in a split far into a large file";
  if (failure.oracle == Oracle::kModel) {
    if (in_chunks) return "even when the stream comes in one chunk";
    if (seen > failing.file_ends.size() + 1) return "in the splits that the reader makes unasked";
    return several ? "even when no file is split" : "even when the file is not split";
  }
  if (failing.handoff) return "when a split is handed over";
  if (IsWhole(failing)) {
    if (failing.overshoot != 0) return "when a range runs past the end of the file";
    return failing.settings.empty() ? "when the whole file is read again"
                                    : "when only the reader's tuning changes";
  }
  if (in_chunks) return "when the stream is fed in chunks";
  if (seen == 1) return "when the reader is asked to split, though it makes one split";
  return several ? "when the files are split" : "when the file is split";
}

// A small case is given in full, since a CI log outlives the files of its run.
std::optional<std::string> DraftTest(const Finding& finding) {
  constexpr std::size_t kLongest = 300;
  if (!finding.has_case || finding.is_private || finding.stage == "regression") return std::nullopt;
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

std::vector<std::string> SplitAt(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char byte : text) {
    if (byte == separator) {
      parts.emplace_back();
    } else {
      parts.back() += byte;
    }
  }
  return parts;
}

std::string BrokenRule(const Failure& failure, Drive drive) {
  constexpr std::array kWhat = {"The reader crashes",
                                "The reader hangs",
                                "The reader fails on a valid file",
                                "Records come out of order",
                                "A record is lost",
                                "A record is read more than once",
                                "Neighbouring records are merged",
                                "A record is torn into pieces",
                                "The records are wrong"};
  if (failure.oracle == Oracle::kOffsets) return "A record's offset is not where it starts.";
  if (failure.oracle == Oracle::kCounted) {
    return failure.kind == FailureKind::kLost ? "The reader counts fewer records than it gives."
                                              : "The reader counts more records than it gives.";
  }
  const char* what = kWhat.at(static_cast<std::size_t>(failure.kind));
  if (failure.oracle == Oracle::kModel && failure.kind > FailureKind::kError &&
      std::holds_alternative<RecordSpans>(failure.failing.held_to)) {
    what = failure.kind == FailureKind::kLost ? "There are fewer records than the grammar means"
                                              : "There are more records than the grammar means";
  }
  return fmt::format("{} {}.", what, Circumstance(failure, drive));
}

SavedCase AsSavedCase(const Failure& failure, Drive drive) {
  const std::string name = fmt::format("{}-{}", Name(failure.kind), Fingerprint(failure.failing));
  return {failure.failing, name, BrokenRule(failure, drive)};
}

Result<std::filesystem::path> SaveFailure(const Failure& failure,
                                          const std::filesystem::path& folder, Drive drive) {
  return SaveCase(AsSavedCase(failure, drive), folder);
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
    words.push_back(LegibleLine(option.name) + '=' +
                    (is_bytes ? Literal(option.text) : Legible(option.ToString())));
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

std::string Heading(const Finding& finding, Drive drive) {
  return fmt::format("{}: {}", Name(finding.failure.kind), BrokenRule(finding.failure, drive));
}

std::vector<Fact> ConditionFacts(const Finding& finding, Drive drive) {
  const Failure& failure = finding.failure;
  const Case& test_case = failure.failing;
  std::vector<Fact> facts;
  const auto add = [&](const char* label, const std::string& text) {
    if (!text.empty()) facts.push_back({label, text});
  };
  if (finding.is_private) {
    add("private", "the case holds bytes of a real file, so only its replay shows them");
  } else if (const std::optional<Fact> source = Source(test_case); source && finding.has_case) {
    facts.push_back(*source);
  }
  // A private case may have been emptied, and its cuts then lie in no content.
  if (!finding.is_private || !std::holds_alternative<Cuts>(test_case.splitting)) {
    add(drive == Drive::kChunks ? "chunks" : "splits", DescribeSplits(failure, drive));
  }
  add("options", DescribeOptions(test_case.options));
  add("settings", DescribeOptions(test_case.settings));
  if (!test_case.read_sizes.empty()) {
    add("reads", "return at most " + List(test_case.read_sizes) + " bytes");
  }
  if (test_case.overshoot != 0) {
    add("range", "the last runs " + Counted(test_case.overshoot, "byte") + " past the file's end");
  }
  if (test_case.handoff) add("handoff", DescribeHandoff(*test_case.handoff));
  if (!finding.is_private) add("message", Legible(Shortened(failure.message)));
  add("origin", Legible(finding.origin));
  return facts;
}

std::vector<Fact> NextSteps(const Finding& finding) {
  std::vector<Fact> facts;
  if (finding.failure.needs_earlier_requests) {
    facts.push_back({"rerun", "it needs earlier requests, so the case may pass on its own"});
  } else if (finding.flaky) {
    facts.push_back({"flaky", "it did not fail again when it was rerun"});
  } else if (finding.repeated) {
    facts.push_back({"rerun", "it failed again"});
  }
  if (!finding.case_path.empty()) {
    facts.push_back({"case", LegibleLine(finding.case_path.string()), true});
  }
  if (!finding.replay_command.empty()) {
    facts.push_back({"replay", Legible(finding.replay_command), true});
  }
  if (const auto test = DraftTest(finding)) facts.push_back({"test", *test, true});
  return facts;
}

std::vector<Fact> OtherSymptoms(const Finding& finding, Drive drive) {
  std::vector<Fact> facts;
  for (const Finding& symptom : finding.symptoms) {
    // Symptoms of one kind differ only in their triggers.
    std::string text = symptom.trigger.empty() ? Heading(symptom, drive)
                                               : fmt::format("{}: {}", Name(symptom.failure.kind),
                                                             LegibleLine(symptom.trigger));
    for (const Settings* given :
         {&symptom.failure.failing.options, &symptom.failure.failing.settings}) {
      if (!given->empty()) text += " (" + DescribeOptions(*given) + ')';
    }
    facts.push_back({facts.empty() ? "also" : "", text});
    if (!symptom.case_path.empty()) {
      facts.push_back({"", "  " + LegibleLine(symptom.case_path.string()), true});
    }
  }
  return facts;
}

}  // namespace splitcheck

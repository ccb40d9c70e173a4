#include "splitcheck/properties/probe.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/compare.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/model.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck {
namespace {

// Each trait shows in several of these, so that no one answer decides it. `$` is a line end.
constexpr std::array<std::string_view, 10> kLineEndFiles = {
    "a\nb\n", "c\nd\ne\n", "a\r\nb\r\n",    "c\r\nd\r\ne\r\n", "a\rb\rc\r",
    "c\rd\r", "a\rb\nc\n", "a\nb\r\nc\r\n", "a\r\n\r\nb\r\n",  "\r\nc\r\n"};
constexpr std::array<std::string_view, 10> kTraitFiles = {
    "a$ $b$",         "c$\t$d$",          "e$ \t$$f$",          "a$b$", "a$$b$", "$a$", "a$$$b$$",
    "\xEF\xBB\xBFg$", "\xEF\xBB\xBFh$i$", "\xEF\xBB\xBFjk$l$m$"};
constexpr std::array<std::string_view, 4> kBadUtf8Files = {"g\xFFh$", "g$\x80h$", "g\xC3$h$",
                                                           "\xE9g$"};

// In order of preference, for when the answers do not tell them apart.
constexpr std::array kLineEndSets = {LineEnds{true, true, true},   LineEnds{true, false, false},
                                     LineEnds{true, true, false},  LineEnds{false, true, false},
                                     LineEnds{false, false, true}, LineEnds{false, true, true},
                                     LineEnds{true, false, true}};

template <typename T, std::size_t kSize>
std::vector<T> DeclaredOrAll(const std::optional<T>& declared,
                             const std::array<T, kSize>& legitimate) {
  return declared ? std::vector<T>{*declared} : std::vector(legitimate.begin(), legitimate.end());
}

std::vector<Dialect> Candidates(const DeclaredDialect& declared) {
  std::vector<Dialect> candidates;
  for (const EmptyLines empty_lines :
       DeclaredOrAll(declared.empty_lines,
                     std::array{EmptyLines::kKeep, EmptyLines::kDrop, EmptyLines::kDropBlank,
                                declared.rows ? EmptyLines::kNull : EmptyLines::kKeep})) {
    for (const LineEnds line_ends : DeclaredOrAll(declared.line_ends, kLineEndSets)) {
      for (const Terminator terminator :
           DeclaredOrAll(declared.terminator,
                         std::array{Terminator::kStrip, Terminator::kKeep, Terminator::kLf})) {
        for (const Bom bom : DeclaredOrAll(declared.bom, std::array{Bom::kStrip, Bom::kKeep})) {
          candidates.push_back({line_ends, terminator, bom, empty_lines,
                                declared.bytes.value_or(Bytes::kAny), declared.mixed_line_ends,
                                declared.rows, declared.quotes.value_or(false), declared.settled});
        }
      }
    }
  }
  return candidates;
}

// Files on which the readings differ, for a subject that takes their options.
std::vector<std::pair<ReadOptions, std::string_view>> ReadingFiles() {
  return {{{.escape = '\\'}, "a\\\r\nb\r\n"},
          {{.quote = '"', .escape = '\\'}, "\"a\\\"$b\\\"\"\"$"},
          {{.quote = '"'}, "a\"b$c\"d$"},
          {{.skip_header = 1}, "$h$a$"},
          {{}, "\xEF\xBB\xBF"},
          {{.encoding = Encoding::kUtf16Le}, {"a\0b\0", 4}},
          {{}, "a,$b,c$"},
          {{.quote = '"'}, "a,\"\"$b,c$"}};
}

// Gives one reply to the request that it was the answer to, and refuses any other.
class RecordedSubject final : public Subject {
 public:
  RecordedSubject(const Capabilities& can, bool split, const Reply& reply)
      : can_(can), split_(split), reply_(reply) {}

  const Capabilities& capabilities() const override { return can_; }

  void Read(const Request& request, Reply& reply) override {
    reply = reply_;
    if ((DriverOf(can_.drive).PartsIn(request) > 1) != split_) reply.End(Outcome::kRefused, "");
  }

 private:
  const Capabilities& can_;
  bool split_;
  const Reply& reply_;
};

class Prober {
 public:
  explicit Prober(Subject& subject) : subject_(subject), capabilities_(subject.capabilities()) {}

  ProbeResult Run(bool finds_owner) {
    const std::vector<Dialect> candidates = Candidates(capabilities_.dialect);
    result_.dialect = candidates.front();
    if (candidates.size() > 1) {
      // Line ends first, since the other files are written with one that the subject knows.
      for (const std::string_view file : kLineEndFiles) Observe(file);
      if (observations_.empty() &&
          std::ranges::count(capabilities_.options, OptionName(Option::kDelimiter))) {
        options_.delimiter = "\n";
      }
      result_.dialect = BestFit(candidates);
      if (!DeclaresDialect() && !MayReadLines()) return NotLines();
      for (const std::string_view file : kTraitFiles) Observe(file);
      result_.dialect = BestFit(candidates);
    }
    if (!capabilities_.dialect.bytes && (capabilities_.whole_characters || NeedsUtf8()))
      result_.dialect.bytes = Bytes::kUtf8;
    if (result_.dialect.rows && !capabilities_.dialect.quotes) result_.dialect.quotes = HasQuotes();
    for (const auto& [options, file] : ReadingFiles()) SettleReading(options, file);
    if (finds_owner) result_.owner = FindOwner();
    CollectFailures();
    subject_.SetImpatient(false);
    return result_;
  }

 private:
  struct Observation {
    Case asked;
    RecordList records;
  };

  struct Exchange {
    Case asked;
    Reply reply;
  };

  bool DeclaresDialect() const {
    const DeclaredDialect& declared = capabilities_.dialect;
    return declared.line_ends || declared.terminator || declared.bom || declared.empty_lines ||
           declared.bytes || declared.rows;
  }

  // A crash or a hang is for the search to report, and so is a refusal of everything.
  bool MayReadLines() const {
    const auto is_refusal = [](const Exchange& one) {
      return one.reply.outcome == Outcome::kRefused;
    };
    return Fit(result_.dialect).second > 0 || std::ranges::all_of(exchanges_, is_refusal) ||
           std::ranges::any_of(exchanges_, [&](const Exchange& one) {
             if (one.reply.outcome == Outcome::kOk) return one.reply.records.size() > 1;
             return one.reply.outcome != Outcome::kError && !is_refusal(one);
           });
  }

  ProbeResult NotLines() {
    const Reply& reply = exchanges_.front().reply;
    result_.not_lines =
        "it does not read lines: on a file of two lines it " +
        (reply.outcome == Outcome::kOk ? "gives " + Counted(reply.records.size(), "record")
                                       : "says " + JsonString(reply.message.substr(0, 200))) +
        ". To check another format, give --grammar, declare \"writes\", or give --file with "
        "--opaque. "
        "If it is meant to read lines, declare its \"dialect\"";
    return result_;
  }

  // Whether a subject of rows takes quotes without being told to. One that has the option is told.
  bool HasQuotes() {
    if (std::ranges::count(capabilities_.options, OptionName(Option::kQuote)) != 0) return false;
    return std::ranges::any_of(std::array{"\"g\"$h$", "h$\"g\"$i$"}, [&](const char* pattern) {
      Case file = CaseOf(pattern);
      return std::ranges::count(AskUntilAnswered(file).records.Copy(), "\"g\"") != 0;
    });
  }

  // An answer is settled if all the readings that fit the subject's records agree on it.
  void SettleReading(ReadOptions options, std::string_view pattern) {
    Dialect& dialect = result_.dialect;
    if (dialect.quotes) options.quote.reset();
    Case file = CaseOf(pattern);
    file.options = ToSettings(options);
    const std::vector<Reading> readings = Readings(options, dialect);
    std::vector<ModelOutput> models(readings.size());
    bool differ = false;
    for (std::size_t i = 0; i < readings.size(); ++i) {
      if (!RunModel(file.content, options, dialect, readings[i], models[i])) return;
      differ |= !SameRecords(models[i].records, models[0].records, /*ordered=*/true);
    }
    if (!differ || !Supports(capabilities_, file)) return;
    const Reply reply = Ask(file, /*halve=*/false, models[0].columns);
    Reading always = readings.back();
    Reading ever = 0;
    bool fits = false;
    for (std::size_t i = 0; i < readings.size() && reply.outcome == Outcome::kOk; ++i) {
      if (!SameRecords(reply.records, models[i].records, capabilities_.ordered)) continue;
      fits = true;
      always &= readings[i];
      ever |= readings[i];
    }
    if (!fits) return;
    dialect.settled.questions |= always | (readings.back() & ~ever);
    dialect.settled.answers |= always;
  }

  // Judges the replies so far, now that the dialect is known.
  void CollectFailures() {
    for (const auto& [asked, reply] : exchanges_) {
      RecordedSubject recorded(capabilities_, asked.splitting != Splitting(Cuts{}), reply);
      Verdict verdict = Checker(recorded, result_.dialect).Check(asked);
      std::ranges::move(verdict.failures, std::back_inserter(result_.failures));
    }
  }

  Case CaseOf(std::string_view pattern) const {
    const LineEnds& ends = result_.dialect.line_ends;
    const std::string_view line_end = ends.lf ? "\n" : ends.crlf ? "\r\n" : "\r";
    Case test_case{.options = ToSettings(options_)};
    for (const char& byte : pattern) {
      test_case.content += byte == '$' ? line_end : std::string_view(&byte, 1);
    }
    return test_case;
  }

  // Reads the file unsplit, or in halves.
  Reply Ask(const Case& test_case, bool halve = false, std::size_t columns = 1) {
    Reply reply;
    if (result_.broken) {
      reply.outcome = Outcome::kBroken;
      return reply;
    }
    const StoredFile file(test_case, capabilities_.suffix);
    const StoredFile* const files = &file;
    const Request request{.file = &file,
                          .options = &test_case.options,
                          .columns = capabilities_.dialect.rows ? columns : 0,
                          .files = {&files, capabilities_.several_files ? 1U : 0U}};
    const Splitting halves = SplitCount{2};
    reply = ReadOnce(subject_, request, halve ? std::optional(halves) : std::nullopt);
    exchanges_.push_back({test_case, reply});
    exchanges_.back().asked.splitting = halve ? halves : Cuts{};
    if (reply.outcome == Outcome::kBroken) result_.broken = reply.message;
    if (reply.outcome == Outcome::kHang) subject_.SetImpatient(true);
    return reply;
  }

  // A subject may refuse a file for being too short, or for not being split.
  Reply AskUntilAnswered(Case& test_case) {
    Reply reply = Ask(test_case);
    if (reply.outcome != Outcome::kRefused) return reply;
    constexpr std::size_t kLongEnough = 100;
    while (test_case.content.size() < kLongEnough) test_case.content += test_case.content;
    reply = Ask(test_case);
    return reply.outcome == Outcome::kRefused ? Ask(test_case, /*halve=*/true) : reply;
  }

  void Observe(std::string_view pattern) {
    Case test_case = CaseOf(pattern);
    Reply reply = AskUntilAnswered(test_case);
    if (reply.outcome != Outcome::kOk) return;
    observations_.push_back({std::move(test_case), std::move(reply.records)});
  }

  // Most files exactly right wins, and then most records, for a subject with a fault in each file.
  std::pair<std::size_t, std::size_t> Fit(const Dialect& dialect) const {
    std::pair<std::size_t, std::size_t> fit;
    ModelOutput model;
    for (const auto& [asked, records] : observations_) {
      if (!RunModel(asked.content, ToReadOptions(asked.options), dialect, 0, model)) continue;
      if (SameRecords(records, model.records, capabilities_.ordered)) ++fit.first;
      for (std::size_t i = 0; i < std::min(records.size(), model.records.size()); ++i) {
        if (records[i] == model.records[i]) ++fit.second;
      }
    }
    return fit;
  }

  Dialect BestFit(const std::vector<Dialect>& candidates) const {
    return *std::ranges::max_element(candidates, {}, [&](const Dialect& one) { return Fit(one); });
  }

  // Silent loss of bad bytes is no sign of it: that is a fault, for the search to find.
  bool NeedsUtf8() {
    const auto objects_to = [&](std::string_view pattern) {
      Case test_case = CaseOf(pattern);
      const Reply reply = AskUntilAnswered(test_case);
      if (reply.outcome == Outcome::kError || reply.outcome == Outcome::kRefused) return true;
      return std::ranges::any_of(reply.records.Copy(0, reply.records.size()), [](const auto& text) {
        return text.find("\xEF\xBF\xBD") != std::string::npos;
      });
    };
    return std::ranges::all_of(kBadUtf8Files, objects_to) && !objects_to("g$h$");
  }

  Owner FindOwner() {
    // The halves are equal, and the second starts with a record.
    const Case test_case = CaseOf("abc$def$ghi$jkl$");
    const Reply reply = Ask(test_case, /*halve=*/true);
    if (reply.outcome != Outcome::kOk || reply.split_ends.size() != 2 ||
        reply.records.size() != 4) {
      return Owner::kUnknown;
    }
    if (reply.split_ends[0] == 3) return Owner::kEarlier;
    return reply.split_ends[0] == 2 ? Owner::kLater : Owner::kUnknown;
  }

  Subject& subject_;
  const Capabilities& capabilities_;
  ReadOptions options_;
  std::vector<Observation> observations_;
  std::vector<Exchange> exchanges_;
  ProbeResult result_;
};

}  // namespace

ProbeResult Probe(Subject& subject) { return Prober(subject).Run(/*finds_owner=*/true); }

ProbeResult ProbeDialect(Subject& subject) { return Prober(subject).Run(/*finds_owner=*/false); }

}  // namespace splitcheck

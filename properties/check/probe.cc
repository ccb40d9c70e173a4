#include "splitcheck/properties/probe.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "properties/check/compare.h"
#include "splitcheck/properties/model.h"

namespace splitcheck {
namespace {

// Each trait shows in several of these, so that no one answer decides it. `$` is a line end.
constexpr std::array<std::string_view, 10> kLineEndFiles = {
    "a\nb\n", "c\nd\ne\n", "a\r\nb\r\n",    "c\r\nd\r\ne\r\n", "a\rb\rc\r",
    "c\rd\r", "a\rb\nc\n", "a\nb\r\nc\r\n", "a\r\n\r\nb\r\n",  "\r\nc\r\n"};
constexpr std::array<std::string_view, 7> kTraitFiles = {
    "a$b$", "a$$b$", "$a$", "a$$$b$$", "\xEF\xBB\xBFg$", "\xEF\xBB\xBFh$i$", "\xEF\xBB\xBFjk$l$m$"};
constexpr std::array<std::string_view, 4> kBadUtf8Files = {"g\xFFh$", "g$\x80h$", "g\xC3$h$",
                                                           "\xE9g$"};

// In order of preference, for when the answers do not tell them apart.
constexpr std::array kLineEndSets = {LineEnds{true, true, true},   LineEnds{true, false, false},
                                     LineEnds{true, true, false},  LineEnds{false, true, false},
                                     LineEnds{false, false, true}, LineEnds{false, true, true},
                                     LineEnds{true, false, true}};

template <typename T, std::size_t kSize>
std::vector<T> Choices(const std::optional<T>& declared, const std::array<T, kSize>& legitimate) {
  return declared ? std::vector<T>{*declared} : std::vector(legitimate.begin(), legitimate.end());
}

std::vector<Dialect> Candidates(const DeclaredDialect& declared) {
  std::vector<Dialect> candidates;
  for (const EmptyLines empty_lines :
       Choices(declared.empty_lines, std::array{EmptyLines::kKeep, EmptyLines::kDrop})) {
    for (const LineEnds line_ends : Choices(declared.line_ends, kLineEndSets)) {
      for (const Terminator terminator :
           Choices(declared.terminator, std::array{Terminator::kStrip, Terminator::kKeep})) {
        for (const Bom bom : Choices(declared.bom, std::array{Bom::kStrip, Bom::kKeep})) {
          candidates.push_back({line_ends, terminator, bom, empty_lines,
                                declared.bytes.value_or(Bytes::kAny), declared.mixed_line_ends,
                                declared.rows});
        }
      }
    }
  }
  return candidates;
}

class Prober {
 public:
  explicit Prober(Subject& subject) : subject_(subject), capabilities_(subject.capabilities()) {}

  ProbeResult Run() {
    const std::vector<Dialect> candidates = Candidates(capabilities_.dialect);
    result_.dialect = candidates.front();
    if (candidates.size() > 1) {
      // Line ends first, since the other files are written with one that the subject knows.
      for (const std::string_view file : kLineEndFiles) Observe(file);
      if (observations_.empty() && std::ranges::count(capabilities_.options, Option::kDelimiter)) {
        options_.delimiter = "\n";
      }
      result_.dialect = BestFit(candidates);
      for (const std::string_view file : kTraitFiles) Observe(file);
      result_.dialect = BestFit(candidates);
    }
    if (!capabilities_.dialect.bytes && NeedsUtf8()) result_.dialect.bytes = Bytes::kUtf8;
    result_.owner = FindOwner();
    subject_.SetImpatient(false);
    return result_;
  }

 private:
  struct Observation {
    Case asked;
    RecordList records;
  };

  Case CaseOf(std::string_view pattern) const {
    const LineEnds& ends = result_.dialect.line_ends;
    const std::string_view line_end = ends.lf ? "\n" : ends.crlf ? "\r\n" : "\r";
    Case value{.options = options_};
    for (const char& byte : pattern) {
      value.content += byte == '$' ? line_end : std::string_view(&byte, 1);
    }
    return value;
  }

  // Reads the file unsplit, or in halves.
  Reply Ask(const Case& value, bool halve = false) {
    Reply reply;
    if (result_.broken) {
      reply.outcome = Outcome::kBroken;
      return reply;
    }
    const StoredFile file(value);
    const std::uint64_t half = file.size() / 2;
    const std::vector<Range> ranges =
        halve ? std::vector<Range>{{0, half}, {half, file.size() - half}}
              : std::vector<Range>{{0, file.size()}};
    Request request{.file = &file, .options = &value.options};
    request.columns = capabilities_.dialect.rows ? 1 : 0;
    if (capabilities_.drive == Drive::kRanges) {
      request.ranges = ranges;
    } else if (halve) {
      request.amount = capabilities_.drive == Drive::kSize ? half : 2;
    }
    subject_.Read(request, reply);
    if (reply.outcome == Outcome::kBroken) result_.broken = reply.message;
    if (reply.outcome == Outcome::kHang) subject_.SetImpatient(true);
    return reply;
  }

  // A subject may refuse a file for being too short, or for not being split.
  Reply AskUntilAnswered(Case& value) {
    Reply reply = Ask(value);
    if (reply.outcome != Outcome::kRefused) return reply;
    constexpr std::size_t kLongEnough = 100;
    while (value.content.size() < kLongEnough) value.content += value.content;
    reply = Ask(value);
    return reply.outcome == Outcome::kRefused ? Ask(value, /*halve=*/true) : reply;
  }

  void Observe(std::string_view pattern) {
    Case value = CaseOf(pattern);
    Reply reply = AskUntilAnswered(value);
    if (reply.outcome != Outcome::kOk) return;
    observations_.push_back({std::move(value), std::move(reply.records)});
  }

  // Most files exactly right wins, and then most records, for a subject with a fault in each file.
  std::pair<std::size_t, std::size_t> Fit(const Dialect& dialect) const {
    std::pair<std::size_t, std::size_t> fit;
    ModelOutput model;
    for (const auto& [asked, records] : observations_) {
      if (!RunModel(asked.content, asked.options, dialect, 0, model)) continue;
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
      Case value = CaseOf(pattern);
      const Reply reply = AskUntilAnswered(value);
      if (reply.outcome == Outcome::kError || reply.outcome == Outcome::kRefused) return true;
      return std::ranges::any_of(reply.records.Copy(0, reply.records.size()), [](const auto& text) {
        return text.find("\xEF\xBF\xBD") != std::string::npos;
      });
    };
    return std::ranges::all_of(kBadUtf8Files, objects_to) && !objects_to("g$h$");
  }

  Owner FindOwner() {
    // The halves are equal, and the second starts with a record.
    const Case value = CaseOf("abc$def$ghi$jkl$");
    const Reply reply = Ask(value, /*halve=*/true);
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
  ProbeResult result_;
};

}  // namespace

ProbeResult Probe(Subject& subject) { return Prober(subject).Run(); }

}  // namespace splitcheck

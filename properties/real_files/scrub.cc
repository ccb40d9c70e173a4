#include <algorithm>
#include <bit>
#include <cctype>
#include <chrono>
#include <vector>

#include "privacy.h"
#include "splitcheck/properties/text_options.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck {
namespace {

// A failure that needs more of the file than this is taken to hold its data.
constexpr std::size_t kMostNeeded = 64;
constexpr auto kLongestScrub = std::chrono::minutes(1);

// The characters of `test_case` that may be data: all but `a` and the format's own syntax.
std::vector<Range> DataCharacters(const Case& test_case) {
  const ReadOptions options = ToReadOptions(test_case.options);
  const auto encoded = [&](std::string_view text) {
    return Transcode(text, Encoding::kBytes, options.encoding).value_or("");
  };
  std::vector<std::string> plain = {encoded("a"), encoded("\n"), encoded("\r"), encoded(","),
                                    encoded("\"")};
  if (!options.delimiter.empty()) plain.insert(plain.begin(), encoded(options.delimiter));
  for (const std::optional<char> symbol : {options.quote, options.escape, options.separator}) {
    if (symbol) plain.push_back(encoded({&*symbol, 1}));
  }
  std::erase(plain, "");

  std::vector<Range> characters;
  const std::string_view content = test_case.content;
  for (std::size_t at = 0, length = 0; at < content.size(); at += length) {
    const std::string_view rest = content.substr(at);
    const auto known =
        std::ranges::find_if(plain, [&](auto& one) { return rest.starts_with(one); });
    if (known != plain.end()) {
      length = known->size();
      continue;
    }
    length = std::max(std::countl_one<unsigned char>(rest[0]), 1);
    if (length > rest.size() || !IsUtf8(rest.substr(0, length))) length = 1;
    if (options.encoding != Encoding::kBytes) length = std::min<std::size_t>(2, rest.size());
    characters.push_back({at, length});
  }
  return characters;
}

// Others of the same length to try in its place, the plainest first. A reader may need only that
// it is a digit, say, and not which. Those that come after the character itself are left out.
std::vector<std::string> StandIns(std::string_view character, Encoding encoding) {
  const std::string text = Transcode(character, encoding, Encoding::kBytes).value_or("\xFF");
  std::vector<std::string> texts = {
      std::string(character.size() / (encoding == Encoding::kBytes ? 1 : 2), 'a')};
  const auto first = static_cast<unsigned char>(text[0]);
  if (std::isdigit(first) != 0) texts.insert(texts.end(), {"0", "1"});
  if (std::isupper(first) != 0) texts.emplace_back("A");
  if (std::isalpha(first) != 0) texts.insert(texts.end(), {"b", "c"});
  if (first >= 0x80) texts.insert(texts.end(), {"\xFF", "é", "€", "\U0001F600"});
  std::vector<std::string> stand_ins;
  for (const std::string& one : texts) {
    std::string bytes = Transcode(one, Encoding::kBytes, encoding).value_or("");
    if (bytes == character) break;
    if (bytes.size() == character.size()) stand_ins.push_back(std::move(bytes));
  }
  return stand_ins;
}

// Whether `text` has a word of the real file that is not in the case, as it may from a reader that
// remembers an earlier request.
bool QuotesOtherData(std::string_view text, std::string_view in_case, std::string_view real) {
  constexpr std::size_t kShortestWord = 5;
  constexpr std::size_t kMostWords = 32;
  constexpr std::size_t kMostSearched = std::size_t{32} << 20;
  const auto in_word = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte >= 0x80; };
  std::size_t words = 0;
  for (const auto* end = text.begin(); end != text.end() && words < kMostWords;) {
    const auto* start = std::find_if(end, text.end(), in_word);
    end = std::find_if_not(start, text.end(), in_word);
    const std::string_view word(start, end);
    if (word.size() < kShortestWord || in_case.find(word) != std::string_view::npos) continue;
    if (real.substr(0, kMostSearched).find(word) != std::string_view::npos) return true;
    ++words;
  }
  return false;
}

class Scrubber {
 public:
  Scrubber(Checker& checker, const KnownFailures& known, std::stop_token stop, Failure failure)
      : checker_(checker), known_(known), stop_(std::move(stop)), best_(std::move(failure)) {}

  // The failure with only the characters that it needs. None if that could not be shown.
  std::optional<Failure> Run() && {
    const bool was_impatient = checker_.impatient();
    checker_.SetImpatient(true);
    ReplaceAllAtOnce();
    for (bool changed = true; changed && !in_doubt_;) changed = ReplaceEach();
    checker_.SetImpatient(false);
    checker_.subject().Restart(std::chrono::seconds(1));
    in_doubt_ = in_doubt_ || !Take(best_.failing);
    checker_.SetImpatient(was_impatient);
    return in_doubt_ ? std::nullopt : std::optional(std::move(best_));
  }

 private:
  // Whether `candidate` fails in the same way, in which case it is the best.
  bool Take(const Case& candidate) {
    Verdict verdict = checker_.Check(candidate);
    const bool judged =
        verdict.status == Verdict::Status::kPass || verdict.status == Verdict::Status::kFail;
    unjudged_ |= !judged;
    in_doubt_ |= stop_.stop_requested() || std::chrono::steady_clock::now() > deadline_;
    for (Failure& failure : verdict.failures) {
      if (Symptom(failure) != Symptom(best_) || known_.Match(failure)) continue;
      best_ = std::move(failure);
      return true;
    }
    return false;
  }

  std::vector<std::string> StandInsFor(Range character) const {
    return StandIns(
        std::string_view(best_.failing.content).substr(character.start, character.length),
        encoding_);
  }

  void ReplaceAllAtOnce() {
    for (const bool plainest : {true, false}) {
      Case candidate = best_.failing;
      for (const Range character : DataCharacters(candidate)) {
        const std::vector<std::string> others = StandInsFor(character);
        if (others.empty()) continue;
        candidate.content.replace(character.start, character.length,
                                  plainest ? others.front() : others.back());
      }
      if (candidate.content != best_.failing.content) Take(candidate);
    }
  }

  // Returns whether any was replaced. If none was, each has been shown to be needed.
  bool ReplaceEach() {
    const std::vector<Range> characters = DataCharacters(best_.failing);
    in_doubt_ |= characters.size() > kMostNeeded;
    bool changed = false;
    unjudged_ = false;
    for (const Range character : characters) {
      if (in_doubt_) break;
      const bool replaced = std::ranges::any_of(StandInsFor(character), [&](const auto& other) {
        Case candidate = best_.failing;
        candidate.content.replace(character.start, character.length, other);
        return Take(candidate);
      });
      changed |= replaced;
      // A reader that fails only at times passes a changed case by chance.
      in_doubt_ |= !replaced && !Take(best_.failing);
    }
    in_doubt_ |= !changed && unjudged_;
    return changed;
  }

  Checker& checker_;
  const KnownFailures& known_;
  const std::stop_token stop_;
  Failure best_;
  const Encoding encoding_ = ToReadOptions(best_.failing.options).encoding;
  const std::chrono::steady_clock::time_point deadline_ =
      std::chrono::steady_clock::now() + kLongestScrub;
  bool unjudged_ = false;  // A candidate was refused or not valid, which shows nothing.
  bool in_doubt_ = false;
};

}  // namespace

void Scrub(Checker& checker, std::string_view real, const KnownFailures& known,
           const std::stop_token& stop, Finding& finding) {
  std::optional<Failure> scrubbed = Scrubber(checker, known, stop, finding.failure).Run();
  if (!scrubbed) return;
  const std::string& content = scrubbed->failing.content;
  const auto holds_data = [&](const std::vector<std::string>& records) {
    return std::ranges::any_of(
        records, [&](const std::string& record) { return QuotesOtherData(record, content, real); });
  };
  if (holds_data(scrubbed->expected) ||
      std::ranges::any_of(scrubbed->actual, holds_data, &SplitRecords::records)) {
    return;
  }
  const bool quotes = QuotesOtherData(scrubbed->message, content, real);
  if (quotes) scrubbed->message = std::string(kWithheld) + ", so `replay` the case to see them";
  // These were worked out from the case as it was.
  if (quotes || content != finding.failure.failing.content)
    finding.trigger = finding.cause_key = "";
  finding.failure = std::move(*scrubbed);
  finding.is_private = false;
}

}  // namespace splitcheck

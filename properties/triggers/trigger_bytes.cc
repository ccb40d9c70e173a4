#include "trigger_bytes.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/json.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/shrink_steps.h"
#include "splitcheck/properties/splitting.h"
#include "tokens.h"

namespace splitcheck {
namespace {

using Kind = Token::Kind;

// A token's class, or what may come between two tokens.
struct Piece {
  std::string pattern;
  std::string words;
  bool is_free = false;      // It says nothing at the outer end of a pattern.
  std::string literal;       // If it is printable and cannot vary.
  bool keeps_apart = false;  // It is a gap that data may fill.
};
using Pieces = std::vector<Piece>;

// What may be put in at one place.
struct Gap {
  bool letters = false;
  bool records = false;
};

std::string PatternOf(const Pieces& pieces) {
  std::string pattern;
  for (const Piece& piece : pieces) pattern += piece.pattern;
  return pattern;
}

std::string WordsOf(const Pieces& pieces) {
  std::string words;
  bool apart = false;
  for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
    if (piece->words.empty()) {
      apart |= piece->keeps_apart;
      continue;
    }
    std::string literal = piece->literal;
    const auto first = piece;
    while (!literal.empty() && piece + 1 != pieces.end() && !piece[1].literal.empty()) {
      literal += (++piece)->literal;
    }
    if (!words.empty()) words += apart ? ", later " : ", then ";
    words += piece == first ? piece->words : Quote(literal);
    apart = false;
  }
  return words;
}

// The first few that have words, in the file's order. More would be no easier to read than the
// file.
template <typename Iterator>
Pieces Nearest(Iterator first, const Iterator& last, int most = 2) {
  Pieces nearest;
  for (; first != last && most > 0; ++first) {
    nearest.push_back(*first);
    most -= first->words.empty() || !first->literal.empty() ? 0 : 1;
  }
  if (std::is_same_v<Iterator, Pieces::const_reverse_iterator>) std::ranges::reverse(nearest);
  return nearest;
}

void TrimFront(Pieces& pieces) {
  pieces.erase(pieces.begin(), std::ranges::find(pieces, false, &Piece::is_free));
}

void TrimBack(Pieces& pieces) {
  while (!pieces.empty() && pieces.back().is_free) pieces.pop_back();
}

class Analysis {
 public:
  Analysis(Experiments& experiments, const Failure& failure)
      : experiments_(experiments),
        failure_(failure),
        case_(failure.failing),
        letter_(1, PlainLetter(case_.options)),
        data_(case_.options.Find("delimiter") != nullptr ? "." : R"([^\r\n])") {}

  std::string Describe(Json& rule) {
    if (case_.codec() != Codec::kNone || TokensOf(case_).empty()) return "";
    if (case_.content.size() <= kLargeContent) {
      FindCut();
    } else if (!FindRoundOffset()) {
      return "";
    }
    if (!ChooseTokens()) return "";
    const Pieces classes = Classes();
    const std::vector<Gap> gaps = Gaps();
    for (const FailureKind kind : kinds_) {
      if (!rule["kind"].is_array()) rule["kind"] = Json::array({rule["kind"]});
      if (std::count(rule["kind"].begin(), rule["kind"].end(), Json(Name(kind))) == 0)
        rule["kind"].push_back(Name(kind));
    }

    Pieces before = {GapPiece(gaps[0], /*is_start=*/true, /*is_end=*/false)};
    Pieces after;
    const Token* cut_token = nullptr;
    const Piece* cut_class = nullptr;
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      const Token& token = tokens_[i];
      if (place_ && token.start == *place_) after.push_back(GapPiece(gaps.back()));
      if (place_ && token.start < *place_ && *place_ < token.end()) {
        cut_token = &token;
        cut_class = &classes[i];
      } else {
        (place_ && token.start >= *place_ ? after : before).push_back(classes[i]);
      }
      (place_ && token.end() > *place_ ? after : before)
          .push_back(GapPiece(gaps[i + 1], /*is_start=*/false, i + 1 == tokens_.size()));
    }
    for (Pieces* side : {&before, &after}) {
      std::erase_if(*side, [](const Piece& piece) { return piece.pattern.empty(); });
    }
    TrimFront(before);
    TrimBack(place_ ? after : before);
    if (place_) return DescribePlace(before, after, cut_token, cut_class, rule);
    if (before.empty()) return "";
    rule["content"] = PatternOf(before);
    const Pieces first = Nearest(before.begin(), before.end(), 4);
    return "a file with " + WordsOf(first) + (first.size() < before.size() ? ", and so on" : "");
  }

 private:
  std::vector<bool> Fail(std::vector<Variant> variants) {
    std::vector<bool> fails;
    for (const Verdict& verdict : experiments_.Run(std::move(variants))) {
      fails.push_back(FailureLike(verdict, failure_) != nullptr);
    }
    return fails;
  }

  // The cut that matters. A subject that plans its own splits makes several, so the file is padded
  // until each in turn is the only one.
  void FindCut() {
    constexpr std::size_t kMostTried = 12;
    const std::uint64_t size = case_.content.size();
    const std::vector<std::uint64_t> cuts = CutsOf(case_.splitting, size);
    const Drive drive = experiments_.capabilities().drive;
    const bool planned = !DriverOf(drive).traits.takes_cuts;
    if (cuts.empty()) return;
    movable_ &= drive != Drive::kCount;
    if (cuts.size() == 1) return PlaceAt(cuts[0]);

    std::vector<Variant> alone;
    for (std::size_t i = 0; planned && i < std::min(cuts.size(), kMostTried); ++i) {
      Case single = case_;
      single.splitting = Cuts{{cuts[i]}};
      const Pad pad{0, size - std::min(size, 2 * cuts[i])};
      Variant padded = pad.length == 0 ? single : format().Padded(single, {&pad, 1});
      alone.push_back(padded ? padded
                             : WithFiller(format(), single, 0, pad.filler, pad.length + 1));
    }
    const std::vector<bool> fails = Fail(alone);
    for (std::size_t i = 0; i < fails.size(); ++i) {
      if (!fails[i] || !alone[i]) continue;
      case_ = *alone[i];
      padding_ = case_.content.size() - size;
      return PlaceAt(cuts[i] + padding_);
    }
    several_cuts_ = true;
    movable_ &= !planned;
    for (const Token& token : TokensOf(case_)) {
      const auto next = std::ranges::upper_bound(cuts, token.start);
      if (!place_ && token.kind != Kind::kLetters && next != cuts.end() && *next < token.end()) {
        place_ = *next;
      }
    }
    if (!place_ && !planned) place_ = cuts[0];
  }

  void PlaceAt(std::uint64_t cut) {
    place_ = cut;
    if (movable_ && !std::holds_alternative<Cuts>(case_.splitting)) case_.splitting = Cuts{{cut}};
  }

  // A token that lies on a round offset, and is harmless a little further on.
  bool FindRoundOffset() {
    std::vector<Token> tokens = TokensOf(case_);
    std::erase_if(tokens, [](const Token& token) { return token.kind == Kind::kLetters; });
    if (tokens.size() > kMostTokens) return false;
    for (const Token& token : tokens) {
      for (std::uint64_t at = std::max<std::size_t>(token.start, 1); at <= token.end(); ++at) {
        if ((at % 512 == 0 || at % 1000 == 0) && at < case_.content.size()) place_ = at;
      }
    }
    movable_ = false;
    is_offset_ = true;
    return place_ && !Fail({WithFiller(format(), case_, 0, Pad::Filler::kInsideRecord, 7)})[0];
  }

  // Where putting bytes in would move others off the edge that they must lie on, or break the
  // format, only the tokens nearest to the place or to the unusual ones are described.
  bool ChooseTokens() {
    for (Token token : TokensOf(case_)) {
      if (token.start < padding_) continue;
      if (place_ && token.kind == Kind::kLetters && token.start < *place_ &&
          *place_ < token.end()) {
        tokens_.push_back({token.kind, token.start, token.bytes.substr(0, *place_ - token.start)});
        token = {token.kind, *place_, token.bytes.substr(*place_ - token.start)};
      }
      tokens_.push_back(token);
    }
    const auto is_size = [](const Setting& option) {
      return option.number > 1 && (option.name == "buffer_size" || option.name == "record_length");
    };
    const auto is_long = [](std::uint64_t size) { return size > 1; };
    movable_ &= case_.format.empty() && tokens_.size() <= kMostTokens &&
                std::ranges::none_of(case_.options, is_size) &&
                std::ranges::none_of(case_.read_sizes, is_long);
    if (movable_) return !tokens_.empty();

    std::ptrdiff_t first = std::ssize(tokens_);
    std::ptrdiff_t last = -1;
    for (std::ptrdiff_t i = 0; i < std::ssize(tokens_); ++i) {
      const Token& token = tokens_[i];
      if (place_ ? token.start > *place_ || token.end() < *place_ : token.is_plain()) continue;
      first = std::min(first, i);
      last = i;
    }
    if (last < 0 || last - first >= static_cast<std::ptrdiff_t>(kMostTokens)) {
      return false;
    }
    const std::ptrdiff_t margin = case_.format.empty() || first == last ? 0 : 1;
    tokens_ = {tokens_.begin() + std::max<std::ptrdiff_t>(first - margin, 0),
               tokens_.begin() + std::min(last + 1 + margin, std::ssize(tokens_))};
    return true;
  }

  Variant Replaced(const Token& token, std::string_view bytes) {
    const Edit edit{token.start, token.bytes.size(), bytes};
    return format().Edited(case_, {&edit, 1});
  }

  // Each token is replaced by one of a neighbouring class. If the failure stays, it is in both.
  Pieces Classes() {
    const std::string terminator = TerminatorOf(case_.options);
    std::vector<Variant> variants;
    for (const Token& token : tokens_) {
      const bool plain_text = token.is_plain() && case_.format.empty();
      std::string other(token.bytes.size(), letter_[0]);
      if (token.kind == Kind::kLetters) {
        other = token.bytes;
        other.replace(0, 1, plain_text ? terminator : token.bytes[0] == 'b' ? "a" : "b");
      }
      if (token.kind == Kind::kCharacter) other = OrdinaryCharacter(token.bytes);
      if (token.kind == Kind::kNotUtf8) other = token.bytes == "\xFF" ? "\x80" : "\xFF";
      variants.push_back(token.bytes.size() > kSmallContent ? Variant() : Replaced(token, other));
    }
    const std::vector<bool> varies = Fail(variants);
    Pieces classes;
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      classes.push_back(ClassOf(tokens_[i], varies[i], variants[i].has_value()));
    }
    return classes;
  }

  Piece ClassOf(const Token& token, bool varies, bool editable) const {
    const std::size_t length = token.bytes.size();
    if (token.kind == Kind::kLetters &&
        (case_.format.empty() || editable || length > kSmallContent)) {
      if (varies && length == 1 && case_.format.empty()) return {".", "any byte", true};
      if (length == 1 && movable_) return {data_, "data"};
      if (!movable_ || length > kSmallContent) return {data_ + '+', "data", is_offset_};
      return {fmt::format("{}{{{}}}", data_, length), Counted(length, "byte") + " of data"};
    }
    if (varies && token.kind == Kind::kCharacter) {
      return {std::string(kAnyCharacterPattern), std::string(kAnyCharacter)};
    }
    if (varies && token.kind == Kind::kNotUtf8)
      return {R"([\x80-\xff])", "a byte that is not UTF-8"};
    if (varies && token.kind == Kind::kTerminator) return {"(?:{delimiter}|.)", "any byte", true};
    if (varies)
      return {fmt::format(".{{{}}}", length), length == 1 ? "any byte" : "any bytes", true};
    const bool printable = !case_.format.empty() && Escape(token.bytes) == token.bytes;
    return {PatternFor(token, case_.options), WordsFor(token, case_.options), false,
            printable ? std::string(token.bytes) : ""};
  }

  // Before the first token, after each, and last on the far side of the cut.
  std::vector<Gap> Gaps() {
    std::vector<Gap> gaps(tokens_.size() + 2);
    if (!movable_) {
      gaps[0] = gaps[tokens_.size()] = {true, true};
      return gaps;
    }
    std::vector<Variant> variants;
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      const bool past_cut = i == gaps.size() - 1;
      const std::uint64_t at = past_cut ? place_.value_or(0)
                               : i == 0 ? padding_
                                        : tokens_[i - 1].end();
      const bool is_boundary = std::ranges::count(tokens_, at, &Token::start) != 0;
      for (const Pad::Filler filler : {Pad::Filler::kInsideRecord, Pad::Filler::kRecords}) {
        Variant padded;
        // Two bytes or more, since one may only swap which of two like bytes is at the cut.
        if (!past_cut || (place_ && is_boundary))
          padded = WithFiller(format(), case_, at, filler, 2);
        auto* cuts = padded && past_cut ? std::get_if<Cuts>(&padded->splitting) : nullptr;
        if (cuts != nullptr) {
          std::ranges::replace(cuts->at, at + padded->content.size() - case_.content.size(), at);
        }
        variants.push_back(std::move(padded));
      }
    }
    const std::vector<Verdict> verdicts = experiments_.Run(std::move(variants));
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      // That the format has no place for more at an end of this file does not tie the fault to it.
      const auto allows = [&](const Verdict& verdict) {
        const bool invalid =
            verdict.status == Verdict::Status::kSkipped && !verdict.message.empty();
        // Which kind of wrong records shows depends on the data around.
        const auto is_like = [&](const Failure& other) {
          const bool silent = std::min(other.kind, failure_.kind) > FailureKind::kError;
          if (silent && other.oracle == failure_.oracle) kinds_.insert(other.kind);
          return silent ? other.oracle == failure_.oracle : Symptom(other) == Symptom(failure_);
        };
        return std::ranges::any_of(verdict.failures, is_like) ||
               (invalid && (i == 0 || i == tokens_.size()));
      };
      gaps[i] = {allows(verdicts[2 * i]), allows(verdicts[2 * i + 1])};
    }
    return gaps;
  }

  Piece GapPiece(Gap gap, bool is_start = false, bool is_end = false) const {
    if (gap.records && (gap.letters || is_end)) return {".*", "", true, "", true};
    if (is_start && gap.records) return {"(?:^|{delimiter})", "a record's start"};
    const std::string letters = gap.letters ? data_ + '*' : "";
    if (is_start)
      return {'^' + letters, gap.letters ? "the file's first record" : "the file's start"};
    if (is_end)
      return {letters + '$', gap.letters ? "the end of the last record" : "the file's end"};
    return {gap.records ? "(?:.*{delimiter})?" : letters, "", true, "", gap.letters};
  }

  std::string DescribePlace(const Pieces& before, const Pieces& after, const Token* cut_token,
                            const Piece* cut_class, Json& rule) const {
    std::string left = PatternOf(before);
    std::string right = PatternOf(after);
    std::vector<std::string> sides;
    if (cut_token != nullptr && cut_token->kind == Kind::kTerminator && !is_offset_) {
      rule["traits"].push_back("cut_inside_delimiter");
      if (!left.empty() || !right.empty()) rule["content"] = left + "{delimiter}" + right;
      left = right = "";
    } else if (cut_token != nullptr && cut_class->words == kAnyCharacter) {
      left += R"([\xc2-\xf4][\x80-\xbf]*)";
      right.insert(0, R"([\x80-\xbf]+)");
    } else if (cut_token != nullptr) {
      const std::size_t head = *place_ - cut_token->start;
      left += PatternFor({Kind::kOther, 0, cut_token->bytes.substr(0, head)}, {});
      right.insert(0, PatternFor({Kind::kOther, 0, cut_token->bytes.substr(head)}, {}));
    }
    if (!left.empty()) rule["before"] = left;
    if (!right.empty()) rule["after"] = right;
    if (is_offset_ && !(left + right).empty()) rule["every"] = *place_;
    if (several_cuts_) rule["min_cuts"] = 2U;

    if (cut_token != nullptr) {
      sides.push_back("inside " + (cut_class->is_free ? WordsFor(*cut_token, case_.options)
                                                      : cut_class->words));
    }
    if (const std::string words = WordsOf(Nearest(before.rbegin(), before.rend()));
        !words.empty()) {
      sides.push_back((before.back().keeps_apart ? "after " : "right after ") + words);
    }
    if (const std::string words = WordsOf(Nearest(after.begin(), after.end())); !words.empty()) {
      sides.push_back((after.front().keeps_apart ? "before " : "right before ") + words);
    }
    if (sides == std::vector<std::string>{"after data", "before data"}) sides = {"inside a record"};
    if (sides.empty()) return is_offset_ ? "" : several_cuts_ ? "any two cuts" : "any cut";
    // Where a reader cuts a file into a number of splits is not known.
    if (!is_offset_ && experiments_.capabilities().drive == Drive::kCount) return "";
    const std::string what = is_offset_      ? "an offset of " + Counted(*place_, "byte")
                             : several_cuts_ ? "one of several cuts"
                                             : "a cut";
    return fmt::format("{} {}", what, fmt::join(sides, ", and "));
  }

  Format& format() const { return experiments_.format(); }

  static constexpr std::size_t kMostTokens = 12;

  Experiments& experiments_;
  const Failure& failure_;
  Case case_;  // The failing one, with `padding_` more bytes at its start.
  std::size_t padding_ = 0;
  const std::string letter_;
  const std::string data_;  // The pattern for a byte inside a record.
  std::vector<Token> tokens_;
  std::set<FailureKind> kinds_;         // Of the wrong records that came with filler put in.
  std::optional<std::uint64_t> place_;  // The cut or round offset that the tokens lie around.
  bool is_offset_ = false;
  bool several_cuts_ = false;
  bool movable_ = true;  // Bytes can be put in anywhere, and the cut follows.
};

}  // namespace

std::string DescribeBytes(Experiments& experiments, const Failure& failure, Json& rule) {
  return Analysis(experiments, failure).Describe(rule);
}

}  // namespace splitcheck

#include "splitcheck/properties/vocabulary.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "splitcheck/properties/model.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck {
namespace {

using namespace std::string_view_literals;

// clang-format off
constexpr std::array kNamedOddities = {
    // The likeliest to be mishandled come first.
    " "sv, "\0"sv, kUtf8Bom, "\x1a"sv, "#"sv, "\t"sv, "\xFF"sv, "\u00E9"sv, "\""sv, "\\"sv, "\f"sv,
    // Other blanks, and line ends or ends of file elsewhere.
    "  "sv, "\0\0\0\0"sv, "\v"sv, "\x1c"sv, "\x1d"sv, "\x1e"sv, "\x04"sv, "\b"sv, "\x7f"sv,
    "\x85"sv, "\xA0"sv, "\x15"sv, "\u0085"sv, "\u00A0"sv, "\u2028"sv, "\u2029"sv, "\u3000"sv,
    "\u200B"sv,
    // Byte order marks, twice and in part, and other magic numbers.
    "\uFEFF\uFEFF"sv, "\xEF\xBB"sv, "\xEF"sv, "\xBB\xBF"sv, "\xFF\xFE"sv, "\xFE\xFF"sv,
    "\uFFFD"sv, "\uFFFE"sv, "\uFEFB"sv, "\x1f\x8b"sv, "BZh9"sv, "1AY&SY"sv, "\x28\xB5\x2F\xFD"sv,
    // Characters of each length, and ones that case folding or normalising changes.
    "\u20AC"sv, "\U0001F600"sv, "e\u0301"sv, "\u0130"sv, "\uFB01"sv, "A"sv,
    // A line end's bits inside something else.
    "\x8A"sv, "\x8D"sv, "\u010A"sv, "\u010D"sv, "\u0A0D"sv, "\u0D0A"sv, "\u0A41\u4E00"sv,
    "\u4E00\u0A41"sv, "\xC0\x8A"sv, "\xED\xA0\x80"sv,
    // Comments, escapes, formats, numbers and missing values.
    "//"sv, "--"sv, ";"sv, ","sv, "\"\""sv, "\"a\""sv, "'"sv, "\\n"sv, "\\N"sv,
    "\\."sv, "."sv, "%s"sv, "%0A"sv, "&amp;"sv, "{}"sv, "0"sv, "007"sv, "1.0"sv, "-1"sv, "NULL"sv,
    "null"sv, "NA"sv, "NaN"sv, "None"sv, "false"sv, "EOF"sv};
// clang-format on

std::vector<std::string> OdditiesFor(Bytes bytes) {
  std::vector<std::string> oddities(kNamedOddities.begin(), kNamedOddities.end());
  for (int byte = 0; byte < 256; ++byte) {
    if (byte != '\n' && byte != '\r') oddities.emplace_back(1, static_cast<char>(byte));
  }
  ModelOutput unused;
  std::erase_if(oddities, [&](const std::string& oddity) {
    return !RunModel(oddity, {}, {.bom = Bom::kKeep, .bytes = bytes}, 0, unused);
  });
  return oddities;
}

}  // namespace

const std::vector<std::string>& Oddities(Bytes bytes) {
  static const std::array kByBytes = {OdditiesFor(Bytes::kAny), OdditiesFor(Bytes::kUtf8),
                                      OdditiesFor(Bytes::kText)};
  return kByBytes.at(static_cast<std::size_t>(bytes));
}

Vocabulary::Vocabulary(const ReadOptions& options, const Dialect& dialect)
    : options_(options),
      dialect_(dialect),
      oddities_(&Oddities(std::max(unit() == 1 ? Bytes::kAny : Bytes::kUtf8, dialect.bytes))) {
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    if (options.delimiter.find(letter) == std::string::npos && options.escape != letter &&
        options.quote != letter && options.separator != letter) {
      letters_ += letter;
    }
  }
  if (letters_.size() < 2) letters_ += "_-";

  if (!options.delimiter.empty()) {
    terminators_ = {options.delimiter};
    near_misses_ = {"\n", "\r", "\r\n"};
  } else {
    const LineEnds& ends = dialect.line_ends;
    (ends.crlf ? terminators_ : near_misses_).emplace_back("\r\n");
    (ends.lf ? terminators_ : near_misses_).emplace_back("\n");
    (ends.cr ? terminators_ : near_misses_).emplace_back("\r");
    if (terminators_.empty()) terminators_ = near_misses_;
  }
  AddNearMisses();
}

void Vocabulary::AddNearMisses() {
  const std::string& delimiter = options_.delimiter;
  const auto add = [&](std::string piece) {
    const bool needs_text = dialect_.bytes != Bytes::kAny || unit() != 1;
    if (!piece.empty() && piece != delimiter && (!needs_text || IsUtf8(piece))) {
      near_misses_.push_back(std::move(piece));
    }
  };
  for (const std::size_t length : {std::size_t{1}, delimiter.size() / 2, delimiter.size() - 1}) {
    if (length >= delimiter.size()) continue;
    add(delimiter.substr(0, length));
    add(delimiter.substr(0, length));
    add(delimiter.substr(delimiter.size() - length));
  }
  // A matcher's fallbacks go wrong where prefixes of several lengths meet.
  for (std::size_t length = 2; length + 1 < std::min<std::size_t>(delimiter.size(), 9); ++length) {
    add(delimiter.substr(0, length));
  }
  if (!delimiter.empty()) {
    std::string other_case = delimiter;
    for (char& byte : other_case) {
      if (std::isalpha(static_cast<unsigned char>(byte)) != 0) byte ^= 0x20;
    }
    add(other_case);
    std::string one_byte_off = delimiter;
    one_byte_off[delimiter.size() / 2] = letters_[0];
    if (delimiter.size() > 2) add(one_byte_off);
  }
  if (options_.escape) {
    const std::string escape(1, *options_.escape);
    for (const std::string& terminator : terminators_) add(escape + terminator);
    add(escape);
    add(escape + escape);
    if (options_.quote) add(escape + *options_.quote);
  }
  if (options_.separator) add({*options_.separator});
}

const std::string& Vocabulary::Plainest() const {
  const auto lf = std::ranges::find(terminators_, "\n");
  return lf != terminators_.end() ? *lf : terminators_.front();
}

std::vector<std::string> Vocabulary::SomeTerminators(Choices& choices) const {
  std::vector<std::string> simplest_first = terminators_;
  std::ranges::stable_sort(simplest_first, {}, &std::string::size);
  const std::string one = choices.Pick(simplest_first);
  return choices.Percent(45) && dialect_.mixed_line_ends ? simplest_first : std::vector{one};
}

const std::string& Vocabulary::RandomOddity(Choices& choices) const {
  const std::size_t named = std::min(kNamedOddities.size(), oddities_->size());
  constexpr std::size_t kLikeliest = 10;
  return (*oddities_)[choices.Below(choices.OneOf({kLikeliest, named, named, oddities_->size()}))];
}

std::array<std::string, 4> Vocabulary::RecordsWith(const std::string& oddity,
                                                   std::size_t letters) const {
  const std::string text(letters, letters_[0]);
  std::array records = {oddity + text, oddity, text + oddity + text, text + oddity};
  for (std::string& record : records) {
    if (NeedsQuotes(record)) record = options_.quote ? Quoted(record) : text;
  }
  return records;
}

std::string Vocabulary::Quoted(std::string_view text) const {
  const char quote = *options_.quote;
  std::string quoted(1, quote);
  for (const char byte : text) quoted.append(byte == quote ? 2 : 1, byte);
  return quoted + quote;
}

bool Vocabulary::NeedsQuotes(std::string_view text) const {
  if (dialect_.rows && text.find_first_of("\",\r\n") != std::string_view::npos) return true;
  return options_.quote && text.find(*options_.quote) != std::string_view::npos;
}

std::string Vocabulary::Encoded(std::string text) const {
  if (unit() == 1) return text;
  return Transcode(text, Encoding::kBytes, options_.encoding).value_or("");
}

}  // namespace splitcheck

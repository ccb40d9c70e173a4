#include "splitcheck/properties/legible.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/quantities.h"

namespace splitcheck {
namespace {

struct Letters {
  std::string_view first;
  std::string_view last;
  std::size_t columns;
};

// Characters of a settled width, which join no neighbour and do not pass for ASCII. UTF-8 sorts as
// its code points do.
constexpr std::array<Letters, 6> kLetters = {{{"\u00c0", "\u017f", 1},
                                              {"\u20ac", "\u20ac", 1},
                                              {"\u3041", "\u3096", 2},
                                              {"\u4e00", "\u9fa5", 2},
                                              {"\ufffd", "\ufffd", 1},
                                              {"\U0001f600", "\U0001f64f", 2}}};

bool IsContinuation(char byte) { return (byte & 0xC0) == 0x80; }

// The range that holds the character at the start of `bytes`, or null.
const Letters* LetterAt(std::string_view bytes) {
  for (const Letters& letters : kLetters) {
    const std::string_view one = bytes.substr(0, letters.first.size());
    if (one.size() == letters.first.size() && one >= letters.first && one <= letters.last &&
        std::ranges::all_of(one.substr(1), IsContinuation)) {
      return &letters;
    }
  }
  return nullptr;
}

// The length of the letter at the start of `bytes`, or else 1.
std::size_t StepAt(std::string_view bytes) {
  const Letters* letters = LetterAt(bytes);
  return letters != nullptr ? letters->first.size() : 1;
}

std::string KeepLetters(std::string_view bytes, std::string (*escape)(std::string_view)) {
  std::string text;
  while (!bytes.empty()) {
    const std::string_view one = bytes.substr(0, StepAt(bytes));
    text += one.size() > 1 ? std::string(one) : escape(one);
    bytes.remove_prefix(one.size());
  }
  return text;
}

std::size_t ColumnsOfByte(char byte) { return byte == '"' ? 2 : Escape({&byte, 1}).size(); }

// Where a part of `bytes` ends that starts at `from` and takes about `width` columns.
std::size_t Forwards(std::string_view bytes, std::size_t from, std::size_t width) {
  for (std::size_t used = 0; from < bytes.size() && used < width;) {
    const Letters* letters = LetterAt(bytes.substr(from));
    used += letters != nullptr ? letters->columns : ColumnsOfByte(bytes[from]);
    from += StepAt(bytes.substr(from));
  }
  return from;
}

// Where such a part starts that ends at `to`. It looks at no byte from `to` on.
std::size_t Backwards(std::string_view bytes, std::size_t to, std::size_t width) {
  std::size_t from = to;
  for (std::size_t used = 0; from > 0 && used < width;) used += ColumnsOfByte(bytes[--from]);
  for (int i = 0; i < 3 && from > 0 && from < to && IsContinuation(bytes[from]); ++i) --from;
  return from;
}

// Quote leaves out the middle of more bytes than this.
constexpr std::size_t kLongestPart = 64;

}  // namespace

std::string Legible(std::string_view message) { return KeepLetters(message, Printable); }

std::string LegibleLine(std::string_view name) { return KeepLetters(name, Escape); }

std::string Literal(std::string_view bytes) { return QuoteWith(LegibleLine, bytes); }

std::string BothEnds(std::string_view bytes, std::size_t width) {
  std::string whole = Literal(bytes);
  if (Columns(whole) <= width) return whole;
  const std::size_t each = std::min(width / 3, kLongestPart);
  const std::size_t head = Forwards(bytes, 0, each);
  const std::size_t tail = Backwards(bytes, bytes.size(), each);
  if (tail <= head + 1) return whole;
  return fmt::format("{} ...{}... {}", Literal(bytes.substr(0, head)), Counted(tail - head, "byte"),
                     Literal(bytes.substr(tail)));
}

std::string Around(std::string_view bytes, std::size_t at, std::size_t width) {
  constexpr std::size_t kFrame = 10;  // Quotes and dots.
  const std::size_t room = std::clamp(width, 2 * kFrame, kLongestPart) - kFrame;
  at = std::min(at, bytes.size());
  const std::size_t from = Backwards(bytes, at, room / 2);
  const std::size_t to = Forwards(bytes, from, room);
  const std::size_t end = std::max(to, std::min(at + 1, bytes.size()));
  return (from > 0 ? "..." : "") + Literal(bytes.substr(from, end - from)) +
         (end < bytes.size() ? "..." : "");
}

std::size_t Columns(std::string_view text) {
  std::size_t columns = 0;
  for (; !text.empty(); text.remove_prefix(StepAt(text))) {
    const Letters* letters = LetterAt(text);
    columns += letters != nullptr ? letters->columns : 1;
  }
  return columns;
}

bool IsLegible(std::string_view text) {
  for (; !text.empty(); text.remove_prefix(StepAt(text))) {
    if (StepAt(text) == 1 && text[0] != '\n' && (text[0] < ' ' || text[0] > '~')) return false;
  }
  return true;
}

}  // namespace splitcheck

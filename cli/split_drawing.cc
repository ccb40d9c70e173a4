#include "cli/split_drawing.h"

#include <fmt/core.h>

#include <deque>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/reader/record_reader.h"
#include "splitcheck/reader/sniff.h"

namespace splitcheck::cli {
namespace {

// The records that are shown at each end of a large split.
constexpr std::size_t kAtEachEnd = 2;
// The most bytes that are shown on each side of a cut.
constexpr std::uint64_t kContext = 32;

// Where a record lies in an uncompressed file.
struct Extent {
  std::uint64_t start;
  std::uint64_t terminator;
  std::uint64_t end;
};

// Draws the splits in turn, remembering where the latest records lay so as to place each cut.
class Drawing {
 public:
  explicit Drawing(const Input& input)
      : input_(input),
        options_(input.options),
        numbered_(options_.codec != Codec::kNone && IsSplittable(options_)) {}

  std::string DrawHeading(std::size_t splits) const {
    std::string text =
        fmt::format("{}: {} in {}", ShownPath(input_.name), Counted(input_.source->size(), "byte"),
                    Counted(splits, "split"));
    if (!IsSplittable(options_)) {
      text += options_.codec == Codec::kBzip2
                  ? " (bzip2 cannot be split with these options)"
                  : fmt::format(" ({} cannot be split)", Name(options_.codec));
    }
    return text + "\n\n";
  }

  Result<std::string> DrawSplit(std::size_t number, const Split& split) {
    RecordReader counter = input_.Read(split);
    const Result<std::uint64_t> count = counter.Count();
    if (!count) return input_.Blame(count.error());
    std::string text = fmt::format("split {}  [{}, {})  {}, reads {}", number, split.range.start,
                                   split.range.end(), Counted(split.range.length, "byte"),
                                   *count == 0 ? "nothing" : Counted(*count, "record"));
    if (counter.dropped_lines() != 0) {
      text += ", drops " + Counted(counter.dropped_lines(), "long line");
    }
    text += '\n';
    if (*count == 0) return text;

    const std::uint64_t hidden = *count > 3 * kAtEachEnd ? *count - 2 * kAtEachEnd : 0;
    RecordReader reader = input_.Read(split);
    Record record;
    for (std::uint64_t index = 0; reader.Next(record); ++index) {
      ++records_;
      if (index >= kAtEachEnd && index < kAtEachEnd + hidden) {
        if (index == kAtEachEnd) text += fmt::format("{:>14}  {} more\n", "...", hidden);
        continue;
      }
      auto quoted = input_.Show(record, Quote);
      if (!quoted) return Forward(quoted);
      text += fmt::format("{:>14}  {}{}\n",
                          numbered_ ? fmt::format("#{}", records_) : std::to_string(record.offset),
                          options_.separator ? quoted->key + " = " : "", quoted->value);
      if (auto kept = Remember(record, *reader.Checkpoint().from); !kept) return Forward(kept);
    }
    if (reader.error()) return input_.Blame(*reader.error());
    return text;
  }

  Result<std::string> DrawCut(std::uint64_t cut) const {
    if (options_.codec != Codec::kNone) {
      return fmt::format("  cut at {} of the compressed bytes\n", cut);
    }
    const std::uint64_t from = cut - std::min(cut, kContext);
    const Result<std::string> bytes = ReadBytes(*input_.source, from, cut - from + kContext);
    if (!bytes) return input_.Blame(bytes.error());
    std::string_view before = std::string_view(*bytes).substr(0, cut - from);
    std::string_view after = std::string_view(*bytes).substr(cut - from);
    if (options_.encoding == Encoding::kBytes && options_.delimiter.empty() &&
        options_.record_length == 0) {
      before.remove_prefix(before.substr(0, before.size() - 1).rfind('\n') + 1);
      after = after.substr(0, std::min(after.find('\n'), after.size()) + 1);
    }
    return fmt::format("  cut at {}, {}:  {} | {}\n", cut, Place(cut), Quote(before), Quote(after));
  }

 private:
  // `next` is where the reader stands after the record.
  Result<void> Remember(const Record& record, const Cursor& next) {
    if (options_.codec != Codec::kNone) return {};
    const std::uint64_t end =
        next.anchor < input_.source->size() ? next.offset : input_.source->size();
    const char* const first = options_.separator ? record.key.data() : record.value.data();
    std::uint64_t size = record.value.data() + record.value.size() - first;
    if (record.offset == 0 && options_.record_length == 0) {
      const std::string_view mark = MarkOf(options_.encoding);
      const Result<std::string> head = ReadBytes(*input_.source, 0, mark.size());
      if (!head) return input_.Blame(head.error());
      if (*head == mark) size += mark.size();
    }
    latest_.push_front({record.offset, record.offset + size, end});
    latest_.resize(std::min(latest_.size(), kAtEachEnd));
    return {};
  }

  std::string Place(std::uint64_t cut) const {
    for (const Extent& record : latest_) {
      if (cut < record.start || cut > record.end) continue;
      if (cut == record.start || cut == record.end) return "where a record starts";
      const char* const place = cut < record.terminator    ? "inside"
                                : cut == record.terminator ? "before the terminator of"
                                                           : "inside the terminator of";
      return fmt::format("{} the record at {}", place, record.start);
    }
    return "in bytes that are left out";
  }

  const Input& input_;
  const ReadOptions& options_;
  // Offsets in a splittable codec would mean nothing to a person.
  const bool numbered_;
  std::uint64_t records_ = 0;
  std::deque<Extent> latest_;
};

}  // namespace

Result<void> PrintDrawing(const Input& input, std::span<const Split> splits, Printer& out) {
  const auto add = [&](const std::string& text) { return out.Add(text); };
  Drawing drawing(input);
  Result<void> printed = add(drawing.DrawHeading(splits.size()));
  for (std::size_t i = 0; printed && i < splits.size(); ++i) {
    if (i > 0) printed = drawing.DrawCut(splits[i].range.start).and_then(add);
    if (printed) printed = drawing.DrawSplit(i + 1, splits[i]).and_then(add);
  }
  return printed;
}

}  // namespace splitcheck::cli

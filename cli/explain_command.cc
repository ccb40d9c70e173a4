#include <fmt/core.h>

#include <deque>

#include "cli/console.h"
#include "cli/input.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck::cli {
namespace {

// `form` is ToHex or Quote.
Result<std::pair<std::string, std::string>> KeyAndValue(const Input& input, const Record& record,
                                                        std::string (*form)(std::string_view)) {
  Result<std::string> key = input.ForOutput(record.key, record.offset);
  Result<std::string> value = input.ForOutput(record.value, record.offset);
  if (!key || !value) return Forward(key ? value : key);
  return std::pair(form(*key), form(*value));
}

Result<void> PrintJson(const Input& input, const std::vector<Split>& splits, Printer& out) {
  Result<void> printed = out.Add(R"({"splits": [)");
  for (std::size_t i = 0; printed && i < splits.size(); ++i) {
    printed =
        out.Add(fmt::format("{}\n{{\"start\": {}, \"length\": {}, \"records\": [",
                            i == 0 ? "" : ",", splits[i].range.start, splits[i].range.length));
    RecordReader reader(*input.source, splits[i], input.options);
    const char* comma = "";
    for (Record record; printed && reader.Next(record); comma = ",") {
      printed = KeyAndValue(input, record, ToHex).and_then([&](const auto& hex) {
        const std::string key =
            input.options.separator ? R"("key_hex": ")" + hex.first + "\", " : "";
        return out.Add(fmt::format("{}\n  {{\"offset\": {}, {}\"value_hex\": \"{}\"}}", comma,
                                   record.offset, key, hex.second));
      });
    }
    if (reader.error()) return input.Blame(*reader.error());
    if (printed)
      printed = out.Add(fmt::format("], \"dropped_lines\": {}}}", reader.dropped_lines()));
  }
  return printed.and_then([&] { return out.Add("\n]}\n"); });
}

// Draws the splits in turn, remembering where the latest records lay so as to place each cut.
class Drawing {
 public:
  explicit Drawing(const Input& input) : input_(input) {}

  Result<std::string> DrawSplit(std::size_t number, const Split& split) {
    RecordReader counter(*input_.source, split, input_.options);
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
    RecordReader reader(*input_.source, split, input_.options);
    Record record;
    for (std::uint64_t index = 0; reader.Next(record); ++index) {
      if (index >= kAtEachEnd && index < kAtEachEnd + hidden) {
        if (index == kAtEachEnd) text += fmt::format("{:>14}  {} more\n", "...", hidden);
        continue;
      }
      auto quoted = KeyAndValue(input_, record, Quote);
      if (!quoted) return Forward(quoted);
      text += fmt::format("{:>14}  {}{}\n", record.offset,
                          input_.options.separator ? quoted->first + " = " : "", quoted->second);
      const std::size_t key_size = record.key.empty() ? 0 : record.key.size() + 1;
      latest_.push_front({record.offset, key_size + record.value.size()});
      latest_.resize(std::min(latest_.size(), kAtEachEnd));
    }
    if (reader.error()) return input_.Blame(*reader.error());
    return text;
  }

  Result<std::string> DrawCut(std::uint64_t cut) const {
    constexpr std::uint64_t kContext = 32;
    if (input_.options.codec != Codec::kNone) {
      return fmt::format("  cut at {} of the compressed bytes\n", cut);
    }
    const std::uint64_t from = cut - std::min(cut, kContext);
    const Result<std::string> bytes = ReadBytes(*input_.source, from, cut - from + kContext);
    if (!bytes) return input_.Blame(bytes.error());
    std::string_view before = std::string_view(*bytes).substr(0, cut - from);
    std::string_view after = std::string_view(*bytes).substr(cut - from);
    before.remove_prefix(before.substr(0, before.size() - 1).rfind('\n') + 1);
    after = after.substr(0, std::min(after.find('\n'), after.size()) + 1);
    return fmt::format("  cut at {}, {}:  {} | {}\n", cut, Place(cut), Quote(before), Quote(after));
  }

 private:
  static constexpr std::size_t kAtEachEnd = 2;

  std::string Place(std::uint64_t cut) const {
    for (const Range record : latest_) {
      if (cut == record.start) return "where a record starts";
      if (cut > record.start && cut < record.end()) {
        return fmt::format("inside the record at {}", record.start);
      }
    }
    return "between records";
  }

  const Input& input_;
  std::deque<Range> latest_;
};

Result<void> PrintDrawing(const Input& input, const std::vector<Split>& splits, Printer& out) {
  const auto add = [&](const std::string& text) { return out.Add(text); };
  const bool unsplittable = !IsSplittable(input.options);
  Result<void> printed = add(fmt::format(
      "{}: {} in {}{}\n\n", Escape(input.name.string()), Counted(input.source->size(), "byte"),
      Counted(splits.size(), "split"),
      unsplittable ? fmt::format(" (this {} file cannot be split)", Name(input.options.codec))
                   : ""));
  Drawing drawing(input);
  for (std::size_t i = 0; printed && i < splits.size(); ++i) {
    if (i > 0) printed = drawing.DrawCut(splits[i].range.start).and_then(add);
    if (printed) printed = drawing.DrawSplit(i + 1, splits[i]).and_then(add);
  }
  return printed;
}

class Explain {
 public:
  void Declare(Command command) {
    command.Positionals("FILE", paths_, "The file");
    command.Flag("--json", json_, "Print every record of every split as JSON");
    flags_.Declare(command);
  }

  Result<Exit> Run() const {
    if (paths_.size() != 1) return BadArgument("explain takes one file");
    auto size = flags_.SplitSize();
    if (!size) return Forward(size);
    Result<Input> input = OpenInput(paths_[0], flags_);
    if (!input) return Forward(input);
    auto splits = input->Plan(size->value_or(kDefaultSplitSize));
    if (!splits) return Forward(splits);
    Printer out;
    const Result<void> printed = (json_ ? PrintJson : PrintDrawing)(*input, *splits, out);
    Result<void> flushed = out.Flush();
    return printed.and_then([&] { return flushed; }).map([] { return Exit::kPassed; });
  }

 private:
  std::vector<std::string> paths_;
  bool json_ = false;
  InputFlags flags_;
};

}  // namespace

void AddExplain(Command root) {
  root.Add<Explain>("explain", "Draw the cuts in a file, and the records that each split reads",
                    "splitcheck explain --split-size 13 three-lines.txt");
}

}  // namespace splitcheck::cli

#include <fmt/core.h>

#include "cli/console.h"
#include "cli/input.h"
#include "cli/split_drawing.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck::cli {
namespace {

Result<void> PrintJson(const Input& input, std::span<const Split> splits, Printer& out) {
  Result<void> printed = out.Add(R"({"splits": [)");
  for (std::size_t i = 0; printed && i < splits.size(); ++i) {
    printed =
        out.Add(fmt::format("{}\n{{\"start\": {}, \"length\": {}, \"records\": [",
                            i == 0 ? "" : ",", splits[i].range.start, splits[i].range.length));
    RecordReader reader = input.Read(splits[i]);
    const char* comma = "";
    for (Record record; printed && reader.Next(record); comma = ",") {
      printed = input.Show(record, ToHex).and_then([&](const auto& hex) {
        const std::string key = input.options.separator ? R"("key_hex": ")" + hex.key + "\", " : "";
        return out.Add(fmt::format("{}\n  {{\"offset\": {}, {}\"value_hex\": \"{}\"}}", comma,
                                   record.offset, key, hex.value));
      });
    }
    if (reader.error()) return input.Blame(*reader.error());
    if (printed)
      printed = out.Add(fmt::format("], \"dropped_lines\": {}}}", reader.dropped_lines()));
  }
  return printed.and_then([&] { return out.Add("\n]}\n"); });
}

class Explain {
 public:
  void Declare(CLI::App& command) {
    AddPositionals(command, "FILE", paths_, "The file");
    command.add_flag("--json", json_, "Print every record of every split as JSON");
    flags_.DeclareQuotesAnywhere(command);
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
    return out.Finish((json_ ? PrintJson : PrintDrawing)(*input, *splits, out));
  }

 private:
  std::vector<std::filesystem::path> paths_;
  bool json_ = false;
  InputFlags flags_;
};

}  // namespace

void AddExplain(CLI::App& root) {
  AddCommand<Explain>(root, "explain",
                      "Draw the cuts in a file, and the records that each split reads",
                      "splitcheck explain --split-size 13 three-lines.txt");
}

}  // namespace splitcheck::cli

#include <fmt/core.h>

#include "cli/console.h"
#include "cli/input.h"
#include "splitcheck/properties/bytes_text.h"

namespace splitcheck::cli {
namespace {

class Splits {
 public:
  void Declare(CLI::App& command) {
    AddPositionals(command, "PATH", paths_, "Files, or folders of them");
    command.add_flag("--json", json_, "Print JSON in place of lines of start, length and path");
    flags_.Declare(command);
  }

  Result<Exit> Run() {
    auto size = flags_.SplitSize();
    if (!size) return Forward(size);
    auto files = ListInputs(paths_);
    if (!files) return Forward(files);
    Result<void> printed = printer_.Add(json_ ? R"({"splits": [)" : "");
    for (std::size_t i = 0; printed && i < files->size(); ++i) {
      printed = PrintPlan((*files)[i], size->value_or(kDefaultSplitSize));
    }
    if (printed) printed = printer_.Add(json_ ? "\n]}\n" : "");
    return printer_.Finish(printed);
  }

 private:
  Result<void> PrintPlan(const std::filesystem::path& path, std::uint64_t split_size) {
    auto splits = OpenInput(path, flags_).and_then([&](const Input& input) {
      return input.Plan(split_size);
    });
    if (!splits) return Forward(splits);
    const std::string name = json_ ? JsonString(path.string()) : ShownPath(path);
    for (const auto& [range, from] : *splits) {
      const std::string line =
          json_ ? fmt::format("{}\n{{\"path\": {}, \"start\": {}, \"length\": {}}}",
                              std::exchange(comma_, ","), name, range.start, range.length)
                : fmt::format("{}\t{}\t{}\n", range.start, range.length, name);
      if (auto added = printer_.Add(line); !added) return added;
    }
    return {};
  }

  std::vector<std::filesystem::path> paths_;
  bool json_ = false;
  InputFlags flags_;
  Printer printer_;
  const char* comma_ = "";
};

}  // namespace

void AddSplits(CLI::App& root) {
  AddCommand<Splits>(root, "splits", "Print the splits that Hadoop's planner makes",
                     "splitcheck splits --split-size 64MiB logs/");
}

}  // namespace splitcheck::cli

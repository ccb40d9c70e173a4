#include <fmt/core.h>

#include "cli/chosen_reader.h"
#include "cli/console.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/real_files.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/reader/plan.h"

namespace splitcheck::cli {
namespace {

namespace fs = std::filesystem;

class ScaleCommand {
 public:
  void Declare(Command command) {
    command.Positionals("CASE", paths_, "A case file that the reader fails");
    command.Number("--split-size", "SIZE", split_size_, "The size to fail at, up to 1GiB (128MiB)");
    command.Path("--out", "DIR", out_, "Where the padded file is written (splitcheck-out)");
    reader_.Declare(command);
  }

  Result<Exit> Run() const {
    const std::stop_token stop = StopOnSignals();
    auto cases = LoadCases(std::vector<fs::path>(paths_.begin(), paths_.end()));
    if (!cases) return Forward(cases);
    if (cases->size() != 1) return BadArgument("scale takes one case");
    Result<std::unique_ptr<Subject>> subject = reader_.Start();
    if (!subject) return Forward(subject);
    const std::uint64_t size = split_size_.value_or(kDefaultSplitSize);
    const fs::path output = out_.value_or("splitcheck-out") /
                            fmt::format("{}-at-{}.txt", cases->front().path.stem().string(), size);
    Result<Scaled> scaled = Scale(**subject, cases->front().value, size, output, stop);
    if (!scaled) return Forward(scaled);
    if (stop.stop_requested()) return Exit::kInterrupted;
    if (scaled->status == Scaled::Status::kBroken) return Tell(scaled->message), Exit::kBroken;

    const bool fails = scaled->status == Scaled::Status::kFails;
    std::string text =
        fmt::format("PASS: no padding that was tried fails at a split size of {}\n", size);
    if (scaled->status == Scaled::Status::kCasePasses) {
      text = "PASS: the reader does not fail on the case itself\n";
    } else if (fails) {
      const std::string options = DescribeOptions(scaled->options);
      text = fmt::format("FAIL: {}\n  file     {}  ({})\n{}", Printable(scaled->message),
                         Escape(output.string()), Counted(scaled->file_size, "byte"),
                         options.empty() ? "" : "  options  " + options + '\n');
    }
    return Print(text).map([&] { return fails ? Exit::kViolation : Exit::kPassed; });
  }

 private:
  std::vector<std::string> paths_;
  std::optional<std::uint64_t> split_size_;
  std::optional<fs::path> out_;
  ChosenReader reader_;
};

}  // namespace

void AddScale(Command root) {
  root.Add<ScaleCommand>("scale", "Pad a small failure until it fails at a real split size",
                         "splitcheck scale lost.json --split-size 128MiB --reader hadoop");
}

}  // namespace splitcheck::cli

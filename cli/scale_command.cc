#include <fmt/core.h>

#include "cli/chosen_reader.h"
#include "cli/console.h"
#include "cli/input.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/cancellation.h"
#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/real_files.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/reader/plan.h"

namespace splitcheck::cli {
namespace {

namespace fs = std::filesystem;

std::string DescribeFiles(const Scaled& scaled) {
  std::string text;
  for (const fs::path& path : scaled.paths) text += "\n  file     " + ShownPath(path);
  text += fmt::format("  ({}{})", Counted(scaled.size, "byte"),
                      scaled.paths.size() > 1 ? " in all" : "");
  if (!scaled.options.empty()) text += "\n  options  " + DescribeOptions(scaled.options);
  if (!scaled.settings.empty()) text += "\n  settings " + DescribeOptions(scaled.settings);
  return text;
}

class ScaleCommand {
 public:
  void Declare(Command command) {
    command.Positionals("CASE", paths_, "A case file that the reader fails");
    command.Number("--split-size", "SIZE", split_size_, "The size to fail at, up to 1GiB (128MiB)");
    command.Path("--out", "DIR", out_, "Where the padded file is written (splitcheck-out)");
    command.Text("--grammar", "NAME|FILE", grammar_, "The grammar to pad in (the case's)");
    reader_.Declare(command);
  }

  Result<Exit> Run() const {
    const std::stop_token stop = StopOnSignals();
    auto cases = LoadCases(std::vector<fs::path>(paths_.begin(), paths_.end()));
    if (!cases) return Forward(cases);
    if (cases->size() != 1) return BadArgument("scale takes one case");
    Result<std::unique_ptr<Subject>> subject = reader_.Start();
    if (!subject) return Forward(subject);
    const Cancellation cancellation(stop);
    Result<Scaled> scaled = Scale(**subject, cases->front(),
                                  {.split_size = split_size_.value_or(kDefaultSplitSize),
                                   .folder = out_.value_or("splitcheck-out"),
                                   .grammar = grammar_.value_or(""),
                                   .stop = stop});
    const bool fails = scaled && scaled->status == Scaled::Status::kFails;
    if (stop.stop_requested() && !fails) return Exit::kInterrupted;
    if (!scaled) return Forward(scaled);
    const auto say = [](const std::string& text, Exit exit) {
      return Print(text + '\n').map([&] { return exit; });
    };
    const std::string message = Printable(scaled->message);
    switch (scaled->status) {
      case Scaled::Status::kFails:
        return say("FAIL: " + message + DescribeFiles(*scaled), Exit::kViolation);
      case Scaled::Status::kFailsElsewhere:
        return say(RenderFinding(*scaled->other, (*subject)->capabilities().drive) +
                       "\nFAIL: no padded file was seen to fail, but the reader failed on the way",
                   Exit::kViolation);
      case Scaled::Status::kCasePasses:
        return say("PASS: the reader does not fail on the case itself", Exit::kPassed);
      case Scaled::Status::kNoneFails:
        return say("PASS: " + message, Exit::kPassed);
      case Scaled::Status::kUntested:
        return say("UNTESTED: " + message, Exit::kUntested);
      case Scaled::Status::kBroken:
        break;
    }
    return Tell(scaled->message), Exit::kBroken;
  }

 private:
  std::vector<std::string> paths_;
  std::optional<std::uint64_t> split_size_;
  std::optional<fs::path> out_;
  std::optional<std::string> grammar_;
  ChosenReader reader_;
};

}  // namespace

void AddScale(Command root) {
  root.Add<ScaleCommand>("scale", "Pad a small failure until it fails at a real split size",
                         "splitcheck scale lost.json --split-size 128MiB --reader hadoop");
}

}  // namespace splitcheck::cli

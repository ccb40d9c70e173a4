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
  void Declare(CLI::App& command) {
    AddPositionals(command, "CASE", paths_, "A case file that the reader fails");
    AddValue(command, "--split-size", "SIZE", scaling_.split_size, AtLeast(1),
             "The size to fail at, up to 1GiB (128MiB)");
    AddValue(command, "--out", "DIR", scaling_.folder, ParsePath,
             "Where the padded file is written (splitcheck-out)");
    AddValue(command, "--grammar", "NAME|FILE", scaling_.grammar, ParseText,
             "The grammar to pad in (the case's)");
    reader_.Declare(command);
  }

  Result<Exit> Run() {
    const std::stop_token stop = scaling_.stop = StopOnSignals();
    auto cases = LoadCases(paths_);
    if (!cases) return Forward(cases);
    if (cases->size() != 1) return BadArgument("scale takes one case");
    Result<std::unique_ptr<Subject>> subject = reader_.Start();
    if (!subject) return Forward(subject);
    const Cancellation cancellation(stop);
    Result<Scaled> scaled = Scale(**subject, cases->front(), scaling_);
    const bool fails = scaled && scaled->status == Scaled::Status::kFails;
    if (stop.stop_requested() && !fails) return Exit::kInterrupted;
    if (!scaled) return Forward(scaled);
    const auto say = [](const std::string& text, Exit exit) { return Conclude(text + '\n', exit); };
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
  std::vector<fs::path> paths_;
  Scaling scaling_{.split_size = kDefaultSplitSize, .folder = "splitcheck-out"};
  ChosenReader reader_;
};

}  // namespace

void AddScale(CLI::App& root) {
  AddCommand<ScaleCommand>(root, "scale", "Pad a small failure until it fails at a real split size",
                           "splitcheck scale lost.json --split-size 128MiB --reader hadoop");
}

}  // namespace splitcheck::cli

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <deque>

#include "file_reading.h"
#include "recipes.h"
#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/formats.h"
#include "splitcheck/properties/opaque_format.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/real_files.h"

namespace splitcheck {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostFullTrials = 6;

class Scaler {
 public:
  Scaler(Checker& checker, const SavedCase& small, const Scaling& scaling)
      : checker_(checker), small_(small), scaling_(scaling) {}

  Result<Scaled> Run(const Failure& failure) {
    // With no cut to move, the case is a file that fails at any size.
    if (failure.failing.splitting == Splitting(Cuts{})) {
      return Keep(failure.failing, "the case fails unsplit, so it needs no padding",
                  failure.message);
    }
    NoteIfFlaky(failure);
    // A full-size trial is dear, so the recipes are first tried at a small size.
    const Case& failing = failure.failing;
    const std::uint64_t trial_size =
        std::min(scaling_.split_size,
                 std::bit_ceil(std::max<std::uint64_t>(4 * failing.content.size(), 4096)));
    std::vector<PaddingRecipe> fail_otherwise;
    std::optional<PaddingRecipe> first_passing;
    for (const PaddingRecipe& recipe : RecipesFor(checker_.format(), failing)) {
      if (Over()) break;
      const std::optional<Case> trial = Padded(checker_.format(), failing, recipe, trial_size);
      if (!trial) continue;
      const Verdict verdict = checker_.Check(*trial);
      if (verdict.status == Verdict::Status::kBroken)
        return Scaled{Scaled::Status::kBroken, verdict.message};
      if (verdict.status == Verdict::Status::kPass) {
        ++small_passes_;
        if (!first_passing) first_passing = recipe;
      }
      if (verdict.failures.empty()) continue;
      ++small_failures_;
      NoteIfFlaky(verdict.failures.back());
      const Failure& now = verdict.failures.back();
      if (now.oracle == failure.oracle &&
          (now.kind <= FailureKind::kError) == (failure.kind <= FailureKind::kError)) {
        TryFullSize(failing, recipe);
      } else {
        fail_otherwise.push_back(recipe);
      }
    }
    if (first_passing) fail_otherwise.push_back(*first_passing);
    for (const PaddingRecipe& recipe : fail_otherwise) {
      if (!Over()) TryFullSize(failing, recipe);
    }
    return outcome_ ? std::move(*outcome_) : WhatWasTried(trial_size);
  }

 private:
  bool Over() const {
    return outcome_ || scaling_.stop.stop_requested() || full_trials_ == kMostFullTrials;
  }

  // That a padding fails only at a small size is an answer, but not that it fails only at times.
  void NoteIfFlaky(const Failure& failure) {
    if (checker_.Check(failure.failing).status == Verdict::Status::kPass) {
      flaky_ = {
          .failure = failure, .flaky = true, .stage = "scale", .is_private = small_.is_private};
    }
  }

  void TryFullSize(const Case& failing, const PaddingRecipe& recipe) {
    const std::optional<Case> padded =
        Padded(checker_.format(), failing, recipe, scaling_.split_size);
    if (!padded || scaling_.stop.stop_requested()) return;
    ++full_trials_;
    const Capabilities& can = checker_.subject().capabilities();
    std::deque<StoredFile> stored;
    std::vector<const StoredFile*> files;
    for (const Range part : padded->Files()) {
      files.push_back(&stored.emplace_back(*padded, can.suffix, part));
    }
    Settings untuned = padded->settings;
    for (const OwnSetting& setting : can.settings) {
      if (!setting.changes_records) untuned.Erase(setting.name);
    }
    ModelOutput model;
    checker_.format().Model(failing, 0, model);
    Request whole{.file = files.front(),
                  .options = &padded->options,
                  .columns = model.columns,
                  .files = std::span(files).first(can.several_files ? files.size() : 0),
                  .settings = &untuned};
    FileReading reading = ReadFile(checker_.subject(), whole, std::nullopt);
    const Digest unsplit = reading.Total();
    if (reading.outcome == Outcome::kOk) {
      whole.settings = &padded->settings;
      reading = ReadFile(checker_.subject(), whole, padded->splitting);
    }
    stored.clear();

    if (reading.outcome == Outcome::kBroken) {
      outcome_ = Scaled{Scaled::Status::kBroken, reading.message};
    } else if (reading.IsWrong(unsplit)) {
      outcome_ = Keep(*padded, Describe(reading, unsplit, kUnsplitGives), reading.message);
    } else if (const auto expected =
                   untuned.empty() ? OtherRecords(*padded, reading) : std::nullopt) {
      outcome_ = Keep(*padded, Describe(reading, *expected, kFileHas), reading.message);
    } else if (reading.outcome == Outcome::kOk && reading.WasSplit(can.drive)) {
      ++full_passes_;
    } else if (reading.outcome == Outcome::kRefused) {
      refusal_ = small_.is_private ? "it refused" : "it refused: " + reading.message;
    }
  }

  // The model's records, if `reading` has those of no reading. A reader that is as wrong unsplit as
  // split agrees with itself.
  std::optional<Digest> OtherRecords(const Case& padded, const FileReading& reading) const {
    std::optional<Digest> first;
    if (reading.outcome != Outcome::kOk) return first;
    ModelOutput model;
    for (const Reading one : checker_.format().ReadingsOf(padded)) {
      if (scaling_.stop.stop_requested() || !checker_.format().Model(padded, one, model)) {
        return std::nullopt;
      }
      Digest digest;
      for (std::size_t i = 0; i < model.records.size(); ++i) digest.Add(model.records[i]);
      if (digest == reading.Total()) return std::nullopt;
      if (!first) first = digest;
    }
    return first;
  }

  Result<Scaled> Keep(const Case& padded, std::string how, const std::string& message) const {
    if (!message.empty() && !small_.is_private) how += ": " + message;
    Scaled scaled{Scaled::Status::kFails, how, {}, padded.content.size(), padded.options,
                  padded.settings};
    std::string stem = fmt::format("{}-at-{}", small_.path.stem().string(), scaling_.split_size);
    if (small_.is_private) stem = PrivateStem(stem);
    const std::string& suffix = checker_.subject().capabilities().suffix;
    const auto write = small_.is_private ? WritePrivateFile : WriteFileAtomically;
    for (const Range file : padded.Files()) {
      const std::string number =
          padded.file_ends.empty() ? "" : fmt::format("-{}", scaled.paths.size() + 1);
      const fs::path& path = scaled.paths.emplace_back(
          scaling_.folder / (stem + number + (suffix.empty() ? ".txt" : suffix)));
      auto written = write(path, std::string_view(padded.content).substr(file.start, file.length));
      if (!written) return Forward(written);
    }
    return scaled;
  }

  Scaled WhatWasTried(std::uint64_t trial_size) const {
    if (flaky_) return {.status = Scaled::Status::kFailsElsewhere, .other = flaky_};
    const std::string smaller =
        fmt::format("At a split size of {}, {} failed and {} passed.", trial_size,
                    Counted(small_failures_, "padding"), small_passes_);
    if (full_passes_ != 0) {
      return {
          Scaled::Status::kNoneFails,
          fmt::format("the reader is right on {} at a split size of {}, though others may fail. {}",
                      Counted(full_passes_, "padded file"), scaling_.split_size, smaller)};
    }
    return {Scaled::Status::kUntested,
            fmt::format("no padded file was read in splits of {} ({}). {}", scaling_.split_size,
                        full_trials_ == 0 ? "none could be made" : refusal_, smaller)};
  }

  Checker& checker_;
  const SavedCase& small_;
  const Scaling& scaling_;
  std::optional<Result<Scaled>> outcome_;
  std::optional<Finding> flaky_;
  std::size_t small_passes_ = 0;
  std::size_t small_failures_ = 0;
  std::size_t full_trials_ = 0;
  std::size_t full_passes_ = 0;
  std::string refusal_ = "the reader left it whole";
};

}  // namespace

Result<Scaled> Scale(Subject& subject, const SavedCase& small, const Scaling& scaling) {
  const Case& test_case = small.value;
  const Capabilities& can = subject.capabilities();
  if (scaling.split_size == 0 || scaling.split_size > kLargestScale) {
    return BadArgument("the split size must be from 1 byte to 1 GiB");
  }
  if (DriverOf(can.drive).traits.one_pass && scaling.split_size > kLargestFedFile / 2) {
    return Fail(ErrorCause::kOverLimit, 0, "a reader of chunks takes a size of up to 128 MiB");
  }
  if (test_case.codec() != Codec::kNone || test_case.hole || test_case.handoff) {
    return BadArgument("only an uncompressed case with no hole or handoff can be padded");
  }
  if (auto declared = CheckDeclared(can, test_case.options); !declared) return Forward(declared);
  if (test_case.format == kOpaqueFormat) {
    return BadArgument("an opaque case cannot be padded, since nothing is known of its format");
  }
  Result<std::unique_ptr<Format>> format = ChooseFormatOf(test_case, subject, scaling.grammar);
  if (!format) {
    const ErrorCause cause = format.error().cause;
    if (cause != ErrorCause::kBrokenSubject && cause != ErrorCause::kUnsupported)
      return Forward(format);
    return Scaled{
        cause == ErrorCause::kUnsupported ? Scaled::Status::kUntested : Scaled::Status::kBroken,
        format.error().message};
  }
  Checker checker(subject, std::move(*format));
  const Verdict verdict = checker.Check(test_case);
  if (verdict.status == Verdict::Status::kBroken)
    return Scaled{Scaled::Status::kBroken, verdict.message};
  if (verdict.status == Verdict::Status::kRefused || verdict.status == Verdict::Status::kSkipped) {
    return BadArgument("the reader does not take the case: " + verdict.message);
  }
  if (!verdict.failures.empty() && verdict.failures.back().oracle == Oracle::kOffsets) {
    return BadArgument("only the case's offsets are wrong, and a large file's are not compared");
  }
  Result<Scaled> scaled = verdict.failures.empty()
                              ? Scaled{Scaled::Status::kCasePasses}
                              : Scaler(checker, small, scaling).Run(verdict.failures.back());
  std::vector<Failure> of_format = checker.format().TakeFailures();
  // Beside a case that fails, another small one that always does is no news.
  std::erase_if(of_format, [&](const Failure& failure) {
    return !verdict.failures.empty() && !checker.Check(failure.failing).failures.empty();
  });
  if (of_format.empty() || !scaled || scaled->status == Scaled::Status::kFails ||
      scaled->status == Scaled::Status::kBroken) {
    return scaled;
  }
  return Scaled{.status = Scaled::Status::kFailsElsewhere,
                .other = Finding{.failure = of_format.front(),
                                 .stage = "probe",
                                 .is_private = small.is_private && can.writes}};
}

}  // namespace splitcheck

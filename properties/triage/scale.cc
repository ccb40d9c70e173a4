#include <algorithm>
#include <bit>

#include "properties/check/splitting.h"
#include "properties/triage/file_reading.h"
#include "properties/triage/padding.h"
#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/stop.h"
#include "splitcheck/properties/triage.h"

namespace splitcheck {
namespace {

// One way to pad a case, at any size.
struct Recipe {
  std::vector<std::uint64_t> cuts;  // Those of the small case that are to fall on boundaries.
  std::uint64_t at = 0;             // Where the padding before the first of them goes.
  bool as_records = true;           // Or else as letters inside a record.
  bool with_tail = true;            // Planners leave a short last split to the one before it.
  bool keeps_buffer_size = false;
};

std::optional<Case> Padded(const Case& small, const Padding& padding, const Recipe& recipe,
                           std::uint64_t split_size) {
  Case padded{.options = small.options, .splitting = SplitSize{split_size}};
  if (!recipe.keeps_buffer_size) padded.options.buffer_size = 0;
  std::string& content = padded.content;
  std::uint64_t copied = 0;
  for (const std::uint64_t cut : recipe.cuts) {
    const bool first = cut == recipe.cuts.front();
    const std::uint64_t at = first ? recipe.at : cut;
    const std::uint64_t missing = split_size - 1 - (content.size() + cut - copied - 1) % split_size;
    const auto filler =
        first && recipe.as_records ? padding.Records(missing) : padding.Letters(missing);
    if (!filler) return std::nullopt;
    content.append(small.content, copied, at - copied).append(*filler);
    content.append(small.content, at, cut - at);
    copied = cut;
  }
  content.append(small.content, copied);
  if (!recipe.with_tail) return padded;
  if (!content.ends_with(padding.terminator())) content += padding.terminator();
  content += padding.Records(split_size / 16 * 2 + 64).value_or("");
  return padded;
}

// The most natural files first.
std::vector<Recipe> RecipesFor(const Case& failing) {
  constexpr std::size_t kMostCuts = 16;
  constexpr std::uint64_t kMostPlaces = 32;
  std::vector<std::uint64_t> cuts = CutsOf(failing.splitting, failing.content.size());
  cuts.resize(std::min(cuts.size(), kMostCuts));
  std::vector<std::vector<std::uint64_t>> choices;
  choices.reserve(2 * cuts.size());
  for (const std::uint64_t cut : cuts) choices.push_back({cut});
  for (std::size_t i = 1; i < cuts.size(); ++i) choices.push_back({cuts[i - 1], cuts[i]});

  std::vector<Recipe> recipes;
  for (const bool keeps_buffer_size : {false, true}) {
    if (keeps_buffer_size && failing.options.buffer_size == 0) break;
    for (const bool with_tail : {true, false}) {
      for (const bool as_records : {true, false}) {
        for (const std::vector<std::uint64_t>& chosen : choices) {
          for (std::uint64_t at = 0; at <= std::min(chosen.front(), kMostPlaces); ++at) {
            recipes.push_back({chosen, at, as_records, with_tail, keeps_buffer_size});
          }
        }
      }
    }
  }
  return recipes;
}

// Writes `padded` beside `output`, and moves it there if the subject misreads it.
Result<Scaled> Confirm(Checker& checker, Case padded, std::uint64_t split_size,
                       const std::filesystem::path& output) {
  Scaled scaled{.file_size = padded.content.size(), .options = padded.options};
  std::filesystem::path trial = output;
  trial.replace_filename("unconfirmed-" + output.filename().string());
  if (auto written = WriteFileAtomically(trial, std::exchange(padded.content, {})); !written) {
    return Forward(written);
  }
  if (const auto file = RealFile::Open(trial, padded.options, checker.dialect())) {
    const FileReading reading = ReadAtSize(checker.subject(), **file, split_size);
    scaled.message = reading.message;
    if (reading.outcome == Outcome::kBroken) scaled.status = Scaled::Status::kBroken;
    if (IsWrong(reading, **file) && !StopRequested()) {
      scaled.status = Scaled::Status::kFails;
      scaled.message = Describe(reading, **file, split_size);
    }
  }
  std::error_code error;
  if (scaled.status == Scaled::Status::kFails) std::filesystem::rename(trial, output, error);
  std::filesystem::remove(trial);
  if (error) return tl::unexpected(InFile(output, {ErrorCause::kIo, 0, error.message()}));
  return scaled;
}

}  // namespace

Result<Scaled> Scale(Subject& subject, const Case& small, std::uint64_t split_size,
                     const std::filesystem::path& output) {
  constexpr std::size_t kMostFullTrials = 6;
  if (split_size == 0 || split_size > kLargestScale) {
    return BadArgument("the split size must be from 1 byte to 1 GiB");
  }
  if (small.options.codec != Codec::kNone || small.hole || small.handoff) {
    return BadArgument("only an uncompressed case with no hole or handoff can be padded");
  }
  if (auto declared = CheckDeclared(subject.capabilities(), small.options); !declared) {
    return Forward(declared);
  }
  const ProbeResult probed = Probe(subject);
  if (probed.broken) return Scaled{Scaled::Status::kBroken, *probed.broken};
  Checker checker(subject, probed.dialect);
  const Verdict verdict = checker.Check(small);
  if (verdict.failures.empty()) return Scaled{Scaled::Status::kCasePasses, verdict.message};
  const Failure& failure = verdict.failures.back();
  if (failure.oracle == Oracle::kModel)
    return Confirm(checker, failure.failing, split_size, output);

  // A full-size trial is dear, so the recipes are first tried at a small size.
  const Padding padding(small.content, small.options, probed.dialect);
  const std::uint64_t trial_size =
      std::min(split_size, std::bit_ceil(std::max<std::uint64_t>(4 * small.content.size(), 4096)));
  Scaled last;
  std::size_t full_trials = 0;
  for (const Recipe& recipe : RecipesFor(failure.failing)) {
    if (StopRequested() || full_trials == kMostFullTrials) break;
    const std::optional<Case> trial = Padded(small, padding, recipe, trial_size);
    if (!trial) continue;
    const Verdict again = checker.Check(*trial);
    const auto is_alike = [&](const Failure& one) {
      return (one.kind <= FailureKind::kError) == (failure.kind <= FailureKind::kError);
    };
    if (std::ranges::none_of(again.failures, is_alike)) continue;
    std::optional<Case> full = Padded(small, padding, recipe, split_size);
    if (!full) continue;
    ++full_trials;
    Result<Scaled> scaled = Confirm(checker, std::move(*full), split_size, output);
    if (!scaled || scaled->status != Scaled::Status::kNoneFails) return scaled;
    last = *scaled;
  }
  return last;
}

}  // namespace splitcheck

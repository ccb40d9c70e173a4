#include <algorithm>
#include <bit>

#include "file_reading.h"
#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/padding.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/real_files.h"
#include "splitcheck/properties/splitting.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck {
namespace {

enum class Filler {
  kRecords,
  kLetters,  // Inside a record.
  kCopies,   // Of the byte beside the padding, such as a run of empty lines.
  kNothing,
};

// One way to pad a case, at any size.
struct Recipe {
  std::vector<std::uint64_t> cuts;  // Those of the small case that are to fall on boundaries.
  std::uint64_t at = 0;             // Where the padding before the first of them goes.
  Filler head = Filler::kRecords;
  Filler tail = Filler::kRecords;  // Planners leave a short last split to the one before it.
  bool whole_tail = false;         // Some planners cut where we mean only if all splits are equal.
  bool keeps_buffer_size = false;
};

std::optional<std::string> Fill(const Padding& padding, Filler filler, std::uint64_t length,
                                char neighbour) {
  if (filler == Filler::kRecords) return padding.Records(length);
  if (filler == Filler::kLetters) return padding.Letters(length);
  return std::string(filler == Filler::kCopies ? length : 0, neighbour);
}

std::optional<Case> Padded(const Case& small, const Padding& padding, const Recipe& recipe,
                           std::uint64_t split_size) {
  Case padded{.options = small.options, .splitting = SplitSize{split_size}};
  if (!recipe.keeps_buffer_size) padded.options.Erase(Name(Option::kBufferSize));
  std::string& content = padded.content;
  const auto missing_at = [&](std::uint64_t size) {
    return split_size - 1 - (size - 1) % split_size;
  };
  std::uint64_t copied = 0;
  for (const std::uint64_t cut : recipe.cuts) {
    const bool first = cut == recipe.cuts.front();
    const std::uint64_t at = first ? recipe.at : cut;
    const auto filler = Fill(padding, first ? recipe.head : Filler::kLetters,
                             missing_at(content.size() + cut - copied), small.content[at]);
    if (!filler) return std::nullopt;
    content.append(small.content, copied, at - copied).append(*filler);
    content.append(small.content, at, cut - at);
    copied = cut;
  }
  content.append(small.content, copied);
  if (recipe.tail == Filler::kRecords && !content.ends_with(padding.terminator())) {
    content += padding.terminator();
  }

  const std::uint64_t length =
      recipe.whole_tail ? missing_at(content.size()) : split_size / 16 * 2 + 64;
  content += Fill(padding, recipe.tail, length, content.back()).value_or("");
  return padded;
}

// The most natural files first.
std::vector<Recipe> RecipesFor(const Case& failing, Drive drive) {
  constexpr std::size_t kMostCuts = 16;
  constexpr std::uint64_t kMostPlaces = 32;
  std::vector<std::uint64_t> cuts = CutsOf(failing.splitting, failing.content.size());
  cuts.resize(std::min(cuts.size(), kMostCuts));
  std::vector<std::vector<std::uint64_t>> choices;
  choices.reserve(2 * cuts.size());
  for (const std::uint64_t cut : cuts) choices.push_back({cut});
  for (std::size_t i = 1; i < cuts.size(); ++i) choices.push_back({cuts[i - 1], cuts[i]});

  std::vector<Recipe> recipes;
  const auto add_places = [&](Recipe recipe) {
    for (const std::vector<std::uint64_t>& chosen : choices) {
      recipe.cuts = chosen;
      for (recipe.at = 0; recipe.at <= std::min(chosen.front(), kMostPlaces); ++recipe.at) {
        recipes.push_back(recipe);
      }
    }
  };
  for (const bool keeps_buffer_size : {false, true}) {
    if (keeps_buffer_size && failing.options.Find(Name(Option::kBufferSize)) == nullptr) break;
    for (const Filler head : {Filler::kRecords, Filler::kLetters, Filler::kCopies}) {
      for (const Filler tail : {Filler::kRecords, Filler::kNothing, Filler::kLetters}) {
        if (drive != Drive::kCount) add_places({{}, 0, head, tail, false, keeps_buffer_size});
        if (drive != Drive::kRanges && tail != Filler::kNothing) {
          add_places({{}, 0, head, tail, true, keeps_buffer_size});
        }
      }
    }
  }
  return recipes;
}

struct Tried {
  Scaled scaled;
  bool is_error = false;  // It fails by a crash, a hang or an error, and not by its records.
};

Tried TryFile(Checker& checker, const std::filesystem::path& path, const Settings& options,
              std::uint64_t split_size, const std::stop_token& stop) {
  Scaled scaled{.options = options};
  const auto file =
      RealFile::Open(path, ToReadOptions(options), *checker.format().DialectOf({}), stop);
  if (!file) return {scaled};
  scaled.file_size = (*file)->stored().size();
  SettleReading(checker.subject(), **file);
  const FileReading reading = ReadAtSize(checker.subject(), **file, split_size);
  scaled.message = reading.message;
  if (reading.outcome == Outcome::kBroken) scaled.status = Scaled::Status::kBroken;
  if (IsWrong(reading, **file) && !stop.stop_requested()) {
    scaled.status = Scaled::Status::kFails;
    scaled.message = Describe(reading, **file, split_size);
    if (!reading.message.empty()) scaled.message += ": " + reading.message;
  }
  return {scaled, reading.outcome != Outcome::kOk};
}

// Writes `padded` beside `output`, and moves it there if the subject misreads it.
Result<Scaled> Confirm(Checker& checker, Case padded, std::uint64_t split_size,
                       const std::filesystem::path& output, const std::stop_token& stop) {
  std::filesystem::path trial = output;
  trial.replace_filename("unconfirmed-" + output.filename().string());
  if (auto written = WriteFileAtomically(trial, std::exchange(padded.content, {})); !written) {
    return Forward(written);
  }
  Scaled scaled = TryFile(checker, trial, padded.options, split_size, stop).scaled;
  std::error_code error;
  if (scaled.status == Scaled::Status::kFails) std::filesystem::rename(trial, output, error);
  std::filesystem::remove(trial);
  if (error) return tl::unexpected(InFile(output, {ErrorCause::kIo, 0, error.message()}));
  return scaled;
}

}  // namespace

Result<Scaled> Scale(Subject& subject, const Case& small, std::uint64_t split_size,
                     const std::filesystem::path& output, const std::stop_token& stop) {
  constexpr std::size_t kMostFullTrials = 6;
  if (split_size == 0 || split_size > kLargestScale) {
    return BadArgument("the split size must be from 1 byte to 1 GiB");
  }
  if (small.codec() != Codec::kNone || small.hole || small.handoff) {
    return BadArgument("only an uncompressed case with no hole or handoff can be padded");
  }
  if (auto declared = CheckDeclared(subject.capabilities(), small.options); !declared) {
    return Forward(declared);
  }
  const ProbeResult probed = Probe(subject);
  if (probed.broken) return Scaled{Scaled::Status::kBroken, *probed.broken};
  Checker checker(subject, probed.dialect);
  const Verdict verdict = checker.Check(small);
  if (verdict.status == Verdict::Status::kBroken)
    return Scaled{Scaled::Status::kBroken, verdict.message};
  if (verdict.status == Verdict::Status::kRefused || verdict.status == Verdict::Status::kSkipped) {
    return BadArgument("the reader does not take the case: " + verdict.message);
  }
  if (verdict.failures.empty()) return Scaled{Scaled::Status::kCasePasses, verdict.message};
  const Failure& failure = verdict.failures.back();
  if (failure.oracle == Oracle::kOffsets) {
    return BadArgument("only the case's offsets are wrong, and a large file's are not compared");
  }
  const std::vector<Recipe> recipes = RecipesFor(failure.failing, subject.capabilities().drive);
  // With no cut to move, the case is tried as it stands.
  if (failure.oracle == Oracle::kModel || recipes.empty()) {
    return Confirm(checker, failure.failing, split_size, output, stop);
  }

  // A full-size trial is dear, so the recipes are first tried at a small size.
  const Padding padding(small.content, ToReadOptions(small.options), probed.dialect);
  const std::uint64_t trial_size =
      std::min(split_size, std::bit_ceil(std::max<std::uint64_t>(4 * small.content.size(), 4096)));

  Scaled last;
  std::size_t full_trials = 0;
  for (const Recipe& recipe : recipes) {
    if (stop.stop_requested() || full_trials == kMostFullTrials) break;
    const std::optional<Case> trial = Padded(small, padding, recipe, trial_size);
    if (!trial) continue;
    const StoredFile stored(*trial);
    Result<std::filesystem::path> path = stored.Path();
    if (!path) return Forward(path);
    const auto [tried, is_error] = TryFile(checker, *path, trial->options, trial_size, stop);
    if (tried.status == Scaled::Status::kBroken) return tried;
    if (tried.status != Scaled::Status::kFails ||
        is_error != (failure.kind <= FailureKind::kError)) {
      continue;
    }
    std::optional<Case> full = Padded(small, padding, recipe, split_size);
    if (!full) continue;
    ++full_trials;
    Result<Scaled> scaled = Confirm(checker, std::move(*full), split_size, output, stop);
    if (!scaled || scaled->status != Scaled::Status::kNoneFails) return scaled;
    last = *scaled;
  }
  return last;
}

}  // namespace splitcheck

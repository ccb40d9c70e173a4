#include "recipes.h"

#include <algorithm>

#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/splitting.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck {
namespace {

using Filler = PaddingRecipe::Filler;

// The file of `test_case` that holds the byte before `offset`.
Range FileBefore(const Case& test_case, std::uint64_t offset) {
  const std::vector<Range> files = test_case.Files();
  const auto file = std::ranges::find_if(files, [&](Range one) { return one.end() >= offset; });
  return file == files.end() ? files.back() : *file;
}

std::uint64_t MissingAt(const Case& test_case, std::uint64_t offset, std::uint64_t split_size) {
  const std::uint64_t in_file = offset - FileBefore(test_case, offset).start;
  return (split_size - in_file % split_size) % split_size;
}

std::optional<Case> Filled(Format& format, const Case& test_case, std::uint64_t at,
                           std::uint64_t length, Filler filler) {
  if (length == 0 || filler == Filler::kNothing) return test_case;
  if (filler != Filler::kCopies) {
    const Pad pad{at, length,
                  filler == Filler::kRecords ? Pad::Filler::kRecords : Pad::Filler::kInsideRecord};
    return format.Padded(test_case, {&pad, 1});
  }
  if (at >= test_case.content.size()) return std::nullopt;
  const std::string run(length, test_case.content[at]);
  const Edit edit{at, 0, run};
  return format.Edited(test_case, {&edit, 1});
}

std::optional<Case> WithTail(Format& format, const Case& padded, std::uint64_t cut,
                             const PaddingRecipe& recipe, std::uint64_t split_size) {
  const std::uint64_t end = FileBefore(padded, cut).end();
  const std::uint64_t length =
      recipe.whole_tail ? MissingAt(padded, end, split_size) : split_size / 16 * 2 + 64;
  return Filled(format, padded, end, length, recipe.tail);
}

// In the content. With several files each is cut on its own, and its end counts as a cut.
std::vector<std::uint64_t> CutsIn(const Case& failing) {
  constexpr std::size_t kMostCuts = 16;
  std::vector<std::uint64_t> cuts;
  for (const Range file : failing.Files()) {
    for (const std::uint64_t cut : CutsOf(failing.splitting, file.length)) {
      cuts.push_back(file.start + cut);
    }
    if (!failing.file_ends.empty() && file.length != 0) cuts.push_back(file.end());
  }
  cuts.resize(std::min(cuts.size(), kMostCuts));
  return cuts;
}

// Where padding may go that moves `cut`: the starts of records first, and then the nearest bytes.
std::vector<std::uint64_t> PlacesBefore(std::uint64_t cut, const Case& failing,
                                        const Outline& outline) {
  constexpr std::size_t kMostOfAKind = 24;
  const std::uint64_t start = FileBefore(failing, cut).start;
  std::vector<std::uint64_t> places = {start};
  const auto add = [&](std::uint64_t place, std::size_t most) {
    if (place < start || place > cut || places.size() >= most) return;
    if (std::ranges::count(places, place) == 0) places.push_back(place);
  };
  for (const Range record : outline.records) add(record.start, kMostOfAKind);
  for (std::uint64_t place = cut - std::min<std::uint64_t>(cut, kMostOfAKind); place <= cut;
       ++place) {
    add(place, 3 * kMostOfAKind);
  }
  return places;
}

}  // namespace

std::optional<Case> Padded(Format& format, const Case& failing, const PaddingRecipe& recipe,
                           std::uint64_t split_size) {
  std::optional<Case> padded = failing;
  padded->read_sizes.clear();
  padded->overshoot = 0;
  if (!recipe.keeps_buffer_size) padded->options.Erase(Name(Option::kBufferSize));
  std::uint64_t cut = 0;
  for (std::size_t i = 0; padded && i < recipe.cuts.size(); ++i) {
    cut = recipe.cuts[i] + padded->content.size() - failing.content.size();
    const std::uint64_t length = MissingAt(*padded, cut, split_size);
    const Case before = std::move(*padded);
    const auto filled = [&](std::uint64_t asked) {
      return i == 0 ? Filled(format, before, recipe.at, asked, recipe.head)
                    : Filled(format, before, cut, asked, Filler::kLetters);
    };
    padded = filled(length);
    const std::uint64_t growth = padded ? padded->content.size() - before.content.size() : 0;
    if (recipe.by_growth && growth != length && growth < 2 * length) {
      padded = filled(2 * length - growth);
    }
    cut += length;
  }
  if (padded && recipe.tail != Filler::kNothing) {
    padded = WithTail(format, *padded, cut, recipe, split_size);
  }
  if (padded) padded->splitting = SplitSize{split_size};
  return padded;
}

std::vector<PaddingRecipe> RecipesFor(Format& format, const Case& failing) {
  const Drive drive = format.space().capabilities.drive;
  const std::vector<std::uint64_t> cuts = CutsIn(failing);
  std::vector<std::vector<std::uint64_t>> choices;
  choices.reserve(2 * cuts.size());
  for (const std::uint64_t cut : cuts) choices.push_back({cut});
  for (std::size_t i = 1; i < cuts.size(); ++i) choices.push_back({cuts[i - 1], cuts[i]});

  const Outline outline = format.OutlineOf(failing);
  std::vector<PaddingRecipe> recipes;
  const auto add_places = [&](PaddingRecipe recipe) {
    for (const std::vector<std::uint64_t>& chosen : choices) {
      recipe.cuts = chosen;
      for (const std::uint64_t place : PlacesBefore(chosen.front(), failing, outline)) {
        recipe.at = place;
        recipes.push_back(recipe);
        if (format.space().capabilities.writes) recipes.emplace_back(recipe).by_growth = true;
      }
    }
  };
  for (const bool keeps_buffer_size : {false, true}) {
    if (keeps_buffer_size && failing.options.Find(Name(Option::kBufferSize)) == nullptr) break;
    for (const Filler head : {Filler::kRecords, Filler::kLetters, Filler::kCopies}) {
      for (const Filler tail : {Filler::kRecords, Filler::kNothing, Filler::kLetters}) {
        if (drive != Drive::kCount) add_places({{}, 0, head, tail, false, keeps_buffer_size});
        if (!DriverOf(drive).traits.takes_cuts && tail != Filler::kNothing) {
          add_places({{}, 0, head, tail, true, keeps_buffer_size});
        }
      }
    }
  }
  return recipes;
}

}  // namespace splitcheck

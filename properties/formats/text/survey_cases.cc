#include "survey_cases.h"

#include <array>

#include "exhaustive_cases.h"
#include "small_files.h"
#include "splitcheck/properties/random_case.h"
#include "splitcheck/properties/runs.h"
#include "splitcheck/properties/vocabulary.h"

namespace splitcheck {
namespace {

// With a cut at every byte, each record is both the first and the last of a split.
Case Finished(Format& format, bool first_pass, Random& random, Case test_case) {
  if (first_pass) {
    test_case.splitting = SplitSize{test_case.codec() == Codec::kNone ? 1U : 16U};
  } else {
    CompleteAtRandom(format, random, test_case);
  }
  return test_case;
}

// A run of oddities: each alone, first, last and inside a record.
Case OddityCase(Format& format, const TextSpace& space, std::uint64_t ordinal, Random& random) {
  constexpr std::size_t kRun = 16;
  const bool first_pass =
      ordinal * kRun < Vocabulary(space.pinned_values, space.dialect).oddities().size();
  ReadOptions options = first_pass ? space.pinned_values : RandomOptions(space, random);
  const Vocabulary vocabulary(options, space.dialect);
  const std::string end =
      first_pass ? vocabulary.Plainest() : random.Pick(vocabulary.terminators());
  std::string text;
  for (std::size_t i = ordinal * kRun; i < (ordinal + 1) * kRun; ++i) {
    const std::string& oddity = vocabulary.oddities()[i % vocabulary.oddities().size()];
    for (const std::string& record : vocabulary.RecordsWith(oddity, 1)) (text += record) += end;
  }
  return Finished(format, first_pass, random,
                  TextFile(space, options, vocabulary.Encoded(std::move(text))));
}

// One oddity at both ends of the file.
Case FileEndsCase(Format& format, const TextSpace& space, std::uint64_t ordinal, Random& random) {
  constexpr std::uint64_t kForms = 3;
  constexpr std::uint64_t kLikeliest = 100;
  const bool first_pass = ordinal < kForms * kLikeliest;
  ReadOptions options = first_pass ? space.pinned_values : RandomOptions(space, random);
  const Vocabulary vocabulary(options, space.dialect);
  const std::string end =
      first_pass ? vocabulary.Plainest() : random.Pick(vocabulary.terminators());
  const auto [first, alone, inside, last] = vocabulary.RecordsWith(
      first_pass ? vocabulary.oddities()[ordinal / kForms] : vocabulary.RandomOddity(random), 1);
  const std::array<std::string, kForms> forms = {first + end + inside + end + last,
                                                 alone + end + first + end + alone,
                                                 last + end + last + end + alone + end};
  return Finished(format, first_pass, random,
                  TextFile(space, options, vocabulary.Encoded(forms.at(ordinal % kForms))));
}

// The exhaustive stage's tokens, so many that most short strings are among them; or one short
// string of them over and over.
Case TokenCase(Format& format, const TextSpace& space, std::uint64_t ordinal, Random& random) {
  ReadOptions options = ordinal < 2 ? space.pinned_values : RandomOptions(space, random);
  const std::vector<std::string_view> delimiters = ListedDelimiters(space);
  ReadOptions listed = space.pinned_values;
  if (ordinal % 2 == 1 && ordinal / 2 < delimiters.size())
    listed.delimiter = delimiters[ordinal / 2];
  const bool is_listed = listed != space.pinned_values && Validate(listed);
  if (is_listed) options = listed;

  const std::vector<std::string> tokens = TokensFor(options, space.dialect);
  const bool repeats = ordinal % 4 == 2;
  std::string text;
  for (std::uint64_t n = repeats ? random.Between(1, 5) : random.Between(20, 100); n > 0; --n) {
    text += random.Pick(tokens);
  }
  text = Repeat(text, repeats ? 3 + random.Skewed(40) : 1);
  return Finished(format, ordinal == 0 || is_listed, random, TextFile(space, options, text));
}

// The codecs that the search may use.
std::vector<Codec> CodecsOf(const TextSpace& space) {
  if (space.Varies(Option::kCodec)) return space.capabilities.codecs;
  if (space.pinned_values.codec == Codec::kNone) return {};
  return {space.pinned_values.codec};
}

// Two records under each codec, with a member or a block that ends at each sort of place, or is
// empty there. Later files are random.
Case LayoutCase(Format& format, const TextSpace& space, std::uint64_t ordinal, Random& random) {
  const std::vector<Codec> codecs = CodecsOf(space);
  ReadOptions options = space.pinned_values;
  options.codec = codecs[ordinal % codecs.size()];
  if (!Validate(options)) options = space.pinned_values;
  const Vocabulary vocabulary(options, space.dialect);
  const std::string end = vocabulary.Encoded(vocabulary.terminators().front());
  const std::string& letters = vocabulary.letters();
  const std::string first = vocabulary.Encoded(letters.substr(0, 2)) + end;
  Case file = TextFile(space, options, first + vocabulary.Encoded(letters.substr(2, 2)) + end);

  std::vector<Case> listed;
  const std::uint64_t middle = first.size();
  using Ends = std::vector<std::uint64_t>;
  for (const Ends& ends : {Ends{0}, Ends{middle}, Ends{middle - 1}, Ends{1}, Ends{middle, middle},
                           Ends{1, 1}, Ends{file.content.size()}}) {
    listed.emplace_back(file).layout.member_ends = ends;
    if (ends.size() == 1) listed.emplace_back(file).layout.block_ends = ends;
  }
  for (const std::uint64_t marker : kBzip2Markers) {
    if (options == ReadOptions{.codec = Codec::kBzip2})
      AppendMarkerLookalike(marker, listed.emplace_back(file));
  }
  if (ordinal / codecs.size() >= listed.size()) {
    return Finished(format, /*first_pass=*/false, random, SmallFile(space, options, random));
  }
  file = std::move(listed[ordinal / codecs.size()]);
  file.splitting = SplitSize{1};
  return file;
}

}  // namespace

std::vector<Survey> TextSurveys(Format& format, const TextSpace& space) {
  const auto bound = [&](auto* make) {
    return std::bind_front(make, std::ref(format), std::cref(space));
  };
  std::vector<Survey> surveys = {
      {0.04, bound(OddityCase)}, {0.06, bound(FileEndsCase)}, {0.08, bound(TokenCase)}};
  if (!CodecsOf(space).empty()) surveys.push_back({0.06, bound(LayoutCase)});
  if (TakesHoles(space)) {
    surveys.push_back(
        {0.05, [&](std::uint64_t, Random& random) { return HoleCase(space, random); }});
  }
  return surveys;
}

}  // namespace splitcheck

#include "mutator.h"

#include <algorithm>
#include <array>

#include "splitcheck/properties/case_edits.h"
#include "splitcheck/properties/random_case.h"
#include "splitcheck/properties/text_options.h"
#include "splitcheck/properties/vocabulary.h"

namespace splitcheck::fuzz {
namespace {

// Changes a case. A raw input then holds all of it, and a drawn one its cuts and a pad.
class Mutation {
 public:
  using Change = void (Mutation::*)();

  static void Apply(Change change, Format& format, Random& random, Input& input) {
    if (input.drawn) input.pad = {};  // Cuts are counted before it.
    std::optional<Case> test_case = CaseOf(input, format);
    if (!test_case) return;
    (Mutation(format, random, input, *test_case).*change)();
    if (!input.drawn) input = RawInput(std::move(*test_case));
  }

  void MoveCutOntoMark() {
    if (!std::holds_alternative<Cuts>(case_.splitting)) case_.splitting = Cuts{};
    Replace(std::get<Cuts>(case_.splitting).at, case_.codec() != Codec::kNone
                                                    ? random_.Below(case_.content.size() + 100)
                                                    : NearAMark());
    input_.fields.splitting = case_.splitting;
  }

  // Moves the buffer's edge to a mark, or the mark to a vector's edge.
  void SlideToEdge() {
    const std::uint64_t at = NearAMark();
    const SearchSpace& space = format_.space();
    if (!input_.drawn && space.Varies(Option::kBufferSize) && random_.Percent(40)) {
      case_.options.Set({std::string(Name(Option::kBufferSize)), Setting::Type::kSize, at});
    } else if (!input_.drawn && space.capabilities.short_reads && random_.Percent(30)) {
      case_.read_sizes = {at, 1 + random_.Below(3)};
    } else {
      Slide(at, random_.OneOf({16, 32, 64}));
    }
  }

  void SlideFar() { Slide(NearAMark(), std::uint64_t{1} << random_.Between(8, 16)); }

  // The rest are for raw inputs. In a drawn one, new choices do the same.

  void SpliceToken() {
    const ReadOptions options = ToReadOptions(case_.options);
    const Dialect dialect = *format_.DialectOf(case_);
    const Vocabulary vocabulary(options, dialect);
    const auto& misses = vocabulary.near_misses();
    std::string token = random_.Percent(20) ? vocabulary.RandomOddity(random_)
                        : !misses.empty() && random_.Percent(45)
                            ? random_.Pick(misses)
                            : random_.Pick(vocabulary.terminators());
    if (options.quote && random_.Percent(50)) token = vocabulary.Quoted(token);
    std::uint64_t at = random_.Percent(50) ? NearAMark() : random_.Between(0, case_.content.size());
    if (random_.Percent(5)) at = 0, token = kUtf8Bom;
    token = vocabulary.Encoded(token);
    const Edit edit{at - at % vocabulary.unit(), 0, token};
    case_ = WithEdits(case_, {&edit, 1});
  }

  void RecutMembers() {
    if (case_.codec() == Codec::kNone) return SpliceToken();
    Replace(random_.Percent(50) ? case_.layout.member_ends : case_.layout.block_ends, NearAMark());
  }

  void RedrawConditions() {
    DrawReadConditions(format_.space(), random_, case_.content.size(), 1, case_);
    if (!random_.Percent(50)) return;
    for (const Setting& option : format_.DrawOptions(random_)) case_.options.Set(option);
  }

  void CutDown() {
    constexpr std::size_t kKept = 40;
    const std::size_t kept = random_.Below(std::min(kKept, case_.content.size() + 1));
    const Edit edit{random_.Between(0, kept), case_.content.size() - kept, ""};
    case_ = WithEdits(case_, {&edit, 1});
  }

 private:
  Mutation(Format& format, Random& random, Input& input, Case& test_case)
      : format_(format), random_(random), input_(input), case_(test_case) {}

  std::uint64_t NearAMark() {
    return NearMark(format_.OutlineOf(case_), case_.content.size(), random_);
  }

  void Slide(std::uint64_t at, std::uint64_t edge) {
    const Pad pad{0, (edge - at % edge) % edge, Pad::Filler::kInsideRecord};
    if (input_.drawn) {
      input_.pad = {random_.Between(0, at), pad.length,
                    random_.OneOf({Pad::Filler::kRecords, Pad::Filler::kInsideRecord})};
    } else if (std::optional<Case> padded = format_.Padded(case_, {&pad, 1})) {
      case_ = std::move(*padded);
    }
  }

  void Replace(std::vector<std::uint64_t>& offsets, std::uint64_t offset) {
    if (!offsets.empty() && random_.Percent(60)) {
      offsets[random_.Below(offsets.size())] = offset;
    } else {
      offsets.push_back(offset);
    }
    std::ranges::sort(offsets);
  }

  Format& format_;
  Random& random_;
  Input& input_;
  Case& case_;
};

// Keeps some of the first choices, and makes the rest anew.
void Redraw(Format& format, Random& random, Input& input) {
  constexpr std::uint64_t kMostNewChoices = 300;
  input.body.resize(input.drawn && random.Percent(70) ? random.Between(0, input.body.size()) : 0);
  input = {.drawn = true, .body = std::move(input.body)};
  const std::uint64_t count =
      HasRawInputs(format) ? kMostNewChoices : random.Below(kMostNewChoices);
  for (std::uint64_t i = 0; i < count; ++i) input.body += static_cast<char>(random.Below(256));
  if (!HasRawInputs(format)) return;
  // Raw bytes are quicker to run, and the engine can change them; but they cannot hold a hole.
  std::optional<Case> drawn = CaseOf(input, format);
  if (drawn && !drawn->hole) input = RawInput(std::move(*drawn));
}

// Each larger scale is drawn less often, so that all take about the same time. A shape's first
// files are its most telling.
Input RandomLargeInput(Random& random) {
  const std::uint8_t bits = random.Percent(50) ? 11 : random.Percent(85) ? 14 : 17;
  const std::uint8_t ordinal = random.Below(random.Percent(50) ? 4 : 256);
  const std::uint8_t shape = random.Below(256);
  std::string seed;
  while (seed.size() < sizeof(std::uint64_t)) seed += static_cast<char>(random.Below(256));
  return LargeInput(shape, bits, ordinal, std::move(seed));
}

}  // namespace

bool BalanceLength(Format& format, Random& random, Input& input) {
  if (random.Below(250) == 0) return input = RandomLargeInput(random), true;
  if (MakeSmall(input)) return true;
  if (random.Below(2000) == 0)
    return Mutation::Apply(&Mutation::SlideFar, format, random, input), true;
  constexpr std::uint64_t kCheap = 40;
  if (random.Between(0, input.pad.length + (input.drawn ? 0 : input.body.size())) <= kCheap) {
    return false;
  }
  input.pad = {};
  if (!input.drawn) Mutation::Apply(&Mutation::CutDown, format, random, input);
  return true;
}

void MutateInput(Format& format, Random& random, Input& input) {
  constexpr std::array kChanges = {&Mutation::MoveCutOntoMark, &Mutation::SlideToEdge,
                                   &Mutation::SpliceToken, &Mutation::RecutMembers,
                                   &Mutation::RedrawConditions};
  constexpr std::size_t kForDrawn = 2;
  MakeSmall(input);
  if (random.Percent(input.drawn ? 50 : 10)) return Redraw(format, random, input);
  Mutation::Apply(kChanges.at(random.Below(input.drawn ? kForDrawn : kChanges.size())), format,
                  random, input);
}

}  // namespace splitcheck::fuzz

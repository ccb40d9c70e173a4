#include "large_shapes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <string>

#include "splitcheck/properties/large_layouts.h"

namespace splitcheck {

enum class Recipe {
  kLongLastRecordUnterminated,
  kLongFirstRecordOfOddities,

  kEveryTokenOnEdges,
  kTokenAstrideEdges,
  kCharacterAstrideEdges,
  kOdditiesOnEdges,
  kFileEndsOnEdge,
  kTokensEndOnEdges,
  kEdgesFromSplitStart,
  kEdgesFromByteBeforeSplit,
  kDecimalSplitsPlusOne,
  kDecimalSplits,

  kRoundTexts,
  kRoundLines,  // With their terminators.
  kRoundTextsMinusOne,
  kRoundTextsPlusOne,

  kRoundSplits,
  kRoundSplitsMinusOne,
  kRoundSplitsPlusOne,

  kLargestCountPlusThree,
  kLargestCount,
  kEveryCount,
  kLargestCountPlusOne,
  kEveryCountPlusOne,
  kLargestCountMinusOne,
  kEveryCountMinusOne,

  kRunOfLikeliestToken,
  kRunOfNextToken,
  kRunWithPrimePeriod,

  kSplitsOfTinyRecords,
  kSplitsOfShortRecords,

  kOdditiesInOrder,
  kOdditiesFromAnywhere,
};

namespace {

using enum Recipe;

struct Placed {
  std::string token;
  std::uint64_t phase = 0;  // How many of its bytes come before the edge.
};

// What lies on the edges of buffers and splits in one file.
struct EdgePlan {
  // The edges of a buffer of any size meet these from the first one on.
  std::vector<Placed> tokens;
  std::uint64_t split_size = 0;
  // Edges are the multiples of either stride, from the origin.
  std::array<std::uint64_t, 2> strides = {};
  // None: the origin is the file's start. Otherwise it is this far before each split's.
  std::optional<std::uint64_t> step_back;
};

}  // namespace

class ShapeWriter {
 public:
  ShapeWriter(std::uint64_t scale, std::optional<Recipe> recipe, const ReadOptions& options,
              Random& random, LargeWriter& out)
      : scale_(scale), recipe_(recipe), options_(options), random_(random), out_(out) {}

  // One record longer than the scale, with cuts near its ends.
  void WriteLongRecord() {
    const bool quoted = options_.quote && Either(true, 60);
    const std::string quote = quoted ? Encoded({*options_.quote}) : "";
    const std::string oddity = Either(false, 40) ? Encoded(RandomBareOddity()) : "";
    std::string ending = oddity;
    for (const std::string& one : out_.vocabulary().oddities()) {
      if (recipe_ == kLongFirstRecordOfOddities && !out_.vocabulary().NeedsQuotes(one))
        ending.insert(0, Encoded(one));
    }
    const bool comes_first =
        Either((recipe_ == kLongFirstRecordOfOddities) != (options_.skip_header != 0), 33);
    out_.WriteShortRecords(comes_first ? 0 : 1 + random_.Below(2));
    // The second copy is the file's last record, which readers often treat apart.
    for (int copies = Either(true, 33) ? 2 : 1; copies > 0; --copies) {
      const std::uint64_t start = out_.size();
      const std::uint64_t length =
          scale_ + 8 + scale_ / 16 + random_.Below(scale_ / (recipe_ ? 16 : 2));
      if (Either(copies == 2, 70)) out_.CutAt(start + 1 + random_.Skewed(8));
      if (Either(copies == 2, 40)) out_.CutAt(start + length - random_.Skewed(length / 16));
      out_.Append(quote + oddity);
      // Inside quotes, a long field that looks like many rows.
      while (quoted && out_.size() < start + length) {
        out_.WriteRecord(2 + random_.Skewed(scale_ / 64));
      }
      out_.FillTo(start + length);
      out_.Append(ending + quote);
      if (copies == 1 && Either(recipe_ == kLongLastRecordUnterminated, 30)) return;
      out_.EndRecord();
      out_.WriteShortRecords(recipe_ ? 2 * (copies - 1) : random_.Below(3));
    }
  }

  // A reader's buffers count from the file's start, from its split's, or from a step back.
  void WriteEdges() {
    const EdgePlan plan = recipe_ ? EdgePlanOfRecipe() : RandomEdgePlan();
    const std::uint64_t splits =
        std::clamp<std::uint64_t>(recipe_ ? 2 : 2 * scale_ / plan.split_size, 2, 6);
    std::uint64_t start = 0;
    for (std::uint64_t split = 0; split < splits; ++split) {
      const std::uint64_t end =
          start + plan.split_size + (out_.even_cuts() || split == 0 ? 0 : Nudge());
      WriteTokens(plan, plan.step_back && split != 0 ? start - *plan.step_back : 0, end + 2);
      out_.CutAt(start = end);
    }
    // The file itself ends on an edge, or just after the token there.
    out_.FillTo(start);
    if (Either(recipe_ != kFileEndsOnEdge, 50)) out_.WriteShortRecords(2);
  }

  // Records whose lengths are round numbers, give or take a few bytes.
  void WriteRoundLengths() {
    const std::uint64_t terminator = out_.terminator().size();
    const std::uint64_t offset = Nudge() - (Either(recipe_ == kRoundLines, 30) ? terminator : 0);
    if (scale_ <= 1024 && Either(recipe_ == kRoundTexts, 30)) {
      for (std::uint64_t length = 0; length <= 2 * scale_ / 7; ++length) out_.WriteRecord(length);
    }
    std::vector<std::uint64_t> lengths = RoundNumbers(RoundNear(scale_));
    if (random_.Percent(50)) std::ranges::reverse(lengths);
    for (const std::uint64_t length : lengths) {
      if (length + offset > 2 * length || (length < scale_ / 16 && scale_ > 1024)) continue;
      if (random_.Percent(25)) out_.CutAt(out_.size() + random_.Between(0, 2));
      out_.WriteRecord(length + offset);
    }
    // The last record has no terminator, and it or the file has a round length.
    if (Either(recipe_ == kRoundLines, 25)) {
      out_.FillTo(out_.size() + RoundNear(scale_) + Nudge());
    } else if (Either(recipe_ == kRoundTexts, 25)) {
      out_.FillTo((out_.size() / scale_ + 1) * scale_ + Nudge());
    }
  }

  // Splits whose record counts are round numbers, give or take one.
  void WriteManyRecords() {
    const std::vector<std::uint64_t> counts = RecordCounts();
    // Letters in turn, so that loss, repeats and disorder all show.
    const std::string letters = Encoded(out_.vocabulary().letters());
    const std::size_t unit = out_.letter().size();
    const std::size_t step = Either(true, 75) ? unit : 0;
    std::size_t letter = 0;
    for (const std::uint64_t& count : counts) {
      for (std::uint64_t i = 0; i < count; ++i) {
        // Both conventions give the earlier split a record that is cut after its first byte.
        if (i + 1 == count && &count != &counts.back()) out_.CutAt(out_.size() + 1);
        out_.Append(std::string_view(letters).substr((letter += step) % letters.size(), unit));
        out_.EndRecord();
      }
    }
  }

  // One token over and over, which meets the edges of a buffer of any size.
  void WriteLongRun() {
    std::string unit = recipe_ ? out_.tokens().front() : out_.PickToken();
    // The meaning of a byte in a run of escapes or delimiters depends on all those before it.
    const bool chained = options_.escape || !options_.delimiter.empty();
    if (recipe_ == (chained ? kRunOfLikeliestToken : kRunOfNextToken)) {
      unit =
          Encoded(options_.escape ? std::string{*options_.escape} : out_.vocabulary().Plainest());
    } else if (Either(true, 50)) {
      unit += out_.letter();
      // A prime period meets a buffer of any other size at every phase.
      const std::size_t period =
          recipe_ == kRunWithPrimePeriod ? 7 : unit.size() / out_.letter().size() | 1;
      while (unit.size() < period * out_.letter().size()) unit += out_.letter();
    }
    out_.WriteShortRecords(random_.Below(3));
    const std::uint64_t copies = (scale_ + random_.Below(2 * scale_)) / unit.size() | 1;
    for (std::uint64_t n = copies + (Either(false, 50) ? 1 : 0); n > 0; --n) out_.Append(unit);
    for (std::uint64_t n = recipe_ ? 2 : random_.Between(1, 3); n > 0; --n) {
      out_.CutAt(out_.size() - (recipe_ ? 7 * n + random_.Below(2) : random_.Skewed(scale_ / 2)));
    }
    if (Either(true, 70)) out_.EndRecord();
    out_.WriteShortRecords(recipe_ ? 2 : random_.Below(3));
  }

  // Splits whose own lengths are round, and which lie wholly inside one record.
  void WriteRoundSplits() {
    std::vector<std::uint64_t> lengths = RoundNumbers(RoundNear(scale_));
    std::ranges::reverse(lengths);
    lengths.resize(std::min<std::size_t>(lengths.size(), MostSplits(4 * scale_) - 2));
    const std::uint64_t nudge = Nudge();
    if (out_.even_cuts()) lengths = {lengths[0], lengths[0]};
    out_.WriteShortRecords(1 + random_.Below(2));
    std::uint64_t cut = out_.even_cuts() ? 0 : out_.size() + 1 + random_.Below(4);
    if (cut != 0) out_.CutAt(cut);
    for (const std::uint64_t length : lengths) {
      if (cut < 3 * scale_) out_.CutAt(cut += length + nudge);
    }
    // The record goes on past the last of them, or ends with it.
    out_.FillTo(cut +
                (Either(true, 60) ? 3 + random_.Skewed(8) : Nudge() - out_.terminator().size()));
    out_.EndRecord();
    out_.WriteShortRecords(2);
  }

  void WriteManySplits() {
    const std::uint64_t longest =
        recipe_ ? (recipe_ == kSplitsOfTinyRecords ? 1 : 41) : 1 + random_.Skewed(scale_ / 4);
    while (out_.size() < 2 * scale_) {
      out_.WriteRecord(random_.Skewed(longest));
      if (Either(false, 20)) out_.Append(out_.PickToken());
    }
    const std::uint64_t step =
        1 + out_.size() / MostSplits(out_.size()) + (recipe_ ? 0 : random_.Skewed(8));
    for (std::uint64_t cut = step; cut < out_.size(); cut += step) out_.CutAt(cut);
  }

  // Every oddity at every place in a record, for paths that only large input takes.
  void WriteOddRecords() {
    const Vocabulary& vocabulary = out_.vocabulary();
    const std::span<const std::string> oddities = vocabulary.oddities();
    // A larger file has longer records, and so about as many of them.
    const std::uint64_t padding =
        recipe_ == kOdditiesInOrder ? scale_ / 2048 : random_.Skewed(scale_ / 512 + 70);
    const std::uint64_t least = std::max<std::uint64_t>(padding, scale_ / 32768);
    for (std::size_t i = recipe_ == kOdditiesInOrder ? 0 : random_.Below(oddities.size());
         out_.size() < 2 * scale_ + 64; ++i) {
      for (const std::string& record :
           vocabulary.RecordsWith(oddities[i % oddities.size()], least + 1 + i % 3)) {
        out_.Append(Encoded(record));
        out_.EndRecord();
      }
      if (i % 8 == 0) out_.EndRecord();
    }
    out_.CutAt(scale_ + random_.Below(64));
  }

 private:
  // What a recipe says, or else by chance.
  bool Either(bool by_recipe, std::uint64_t percent) {
    return recipe_ ? by_recipe : random_.Percent(percent);
  }

  // How far off a round number to be, modulo 2^64.
  std::uint64_t Nudge() {
    if (!recipe_) return random_.OneOf({0, 0, 0, -1, -1, 1, 1, -2, 2});
    if (IsOneOf({kRoundTextsMinusOne, kRoundSplitsMinusOne, kLargestCountMinusOne,
                 kEveryCountMinusOne}))
      return -1;
    if (IsOneOf(
            {kRoundTextsPlusOne, kRoundSplitsPlusOne, kLargestCountPlusOne, kEveryCountPlusOne}))
      return 1;
    return recipe_ == kLargestCountPlusThree ? 3 : 0;
  }

  bool IsOneOf(std::initializer_list<Recipe> recipes) const {
    return std::ranges::count(recipes, *recipe_) != 0;
  }

  // A round number near `most`, which a recipe takes itself.
  std::uint64_t RoundNear(std::uint64_t most) {
    const std::vector<std::uint64_t> numbers = RoundNumbers(std::max<std::uint64_t>(most, 8));
    const std::uint64_t back = random_.Below(std::min<std::size_t>(numbers.size(), 7));
    return recipe_ ? most : numbers[numbers.size() - 1 - back];
  }

  std::string Encoded(std::string text) const { return out_.vocabulary().Encoded(std::move(text)); }

  std::string RandomBareOddity() {
    const std::string& oddity = out_.vocabulary().RandomOddity(random_);
    return out_.vocabulary().NeedsQuotes(oddity) ? "" : oddity;
  }

  // One for each split. A round count is also a multiple of the smaller batch sizes.
  std::vector<std::uint64_t> RecordCounts() {
    const std::uint64_t most = scale_ / 2;
    if (!recipe_) {
      std::vector<std::uint64_t> counts(random_.Between(1, 3));
      for (std::uint64_t& count : counts) count = RoundNear(most) + Nudge();
      return counts;
    }
    const std::uint64_t offset = Nudge();
    if (!IsOneOf({kEveryCount, kEveryCountPlusOne, kEveryCountMinusOne})) {
      return {most + offset, most + offset};
    }
    std::vector<std::uint64_t> counts = RoundNumbers(most);
    std::erase_if(counts, [&](std::uint64_t count) {
      return count == most || (most > 1024 && 16 * count <= most);
    });
    for (std::uint64_t& count : counts) count += offset;
    std::ranges::reverse(counts);
    return out_.even_cuts() ? std::vector{counts[0], counts[0]} : counts;
  }

  EdgePlan EdgePlanOfRecipe() const {
    const std::string& first = out_.tokens().front();
    const std::uint64_t unit = out_.letter().size();
    const Placed astride{first, std::max(unit, first.size() / unit / 2 * unit)};
    const std::string shortest = Encoded(out_.vocabulary().terminators().back());
    std::vector<Placed> endings;
    for (const std::string& token : out_.tokens()) endings.push_back({token, token.size()});
    std::ranges::reverse(endings);  // Near misses first.
    std::vector<Placed> everything = {astride};
    for (const Placed& ending : endings) {
      everything.push_back(ending);
      if (ending.phase > unit) everything.push_back({ending.token, ending.phase - unit});
    }
    std::vector<Placed> oddities;
    for (const std::string& oddity : out_.vocabulary().oddities()) {
      if (out_.vocabulary().NeedsQuotes(oddity)) continue;
      oddities.push_back({Encoded(oddity + oddity), Encoded(oddity).size()});
    }
    std::uint64_t decimal = 100;
    while (10 * decimal <= scale_) decimal *= 10;
    const std::array strides = {std::clamp<std::uint64_t>(scale_ / 64, 16, 1024),
                                std::uint64_t{scale_ < 8192 ? 50U : 1000U}};
    const std::map<Recipe, EdgePlan> plans = {
        {kEveryTokenOnEdges, {everything, scale_, strides}},
        {kTokenAstrideEdges, {{astride}, scale_ + 1, strides}},
        {kCharacterAstrideEdges, {{{Encoded("\U0001F600"), 2}}, scale_, strides}},
        {kOdditiesOnEdges, {oddities, scale_, strides}},
        {kFileEndsOnEdge, {{{shortest, shortest.size()}}, scale_, strides}},
        {kTokensEndOnEdges, {endings, scale_, strides}},
        {kEdgesFromSplitStart, {{{first, 0}}, scale_ + 3, strides, 0}},
        {kEdgesFromByteBeforeSplit, {{astride}, scale_ + 3, strides, 1}},
        {kDecimalSplitsPlusOne, {{astride}, decimal + 1, strides}},
        {kDecimalSplits, {{astride}, decimal, strides}}};
    return plans.at(*recipe_);
  }

  EdgePlan RandomEdgePlan() {
    EdgePlan plan;
    // With one token and phase, the few edges of the largest buffer are all sure to get it.
    for (int n = random_.OneOf({1, 1, 7, 31}); n > 0; --n) {
      const std::string& token = out_.PickToken();
      plan.tokens.push_back({token, PickPhase(token)});
    }
    if (random_.Percent(60)) {
      plan.step_back = random_.OneOf<std::uint64_t>({0, 0, 1, out_.terminator().size()});
    }
    // With few tokens, the record before an edge fills a whole buffer.
    const bool sparse = random_.Percent(25);
    const std::uint64_t round = RoundNear(scale_);
    std::uint64_t stride = sparse ? round : std::has_single_bit(round) ? 16 : 50;
    while (round % (2 * stride) == 0 && stride < round / 256) stride *= 2;
    plan.strides = {stride, stride};
    plan.split_size = round + Nudge();
    return plan;
  }

  std::uint64_t PickPhase(const std::string& token) {
    return token.size() > 1 && random_.Percent(60) ? random_.Between(1, token.size() - 1)
                                                   : random_.Between(0, token.size() + 1);
  }

  void WriteTokens(const EdgePlan& plan, std::uint64_t origin, std::uint64_t last_edge) {
    const auto next_edge = [&](std::uint64_t edge) {
      const auto [one, other] = plan.strides;
      return edge + std::min(one - (edge - origin) % one, other - (edge - origin) % other);
    };
    for (std::uint64_t edge = next_edge(origin); edge <= last_edge; edge = next_edge(edge)) {
      const std::uint64_t odd_part = (edge - origin) >> std::countr_zero(edge - origin);
      const auto& [token, phase] = plan.tokens[odd_part / 2 % plan.tokens.size()];
      if (edge < out_.size() + phase) continue;
      out_.FillTo(edge - phase);
      out_.Append(token);
      if (!token.ends_with(out_.terminator()) && random_.Percent(50)) {
        out_.WriteRecord(out_.letter().size());
      }
    }
  }

  const std::uint64_t scale_;
  const std::optional<Recipe> recipe_;
  const ReadOptions& options_;
  Random& random_;
  LargeWriter& out_;
};

std::span<const Shape> Shapes() {
  const std::vector usual = {7, 10, 13, 16, 18, 20, 22, 23};
  static const std::array<Shape, 8> kShapes = {{
      {&ShapeWriter::WriteLongRecord,
       {kLongLastRecordUnterminated, kLongFirstRecordOfOddities},
       usual},
      // Edges have the most combinations of token, phase and cut to get through.
      {&ShapeWriter::WriteEdges,
       {kEveryTokenOnEdges, kTokenAstrideEdges, kCharacterAstrideEdges, kOdditiesOnEdges,
        kFileEndsOnEdge, kTokensEndOnEdges, kEdgesFromSplitStart, kEdgesFromByteBeforeSplit,
        kDecimalSplitsPlusOne, kDecimalSplits},
       usual,
       2.5},
      {&ShapeWriter::WriteRoundLengths,
       {kRoundTexts, kRoundLines, kRoundTextsMinusOne, kRoundTextsPlusOne},
       usual},
      {&ShapeWriter::WriteManyRecords,
       {kLargestCountPlusThree, kLargestCount, kEveryCount, kLargestCountPlusOne,
        kEveryCountPlusOne, kLargestCountMinusOne, kEveryCountMinusOne},
       {7, 11, 14, 17, 18, 21}},
      {&ShapeWriter::WriteLongRun,
       {kRunOfLikeliestToken, kRunOfNextToken, kRunWithPrimePeriod},
       {6, 10, 13, 16, 18, 20}},
      {&ShapeWriter::WriteManySplits, {kSplitsOfTinyRecords, kSplitsOfShortRecords}, {7, 10, 13}},
      {&ShapeWriter::WriteOddRecords,
       {kOdditiesInOrder, kOdditiesFromAnywhere},
       {10, 13, 16, 18, 20, 22}},
      {&ShapeWriter::WriteRoundSplits,
       {kRoundSplits, kRoundSplitsMinusOne, kRoundSplitsPlusOne},
       {7, 10, 13, 16, 18, 20, 22},
       0.7},
  }};
  return kShapes;
}

void WriteShape(const Shape& shape, std::uint64_t scale, std::optional<Recipe> recipe,
                const ReadOptions& options, Random& random, LargeWriter& out) {
  // A byte order mark moves every later byte, and may be missed before a first record that is long.
  if (recipe ? recipe == kLongFirstRecordOfOddities : random.Percent(12)) {
    out.Append(out.vocabulary().Encoded(std::string(kUtf8Bom)));
  }
  ShapeWriter writer(scale, recipe, options, random, out);
  (writer.*shape.write)();
}

}  // namespace splitcheck

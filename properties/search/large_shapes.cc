#include "properties/search/large_shapes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string>

namespace splitcheck {
namespace {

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

class ShapeWriter {
 public:
  ShapeWriter(std::uint64_t scale, std::optional<std::uint64_t> script, const ReadOptions& options,
              Random& random, LargeWriter& out)
      : scale_(scale), script_(script), options_(options), random_(random), out_(out) {}

  void WriteLongRecord() {
    const bool quoted = options_.quote && Either(true, 60);
    const std::string quote = quoted ? Encoded({*options_.quote}) : "";
    const std::string oddity = Either(false, 40) ? Encoded(RandomBareOddity()) : "";
    std::string ending = oddity;
    for (const std::string& one : out_.vocabulary().oddities()) {
      if (script_ == 1 && !out_.vocabulary().NeedsQuotes(one)) ending.insert(0, Encoded(one));
    }
    const bool comes_first = Either((script_ == 1) != (options_.skip_header != 0), 33);
    out_.WriteShortRecords(comes_first ? 0 : 1 + random_.Below(2));
    // The second copy is the file's last record, which readers often treat apart.
    for (int copies = Either(true, 33) ? 2 : 1; copies > 0; --copies) {
      const std::uint64_t start = out_.size();
      const std::uint64_t length =
          scale_ + 8 + scale_ / 16 + random_.Below(scale_ / (script_ ? 16 : 2));
      if (Either(copies == 2, 70)) out_.CutAt(start + 1 + random_.Skewed(8));
      if (Either(copies == 2, 40)) out_.CutAt(start + length - random_.Skewed(length / 16));
      out_.Append(quote + oddity);
      // Inside quotes, a long field that looks like many rows.
      while (quoted && out_.size() < start + length) {
        out_.WriteRecord(2 + random_.Skewed(scale_ / 64));
      }
      out_.FillTo(start + length);
      out_.Append(ending + quote);
      if (copies == 1 && Either(script_ == 0, 30)) return;
      out_.EndRecord();
      out_.WriteShortRecords(script_ ? 2 * (copies - 1) : random_.Below(3));
    }
  }

  // A reader's buffers count from the file's start, from its split's, or from a step back.
  void WriteEdges() {
    const EdgePlan plan = script_ ? ScriptedEdgePlan() : RandomEdgePlan();
    const std::uint64_t splits =
        std::clamp<std::uint64_t>(script_ ? 2 : 2 * scale_ / plan.split_size, 2, 6);
    std::uint64_t start = 0;
    for (std::uint64_t split = 0; split < splits; ++split) {
      const std::uint64_t end =
          start + plan.split_size + (out_.even_cuts() || split == 0 ? 0 : Nudge());
      WriteTokens(plan, plan.step_back && split != 0 ? start - *plan.step_back : 0, end + 2);
      out_.CutAt(start = end);
    }
    // The file itself ends on an edge, or just after the token there.
    out_.FillTo(start);
    if (Either(script_ != 4, 50)) out_.WriteShortRecords(2);
  }

  void WriteRoundLengths() {
    const std::uint64_t terminator = out_.terminator().size();
    const std::uint64_t offset =
        script_ ? std::array<std::uint64_t, 4>{0, -terminator, -1ULL, 1}.at(*script_)
                : Nudge() - (random_.Percent(30) ? terminator : 0);
    if (scale_ <= 1024 && Either(script_ == 0, 30)) {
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
    if (Either(script_ == 1, 25)) {
      out_.FillTo(out_.size() + RoundNear(scale_) + Nudge());
    } else if (Either(script_ == 0, 25)) {
      out_.FillTo((out_.size() / scale_ + 1) * scale_ + Nudge());
    }
  }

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

  void WriteLongRun() {
    std::string unit = script_ ? out_.tokens().front() : out_.PickToken();
    // The meaning of a byte in a run of escapes or delimiters depends on all those before it.
    const bool chained = options_.escape || !options_.delimiter.empty();
    if (script_ == (chained ? 0 : 1)) {
      unit =
          Encoded(options_.escape ? std::string{*options_.escape} : out_.vocabulary().Plainest());
    } else if (Either(true, 50)) {
      unit += out_.letter();
      // A prime period meets a buffer of any other size at every phase.
      const std::size_t period = script_ == 2 ? 7 : unit.size() / out_.letter().size() | 1;
      while (unit.size() < period * out_.letter().size()) unit += out_.letter();
    }
    out_.WriteShortRecords(random_.Below(3));
    const std::uint64_t copies = (scale_ + random_.Below(2 * scale_)) / unit.size() | 1;
    for (std::uint64_t n = copies + (Either(false, 50) ? 1 : 0); n > 0; --n) out_.Append(unit);
    for (std::uint64_t n = script_ ? 2 : random_.Between(1, 3); n > 0; --n) {
      out_.CutAt(out_.size() - (script_ ? 7 * n + random_.Below(2) : random_.Skewed(scale_ / 2)));
    }
    if (Either(true, 70)) out_.EndRecord();
    out_.WriteShortRecords(script_ ? 2 : random_.Below(3));
  }

  void WriteManySplits() {
    const std::uint64_t longest = script_ ? 1 + 40 * *script_ : 1 + random_.Skewed(scale_ / 4);
    while (out_.size() < 2 * scale_) {
      out_.WriteRecord(random_.Skewed(longest));
      if (Either(false, 20)) out_.Append(out_.PickToken());
    }
    const std::uint64_t step =
        1 + out_.size() / out_.MostSplits() + (script_ ? 0 : random_.Skewed(8));
    for (std::uint64_t cut = step; cut < out_.size(); cut += step) out_.CutAt(cut);
  }

  void WriteOddRecords() {
    const Vocabulary& vocabulary = out_.vocabulary();
    const std::span<const std::string> oddities = vocabulary.oddities();
    // A larger file has longer records, and so about as many of them.
    const std::uint64_t padding = script_ == 0 ? scale_ / 2048 : random_.Skewed(scale_ / 512 + 70);
    const std::uint64_t least = std::max<std::uint64_t>(padding, scale_ / 32768);
    for (std::size_t i = script_ == 0 ? 0 : random_.Below(oddities.size());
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
  // What a script says, or else by chance.
  bool Either(bool scripted, std::uint64_t percent) {
    return script_ ? scripted : random_.Percent(percent);
  }

  std::uint64_t Nudge() {
    return script_ ? 0 : static_cast<std::uint64_t>(random_.OneOf({0, 0, 0, -1, -1, 1, 1, -2, 2}));
  }

  // A round number near `most`, which a script takes itself.
  std::uint64_t RoundNear(std::uint64_t most) {
    const std::vector<std::uint64_t> numbers = RoundNumbers(std::max<std::uint64_t>(most, 8));
    const std::uint64_t back = random_.Below(std::min<std::size_t>(numbers.size(), 7));
    return script_ ? most : numbers[numbers.size() - 1 - back];
  }

  std::string Encoded(std::string text) const { return out_.vocabulary().Encoded(std::move(text)); }

  std::string RandomBareOddity() {
    const std::string& oddity = out_.vocabulary().RandomOddity(random_);
    return out_.vocabulary().NeedsQuotes(oddity) ? "" : oddity;
  }

  // One for each split. A round count is also a multiple of the smaller batch sizes.
  std::vector<std::uint64_t> RecordCounts() {
    const std::uint64_t most = scale_ / 2;
    if (!script_) {
      std::vector<std::uint64_t> counts(random_.Between(1, 3));
      for (std::uint64_t& count : counts) count = RoundNear(most) + Nudge();
      return counts;
    }
    const std::uint64_t offset =
        std::array<std::uint64_t, 7>{3, 0, 0, 1, 1, -1ULL, -1ULL}.at(*script_);
    if (*script_ % 2 == 1 || script_ == 0) return {most + offset, most + offset};
    std::vector<std::uint64_t> counts = RoundNumbers(most);
    std::erase_if(counts, [&](std::uint64_t count) {
      return count == most || (most > 1024 && 16 * count <= most);
    });
    for (std::uint64_t& count : counts) count += offset;
    std::ranges::reverse(counts);
    return out_.even_cuts() ? std::vector{counts[0], counts[0]} : counts;
  }

  EdgePlan ScriptedEdgePlan() const {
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
    const std::array<EdgePlan, 10> scripts = {{{everything, scale_, strides},
                                               {{astride}, scale_ + 1, strides},
                                               {{{Encoded("\U0001F600"), 2}}, scale_, strides},
                                               {oddities, scale_, strides},
                                               {{{shortest, shortest.size()}}, scale_, strides},
                                               {endings, scale_, strides},
                                               {{{first, 0}}, scale_ + 3, strides, 0},
                                               {{astride}, scale_ + 3, strides, 1},
                                               {{astride}, decimal + 1, strides},
                                               {{astride}, decimal, strides}}};
    return scripts.at(*script_);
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
  const std::optional<std::uint64_t> script_;
  const ReadOptions& options_;
  Random& random_;
  LargeWriter& out_;
};

struct ShapeEntry {
  void (ShapeWriter::*write)();
  std::uint64_t scripts;
};

// In the order of Shape.
constexpr std::array<ShapeEntry, kShapes.size()> kEntries = {{{&ShapeWriter::WriteLongRecord, 2},
                                                              {&ShapeWriter::WriteEdges, 10},
                                                              {&ShapeWriter::WriteRoundLengths, 4},
                                                              {&ShapeWriter::WriteManyRecords, 7},
                                                              {&ShapeWriter::WriteLongRun, 3},
                                                              {&ShapeWriter::WriteManySplits, 2},
                                                              {&ShapeWriter::WriteOddRecords, 2}}};

}  // namespace

std::vector<std::uint64_t> RoundNumbers(std::uint64_t most) {
  std::vector<std::uint64_t> numbers;
  for (std::uint64_t power = 8; power <= most; power *= 2) numbers.push_back(power);
  for (std::uint64_t power = 10; power <= most; power *= 10) {
    for (const std::uint64_t factor : {1, 2, 5}) {
      if (factor * power <= most) numbers.push_back(factor * power);
    }
  }
  std::ranges::sort(numbers);
  return numbers;
}

std::uint64_t ScriptsOf(Shape shape) {
  return kEntries.at(static_cast<std::size_t>(shape)).scripts;
}

void WriteShape(Shape shape, std::uint64_t scale, std::optional<std::uint64_t> script,
                const ReadOptions& options, Random& random, LargeWriter& out) {
  // A mark moves every later byte, and may be missed before a first record that is long.
  if (script ? shape == Shape::kLongRecord && script == 1 : random.Percent(12)) {
    out.Append(out.vocabulary().Encoded(std::string(kUtf8Bom)));
  }
  ShapeWriter writer(scale, script, options, random, out);
  (writer.*kEntries.at(static_cast<std::size_t>(shape)).write)();
}

}  // namespace splitcheck

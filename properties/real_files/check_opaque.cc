// Checks a real file of any format against the reader's own unsplit read.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_set>

#include "file_run.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/opaque_format.h"
#include "splitcheck/properties/ownership.h"
#include "splitcheck/properties/splitting.h"
#include "splitcheck/properties/stretches.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck {
namespace {

using Standing = FileRun::Standing;

// A case is held in memory, and sent whole for each try of the shrinker.
constexpr std::uint64_t kLargestShrunk = std::uint64_t{32} << 20;
// Wider than the sync markers of the usual containers.
constexpr std::uint64_t kNear = 20;
constexpr const char* kCutStage = "cut";

// The numbers below `count` in an order whose every head is spread over them all.
class Spread {
 public:
  explicit Spread(std::uint64_t count)
      : count_(count), stride_(static_cast<std::uint64_t>(0.618 * static_cast<double>(count))) {
    while (count > 1 && std::gcd(stride_, count) != 1) ++stride_;
  }

  std::optional<std::uint64_t> Next() {
    if (given_++ >= count_) return std::nullopt;
    return last_ = (last_ + stride_) % count_;
  }

 private:
  std::uint64_t count_;
  std::uint64_t stride_;
  std::uint64_t given_ = 0;
  std::uint64_t last_ = 0;
};

class OpaqueCheck {
 public:
  explicit OpaqueCheck(FileRun& run) : run_(run) {}

  void Run() {
    if (!ReadUnsplit()) return;
    run_.ForEachSize([&](std::uint64_t size) { TryWhole(SplitSize{size}); });
    if (run_.check().split_size || !run_.check().budget || !IsSplittable(run_.check().options))
      return;
    const Drive drive = run_.can().drive;
    if (drive == Drive::kRanges && !splits_hidden_) {
      CutNearOwnershipChanges();
      CutEverywhere();
    } else {
      if (drive == Drive::kChunks && size_ <= kMostSplits * 64 && !run_.Over())
        TryWhole(SplitSize{1});
      if (drive == Drive::kSize && !splits_hidden_) SizeNearOwnershipChanges();
      TryEveryAmount(drive);
    }
    if (run_.Over() && !run_.Ended()) {
      run_.NoteNotSearched("The budget ended before every cut was tried. Give a longer --budget.");
    }
  }

 private:
  bool ReadUnsplit() {
    const FileReading whole = run_.Read(std::nullopt);
    unsplit_ = whole.Total();
    splits_hidden_ = whole.splits_hidden;
    // An error may only mean that the file is not of the reader's format.
    const bool wrong = whole.IsWrong(unsplit_) && whole.outcome != Outcome::kError;
    run_.Count(whole, wrong ? Explain(whole) : Standing::kRight);
    if (run_.Ended()) return false;
    if (whole.outcome != Outcome::kOk) {
      run_.GiveUp(
          "The reader does not read the file unsplit, so there is nothing to compare with: ",
          whole.message);
    } else if (unsplit_.count == 0) {
      run_.GiveUp("The reader finds no record in the file.");
    }
    return !run_.Ended();
  }

  Case CaseWith(std::string content) const {
    return {.content = std::move(content),
            .options = ToSettings(run_.check().options),
            .settings = run_.settings(),
            .format = std::string(kOpaqueFormat),
            .held_to = OwnReadOnly{}};
  }

  Standing SubmitFailuresOf(Case test_case, const Splitting& splitting, const std::string& origin) {
    test_case.splitting = splitting;
    Standing worst = Standing::kRight;
    for (std::vector<Verdict> verdicts = run_.Check({&test_case, 1});
         Failure & failure : verdicts[0].failures) {
      worst = std::max(worst, run_.Submit(std::move(failure), origin));
    }
    return worst;
  }

  Standing Explain(const FileReading& wrong) {
    const std::string origin = Describe(wrong, unsplit_, kUnsplitGives);
    const Splitting splitting = wrong.splitting.value_or(Cuts{});
    if (run_.file().content().size() > kLargestShrunk) {
      if (wrong.splitting && ReportsAPart(splitting, origin)) return Standing::kReported;
      return run_.SubmitWithoutCase(
          wrong, unsplit_,
          origin + "; the file is over 32 MiB, and no part of it was seen to fail on its own");
    }
    const Standing standing =
        SubmitFailuresOf(CaseWith(std::string(run_.file().content())), splitting, origin);
    if (standing != Standing::kRight) return standing;
    return run_.SubmitWithoutCase(wrong, unsplit_, origin + "; a copy of the file did not fail");
  }

  // The header, and the part that ends at `edges[index]`.
  Case PartOf(const Offsets& edges, std::size_t index) const {
    const std::string_view content = run_.file().content();
    return CaseWith(std::string(content.substr(0, edges.front()))
                        .append(content.substr(edges[index - 1], edges[index] - edges[index - 1])));
  }

  // The parts are known to be in the format if, read one by one, they give the file's own records.
  // Empty if no division does that.
  Offsets FindDivision() {
    constexpr std::uint64_t kPartSize = 2'000'003;  // Not round, so that few cuts fall on an edge.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(5);
    for (const Offsets& edges : DivisionsInto(kPartSize, run_.file().content())) {
      Digest total;
      for (std::size_t i = 1; i < edges.size(); ++i) {
        if (run_.Ended() || std::chrono::steady_clock::now() > deadline) return {};
        const FileReading reading = run_.ReadUnsplit(PartOf(edges, i));
        if (reading.outcome != Outcome::kOk) break;
        total.Append(reading.Total());
        if (i + 1 == edges.size() && total == unsplit_) return edges;
      }
    }
    return {};
  }

  // Cuts each part where the file was cut, or else splits it as the file was.
  bool ReportsAPart(const Splitting& splitting, const std::string& origin) {
    if (!division_) division_ = FindDivision();
    const Offsets& edges = *division_;
    const Offsets cuts =
        run_.check().options.codec == Codec::kNone ? CutsOf(splitting, size_) : Offsets();
    for (std::size_t i = 1; i < edges.size() && !run_.Ended(); ++i) {
      Cuts moved;
      for (auto cut = std::ranges::upper_bound(cuts, edges[i - 1]);
           cut != cuts.end() && *cut < edges[i]; ++cut) {
        moved.at.push_back(edges.front() + *cut - edges[i - 1]);
      }
      for (const Splitting& tried : {Splitting(moved), splitting}) {
        if (SubmitFailuresOf(PartOf(edges, i), tried, origin) == Standing::kReported) return true;
      }
      run_.file().ReleasePages();
    }
    return false;
  }

  FileReading TryWhole(const Splitting& splitting) {
    FileReading reading = run_.Read(splitting);
    splits_hidden_ |= reading.splits_hidden;
    run_.Count(reading, reading.IsWrong(unsplit_) ? Explain(reading) : Standing::kRight);
    return reading;
  }

  // With ranges, a cut is checked without reading the rest of the file: the two parts of a range
  // must give its records.

  // `parts` holds pairs, whose records are those of `reading` from index `first` on.
  void JudgeParts(const FileReading& reading, std::span<const Range> parts, std::size_t first,
                  const std::function<Digest(std::size_t pair)>& whole_of) {
    Standing standing = Standing::kRight;
    for (std::size_t i = 0; i < parts.size() && !run_.Ended(); i += 2) {
      FileReading pair{.outcome = reading.outcome, .message = reading.message};
      if (reading.outcome == Outcome::kOk) {
        pair.splits = {reading.splits[first + i], reading.splits[first + i + 1]};
      }
      if (!pair.IsWrong(whole_of(i / 2))) continue;
      // A failed request does not tell which of its ranges it was.
      if (pair.Failed() && i + 2 < parts.size() && !run_.Read(parts.subspan(i, 2)).Failed())
        continue;
      standing = std::max(standing, ExplainParts(pair, parts[i], parts[i + 1], whole_of(i / 2)));
      if (pair.Failed()) break;
    }
    if (reading.outcome == Outcome::kStopped || reading.outcome == Outcome::kBroken) return;
    const bool refused = reading.outcome == Outcome::kRefused;
    run_.Count({.status = refused ? Verdict::Status::kRefused : Verdict::Status::kPass,
                .message = reading.message,
                .split_reads = reading.splits.size(),
                .slow_answers = reading.slow_answers,
                .split = !refused},
               standing, kCutStage);
  }

  Standing ExplainParts(FileReading& pair, Range first, Range second, const Digest& both) {
    const auto inside = [&](std::vector<std::uint64_t> cuts) {
      std::erase_if(cuts, [&](std::uint64_t cut) { return cut == 0 || cut >= size_; });
      return Cuts{cuts};
    };
    const std::vector<Splitting> suspects = {inside({second.start}),
                                             inside({first.start, second.start, second.end()}),
                                             inside({first.start, second.end()})};
    for (const Splitting& splitting : suspects) {
      const FileReading reading = run_.Read(splitting);
      if (reading.IsWrong(unsplit_)) return Explain(reading);
    }
    pair.splitting = inside({second.start});
    return run_.SubmitWithoutCase(
        pair, both,
        fmt::format("bytes {} to {} were misread when cut at {}, though not when tried again",
                    first.start, second.end(), second.start));
  }

  // Tries the cuts in [from, to) that have not been tried.
  void TryCuts(std::uint64_t from, std::uint64_t to) {
    // A small file is read whole, as a planner would have it.
    const std::uint64_t margin = size_ <= 2048 ? size_ : 256;
    const std::uint64_t start = from - std::min(from, margin);
    const std::uint64_t end = std::min(to + margin, size_);
    std::vector<Range> ranges = {{start, end - start}};
    for (std::uint64_t cut = std::max<std::uint64_t>(from, 1); cut < std::min(to, size_); ++cut) {
      if (!tried_.insert(cut).second) continue;
      ranges.insert(ranges.end(), {{start, cut - start}, {cut, end - cut}});
    }
    if (ranges.size() == 1) return;
    const FileReading reading = run_.Read(ranges);
    JudgeParts(reading, std::span(ranges).subspan(1), 1, [&](std::size_t) {
      return reading.splits.empty() ? Digest() : reading.splits.front();
    });
  }

  void CutNearOwnershipChanges() {
    constexpr std::size_t kAtOnce = 64;
    std::map<std::uint64_t, Digest> owned = {{0, unsplit_}};  // By the start of each range.
    OwnershipSearch search(size_, [&](std::span<const Range> halves) {
      std::vector<std::uint64_t> counts;
      if (run_.Over()) return counts;
      const FileReading reading = run_.Read(halves);
      JudgeParts(reading, halves, 0,
                 [&](std::size_t pair) { return owned[halves[2 * pair].start]; });
      for (std::size_t i = 0; reading.outcome == Outcome::kOk && i < halves.size(); ++i) {
        counts.push_back(reading.splits[i].count);
        owned[halves[i].start] = reading.splits[i];
        if (counts.back() == 0) owned.erase(halves[i].start);
      }
      return counts;
    });
    for (std::vector<std::uint64_t> owners; !(owners = search.Next(kAtOnce)).empty();) {
      for (const std::uint64_t owner : owners) {
        if (run_.Over()) return;
        TryCuts(owner - std::min(owner, kNear), owner + 1 + kNear);
      }
    }
  }

  void CutEverywhere() {
    Spread stretches(size_ / (2 * kNear) + 1);
    for (std::optional<std::uint64_t> index; !run_.Over() && (index = stretches.Next());) {
      TryCuts(*index * 2 * kNear, (*index + 1) * 2 * kNear);
    }
  }

  // The other drives read the whole file for each try.

  // How many records the first split has at this size, which is checked on the way.
  std::uint64_t TrySize(std::uint64_t size) {
    const auto [entry, is_new] = first_counts_.try_emplace(size);
    if (!is_new) return entry->second;
    const FileReading reading = TryWhole(SplitSize{size});
    return entry->second = reading.splits.empty() ? 0 : reading.splits.front().count;
  }

  std::uint64_t LeastSize() const { return size_ / kMostSplits + 1; }

  void SizeNearOwnershipChanges() {
    Spread places(size_ - std::min(size_, LeastSize()));
    std::unordered_set<std::uint64_t> changes;
    // It ends when fresh starts keep leading to changes that are known.
    for (std::size_t repeats = 0; repeats < 16 && !run_.Over();) {
      const std::optional<std::uint64_t> place = places.Next();
      if (!place) return;
      std::uint64_t low = LeastSize() + *place;
      std::uint64_t high = size_;
      for (const std::uint64_t count = TrySize(low); high - low > 1 && !run_.Over();) {
        const std::uint64_t middle = low + (high - low) / 2;
        (TrySize(middle) == count ? low : high) = middle;
      }
      repeats = changes.insert(high).second ? 0 : repeats + 1;
      for (std::uint64_t size = std::max(high - std::min(high, kNear), LeastSize());
           size < std::min(high + kNear, size_) && !run_.Over(); ++size) {
        TrySize(size);
      }
    }
  }

  void TryEveryAmount(Drive drive) {
    if (drive == Drive::kCount) {
      for (std::uint64_t count = 2; count <= std::min(size_, kMostSplits) && !run_.Over();
           ++count) {
        TryWhole(SplitCount{count});
      }
      return;
    }
    // With cuts, one read tries many, of which no two are close.
    const std::uint64_t spacing = std::max<std::uint64_t>(LeastSize(), 1021);
    Spread places(drive == Drive::kSize ? size_ : std::min(size_, spacing + 1));
    for (std::optional<std::uint64_t> place; !run_.Over() && (place = places.Next());) {
      if (drive == Drive::kSize) {
        if (*place >= LeastSize()) TrySize(*place);
      } else if (*place != 0) {
        Cuts cuts;
        for (std::uint64_t cut = *place; cut < size_; cut += spacing) cuts.at.push_back(cut);
        TryWhole(cuts);
      }
    }
  }

  FileRun& run_;
  const std::uint64_t size_ = run_.file().stored().size();
  Digest unsplit_;
  std::optional<Offsets> division_;  // Of a file that is too large to be a case.
  bool splits_hidden_ = false;
  std::unordered_set<std::uint64_t> tried_;              // Cuts, with ranges.
  std::map<std::uint64_t, std::uint64_t> first_counts_;  // By split size.
};

}  // namespace

void CheckOpaque(FileRun& run) { OpaqueCheck(run).Run(); }

}  // namespace splitcheck

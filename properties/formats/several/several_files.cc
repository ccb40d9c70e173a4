#include "splitcheck/properties/several_files.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "parts.h"
#include "splitcheck/properties/random_case.h"

namespace splitcheck {
namespace {

class SeveralFiles final : public Format {
 public:
  explicit SeveralFiles(std::unique_ptr<Format> each)
      : Format(each->space()), each_(std::move(each)) {
    PassOnFailures();
  }

  std::unique_ptr<Format> Clone(Subject& subject) const override {
    return MakeSeveralFiles(each_->Clone(subject));
  }

  std::string name() const override { return each_->name(); }
  Settings DrawOptions(Choices& choices) const override { return each_->DrawOptions(choices); }
  bool Accepts(const Settings& options) const override { return each_->Accepts(options); }

  std::optional<Case> Draw(const Settings& options, Choices& choices) override {
    std::optional<Case> file = each_->Draw(options, choices);
    for (std::uint64_t chance = 85; file && choices.Percent(chance); chance = 45)
      AddFile(*file, choices);
    PassOnFailures();
    return file;
  }

  std::vector<ShortFiles> Enumerate(std::optional<std::size_t> most_tokens, Shard part) override {
    std::vector<ShortFiles> streams = each_->Enumerate(most_tokens, {});
    for (ShortFiles& files : streams)
      files = Watched(ShortLists(std::move(files), most_tokens, part));
    return streams;
  }

  std::vector<Survey> Surveys() override { return each_->Surveys(); }

  std::vector<LargeShape> LargeShapes() override {
    std::vector<LargeShape> shapes = each_->LargeShapes();
    for (LargeShape& shape : shapes) {
      shape.make = [this, make = shape.make](std::uint64_t scale, std::uint64_t ordinal,
                                             Random& random) {
        std::optional<Case> file = make(scale, ordinal, random);
        if (file && ordinal > 0 && random.Percent(50)) AddFile(*file, random);
        PassOnFailures();
        return file;
      };
    }
    shapes.push_back({{7, 10, 13}, 1, std::bind_front(&SeveralFiles::ManyFiles, this)});
    return shapes;
  }

  std::vector<std::string> NotSearched() const override { return each_->NotSearched(); }

  Outline OutlineOf(const Case& test_case) override {
    Outline whole;
    std::uint64_t start = 0;
    for (const Case& part : PartsOf(test_case)) {
      const Outline outline = each_->OutlineOf(part);
      for (const Range record : outline.records)
        whole.records.push_back({start + record.start, record.length});
      for (const Range mark : outline.marks)
        whole.marks.push_back({start + mark.start, mark.length});
      start += part.content.size();
    }
    return whole;
  }

  std::optional<Case> Edited(const Case& test_case, std::span<const Edit> edits) override {
    return InOneFile(test_case, edits, &Edit::start, &Format::Edited);
  }

  std::optional<Case> Padded(const Case& test_case, std::span<const Pad> pads) override {
    return InOneFile(test_case, pads, &Pad::offset, &Format::Padded);
  }

  std::optional<Case> WithoutRecords(const Case& test_case, Range records) override {
    return test_case.file_ends.empty() ? each_->WithoutRecords(test_case, records)
                                       : Format::WithoutRecords(test_case, records);
  }

  std::optional<Case> Repeated(const Case& test_case, Range records,
                               std::uint64_t copies) override {
    return test_case.file_ends.empty() ? each_->Repeated(test_case, records, copies)
                                       : Format::Repeated(test_case, records, copies);
  }

  // Only text has options, and its steps keep the files' ends on their bytes.
  std::vector<ShrinkStep> OptionSteps() override { return each_->OptionSteps(); }

  std::vector<ShrinkStep> ShrinkSteps(const Case& test_case) override {
    if (test_case.file_ends.empty()) return each_->ShrinkSteps(test_case);
    constexpr std::size_t kMostFilesShrunk = 8;
    const std::vector<Case> parts = PartsOf(test_case);
    std::vector<ShrinkStep> steps;
    for (std::size_t count = std::bit_floor(parts.size()); count > 0; count /= 2) {
      steps.emplace_back(std::bind_front(DropFiles, count));
      steps.emplace_back(std::bind_front(CopyShortestFile, count));
    }
    std::vector<std::size_t> longest(parts.size());
    std::iota(longest.begin(), longest.end(), 0);
    std::ranges::stable_sort(longest, std::greater(),
                             [&](std::size_t i) { return parts[i].content.size(); });
    for (const std::size_t index :
         std::span(longest).first(std::min(parts.size(), kMostFilesShrunk))) {
      for (ShrinkStep& step : each_->ShrinkSteps(parts[index])) {
        steps.emplace_back(std::bind_front(ShrinkOneFile, std::move(step), index));
      }
    }
    return steps;
  }

  std::optional<Dialect> DialectOf(const Case& test_case) const override {
    return each_->DialectOf(test_case);
  }
  std::vector<Reading> ReadingsOf(const Case& test_case) const override {
    return each_->ReadingsOf(test_case);
  }
  bool Model(const Case& test_case, Reading reading, ModelOutput& output) const override {
    return each_->Model(test_case, reading, output);
  }

 private:
  void PassOnFailures() {
    for (Failure& failure : each_->TakeFailures()) AddFailure(std::move(failure));
  }

  ShortFiles Watched(ShortFiles files) {
    return {files.share, [this, next = std::move(files.next)](Case& list) {
              const std::optional<std::size_t> length = next(list);
              PassOnFailures();
              return length;
            }};
  }

  // Adds a file that is empty, a copy or new, and that goes with the others.
  void AddFile(Case& whole, Choices& choices) {
    constexpr int kMostTries = 6;
    for (int i = 0; i < kMostTries; ++i) {
      std::vector<Case> parts = PartsOf(whole);
      std::optional<Case> file =
          choices.Percent(15) ? parts.back() : each_->Draw(whole.options, choices);
      if (file && choices.Percent(15)) {
        const Edit everything{0, file->content.size(), {}};
        file = each_->Edited(*file, {&everything, 1});
      }
      if (!file) continue;
      parts.insert(choices.Percent(40) ? parts.begin() : parts.end(), std::move(*file));
      Case more = Joined(whole, std::move(parts));
      if (ModelOutput unused; each_->DialectOf(more) && !each_->Model(more, 0, unused)) continue;
      whole = std::move(more);
      return;
    }
  }

  // A few small files in turn, a few more of them than a round count.
  std::optional<Case> ManyFiles(std::uint64_t scale, std::uint64_t /*ordinal*/, Random& random) {
    std::optional<Case> few = Draw(DrawOptions(random), random);
    if (!few) return std::nullopt;
    std::vector<Case> parts = PartsOf(*few);
    for (std::size_t i = 0; parts.size() < scale / 8 + 3; ++i) parts.push_back(Case(parts[i]));
    Case many = Joined(std::move(*few), std::move(parts));
    const std::uint64_t size = many.content.size();
    many.splitting = SplitSize{1 + size / (1 + random.Skewed(scale / 8))};
    DrawReadConditions(space(), random, size, 1, many);
    return many;
  }

  // `changes` must all lie in one file.
  template <typename Change, typename Offset>
  std::optional<Case> InOneFile(const Case& whole, std::span<const Change> changes,
                                Offset Change::* offset,
                                std::optional<Case> (Format::*apply)(const Case&,
                                                                     std::span<const Change>)) {
    if (whole.file_ends.empty() || whole.format.empty() || changes.empty()) {
      return ((*each_).*apply)(whole, changes);
    }
    std::vector<Case> parts = PartsOf(whole);
    if (parts.empty()) return std::nullopt;
    const std::size_t index = std::ranges::upper_bound(whole.file_ends, changes.front().*offset) -
                              whole.file_ends.begin();
    const Range file = whole.Files()[index];
    std::vector<Change> within(changes.begin(), changes.end());
    for (Change& change : within) change.*offset -= file.start;
    if constexpr (std::is_same_v<Change, Edit>) {
      if (within.back().start + within.back().length > file.length) return std::nullopt;
    }
    if (within.back().*offset > file.length) return std::nullopt;
    std::optional<Case> changed = ((*each_).*apply)(parts[index], within);
    if (!changed) return std::nullopt;
    parts[index] = std::move(*changed);
    return Joined(whole, std::move(parts));
  }

  // Offers `whole` with `change` made to some runs of `count` files, where that makes it smaller.
  template <typename Change>
  static bool ChangeRuns(std::size_t count, const Case& whole, const Offer& offer,
                         const Change& change) {
    constexpr std::size_t kMostPlaces = 16;
    const std::vector<Case> parts = PartsOf(whole);
    std::size_t places = 0;
    for (std::size_t first = 0; first < parts.size() && places < kMostPlaces; first += count) {
      std::vector<Case> changed = parts;
      const auto run = changed.begin() + static_cast<std::ptrdiff_t>(first);
      change(changed, run,
             run + static_cast<std::ptrdiff_t>(std::min(count, parts.size() - first)));
      if (changed.empty()) continue;
      const bool fewer = changed.size() < parts.size();
      Case smaller = Joined(whole, std::move(changed));
      if (!fewer && smaller.content.size() >= whole.content.size()) continue;
      if (offer(std::move(smaller))) return true;
      ++places;
    }
    return false;
  }

  static bool DropFiles(std::size_t count, const Case& whole, const Offer& offer) {
    return ChangeRuns(count, whole, offer,
                      [](auto& parts, auto first, auto last) { parts.erase(first, last); });
  }

  // For a fault that needs many files, and does not care what they hold.
  static bool CopyShortestFile(std::size_t count, const Case& whole, const Offer& offer) {
    return ChangeRuns(count, whole, offer, [](auto& parts, auto first, auto last) {
      const auto size = [](const Case& part) { return part.content.size(); };
      std::fill(first, last, std::ranges::min(parts, {}, size));
    });
  }

  static bool ShrinkOneFile(const ShrinkStep& step, std::size_t index, const Case& whole,
                            const Offer& offer) {
    const std::vector<Case> parts = PartsOf(whole);
    return index < parts.size() && step(
                                       parts[index],
                                       [&](Case smaller) {
                                         Case frame = whole;
                                         frame.options = smaller.options;
                                         frame.splitting = smaller.splitting;
                                         std::vector<Case> changed = parts;
                                         changed[index] = std::move(smaller);
                                         return offer(Joined(std::move(frame), std::move(changed)));
                                       });
  }

  std::unique_ptr<Format> each_;
};

}  // namespace

std::unique_ptr<Format> MakeSeveralFiles(std::unique_ptr<Format> of_each) {
  return std::make_unique<SeveralFiles>(std::move(of_each));
}

}  // namespace splitcheck

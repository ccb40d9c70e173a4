#include "splitcheck/properties/opaque_format.h"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "splitcheck/properties/compare.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/ownership.h"
#include "splitcheck/properties/shrink_steps.h"
#include "splitcheck/properties/stretches.h"

namespace splitcheck {
namespace {

// A case's one file, ready to be read.
class Reader {
 public:
  Reader(Subject& subject, const Case& test_case)
      : subject_(subject), case_(test_case), file_(test_case, subject.capabilities().suffix) {}

  Reply Unsplit() const { return ReadOnce(subject_, Whole()); }

  std::vector<std::uint64_t> CountIn(std::span<const Range> ranges) const {
    Request request = Whole();
    request.ranges = ranges;
    Reply reply;
    subject_.Read(request, reply);
    std::vector<std::uint64_t> counts;
    if (reply.outcome != Outcome::kOk || reply.splits_hidden) return counts;
    for (std::size_t i = 0; i < ranges.size(); ++i) counts.push_back(SplitOf(reply, i).size());
    return counts;
  }

 private:
  Request Whole() const {
    return {.file = &file_,
            .options = &case_.options,
            .files = {&address_, subject_.capabilities().several_files ? 1U : 0U},
            .settings = &case_.settings};
  }

  Subject& subject_;
  const Case& case_;
  const StoredFile file_;
  const StoredFile* const address_ = &file_;
};

// In rising order.
std::vector<std::size_t> HashesOf(const RecordList& records) {
  std::vector<std::size_t> hashes(records.size());
  for (std::size_t i = 0; i < hashes.size(); ++i)
    hashes[i] = std::hash<std::string_view>()(records[i]);
  std::ranges::sort(hashes);
  return hashes;
}

class OpaqueFormat final : public Format {
 public:
  OpaqueFormat(SearchSpace space, Subject& subject) : Format(std::move(space)), subject_(subject) {}

  std::unique_ptr<Format> Clone(Subject& subject) const override {
    return MakeOpaqueFormat(space(), subject);
  }

  std::string name() const override { return std::string(kOpaqueFormat); }

  std::optional<Case> Draw(const Settings&, Choices&) override { return std::nullopt; }
  std::vector<ShortFiles> Enumerate(std::optional<std::size_t>, Shard) override { return {}; }
  Outline OutlineOf(const Case&) override { return {}; }
  std::optional<Case> Padded(const Case&, std::span<const Pad>) override { return std::nullopt; }

  std::optional<Case> Edited(const Case& test_case, std::span<const Edit> edits) override {
    Study(test_case);
    Case edited = WithEdits(test_case, edits);
    const std::size_t key = std::hash<std::string>()(edited.content);
    if (invalid_.contains(key)) return std::nullopt;
    if (GivesOnlyKnownRecords(edited)) return edited;
    invalid_.insert(key);
    return std::nullopt;
  }

  std::vector<ShrinkStep> ShrinkSteps(const Case& test_case) override {
    std::vector<ShrinkStep> steps;
    for (std::size_t gaps = std::bit_floor(test_case.content.size()); gaps > 0; gaps /= 2) {
      steps.emplace_back(std::bind_front(&OpaqueFormat::DeleteBetweenPlaces, this, gaps));
    }
    steps.emplace_back(std::bind_front(&OpaqueFormat::DeleteAnyStretch, this));
    return steps;
  }

 private:
  void Study(const Case& test_case) {
    if (studied_ == test_case.content) return;
    studied_ = test_case.content;
    places_.reset();
    records_ = HashesOf(Reader(subject_, test_case).Unsplit().records);
  }

  // A file that gives no record at all is most likely no longer in the format.
  bool GivesOnlyKnownRecords(const Case& edited) {
    const Reply reply = Reader(subject_, edited).Unsplit();
    return reply.outcome == Outcome::kOk && !reply.records.empty() &&
           std::ranges::includes(records_, HashesOf(reply.records));
  }

  // Lists of offsets at which records or their frames may start.
  const std::vector<Offsets>& PlacesIn(const Case& test_case) {
    constexpr std::size_t kMostOwners = 64;
    constexpr std::size_t kLargestForEveryHead = 1024;
    Study(test_case);
    if (places_) return *places_;
    const std::uint64_t size = test_case.content.size();
    places_ = RecurringPlaces(test_case.content);
    if (space().capabilities.drive == Drive::kRanges && test_case.codec() == Codec::kNone) {
      const Reader reader(subject_, test_case);
      places_->push_back(OwnershipSearch(size, [&](std::span<const Range> halves) {
                           return reader.CountIn(halves);
                         }).Next(kMostOwners));
    } else if (size <= kLargestForEveryHead && size > kSmallContent) {
      // The shortest head of the file that gives each record ends where that record does.
      Offsets& ends = places_->emplace_back();
      for (std::uint64_t end = 1, given = 0; end < size; ++end) {
        const Case head = Without(test_case, end, size - end);
        const Reply reply = Reader(subject_, head).Unsplit();
        if (reply.outcome != Outcome::kOk || reply.records.size() <= given) continue;
        given = reply.records.size();
        ends.push_back(end);
      }
    }
    return *places_;
  }

  bool OfferWithout(const Case& test_case, Range stretch, const Offer& offer) {
    const Edit edit{stretch.start, stretch.length, {}};
    std::optional<Case> shorter = Edited(test_case, {&edit, 1});
    return shorter && OfferWithSizes(std::move(*shorter), stretch.length, offer);
  }

  bool DeleteBetweenPlaces(std::size_t gaps, const Case& test_case, const Offer& offer) {
    // A copy, since an offer that is taken may lead to the study of another case.
    for (const Offsets& places : std::vector(PlacesIn(test_case))) {
      for (const Range stretch : StretchesBetween(places, test_case.content.size(), gaps)) {
        if (OfferWithout(test_case, stretch, offer)) return true;
      }
    }
    return false;
  }

  bool DeleteAnyStretch(const Case& test_case, const Offer& offer) {
    const std::uint64_t size = test_case.content.size();
    if (size > kSmallContent) {
      // Only a head of the file is likely to be valid if it is cut at a guess.
      for (std::uint64_t length = size / 2; length > 0; length /= 2) {
        if (OfferWithout(test_case, {size - length, length}, offer)) return true;
      }
      return false;
    }
    for (std::uint64_t length = size; length-- > 1;) {
      for (std::uint64_t start = 0; start + length <= size; ++start) {
        if (OfferWithout(test_case, {start, length}, offer)) return true;
      }
    }
    return false;
  }

  Subject& subject_;
  // What is known of the content that was last edited.
  std::optional<std::string> studied_;
  std::vector<std::size_t> records_;  // Their hashes.
  std::optional<std::vector<Offsets>> places_;
  std::unordered_set<std::size_t> invalid_;  // Hashes of contents.
};

}  // namespace

std::unique_ptr<Format> MakeOpaqueFormat(SearchSpace space, Subject& subject) {
  return std::make_unique<OpaqueFormat>(std::move(space), subject);
}

}  // namespace splitcheck

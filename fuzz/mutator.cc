#include "fuzz/mutator.h"

#include <algorithm>
#include <array>

#include "properties/search/case_edits.h"
#include "properties/search/random_cases.h"
#include "properties/search/vocabulary.h"

namespace splitcheck::fuzz {
namespace {

class Mutation {
 public:
  Mutation(const SearchSpace& space, Random& random, Case& value)
      : space_(space), random_(random), value_(value), vocabulary_(value.options, space.dialect) {}

  void MoveCutOntoTerminator() {
    if (!std::holds_alternative<Cuts>(value_.splitting)) value_.splitting = Cuts{};
    const bool compressed = value_.options.codec != Codec::kNone;
    Replace(std::get<Cuts>(value_.splitting).at,
            compressed ? random_.Below(value_.content.size() + 100) : NearTerminator());
  }

  void SpliceToken() {
    const auto& misses = vocabulary_.near_misses();
    std::string token = random_.Percent(20) ? vocabulary_.RandomOddity(random_)
                        : !misses.empty() && random_.Percent(45)
                            ? random_.Pick(misses)
                            : random_.Pick(vocabulary_.terminators());
    if (value_.options.quote && random_.Percent(50)) token = vocabulary_.Quoted(token);
    const bool bom = random_.Percent(5);
    Insert(bom                   ? 0
           : random_.Percent(50) ? NearTerminator()
                                 : random_.Below(value_.content.size() + 1),
           vocabulary_.Encoded(bom ? std::string(kUtf8Bom) : token));
  }

  // Moves the buffer's edge to a terminator, or the terminator to a vector's edge.
  void SlideToEdge() {
    const std::uint64_t at = NearTerminator();
    if (space_.Varies(Option::kBufferSize) && random_.Percent(40)) {
      value_.options.buffer_size = at;
    } else if (space_.capabilities.short_reads && random_.Percent(30)) {
      value_.read_sizes = {at, 1 + random_.Below(3)};
    } else {
      Slide(at, random_.OneOf({16, 32, 64}));
    }
  }

  void SlideFar() { Slide(NearTerminator(), std::uint64_t{1} << random_.Between(8, 16)); }

  void RecutMembers() {
    if (value_.options.codec == Codec::kNone) return SpliceToken();
    Replace(random_.Percent(50) ? value_.layout.member_ends : value_.layout.block_ends,
            NearTerminator());
  }

  void Redraw() {
    if (random_.Percent(50)) {
      value_ = RandomCase(space_, random_);
    } else {
      AddDisturbances(space_, random_, value_.content.size(), 1, value_);
    }
  }

 private:
  // Just before one, inside it or just after it.
  std::uint64_t NearTerminator() {
    const std::string& content = value_.content;
    const std::string terminator = vocabulary_.Encoded(random_.Pick(vocabulary_.terminators()));
    const std::size_t from = random_.Below(content.size() + 1);
    std::size_t at = content.find(terminator, from);
    if (at == std::string::npos) at = std::min(content.find(terminator), from);
    return std::min(at + random_.Below(terminator.size() + 2), content.size());
  }

  void Slide(std::uint64_t at, std::uint64_t edge) {
    Insert(0, std::string((edge - at % edge) % edge, vocabulary_.letters()[0]));
  }

  void Insert(std::size_t at, const std::string& bytes) {
    const Edit edit{at / vocabulary_.unit() * vocabulary_.unit(), 0, bytes};
    value_ = Edited(value_, {&edit, 1});
  }

  void Replace(std::vector<std::uint64_t>& offsets, std::uint64_t offset) {
    if (!offsets.empty() && random_.Percent(60)) {
      offsets[random_.Below(offsets.size())] = offset;
    } else {
      offsets.push_back(offset);
    }
    std::ranges::sort(offsets);
  }

  const SearchSpace& space_;
  Random& random_;
  Case& value_;
  Vocabulary vocabulary_;
};

}  // namespace

bool BalanceLength(const SearchSpace& space, Random& random, Case& value) {
  if (random.Below(1000) == 0) return Mutation(space, random, value).SlideFar(), true;
  constexpr std::size_t kCheap = 40;
  const std::size_t size = value.content.size();
  if (random.Below(size + 1) <= kCheap) return false;
  const std::size_t kept = random.Below(kCheap);
  const Edit edit{random.Below(kept + 1), size - kept, ""};
  value = Edited(value, {&edit, 1});
  return true;
}

void MutateCase(const SearchSpace& space, Random& random, Case& value) {
  constexpr std::array kChanges = {&Mutation::MoveCutOntoTerminator, &Mutation::SpliceToken,
                                   &Mutation::SlideToEdge, &Mutation::RecutMembers,
                                   &Mutation::Redraw};
  (Mutation(space, random, value).*random.Pick(kChanges))();
}

}  // namespace splitcheck::fuzz

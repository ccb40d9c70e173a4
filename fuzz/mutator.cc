#include "mutator.h"

#include <algorithm>
#include <array>

#include "splitcheck/properties/case_edits.h"
#include "splitcheck/properties/random_case.h"
#include "splitcheck/properties/text_options.h"
#include "splitcheck/properties/vocabulary.h"

namespace splitcheck::fuzz {
namespace {

class Mutation {
 public:
  Mutation(Format& format, Random& random, Case& test_case)
      : format_(format),
        space_(format.space()),
        options_(ToReadOptions(test_case.options)),
        dialect_(*format.DialectOf({})),
        random_(random),
        case_(test_case),
        vocabulary_(options_, dialect_) {}

  void MoveCutOntoTerminator() {
    if (!std::holds_alternative<Cuts>(case_.splitting)) case_.splitting = Cuts{};
    const bool compressed = options_.codec != Codec::kNone;
    Replace(std::get<Cuts>(case_.splitting).at,
            compressed ? random_.Below(case_.content.size() + 100) : NearTerminator());
  }

  void SpliceToken() {
    const auto& misses = vocabulary_.near_misses();
    std::string token = random_.Percent(20) ? vocabulary_.RandomOddity(random_)
                        : !misses.empty() && random_.Percent(45)
                            ? random_.Pick(misses)
                            : random_.Pick(vocabulary_.terminators());
    if (options_.quote && random_.Percent(50)) token = vocabulary_.Quoted(token);
    const bool bom = random_.Percent(5);
    Insert(bom                   ? 0
           : random_.Percent(50) ? NearTerminator()
                                 : random_.Below(case_.content.size() + 1),
           vocabulary_.Encoded(bom ? std::string(kUtf8Bom) : token));
  }

  // Moves the buffer's edge to a terminator, or the terminator to a vector's edge.
  void SlideToEdge() {
    const std::uint64_t at = NearTerminator();
    if (space_.Varies(Option::kBufferSize) && random_.Percent(40)) {
      options_.buffer_size = at;
      case_.options = ToSettings(options_);
    } else if (space_.capabilities.short_reads && random_.Percent(30)) {
      case_.read_sizes = {at, 1 + random_.Below(3)};
    } else {
      Slide(at, random_.OneOf({16, 32, 64}));
    }
  }

  void SlideFar() { Slide(NearTerminator(), std::uint64_t{1} << random_.Between(8, 16)); }

  void RecutMembers() {
    if (options_.codec == Codec::kNone) return SpliceToken();
    Replace(random_.Percent(50) ? case_.layout.member_ends : case_.layout.block_ends,
            NearTerminator());
  }

  void Redraw() {
    if (random_.Percent(50)) {
      case_ = *RandomCase(format_, random_);
    } else {
      DrawReadConditions(space_, random_, case_.content.size(), 1, case_);
    }
  }

 private:
  std::uint64_t NearTerminator() {
    return NearMark(format_.OutlineOf(case_), case_.content.size(), random_);
  }

  void Slide(std::uint64_t at, std::uint64_t edge) {
    Insert(0, std::string((edge - at % edge) % edge, vocabulary_.letters()[0]));
  }

  void Insert(std::size_t at, const std::string& bytes) {
    const Edit edit{at / vocabulary_.unit() * vocabulary_.unit(), 0, bytes};
    case_ = WithEdits(case_, {&edit, 1});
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
  const SearchSpace& space_;
  ReadOptions options_;
  const Dialect dialect_;
  Random& random_;
  Case& case_;
  Vocabulary vocabulary_;
};

}  // namespace

bool BalanceLength(Format& format, Random& random, Case& test_case) {
  if (random.Below(1000) == 0) return Mutation(format, random, test_case).SlideFar(), true;
  constexpr std::size_t kCheap = 40;
  const std::size_t size = test_case.content.size();
  if (random.Below(size + 1) <= kCheap) return false;
  const std::size_t kept = random.Below(kCheap);
  const Edit edit{random.Below(kept + 1), size - kept, ""};
  test_case = WithEdits(test_case, {&edit, 1});
  return true;
}

void MutateCase(Format& format, Random& random, Case& test_case) {
  constexpr std::array kChanges = {&Mutation::MoveCutOntoTerminator, &Mutation::SpliceToken,
                                   &Mutation::SlideToEdge, &Mutation::RecutMembers,
                                   &Mutation::Redraw};
  (Mutation(format, random, test_case).*random.Pick(kChanges))();
}

}  // namespace splitcheck::fuzz

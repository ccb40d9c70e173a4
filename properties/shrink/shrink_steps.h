// The shrink steps that formats choose from. Each offers a bounded number of candidates, however
// large the content.
#pragma once

#include <bit>
#include <functional>
#include <string>
#include <vector>

#include "splitcheck/properties/format.h"

namespace splitcheck {

// Up to this size, every position is tried.
inline constexpr std::size_t kSmallContent = 48;
// Past this size, each try is slow.
inline constexpr std::size_t kLargeContent = 512;

// Adds `step` for each power of two from `size` down to `least`. Those keep later bytes on the
// edges of any smaller buffer, and make a binary search.
template <typename Step>
void AddHalvings(const Step& step, std::size_t size, std::size_t least,
                 std::vector<ShrinkStep>& steps) {
  for (std::size_t length = std::bit_floor(size); length >= least; length /= 2) {
    steps.emplace_back(std::bind_front(step, length));
  }
}

// Deletes runs of whole records, the longest first.
std::vector<ShrinkStep> RecordSteps(Format& format, const Case& test_case);

// Deletes and simplifies bytes with no regard for validity. `syntax` holds the bytes that are not
// mere data. The `structural` steps come after the boldest ones.
std::vector<ShrinkStep> ByteSteps(const Case& test_case, const std::string& syntax,
                                  std::vector<ShrinkStep> structural = {});

// Offers `shorter` as it is, then with each size that may have spanned the `lost` bytes reduced.
bool OfferWithSizes(Case shorter, std::size_t lost, const Offer& offer);

}  // namespace splitcheck

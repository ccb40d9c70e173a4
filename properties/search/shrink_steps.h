// The kinds of simplification. Each candidate is strictly simpler, so shrinking ends.
#pragma once

#include <functional>
#include <vector>

#include "splitcheck/properties/case.h"

namespace splitcheck {

// Returns true to take a candidate, which ends the step.
using Offer = std::function<bool(Case)>;

// Offers candidates of one kind, and returns whether one was taken.
using ShrinkStep = std::function<bool(const Case&, const Offer&)>;

// Steps that leave the content alone, or change it only to match an option.
std::vector<ShrinkStep> SettingSteps();

// Up to this size, every position is tried.
inline constexpr std::size_t kSmallContent = 48;
// Past this size, each try is dear.
inline constexpr std::size_t kLargeContent = 512;

// How many places a step may try.
inline std::size_t Breadth(const Case& value) {
  return value.content.size() <= kLargeContent ? kSmallContent : 8;
}

// What a byte that does not matter becomes.
inline constexpr char kPlainByte = 'a';

// The candidates of each step below are bounded in number, however large the content.

bool DeleteTail(std::size_t length, const Case& value, const Offer& offer);
bool DeleteHead(std::size_t length, const Case& value, const Offer& offer);
bool DeleteChunks(std::size_t length, const Case& value, const Offer& offer);
// Chunks widened to whole rows, since most other deletions leave CSV malformed.
bool DeleteRows(std::size_t length, const Case& value, const Offer& offer);
// Whole splits or buffers off the front, which leaves the later edges on their bytes.
bool DeleteWholeSizes(const Case& value, const Offer& offer);
// Some of a given number of splits, together with their bytes.
bool DeleteWholeSplits(const Case& value, const Offer& offer);
// What follows a long run may sit at the second or third edge of a buffer of unknown size. This
// moves it to the first.
bool DivideOffset(const Case& value, const Offer& offer);
// The file is cut short, or its long runs are, and the buffer option makes the buffer match.
bool ScaleDownWithBuffer(const Case& value, const Offer& offer);

// For what only goes in twos, such as quotes, and for longer stretches than the usual chunks.
bool DeletePairsAndStretches(const Case& value, const Offer& offer);

// Every byte that the options give no meaning to, and then only the letters.
bool FlattenData(const Case& value, const Offer& offer);
// Halves of the data bytes in use, then quarters, and so down to every single byte.
bool FlattenByteSets(const Case& value, const Offer& offer);
// Leaves as many records, each as short as can be.
bool DeleteFiller(const Case& value, const Offer& offer);
// The same in one chunk, for a fault that needs a few of its records to differ.
bool EmptyRecordsInChunks(std::size_t length, const Case& value, const Offer& offer);
bool FlattenChunks(std::size_t length, const Case& value, const Offer& offer);
bool ShortenEverywhere(const Case& value, const Offer& offer);
bool SimplifyBytes(const Case& value, const Offer& offer);
// Every row loses its first or last field, so that all keep the same number.
bool DeleteColumn(const Case& value, const Offer& offer);

// The sizes in a case that a fault may depend on together with the content's length.
std::vector<std::uint64_t*> SizesIn(Case& value);

}  // namespace splitcheck

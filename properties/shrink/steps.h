// The steps that the lists in shrink_steps.h are made of.
#pragma once

#include "splitcheck/properties/shrink_steps.h"

namespace splitcheck {

// How many places a step may try.
inline std::size_t Breadth(const Case& test_case) {
  return test_case.content.size() <= kLargeContent ? kSmallContent : 8;
}

// What a byte that does not matter becomes.
inline constexpr char kPlainByte = 'a';

// Steps that leave the content alone, or change it only to match an option.
std::vector<ShrinkStep> SettingSteps(Format& format);

// The sizes in a case that a fault may depend on together with the content's length.
std::vector<std::uint64_t*> SizesIn(Case& test_case);

bool DeleteTail(std::size_t length, const Case& test_case, const Offer& offer);
bool DeleteHead(std::size_t length, const Case& test_case, const Offer& offer);
bool DeleteStretches(std::size_t length, const Case& test_case, const Offer& offer);
// Stretches widened to whole records.
bool DeleteRecords(Format& format, std::size_t length, const Case& test_case, const Offer& offer);
// Whole splits or buffers off the front, which leaves the later edges on their bytes.
bool DeleteWholeSizes(const Case& test_case, const Offer& offer);
// Some of a given number of splits, together with their bytes.
bool DeleteWholeSplits(const Case& test_case, const Offer& offer);
// What follows a long run may sit at the second or third edge of a buffer of unknown size. This
// moves it to the first.
bool DivideOffset(const Case& test_case, const Offer& offer);
// For what only goes in twos, such as quotes, and for stretches of other lengths than the usual.
bool DeletePairsAndStretches(const Case& test_case, const Offer& offer);

// To flatten is to replace by kPlainByte: here all data, and then only the letters.
bool FlattenData(const std::string& syntax, const Case& test_case, const Offer& offer);
// Halves of the data bytes in use, then quarters, and so down to every single byte.
bool FlattenByteSets(const std::string& syntax, const Case& test_case, const Offer& offer);
bool FlattenStretches(std::size_t length, const Case& test_case, const Offer& offer);
// Leaves as many records, each as short as can be.
bool DeleteFiller(const Case& test_case, const Offer& offer);
// The same in one stretch, for a fault that needs a few of its records to differ.
bool EmptyRecordsInStretches(const std::string& syntax, std::size_t length, const Case& test_case,
                             const Offer& offer);
bool ShortenEverywhere(const Case& test_case, const Offer& offer);
bool SimplifyBytes(const Case& test_case, const Offer& offer);

}  // namespace splitcheck

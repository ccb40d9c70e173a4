// Turns a format's file into a case: how it is stored, divided and read.
#pragma once

#include <cstdint>
#include <optional>

#include "splitcheck/properties/format.h"

namespace splitcheck {

// Where each part of a case draws from. With a source for each, a shrinker can change one part and
// leave the others as they were.
struct CaseChoices {
  Choices& options;
  Choices& file = options;
  Choices& layout = options;
  Choices& splitting = options;
  Choices& conditions = options;
};

// The one draw that the search, libFuzzer and RapidCheck share. It uses only what the subject
// declares.
std::optional<Case> RandomCase(Format& format, const CaseChoices& choices);
inline std::optional<Case> RandomCase(Format& format, Choices& choices) {
  return RandomCase(format, CaseChoices{choices});
}

// Gives a small file a layout, a splitting and read conditions.
void CompleteAtRandom(Format& format, Choices& choices, Case& test_case);

// Draws the subject's own settings, and adds short reads, an overshoot or a handoff to some cases.
// No read is shorter than `least_read`, which keeps large files quick.
void DrawReadConditions(const SearchSpace& space, Choices& choices, std::uint64_t stored_size,
                        std::uint64_t least_read, Case& test_case);

// An offset just before a mark, inside it or just after it; or anywhere, if there are none.
std::uint64_t NearMark(const Outline& outline, std::uint64_t size, Choices& choices);

}  // namespace splitcheck

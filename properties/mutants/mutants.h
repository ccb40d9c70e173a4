// Small readers with one deliberate fault each, and the right readers that they differ from.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "splitcheck/properties/subject.h"

namespace splitcheck {

struct TestReader {
  std::string name;
  std::string summary;  // One line: the fault, or for a right reader its convention.
  bool faulty = true;
  // The size of a small file that shows the fault. It is for judging the shrinker; the search never
  // sees it.
  std::size_t trigger_size = 0;
  bool needs_process = false;  // It really crashes or hangs.
  std::function<std::unique_ptr<Subject>()> make_in_process;

  // In a process of its own if it needs one.
  Result<std::unique_ptr<Subject>> Make() const;
};

// The right readers, then the faulty ones.
std::span<const TestReader> TestReaders();

// Null if there is none of that name.
const TestReader* FindTestReader(std::string_view name);

}  // namespace splitcheck

// Small readers with one deliberate fault each, and the right readers that they differ from.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "splitcheck/properties/subject.h"

namespace splitcheck {

struct Specimen {
  std::string name;
  std::string summary;  // One line: the fault, or for a right reader its convention.
  bool faulty = true;
  // An error means that a process for it could not be started.
  SubjectFactory make;
};

// The right readers, then the faulty ones.
std::span<const Specimen> Specimens();

// Null if there is none of that name.
const Specimen* FindSpecimen(std::string_view name);

}  // namespace splitcheck

// Learns which legitimate dialect a subject speaks. A fault fits none, so it is not learned.
#pragma once

#include <optional>
#include <string>

#include "splitcheck/properties/failure.h"
#include "splitcheck/properties/subject.h"

namespace splitcheck {

// Which split reads a record that starts exactly on a cut. Both are right.
enum class Owner { kUnknown, kEarlier, kLater };

struct ProbeResult {
  Dialect dialect;
  Owner owner = Owner::kUnknown;
  std::optional<std::string> broken;  // Why the subject cannot be tested.
  // Set if it declares no dialect, and makes nothing of a file of lines: a sentence that says so,
  // and how else to check it.
  std::optional<std::string> not_lines;
  std::vector<Failure> failures;  // Those that it showed on the probe's own files.
};

// What the subject declares is taken as it stands.
ProbeResult Probe(Subject& subject);

// The same without the owner. It splits no file, so it meets no fault in splitting that is beside
// the point of a run on given files.
ProbeResult ProbeDialect(Subject& subject);

}  // namespace splitcheck

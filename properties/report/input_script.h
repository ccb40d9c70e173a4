// Commands for any POSIX shell that make a file.
#pragma once

#include <optional>
#include <string>

#include "splitcheck/properties/case.h"

namespace splitcheck {

struct RawFile {
  std::string name;  // Of letters, digits, dots and hyphens.
  std::string bytes;
  std::optional<Hole> hole;  // It is left sparse.
};

// Printable ASCII, and for a small file one `printf`. Long repeats are counted.
std::string InputScript(const RawFile& file);

}  // namespace splitcheck

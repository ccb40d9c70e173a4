#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "splitcheck/reader/error.h"

namespace splitcheck {

// Expands each directory among `paths`, in place, to the files in and below it, sorted by name.
// As in Hadoop, entries whose names start with `_` or `.` are left out; a path that is given
// outright never is. A missing path, a cycle of links, and a pipe, socket or device in a directory
// are errors whose message names the path.
Result<std::vector<std::filesystem::path>> ListInputFiles(
    std::span<const std::filesystem::path> paths);

}  // namespace splitcheck

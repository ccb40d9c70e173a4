// A reader of lines that end in LF. A line belongs to the split that holds its first byte.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "splitcheck/reader/range.h"
#include "splitcheck/reader/source.h"

std::vector<std::string> ReadSplit(const std::filesystem::path& path, splitcheck::Range range);

// The same from a byte source, which needs no file and may return fewer bytes than were asked for.
std::vector<std::string> ReadSourceSplit(const splitcheck::ByteSource& source,
                                         splitcheck::Range range);

// Word count as a map over a file's splits and a reduce over their results.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "splitcheck/reader/error.h"
#include "splitcheck/reader/options.h"
#include "splitcheck/reader/source.h"

namespace splitcheck::examples {

using WordCounts = std::map<std::string, std::uint64_t, std::less<>>;

// Spaces, tabs and the ends of records part words. The split size does not change the result.
Result<WordCounts> CountWords(const ByteSource& source, const ReadOptions& options,
                              std::uint64_t split_size);

}  // namespace splitcheck::examples

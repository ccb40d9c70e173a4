#include "word_count.h"

#include "splitcheck/reader/plan.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck::examples {
namespace {

// The map. It needs nothing from any other split, so it could run on any thread or machine.
Result<WordCounts> CountSplit(const ByteSource& source, const Split& split,
                              const ReadOptions& options) {
  WordCounts counts;
  RecordReader reader(source, split, options);
  for (Record record; reader.Next(record);) {
    const std::string_view line = record.value;
    for (std::size_t start = 0, end = 0; start < line.size(); start = end + 1) {
      end = std::min(line.find_first_of(" \t", start), line.size());
      if (end > start) ++counts[std::string(line.substr(start, end - start))];
    }
  }
  if (reader.error()) return tl::unexpected(*reader.error());
  return counts;
}

}  // namespace

Result<WordCounts> CountWords(const ByteSource& source, const ReadOptions& options,
                              std::uint64_t split_size) {
  auto splits = PlanSplits(source, options, split_size);
  if (!splits) return Forward(splits);
  WordCounts total;
  for (const Split& split : *splits) {
    auto counts = CountSplit(source, split, options);
    if (!counts) return counts;
    for (const auto& [word, count] : *counts) total[word] += count;  // The reduce.
  }
  return total;
}

}  // namespace splitcheck::examples

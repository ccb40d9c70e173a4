// A naive, split-blind parser: the oracle. It shares no code with the reference reader.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "splitcheck/properties/dialect.h"
#include "splitcheck/properties/records.h"
#include "splitcheck/reader/options.h"

namespace splitcheck {

// One set of answers to the questions on which engines differ with reason, as bits.
// Zero is the reference reader's.
using Reading = std::uint32_t;

// The readings that may differ under these settings, zero first.
std::vector<Reading> Readings(const ReadOptions& options, const Dialect& dialect);

struct ModelOutput {
  RecordList records;
  std::vector<std::uint64_t> offsets;
  std::size_t columns = 0;  // For a dialect with rows.
};

// Replaces `output` with the records of `content`, which is decoded. Returns false if it is not
// valid input, as with a quote that never closes, or bad UTF-8 in a dialect that needs good.
bool RunModel(std::string_view content, const ReadOptions& options, const Dialect& dialect,
              Reading reading, ModelOutput& output);

// The same in constant memory. The view lasts for the call.
bool VisitModel(std::string_view content, const ReadOptions& options, const Dialect& dialect,
                Reading reading,
                const std::function<void(std::string_view record, std::uint64_t offset)>& visit);

}  // namespace splitcheck

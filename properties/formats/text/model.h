// A naive, split-blind parser: the oracle. It shares no code with the reference reader.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "splitcheck/properties/dialect.h"
#include "splitcheck/properties/format.h"
#include "splitcheck/reader/options.h"

namespace splitcheck {

// `options`, with the quote that the dialect implies.
ReadOptions WithQuoteOf(const Dialect& dialect, ReadOptions options);

// The readings that may differ under these settings, zero first. Those answers that
// the dialect has settled are left at zero, and override any reading that the model is given.
std::vector<Reading> Readings(const ReadOptions& options, const Dialect& dialect);

// Replaces `output` with the records of `content`, which is decoded. Returns false if it is not
// valid input, as with a quote that never closes, or bad UTF-8 in a dialect that needs good.
bool RunModel(std::string_view content, const ReadOptions& options, const Dialect& dialect,
              Reading reading, ModelOutput& output);

// The same in constant memory. The view lasts for the call.
bool VisitModel(std::string_view content, const ReadOptions& options, const Dialect& dialect,
                Reading reading,
                const std::function<void(std::string_view record, std::uint64_t offset)>& visit);

}  // namespace splitcheck

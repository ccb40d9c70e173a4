// Legible text in lines and columns. A width of 0 breaks no line.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "comparison.h"
#include "phrases.h"
#include "picture.h"

namespace splitcheck {

// `text` after `lead`, broken at blanks. Later lines start with `indent` blanks.
std::string Wrap(std::string_view lead, std::string_view text, std::size_t indent,
                 std::size_t width);

std::string DrawFacts(const std::vector<Fact>& facts, std::size_t width);

// Each file as quoted bytes, with `|` at the cuts. A line is broken only between quotations.
std::string DrawFiles(const Finding& finding, Drive drive, std::size_t width);

// Columns that are empty throughout are left out. The last one is wrapped.
std::string DrawTable(const std::vector<std::vector<std::string>>& rows, std::size_t width);

// Expected beside actual, or nothing.
std::string DrawComparison(const Finding& finding, std::size_t width);

}  // namespace splitcheck

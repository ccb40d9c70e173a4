#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "large_writer.h"

namespace splitcheck {

// A file of one shape in which nothing that matters is left to chance.
enum class Recipe;
class ShapeWriter;

struct Shape {
  void (ShapeWriter::*write)();
  std::vector<Recipe> recipes;  // The most telling first.
  std::vector<int> scales;      // As in LargeShape.
  double weight = 1;
};

std::span<const Shape> Shapes();

// With no `recipe`, every detail is random.
void WriteShape(const Shape& shape, std::uint64_t scale, std::optional<Recipe> recipe,
                const ReadOptions& options, Random& random, LargeWriter& out);

}  // namespace splitcheck

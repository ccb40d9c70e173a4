// The project's own fuzz targets, by name.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "splitcheck/fuzz/target.h"

namespace splitcheck::fuzz {

struct BundledTarget {
  std::string_view name;
  std::function<std::unique_ptr<Target>()> make;
};

std::span<const BundledTarget> BundledTargets();

// There must be one of that name.
std::unique_ptr<Target> MakeBundledTarget(std::string_view name);

}  // namespace splitcheck::fuzz

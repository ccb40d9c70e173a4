// How to see a failure without splitcheck, for each way that a reader can be run.
#pragma once

#include <filesystem>

#include "splitcheck/properties/bundled_adapters.h"
#include "splitcheck/properties/export.h"

namespace splitcheck::cli {

// `program` is as ChosenReader::Program gives it. Any file that is needed goes into `folder`.
Result<Reproduction> Reproduce(const Failure& failure, const Capabilities& can,
                               const BundledAdapter& program, const std::filesystem::path& folder);

}  // namespace splitcheck::cli

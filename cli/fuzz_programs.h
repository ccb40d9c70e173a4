// The libFuzzer programs that the command line names.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "splitcheck/fuzz/campaign.h"

namespace splitcheck::cli {

// Each is the path of a program or the name of a bundled target; none means all bundled targets.
// With no `corpus`, a bundled target has its checkout's, and any other ./corpus.
Result<std::vector<fuzz::Program>> FindPrograms(const std::vector<std::filesystem::path>& targets,
                                                const std::optional<std::filesystem::path>& corpus);

}  // namespace splitcheck::cli

// Where the files that come with the command are.
#pragma once

#include <filesystem>

namespace splitcheck::cli {

// The folder of the bundled adapters. The grammars' folder is beside it.
std::filesystem::path AdaptersFolder();

}  // namespace splitcheck::cli

#include "cli/installed_files.h"

namespace splitcheck::cli {

std::filesystem::path AdaptersFolder() {
  const std::filesystem::path bin = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  return (bin / SPLITCHECK_ADAPTERS).lexically_normal();
}

}  // namespace splitcheck::cli

// The vector kernels that search for terminators. Readers use the best one that the CPU runs; this
// header lets a test choose. A kernel takes 64 bytes at a time from where a search starts, and
// leaves a buffer's last 64 or so to scalar code, so only longer inputs reach it.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace splitcheck {

// The kernels that this CPU runs, best first: "AVX3", "AVX2" and so on.
std::vector<std::string_view> KernelNames();

// While it lives, readers on this thread use KernelNames()[index], which must exist.
class ScopedKernel {
 public:
  explicit ScopedKernel(std::size_t index);
  ~ScopedKernel();
  ScopedKernel(const ScopedKernel&) = delete;
  ScopedKernel& operator=(const ScopedKernel&) = delete;

 private:
  std::size_t previous_;
};

}  // namespace splitcheck

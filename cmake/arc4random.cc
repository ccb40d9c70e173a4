// For the portable command. This function, which std::random_device may call, is all that would
// keep it from running on glibc 2.35, as in Ubuntu 22.04.
#include <sys/random.h>

#include <cstdint>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::uint32_t arc4random() noexcept {
  std::uint32_t value = 0;
  if (getentropy(&value, sizeof value) != 0) std::abort();
  return value;
}

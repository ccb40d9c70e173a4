#include "run_record.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <span>

namespace splitcheck::fuzz {
namespace {

// Empty outside a campaign.
std::span<char> SharedMemory() {
  static const std::span<char> kMemory = []() -> std::span<char> {
    const char* const path = std::getenv(kRunRecordVariable);
    const int file = path != nullptr ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0) return {};
    const auto size = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
    void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (memory == MAP_FAILED) return {};
    return {static_cast<char*>(memory), size};
  }();
  return kMemory;
}

}  // namespace

RunRecord& OwnRunRecord() {
  static RunRecord unshared;
  return SharedMemory().empty() ? unshared : *reinterpret_cast<RunRecord*>(SharedMemory().data());
}

void RecordInput(std::string_view input) {
  if (sizeof(RunRecord) + input.size() > SharedMemory().size()) return;
  OwnRunRecord().input_size = input.copy(SharedMemory().data() + sizeof(RunRecord), input.size());
  OwnRunRecord().is_running_input = 1;
}

}  // namespace splitcheck::fuzz

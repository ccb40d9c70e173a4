// A Subject does what a function cannot. This one plans its own splits, and gives offsets.
#include <algorithm>
#include <memory>
#include <string_view>

#include "splitcheck/gtest.h"

namespace {

class PlannedLines final : public splitcheck::Subject {
 public:
  const splitcheck::Capabilities& capabilities() const override { return capabilities_; }

  void Read(const splitcheck::Request& request, splitcheck::Reply& reply) override {
    const std::string_view file = request.file->bytes();              // Or request.file->Path().
    const std::uint64_t size = request.amount.value_or(file.size());  // None means unsplit.
    std::uint64_t position = 0;
    do {
      const std::uint64_t end = position + std::min(size, file.size() - position);
      while (position < end) {
        const std::string_view line = file.substr(position, file.find('\n', position) - position);
        reply.records.Add(line);
        reply.offsets.push_back(position);
        position += line.size() + 1;
      }
      reply.EndSplit();
    } while (position < file.size());
  }

 private:
  splitcheck::Capabilities capabilities_{.drive = splitcheck::Drive::kSize, .offsets = true};
};

SPLITCHECK_SUBJECT_SUITE(Planned, splitcheck::gtest::Guard(std::make_unique<PlannedLines>()));

}  // namespace

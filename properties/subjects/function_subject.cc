#include "splitcheck/properties/function_subject.h"

namespace splitcheck {
namespace {

template <typename Function, typename Input>
Records Call(const Function& read, const Input& input, Range range, const ReadOptions& options) {
  if constexpr (std::is_invocable_v<Function, Input, Range>) {
    return read(input, range);
  } else {
    return read(input, range, options);
  }
}

template <typename Function>
constexpr bool kTakesSource = std::is_invocable_v<Function, MemorySource, Range> ||
                              std::is_invocable_v<Function, MemorySource, Range, ReadOptions>;

class FunctionSubject final : public Subject {
 public:
  FunctionSubject(ReadFunction read, Capabilities capabilities)
      : read_(std::move(read)), capabilities_(std::move(capabilities)) {
    if (capabilities_.name.empty()) capabilities_.name = "reader";
    // The function has no way to take or give these, so checking them would prove nothing.
    capabilities_.drive = Drive::kRanges;
    capabilities_.offsets = capabilities_.digests = false;
    capabilities_.resume = capabilities_.dynamic_split = false;
    capabilities_.short_reads = std::visit(
        []<typename Function>(const Function&) { return kTakesSource<Function>; }, read_);
  }

  const Capabilities& capabilities() const override { return capabilities_; }

  void Read(const Request& request, Reply& reply) override {
    try {
      std::visit([&](const auto& read) { ReadWith(read, request, reply); }, read_);
    } catch (const Refusal& refusal) {
      reply.End(Outcome::kRefused, refusal.what());
    } catch (const std::exception& error) {
      reply.End(Outcome::kError, error.what());
    } catch (...) {
      reply.End(Outcome::kError, "it threw something that is not a std::exception");
    }
  }

 private:
  template <typename Function>
  static void ReadWith(const Function& read, const Request& request, Reply& reply) {
    const ReadOptions options = ToReadOptions(*request.options);
    for (const Range range : request.ranges) {
      Records records;
      if constexpr (kTakesSource<Function>) {
        records =
            Call<Function, const ByteSource&>(read, request.file->NewSource(), range, options);
      } else {
        const Result<std::filesystem::path> path = request.file->Path();
        if (!path) return reply.End(Outcome::kBroken, path.error().message);
        records = Call(read, *path, range, options);
      }
      for (const std::string& record : records) reply.records.Add(record);
      reply.EndSplit();
    }
  }

  ReadFunction read_;
  Capabilities capabilities_;
};

}  // namespace

std::unique_ptr<Subject> MakeSubject(ReadFunction read, Capabilities capabilities) {
  return std::make_unique<FunctionSubject>(std::move(read), std::move(capabilities));
}

}  // namespace splitcheck

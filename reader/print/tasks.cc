#include "reader/print/tasks.h"

#include "splitcheck/reader/plan.h"

namespace splitcheck::internal {
namespace {

// The stored bytes that a thread takes at a time. Each bzip2 split decodes a block of the next, so
// those are as large as the output that a waiting thread may hold allows.
constexpr std::uint64_t kPlainTask = std::uint64_t{1} << 20;
constexpr std::uint64_t kCompressedTask = std::uint64_t{6} << 20;
constexpr std::uint64_t kCountingTask = std::uint64_t{32} << 20;
constexpr std::uint64_t kSmallestTask = std::uint64_t{64} << 10;

}  // namespace

Result<std::optional<Task>> Tasks::Next() try {
  if (next_split_ == splits_.size()) {
    auto input = job_.next_input();
    if (!input) return Forward(input);
    if (!*input) return std::nullopt;
    input_ = std::make_shared<const PrintInput>(std::move(**input));
    auto splits = Plan().map_error(input_->blame);
    if (!splits) return Forward(splits);
    splits_ = std::move(*splits);
    next_split_ = 0;
  }
  Task task{input_};
  for (std::uint64_t bytes = 0; next_split_ < splits_.size() && bytes < TaskSize();) {
    task.splits.push_back(splits_[next_split_++]);
    bytes += task.splits.back().range.length;
  }
  return task;
} catch (const std::bad_alloc&) {
  return Fail(ErrorCause::kOutOfMemory, 0, "out of memory for the plan; make the splits larger");
}

Result<std::vector<Split>> Tasks::Plan() const {
  if (input_->stream) return std::vector<Split>();
  const ByteSource& source = *input_->source;
  if (job_.range || (!job_.split_size && job_.threads <= 1)) {
    return std::vector<Split>{{job_.range.value_or(Range{0, source.size()})}};
  }
  return PlanSplits(source, input_->options, job_.split_size.value_or(TaskSize()));
}

// The file divides evenly among the threads.
std::uint64_t Tasks::TaskSize() const {
  const std::uint64_t size = input_->source->size();
  const std::uint64_t threads = std::max<std::size_t>(job_.threads, 1);
  const std::uint64_t largest = !job_.write                             ? kCountingTask
                                : input_->options.codec == Codec::kNone ? kPlainTask
                                                                        : kCompressedTask;
  const std::uint64_t rounds = size / (threads * largest) + 1;
  return std::max(size / (threads * rounds) + 1, kSmallestTask);
}

}  // namespace splitcheck::internal

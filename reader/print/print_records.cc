#include "splitcheck/reader/print_records.h"

#include <fmt/core.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "reader/errors.h"
#include "reader/print/output_buffer.h"
#include "reader/print/tasks.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck {
namespace {

using internal::Task;

// Small enough to stay in the cache until it is written.
constexpr std::size_t kWriteSize = std::size_t{128} << 10;
// What a worker may hold while earlier tasks are still printing.
constexpr std::size_t kMostHeld = std::size_t{48} << 20;

// A longer record is printed from where it lies, so that it is in memory only once.
constexpr std::size_t kLongestCopied = std::size_t{8} << 20;

tl::unexpected<Error> NotUtf16(std::uint64_t offset) {
  return Fail(ErrorCause::kMislabelled, offset,
              fmt::format("the record at offset {} is not valid UTF-16", offset));
}

// Only the task whose turn it is may touch the output and the result.
class Turns {
 public:
  bool IsNow(std::uint64_t task) const { return current_.load() == task; }
  bool over() const { return over_; }

  void Await(std::uint64_t task) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return IsNow(task); });
  }

  void Pass(const Result<PrintTotals>& outcome) {
    if (totals && outcome) {
      totals->records += outcome->records;
      totals->dropped_lines += outcome->dropped_lines;
    } else if (totals) {
      totals = outcome;
      over_ = true;
    }
    const std::lock_guard lock(mutex_);
    ++current_;
    changed_.notify_all();
  }

  Result<PrintTotals> totals;

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<std::uint64_t> current_ = 0;
  std::atomic<bool> over_ = false;
};

class Worker {
 public:
  Worker(Turns& turns, const PrintJob& job) : turns_(turns), job_(job) {}

  void Do(std::uint64_t number, const Result<Task>& task) {
    number_ = number;
    totals_ = {};
    Result<void> read = task.and_then([&](const Task& one) { return Read(one); });
    // What came before an error is printed too.
    Result<void> written = Write();
    turns_.Pass(written.and_then([&] { return read; }).map([&] { return totals_; }));
  }

 private:
  // An exception would leave the other threads waiting for this one's turn.
  Result<void> Read(const Task& task) try {
    const PrintInput& input = *task.input;
    if (input.stream) {
      return Drain(RecordReader(*input.stream, input.options, input.stray_quotes), input);
    }
    for (std::size_t i = 0; i < task.splits.size() && !turns_.over(); ++i) {
      SPLITCHECK_TRY(Drain(
          RecordReader(*input.source, task.splits[i], input.options, input.stray_quotes), input));
    }
    return {};
  } catch (const std::bad_alloc&) {
    return tl::unexpected(task.input->blame({ErrorCause::kOutOfMemory, 0, "out of memory"}));
  }

  Result<void> Drain(RecordReader&& reader, const PrintInput& input) {
    if (job_.write) {
      SPLITCHECK_TRY(Print(reader, input));
    } else {
      totals_.records += reader.Count().value_or(0);
    }
    totals_.dropped_lines += reader.dropped_lines();
    if (reader.error()) return tl::unexpected(input.blame(*reader.error()));
    return {};
  }

  Result<void> Print(RecordReader& reader, const PrintInput& input) {
    const ReadOptions& options = input.options;
    bool in_batches = true;
    for (Record record; reader.Next(record);) {
      ++totals_.records;
      if (record.key.size() + record.value.size() > kLongestCopied &&
          options.encoding == Encoding::kBytes) [[unlikely]] {
        SPLITCHECK_TRY(Write({record.key, options.separator ? "\t" : "", record.value, "\n"}));
      } else if (!buffer_.Add(record, options)) {
        return tl::unexpected(input.blame(NotUtf16(record.offset).value()));
      }
      if (in_batches) {
        const RecordBatch batch = reader.Peek();
        in_batches = buffer_.Add(batch, options);
        if (in_batches) totals_.records += reader.Skip(batch.size());
      }
      if (buffer_.size() < kWriteSize) continue;
      if (turns_.over()) break;
      if (buffer_.size() >= kMostHeld || turns_.IsNow(number_)) SPLITCHECK_TRY(Write());
    }
    return {};
  }

  // Prints the buffer and then `more`, once it is this task's turn.
  Result<void> Write(std::initializer_list<std::string_view> more = {}) {
    turns_.Await(number_);
    const std::string_view held = buffer_.Take();
    if (turns_.over()) return {};
    if (!held.empty()) SPLITCHECK_TRY(job_.write(held));
    for (const std::string_view bytes : more) SPLITCHECK_TRY(job_.write(bytes));
    return {};
  }

  Turns& turns_;
  const PrintJob& job_;
  std::uint64_t number_ = 0;
  PrintTotals totals_;
  internal::OutputBuffer buffer_;
};

}  // namespace

Result<PrintTotals> PrintRecords(const PrintJob& job) {
  Turns turns;
  internal::Tasks tasks(job);
  std::mutex taking;
  std::uint64_t taken = 0;
  bool none_left = false;
  const auto work = [&] {
    Worker worker(turns, job);
    while (!turns.over()) {
      std::unique_lock lock(taking);
      if (none_left) return;
      Result<std::optional<Task>> task = tasks.Next();
      none_left = !task || !*task;
      if (task && !*task) return;
      const std::uint64_t number = taken++;
      lock.unlock();
      worker.Do(number, task.map([](std::optional<Task>& one) { return std::move(*one); }));
    }
  };
  std::vector<std::jthread> threads;
  while (threads.size() + 1 < job.threads) threads.emplace_back(work);
  work();
  threads.clear();
  return turns.totals;
}

Result<std::string> PrintedText(std::string_view text, Encoding encoding, std::uint64_t offset) {
  std::optional<std::string> utf8 = Transcode(text, encoding, Encoding::kBytes);
  if (!utf8) return NotUtf16(offset);
  return std::move(*utf8);
}

}  // namespace splitcheck

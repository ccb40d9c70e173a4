#include "cli/read_jobs.h"

#include <atomic>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <thread>

#include "cli/console.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck::cli {
namespace {

// Small enough to stay in the cache until it is written.
constexpr std::size_t kWriteSize = std::size_t{128} << 10;
// What a worker may hold while earlier tasks are still printing.
constexpr std::size_t kMostHeld = std::size_t{48} << 20;

// Only the task whose turn it is may touch the output and the result.
class Turns {
 public:
  bool IsNow(std::uint64_t task) const { return current_.load() == task; }
  bool over() const { return over_; }

  void Await(std::uint64_t task) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return IsNow(task); });
  }

  void Pass(const Result<ReadTotals>& outcome) {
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

  Printer printer;
  Result<ReadTotals> totals;

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<std::uint64_t> current_ = 0;
  std::atomic<bool> over_ = false;
};

class Worker {
 public:
  Worker(Turns& turns, bool count_only) : turns_(turns), count_only_(count_only) {}

  void Do(std::uint64_t number, const Result<ReadTask>& task) {
    number_ = number;
    totals_ = {};
    const Result<void> read = task.and_then([&](const ReadTask& one) { return Read(one); });
    // What came before an error is printed too.
    Result<void> written = Write();
    turns_.Pass(written.and_then([&] { return read; }).map([&] { return totals_; }));
  }

 private:
  Result<void> Read(const ReadTask& task) {
    const Input& input = *task.input;
    if (input.stream) return Drain(RecordReader(*input.stream, input.options), input);
    for (const Split& split : task.splits) {
      Result<void> read = Drain(RecordReader(*input.source, split, input.options), input);
      if (!read || turns_.over()) return read;
    }
    return {};
  }

  Result<void> Drain(RecordReader&& reader, const Input& input) {
    if (count_only_) {
      totals_.records += reader.Count().value_or(0);
    } else if (Result<void> printed = PrintRecords(reader, input); !printed) {
      return printed;
    }
    totals_.dropped_lines += reader.dropped_lines();
    if (reader.error()) return input.Blame(*reader.error());
    return {};
  }

  Result<void> PrintRecords(RecordReader& reader, const Input& input) {
    const bool as_stored = input.options.encoding == Encoding::kBytes;
    const bool keyed = input.options.separator.has_value();
    std::size_t next_look = size_ + kWriteSize;
    for (Record record; reader.Next(record);) {
      if (as_stored) {
        if (keyed) Append(record.key, '\t');
        Append(record.value, '\n');
      } else {
        Result<std::string> key = input.ForOutput(record.key, record.offset);
        Result<std::string> value = input.ForOutput(record.value, record.offset);
        if (!key || !value) return Forward(key ? value : key);
        if (keyed) Append(*key, '\t');
        Append(*value, '\n');
      }
      if (size_ < next_look) continue;
      if (turns_.over()) break;
      if (size_ >= kMostHeld || turns_.IsNow(number_)) {
        if (Result<void> written = Write(); !written) return written;
      }
      next_look = size_ + kWriteSize;
    }
    return size_ >= kMostHeld || (size_ >= kWriteSize && turns_.IsNow(number_)) ? Write()
                                                                                : Result<void>();
  }

  void Append(std::string_view bytes, char end) {
    const std::size_t size = size_ + bytes.size() + 1;
    if (size > buffer_.size()) [[unlikely]]
      buffer_.resize(size + std::min(size, kMostHeld / 4));
    bytes.copy(buffer_.data() + size_, bytes.size());
    buffer_[size - 1] = end;
    size_ = size;
  }

  Result<void> Write() {
    turns_.Await(number_);
    const std::string_view bytes(buffer_.data(), std::exchange(size_, 0));
    return turns_.over() ? Result<void>() : turns_.printer.Add(bytes);
  }

  Turns& turns_;
  const bool count_only_;
  std::uint64_t number_ = 0;
  ReadTotals totals_;
  std::string buffer_;
  std::size_t size_ = 0;  // Of the output in `buffer_`.
};

}  // namespace

Result<ReadTotals> RunReadTasks(const std::function<Result<std::optional<ReadTask>>()>& next,
                                std::size_t jobs, bool count_only) {
  Turns turns;
  std::mutex taking;
  std::uint64_t taken = 0;
  const auto work = [&] {
    Worker worker(turns, count_only);
    while (!turns.over()) {
      std::unique_lock lock(taking);
      Result<std::optional<ReadTask>> task = next();
      if (task && !*task) return;
      const std::uint64_t number = taken++;
      lock.unlock();
      worker.Do(number, task.map([](std::optional<ReadTask>& one) { return std::move(*one); }));
    }
  };
  std::vector<std::jthread> threads;
  while (threads.size() + 1 < jobs) threads.emplace_back(work);
  work();
  threads.clear();
  Result<void> flushed = turns.printer.Flush();
  if (turns.totals && !flushed) return Forward(flushed);
  return turns.totals;
}

}  // namespace splitcheck::cli

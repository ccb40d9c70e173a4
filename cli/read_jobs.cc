#include "cli/read_jobs.h"

#include <atomic>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <thread>

#include "cli/console.h"
#include "cli/utf8.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck::cli {
namespace {

// Small enough to stay in the cache until it is written.
constexpr std::size_t kWriteSize = std::size_t{128} << 10;
// What a worker may hold while earlier tasks are still printing.
constexpr std::size_t kMostHeld = std::size_t{48} << 20;

// A longer record is printed from where it lies, so that it is in memory only once.
constexpr std::size_t kLongestCopied = std::size_t{8} << 20;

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
    Result<void> read = task.and_then([&](const ReadTask& one) { return TryRead(one); });
    // What came before an error is printed too.
    Result<void> written = Write();
    turns_.Pass(written.and_then([&] { return read; }).map([&] { return totals_; }));
  }

 private:
  // An exception would leave the other threads waiting for this one's turn.
  Result<void> TryRead(const ReadTask& task) {
    try {
      return Read(task);
    } catch (const std::bad_alloc&) {
      return task.input->Blame({ErrorCause::kIo, 0, "out of memory; see --max-record-size"});
    }
  }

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
    const Encoding encoding = input.options.encoding;
    const bool keyed = input.options.separator.has_value();
    std::size_t next_look = size_ + kWriteSize;
    for (Record record; reader.Next(record);) {
      if (encoding != Encoding::kBytes) {
        const std::size_t size_before = size_;
        if ((keyed && !AppendUtf16(record.key, encoding, '\t')) ||
            !AppendUtf16(record.value, encoding, '\n')) {
          size_ = size_before;
          return input.NotUtf16(record);
        }
      } else if (record.key.size() + record.value.size() <= kLongestCopied) [[likely]] {
        if (keyed) Append(record.key, '\t');
        Append(record.value, '\n');
      } else if (Result<void> written = Write({record.key, keyed ? "\t" : "", record.value, "\n"});
                 !written) {
        return written;
      } else {
        next_look = 0;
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

  // Where `size` more bytes can go.
  char* Room(std::size_t size) {
    size += size_;
    if (size > buffer_.size()) [[unlikely]] {
      buffer_.resize(size + std::min(size, kMostHeld / 4));
    }
    return buffer_.data() + size_;
  }

  void Append(std::string_view bytes, char end) {
    char* const out = Room(bytes.size() + 1);
    size_ += bytes.size() + 1;
    out[bytes.copy(out, bytes.size())] = end;
  }

  bool AppendUtf16(std::string_view units, Encoding encoding, char end) {
    char* const last = WriteUtf8(units, encoding, Room(LargestUtf8Size(units.size()) + 1));
    if (last == nullptr) return false;
    size_ = last + 1 - buffer_.data();
    *last = end;
    return true;
  }

  // Prints the buffer and then `more`, once it is this task's turn.
  Result<void> Write(std::initializer_list<std::string_view> more = {}) {
    turns_.Await(number_);
    const std::string_view held(buffer_.data(), std::exchange(size_, 0));
    if (turns_.over()) return {};
    Result<void> printed = turns_.printer.Add(held);
    for (const std::string_view bytes : more) {
      if (printed) printed = turns_.printer.Add(bytes);
    }
    return printed;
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
      Result<std::optional<ReadTask>> task;
      try {
        task = next();
      } catch (const std::bad_alloc&) {
        task = BadArgument("out of memory for the plan; make the splits larger");
      }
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

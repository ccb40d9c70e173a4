#include "cli/console.h"
#include "cli/input.h"
#include "cli/read_jobs.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/quantities.h"

namespace splitcheck::cli {
namespace {

// The stored bytes that a thread takes at a time. Each bzip2 split decodes a block of the next, so
// those are as large as the output that a waiting thread may hold allows.
constexpr std::uint64_t kPlainTask = std::uint64_t{1} << 20;
constexpr std::uint64_t kCompressedTask = std::uint64_t{6} << 20;
constexpr std::uint64_t kCountingTask = std::uint64_t{32} << 20;
constexpr std::uint64_t kSmallestTask = std::uint64_t{64} << 10;
constexpr std::uint64_t kMostJobs = 256;

Result<Range> ParseRange(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return BadArgument("it must be START:LENGTH");
  return ParseSize(text.substr(0, colon)).and_then([&](std::uint64_t start) {
    return ParseSize(text.substr(colon + 1)).map([&](std::uint64_t length) {
      return Range{start, length};
    });
  });
}

// Reading it would give some records twice.
Result<void> RefuseOutputAsInput(const std::vector<std::filesystem::path>& files) {
  std::error_code unknown;
  if (!std::filesystem::is_regular_file("/dev/stdout", unknown)) return {};
  for (const std::filesystem::path& file : files) {
    if (std::filesystem::equivalent(file == "-" ? "/dev/stdin" : file, "/dev/stdout", unknown)) {
      return BadArgument(Escape(file.string()) + ": this input is also the output");
    }
  }
  return {};
}

class Read {
 public:
  void Declare(Command command) {
    command.Positionals("PATH", paths_, "Files, folders of them, or - for standard input");
    const auto set_range = [this](std::string_view text) {
      return ParseRange(text).map([&](Range range) { range_ = range; });
    };
    command.Value("--range", "START:LENGTH", set_range, "Only the records that this split owns");
    command.Flag("--count", count_, "Print only the number of records");
    command.Number("--jobs", "N", jobs_, "Threads; the output is the same (1)");
    flags_.Declare(command);
  }

  Result<Exit> Run() {
    if (jobs_ > kMostJobs) return BadArgument("--jobs takes up to 256");
    auto size = flags_.SplitSize();
    if (!size) return Forward(size);
    split_size_ = *size;
    auto files = ListInputs(paths_);
    if (!files) return Forward(files);
    files_ = std::move(*files);
    if (range_ && files_.size() != 1) return BadArgument("--range takes one file");
    if (auto apart = RefuseOutputAsInput(files_); !apart) return Forward(apart);

    Result<ReadTotals> totals =
        RunReadTasks([this] { return NextTask(); }, jobs_.value_or(1), count_);
    if (!totals) return Forward(totals);
    if (totals->dropped_lines != 0) {
      Tell("dropped " + Counted(totals->dropped_lines, "line") + " at or over --max-line-length");
    }
    return Print(count_ ? std::to_string(totals->records) + '\n' : "").map([] {
      return Exit::kPassed;
    });
  }

 private:
  Result<std::optional<ReadTask>> NextTask() {
    if (next_split_ == splits_.size()) {
      if (next_file_ == files_.size()) return std::nullopt;
      if (Result<void> opened = OpenNextFile(); !opened) return Forward(opened);
    }
    ReadTask task{input_};
    for (std::uint64_t bytes = 0; next_split_ < splits_.size() && bytes < TaskSize();) {
      task.splits.push_back(splits_[next_split_++]);
      bytes += task.splits.back().range.length;
    }
    return task;
  }

  Result<void> OpenNextFile() {
    const std::filesystem::path& path = files_[next_file_++];

    Result<Input> input = range_ ? OpenInput(path, flags_) : OpenInputOrStream(path, flags_);
    if (!input) return Forward(input);
    input_ = std::make_shared<const Input>(std::move(*input));
    splits_.clear();
    next_split_ = 0;
    if (input_->stream) return {};
    if (range_ ||
        (!split_size_ && jobs_.value_or(1) == 1 && input_->options.lines_per_split == 0)) {
      splits_ = {{range_.value_or(Range{0, input_->source->size()})}};
      return {};
    }
    return input_->Plan(split_size_.value_or(TaskSize())).map([&](std::vector<Split> splits) {
      splits_ = std::move(splits);
    });
  }

  // The file divides evenly among the threads.
  std::uint64_t TaskSize() const {
    const std::uint64_t size = input_->source->size();
    const std::uint64_t largest = count_                                  ? kCountingTask
                                  : input_->options.codec == Codec::kNone ? kPlainTask
                                                                          : kCompressedTask;
    const std::uint64_t rounds = size / (jobs_.value_or(1) * largest) + 1;
    return std::max(size / (jobs_.value_or(1) * rounds) + 1, kSmallestTask);
  }

  std::vector<std::string> paths_;
  std::optional<Range> range_;
  bool count_ = false;
  std::optional<std::uint64_t> jobs_;
  InputFlags flags_;

  std::optional<std::uint64_t> split_size_;
  std::vector<std::filesystem::path> files_;
  std::size_t next_file_ = 0;
  std::shared_ptr<const Input> input_;
  std::vector<Split> splits_;
  std::size_t next_split_ = 0;
};

}  // namespace

void AddRead(Command root) {
  root.Add<Read>("read", "Print each record and a line feed",
                 "splitcheck read --range 134217728:134217728 --count events.txt.bz2");
}

}  // namespace splitcheck::cli

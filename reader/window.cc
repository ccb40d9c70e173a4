#include "splitcheck/reader/internal/window.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <tuple>

#include "reader/errors.h"

namespace splitcheck::internal {
namespace {

// Reads double from the first size to the second: a tiny split then costs little, and a large one
// is searched while it is still in the cache.
constexpr std::size_t kFirstRead = 1024;
constexpr std::size_t kLargestRead = std::size_t{256} << 10;
constexpr std::size_t kLargestChosenRead = std::size_t{16} << 20;

class SourceFeed final : public Feed {
 public:
  explicit SourceFeed(const ByteSource& source) : source_(source), size_(source.size()) {}

  Result<std::size_t> Read(std::span<char> out) override {
    if (offset_ == size_) return 0;
    auto count =
        source_.ReadAt(offset_, out.first(std::min<std::uint64_t>(out.size(), size_ - offset_)));
    if (!count) return count;
    if (*count == 0) return Shrank(offset_, size_);
    offset_ += *count;
    return count;
  }

  Result<std::uint64_t> Seek(std::uint64_t position, std::uint64_t /*current*/) override {
    return offset_ = std::min(position, size_);
  }

 private:
  const ByteSource& source_;
  std::uint64_t size_;
  std::uint64_t offset_ = 0;
};

class StreamFeed final : public Feed {
 public:
  explicit StreamFeed(ByteStream& stream) : stream_(stream) {}

  Result<std::size_t> Read(std::span<char> out) override { return stream_.Read(out); }

 private:
  ByteStream& stream_;
};

}  // namespace

void Window::Open(const ByteSource& source, std::uint64_t read_size) {
  if (const auto view = source.View(); view && read_size == 0) {
    data_ = view->data();
    end_ = view->size();
  } else {
    Open(std::make_unique<SourceFeed>(source), std::min(read_size, source.size()));
  }
}

void Window::Open(ByteStream& stream, std::uint64_t read_size) {
  Open(std::make_unique<StreamFeed>(stream), read_size);
}

void Window::Open(std::unique_ptr<Feed> feed, std::uint64_t read_size) {
  feed_ = std::move(feed);
  complete_ = false;
  const std::size_t chosen = std::min<std::uint64_t>(read_size, kLargestChosenRead);
  read_size_ = smallest_read_ = chosen != 0 ? chosen : kFirstRead;
  largest_read_ = chosen != 0 ? chosen : kLargestRead;
}

Result<void> Window::Extend(std::uint64_t keep_from) {
  const std::size_t kept = end_ - keep_from;
  if (keep_from != begin_) {
    std::memmove(buffer_.get(), At(keep_from), kept);
    begin_ = keep_from;
    feed_->Forget(keep_from);
  }
  if (kept + read_size_ > capacity_) {
    // realloc() moves a large buffer's pages without copying them, so a long record is held once.
    const std::size_t capacity = 2 * kept + read_size_;
    auto* grown = static_cast<char*>(std::realloc(buffer_.get(), capacity));
    if (grown == nullptr) throw std::bad_alloc();
    std::ignore = buffer_.release();
    buffer_.reset(grown);
    data_ = grown;
    capacity_ = capacity;
  }
  auto count = feed_->Read({buffer_.get() + kept, read_size_});
  if (!count) return Forward(count);
  end_ += *count;
  complete_ = *count == 0;
  if (*count == read_size_) read_size_ = std::min(2 * read_size_, largest_read_);
  return {};
}

Result<std::string_view> Window::Fetch(std::uint64_t position, std::uint64_t count) {
  if (position < begin_ || (position > end_ && !complete_)) {
    auto reached = feed_->Seek(position, end_);
    if (!reached) return Forward(reached);
    if (*reached != end_) Restart(*reached);
    position = std::max(position, begin_);
  }
  while (!complete_ && (end_ < position || end_ - position < count)) {
    SPLITCHECK_TRY(Extend(std::min(position, end_)));
  }
  if (position >= end_) return std::string_view();
  return std::string_view(At(position), end_ - position);
}

void Window::Restart(std::uint64_t position) {
  begin_ = end_ = position;
  complete_ = false;
  read_size_ = smallest_read_;
}

}  // namespace splitcheck::internal

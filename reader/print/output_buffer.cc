#include "reader/print/output_buffer.h"

#include <algorithm>
#include <cstring>

#include "reader/utf8.h"

namespace splitcheck::internal {
namespace {

constexpr std::size_t kLargestSpare = std::size_t{12} << 20;
// A copy of a fixed size needs no call and no branch on the length.
constexpr std::size_t kShortCopy = 32;

// Writes each record and an LF. `out` has room for the batch's text and kShortCopy more.
char* Join(const RecordBatch batch, Encoding encoding, char* out) {
  const char* const line_feed = encoding == Encoding::kUtf16Be ? "\0\n" : "\n";
  const std::size_t unit_size = encoding == Encoding::kBytes ? 1 : 2;
  const char* const end = batch.text().data() + batch.text().size();
  batch.ForEach([&](std::string_view value) {
    if (value.size() <= kShortCopy && end - value.data() >= std::ptrdiff_t{kShortCopy}) {
      std::memcpy(out, value.data(), kShortCopy);
    } else {
      std::memcpy(out, value.data(), value.size());
    }
    std::memcpy(out + value.size(), line_feed, 2);
    out += value.size() + unit_size;
  });
  return out;
}

// Likewise with a tab after each key, for which `out` has room too.
char* JoinKeyed(const RecordBatch batch, char separator, char* out) {
  batch.ForEach([&](std::string_view line) {
    const std::size_t key_size = std::min(line.find(separator), line.size());
    line.copy(out, line.size());
    out[key_size] = '\t';
    out += std::max(line.size(), key_size + 1);
    *out++ = '\n';
  });
  return out;
}

}  // namespace

bool OutputBuffer::Add(const Record& record, const ReadOptions& options) {
  const std::size_t size_before = size_;
  if ((!options.separator || AddField(record.key, options.encoding, '\t')) &&
      AddField(record.value, options.encoding, '\n')) {
    return true;
  }
  size_ = size_before;
  return false;
}

bool OutputBuffer::Add(const RecordBatch& batch, const ReadOptions& options) {
  const std::string_view text = batch.text();
  // Fixed-length records have no terminator for the LF to replace.
  const std::size_t room = text.size() + 2 * batch.size() + kShortCopy;
  if (options.separator) {
    if (options.encoding != Encoding::kBytes) return false;
    const char* const end = JoinKeyed(batch, *options.separator, Room(room));
    size_ = end - bytes_.data();
    return true;
  }
  const bool all_end_in_lf =
      options.delimiter.empty()
          ? options.record_length == 0 && text.find('\r') == std::string_view::npos
          : options.delimiter == "\n";
  if (all_end_in_lf) return AddText(text, options.encoding);

  if (options.encoding == Encoding::kBytes) {
    const char* const end = Join(batch, options.encoding, Room(room));
    size_ = end - bytes_.data();
    return true;
  }
  if (joined_.size() < room) joined_.resize(room);
  return AddText({joined_.data(), Join(batch, options.encoding, joined_.data())}, options.encoding);
}

// Where `size` more bytes can go.
inline char* OutputBuffer::Room(std::size_t size) {
  size += size_;
  if (size > bytes_.size()) [[unlikely]] {
    bytes_.resize(size + std::min(size, kLargestSpare));
  }
  return bytes_.data() + size_;
}

// Leaves room for one more byte.
inline bool OutputBuffer::AddText(std::string_view text, Encoding encoding) {
  if (encoding == Encoding::kBytes) {
    size_ += text.copy(Room(text.size() + 1), text.size());
    return true;
  }
  const char* const end = WriteUtf8(text, encoding, Room(RoomForUtf8(text.size())));
  if (end != nullptr) size_ = end - bytes_.data();
  return end != nullptr;
}

inline bool OutputBuffer::AddField(std::string_view text, Encoding encoding, char end) {
  if (!AddText(text, encoding)) return false;
  bytes_[size_++] = end;
  return true;
}

}  // namespace splitcheck::internal

#include "splitcheck/reader/internal/decoded_file.h"

#include "reader/codec/codecs.h"
#include "reader/errors.h"

namespace splitcheck::internal {

void DecodedFile::Open(const ByteSource& source, const ReadOptions& options) {
  if (options.codec == Codec::kNone) return Window::Open(source, options.buffer_size);
  Window stored;
  stored.Open(source, options.buffer_size);
  Decode(std::move(stored), options);
}

void DecodedFile::Open(ByteStream& stream, const ReadOptions& options) {
  if (options.codec == Codec::kNone) return Window::Open(stream, options.buffer_size);
  Window stored;
  stored.Open(stream, options.buffer_size);
  Decode(std::move(stored), options);
}

void DecodedFile::Decode(Window stored, const ReadOptions& options) {
  compressed_ = true;
  std::unique_ptr<Feed> feed;
  switch (options.codec) {
    case Codec::kGzip:
    case Codec::kDeflate:
      feed = MakeInflater(std::move(stored), options.codec);
      break;
    case Codec::kZstd:
      feed = MakeZstdDecoder(std::move(stored));
      break;
    case Codec::kSnappy:
    case Codec::kLz4:
      feed = MakeHadoopBlockDecoder(std::move(stored), options.codec);
      break;
    case Codec::kBzip2: {
      std::unique_ptr<BlockFeed> blocks = MakeBzip2Decoder(std::move(stored));
      if (IsSplittable(options)) blocks_ = blocks.get();
      feed = std::move(blocks);
      break;
    }
    case Codec::kNone:
      break;
  }
  Window::Open(std::move(feed), options.buffer_size);
}

Result<std::uint64_t> DecodedFile::EnterRange(Range range) {
  if (blocks_ == nullptr) return range.start;
  auto position = blocks_->EnterRange(range);
  if (position) Restart(*position);
  return position;
}

Result<std::uint64_t> DecodedFile::EnterOffset(std::uint64_t offset) {
  if (blocks_ != nullptr) {
    auto position = blocks_->EnterOffset(offset);
    if (!position) return position;
    Restart(*position);
    if (*position != kNowhere) return position;
  } else {
    // Fetching the byte before shows that the file reaches this far.
    auto bytes = Fetch(offset == 0 ? 0 : offset - 1, 1);
    if (!bytes) return Forward(bytes);
    if (offset == 0 || !bytes->empty()) return offset;
  }
  return FailAt(ErrorCause::kBadArgument, offset,
                "the split was made for another file: this one has no record");
}

}  // namespace splitcheck::internal

// Faults in reading a codec that cannot be split.
#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <stdexcept>

#include "gzip_reader.h"

namespace splitcheck::mutants {

void GzipReader::Load() {
  TextReader::Load();
  if (!IsGzip()) return;
  MoveRange();
  if (start == 0) held = Inflate(file);
  file = held;
}

void GzipReader::MoveRange() { end = kAll - 1; }

std::string GzipReader::Inflate(std::string_view stored) {
  constexpr int kGzipWindow = 15 + 16;
  std::string text;
  std::array<char, 16384> chunk;
  for (std::size_t at = 0; at < stored.size();) {
    z_stream stream = {.next_in = reinterpret_cast<const Bytef*>(stored.data() + at),
                       .avail_in = static_cast<uInt>(stored.size() - at)};
    int status = inflateInit2(&stream, kGzipWindow);
    while (status == Z_OK) {
      stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
      stream.avail_out = chunk.size();
      status = inflate(&stream, Z_NO_FLUSH);
      text.append(chunk.data(), chunk.size() - stream.avail_out);
    }
    inflateEnd(&stream);
    if (status != Z_STREAM_END) throw std::runtime_error("not in gzip format");
    at = NextMember(stored.size() - stream.avail_in);
  }
  return text;
}

namespace {

struct EverySplitDecodesAll : GzipReader {
  void MoveRange() override {
    GzipReader::MoveRange();
    start = 0;
  }
};

struct DecodesFromItsStart : GzipReader {
  void MoveRange() override {
    GzipReader::MoveRange();
    file.remove_prefix(std::exchange(start, 0));
  }
};

struct ComparesDecodedWithStored : GzipReader {
  void MoveRange() override {}
};

struct FirstMemberOnly : GzipReader {
  std::size_t NextMember(std::size_t) override { return kAll; }
};

struct StopsWhenBufferIsEmpty : GzipReader {
  std::size_t NextMember(std::size_t member_end) override {
    return member_end % BufferSize() == 0 ? kAll : member_end;
  }
};

struct DiscardsUnreadInput : GzipReader {
  std::size_t NextMember(std::size_t member_end) override {
    return (member_end + BufferSize() - 1) / BufferSize() * BufferSize();
  }
};

struct FindsHeaderInStoredBytes : GzipReader {
  std::size_t HeaderEnd() override {
    const std::string_view text = std::exchange(file, request->file->bytes());
    const std::size_t header_end = TextReader::HeaderEnd();
    file = text;
    return header_end;
  }
};

struct MagicNeedsOneRead : GzipReader {
  bool IsGzip() override {
    std::array<char, 2> magic = {};
    return request->file->NewSource().ReadAt(0, magic).value() == 2 && GzipReader::IsGzip();
  }
};

}  // namespace

ReaderTable GzipFaults() {
  const Intent gzip = {.can = {.codecs = {Codec::kGzip}}};
  const Intent buffered = {.can = {.options = {Option::kBufferSize}, .codecs = {Codec::kGzip}}};
  return {{"right-gzip", kNoFault, "Reads gzip as one split", Text<GzipReader>(gzip)},
          {"gzip-every-split", 1, "Every split decodes the whole file",
           Text<EverySplitDecodesAll>(gzip)},
          {"gzip-seek", 0, "Starts to decode in the middle of the file",
           Text<DecodesFromItsStart>(gzip)},
          {"gzip-stops-early", 40, "Stops when decoded offsets pass the stored end",
           Text<ComparesDecodedWithStored>(gzip)},
          {"gzip-first-member", 2, "Stops after the first member", Text<FirstMemberOnly>(gzip)},
          {"gzip-member-at-refill", 2, "Stops if a member ends with its buffer",
           Text<StopsWhenBufferIsEmpty>(buffered)},
          {"gzip-member-at-refill-512", 1024, "The same, with a hidden 512 bytes",
           Text<WithFixedBuffer<StopsWhenBufferIsEmpty, 512>>(gzip)},
          {"gzip-input-discarded", 2, "Throws away unread input after a member",
           Text<DiscardsUnreadInput>(buffered)},
          {"gzip-header-in-stored", 4, "Looks for the header's end in compressed bytes",
           Text<FindsHeaderInStoredBytes>(
               {.can = {.options = {Option::kSkipHeader}, .codecs = {Codec::kGzip}}})},
          {"gzip-magic-in-short-read", 0, "Takes a short read for the whole of a header",
           Text<MagicNeedsOneRead>({.can = {.codecs = {Codec::kGzip}, .short_reads = true}})}};
}

}  // namespace splitcheck::mutants

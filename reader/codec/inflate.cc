// Gzip (RFC 1952) and deflate in its zlib wrapper (RFC 1950), each with any number of members.
// ISA-L sees only the raw deflate data: its own wrappers lose their place in a header that spans
// two reads, and cannot tell padding from garbage.

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>

#include "reader/codec/codecs.h"
#include "reader/codec/magic.h"
#include "reader/codec/stored_input.h"

namespace splitcheck::internal {
namespace {

enum GzipFlag { kHeaderCrc = 2, kExtra = 4, kName = 8, kComment = 16, kReserved = 0xE0 };

constexpr int kZlibDictionary = 0x20;
// The name and the size of the extra field that bgzip gives each member.
constexpr std::string_view kBgzipField("BC\2\0", 4);

// ISA-L takes up to this many bytes into its bit buffer before it needs them.
constexpr std::uint64_t kReadAhead = 8;
constexpr std::size_t kLargestInput = std::size_t{1} << 30;

const unsigned char* Unsigned(const char* bytes) {
  return reinterpret_cast<const unsigned char*>(bytes);
}

class Inflater final : public Feed {
 public:
  Inflater(Window stored, Codec codec) : input_{std::move(stored), codec} {}

  Result<std::size_t> Read(std::span<char> out) override {
    while (true) {
      if (!in_member_) {
        auto started = StartMember();
        if (!started) return Forward(started);
        if (!*started) return 0;
      }
      auto count = Inflate(out);
      if (!count) return count;
      if (state_.block_state == ISAL_BLOCK_FINISH) SPLITCHECK_TRY(FinishMember());
      if (*count != 0) return count;
    }
  }

 private:
  bool gzip() const { return input_.codec == Codec::kGzip; }

  // False at the file's end.
  Result<bool> StartMember() {
    const std::uint64_t start = input_.position;
    auto head = input_.Peek(kGzipMagic.size());
    if (!head) return Forward(head);
    if (start != 0 && (head->empty() || (gzip() && head->front() == '\0'))) {
      // Bgzip ends a file with an empty member, so that a cut between two members shows.
      if (bgzip_ && size_ != 0) {
        return FailAt(ErrorCause::kTruncated, start,
                      "the bgzip data is truncated: its end-of-file block is missing");
      }
      return SkipPadding();
    }
    if (!(gzip() ? MayStartWith(*head, kGzipMagic) : MayStartZlib(*head))) {
      return NotAMember(input_.codec, start);
    }
    if (gzip()) {
      SPLITCHECK_TRY(PassGzipHeader());
    } else {
      auto header = input_.Take(2);
      if (!header) return Forward(header);
      if (((*header)[1] & kZlibDictionary) != 0) return NeedsDictionary(input_.codec, start);
    }
    isal_inflate_init(&state_);
    in_member_ = true;
    data_start_ = input_.position;
    checksum_ = gzip() ? 0 : 1;
    size_ = 0;
    return true;
  }

  Result<bool> SkipPadding() {
    const std::uint64_t start = input_.position;
    while (true) {
      auto bytes = input_.Peek(1);
      if (!bytes) return Forward(bytes);
      if (bytes->empty()) return false;
      if (bytes->find_first_not_of('\0') != std::string_view::npos) {
        return NotAMember(input_.codec, start);
      }
      input_.position += bytes->size();
    }
  }

  Result<void> PassGzipHeader() {
    const std::uint64_t start = input_.position;
    checksum_ = 0;
    auto fixed = TakeOfHeader(10);
    if (!fixed) return Forward(fixed);
    const auto flags = static_cast<unsigned char>((*fixed)[3]);
    if ((flags & kReserved) != 0) return Corrupt(input_.codec, start, "unknown header flags");
    bgzip_ = false;
    if ((flags & kExtra) != 0) {
      auto size = TakeOfHeader(2);
      if (!size) return Forward(size);
      auto extra = TakeOfHeader(LittleEndian(*size));
      if (!extra) return Forward(extra);
      bgzip_ = extra->starts_with(kBgzipField);
    }
    if ((flags & kName) != 0) SPLITCHECK_TRY(PassHeaderText());
    if ((flags & kComment) != 0) SPLITCHECK_TRY(PassHeaderText());
    if ((flags & kHeaderCrc) != 0) {
      auto stored = input_.Take(2);
      if (!stored) return Forward(stored);
      if (LittleEndian(*stored) != (checksum_ & 0xFFFF)) {
        return Corrupt(input_.codec, start, "wrong header checksum");
      }
    }
    return {};
  }

  Result<void> PassHeaderText() {
    while (true) {
      auto byte = TakeOfHeader(1);
      if (!byte) return Forward(byte);
      if (byte->front() == '\0') return {};
    }
  }

  Result<std::string_view> TakeOfHeader(std::uint64_t count) {
    auto bytes = input_.Take(count);
    if (bytes) AddToChecksum(*bytes);
    return bytes;
  }

  void AddToChecksum(std::string_view bytes) {
    if (bytes.empty()) return;
    checksum_ = gzip() ? crc32_gzip_refl(checksum_, Unsigned(bytes.data()), bytes.size())
                       : isal_adler32(checksum_, Unsigned(bytes.data()), bytes.size());
  }

  Result<std::size_t> Inflate(std::span<char> out) {
    // The bytes that were read ahead stay in the window, since they may be the trailer's.
    const std::uint64_t behind = std::min(kReadAhead, input_.position - data_start_);
    auto bytes = input_.window.Fetch(input_.position - behind, behind + 1);
    if (!bytes) return Forward(bytes);
    const std::string_view in = bytes->substr(behind, kLargestInput);
    state_.next_in = const_cast<unsigned char*>(Unsigned(in.data()));
    state_.avail_in = static_cast<std::uint32_t>(in.size());
    state_.next_out = reinterpret_cast<unsigned char*>(out.data());
    state_.avail_out = static_cast<std::uint32_t>(out.size());
    const int status = isal_inflate(&state_);
    input_.position += in.size() - state_.avail_in;
    if (status != ISAL_DECOMP_OK) return Corrupt(input_.codec, input_.position, "invalid codes");

    const std::size_t count = out.size() - state_.avail_out;
    if (count == 0 && in.empty() && state_.block_state != ISAL_BLOCK_FINISH) {
      return Truncated(input_.codec, input_.position);
    }
    AddToChecksum({out.data(), count});
    size_ += static_cast<std::uint32_t>(count);
    return count;
  }

  Result<void> FinishMember() {
    in_member_ = false;
    input_.position -= std::max(state_.read_in_length, 0) / 8;
    const std::uint64_t start = input_.position;
    auto trailer = input_.Take(gzip() ? 8 : 4);
    if (!trailer) return Forward(trailer);
    if (checksum_ != (gzip() ? LittleEndian(trailer->substr(0, 4)) : BigEndian(*trailer))) {
      return Corrupt(input_.codec, start, "wrong checksum");
    }
    if (gzip() && size_ != LittleEndian(trailer->substr(4))) {
      return Corrupt(input_.codec, start + 4, "wrong length");
    }
    return {};
  }

  StoredInput input_;
  bool in_member_ = false;
  bool bgzip_ = false;  // Whether the latest member is one of its blocks.
  std::uint64_t data_start_ = 0;
  std::uint32_t checksum_ = 0;
  std::uint32_t size_ = 0;  // Wraps, as the trailer's does.
  inflate_state state_;     // Large, and set up for each member.
};

}  // namespace

std::unique_ptr<Feed> MakeInflater(Window stored, Codec codec) {
  return std::make_unique<Inflater>(std::move(stored), codec);
}

}  // namespace splitcheck::internal

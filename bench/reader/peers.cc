#include "bench/reader/peers.h"

#include <benchmark/benchmark.h>
#include <bzlib.h>
#include <fcntl.h>
#include <isa-l/igzip_lib.h>
#include <unistd.h>
#include <zstd.h>

#include <cstring>
#include <memory>
#include <vector>

#include "splitcheck/properties/model.h"
#include "splitcheck/reader/source.h"

namespace splitcheck::bench {
namespace {

constexpr std::size_t kBufferSize = 256 << 10;

// Gives `use` each buffer of the file. It returns how many of the last bytes it wants again.
template <typename Use>
void ForEachBuffer(const Input& input, Use use) {
  const int descriptor = open(input.path().c_str(), O_RDONLY);
  std::vector<char> buffer(kBufferSize);
  std::size_t kept = 0;
  for (ssize_t count = 0; (count = read(descriptor, &buffer[kept], kBufferSize - kept)) > 0;) {
    const std::size_t size = kept + count;
    kept = use(std::span(buffer.data(), size));
    std::memmove(buffer.data(), buffer.data() + size - kept, kept);
  }
  close(descriptor);
}

// Returns the size of the unterminated rest.
std::size_t VisitLines(std::span<const char> bytes, Tally& tally) {
  std::uint64_t records = 0;
  std::uint64_t value_bytes = 0;
  const char* line = bytes.data();
  const char* const end = line + bytes.size();
  while (const auto* lf = static_cast<const char*>(std::memchr(line, '\n', end - line))) {
    benchmark::DoNotOptimize(line);
    ++records;
    value_bytes += lf - line - (lf != line && lf[-1] == '\r' ? 1 : 0);
    line = lf + 1;
  }
  *tally.records += records;
  *tally.value_bytes += value_bytes;
  return end - line;
}

std::uint64_t Gunzip(const Input& input, std::span<char> out) {
  std::uint64_t size = 0;
  const auto state = std::make_unique<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_GZIP;
  ForEachBuffer(input, [&](std::span<char> in) {
    state->next_in = reinterpret_cast<std::uint8_t*>(in.data());
    state->avail_in = in.size();
    do {
      state->next_out = reinterpret_cast<std::uint8_t*>(out.data());
      state->avail_out = out.size();
      if (isal_inflate(state.get()) != ISAL_DECOMP_OK) break;
      size += out.size() - state->avail_out;
    } while (state->avail_out == 0);
    return 0;
  });
  return size;
}

std::uint64_t Unzstd(const Input& input, std::span<char> out) {
  std::uint64_t size = 0;
  ZSTD_DCtx* const context = ZSTD_createDCtx();
  ForEachBuffer(input, [&](std::span<char> in) {
    for (ZSTD_inBuffer from{in.data(), in.size(), 0}; from.pos < from.size;) {
      ZSTD_outBuffer to{out.data(), out.size(), 0};
      if (ZSTD_isError(ZSTD_decompressStream(context, &to, &from)) != 0) break;
      size += to.pos;
    }
    return 0;
  });
  ZSTD_freeDCtx(context);
  return size;
}

std::uint64_t Bunzip2(const Input& input, std::span<char> out) {
  std::uint64_t size = 0;
  BZFILE* const file = BZ2_bzopen(input.path().c_str(), "r");
  for (int count = 0; (count = BZ2_bzread(file, out.data(), static_cast<int>(out.size()))) > 0;) {
    size += count;
  }
  BZ2_bzclose(file);
  return size;
}

}  // namespace

Tally ReadAndMemchr(const Input& input) {
  Tally tally{0, 0};
  ForEachBuffer(input, [&](std::span<char> bytes) { return VisitLines(bytes, tally); });
  return tally;
}

Tally MapAndMemchr(const Input& input) {
  Tally tally{0, 0};
  VisitLines(*MapFile(input.path()).value()->View(), tally);
  return tally;
}

Tally BareRead(const Input& input) {
  std::uint64_t size = 0;
  ForEachBuffer(input, [&](std::span<char> bytes) {
    size += bytes.size();
    return 0;
  });
  return {.decoded_bytes = size};
}

Tally BareDecoder(const Input& input) {
  std::vector<char> out(kBufferSize);
  const Codec codec = input.options().codec;
  const auto decode = codec == Codec::kGzip ? Gunzip : codec == Codec::kZstd ? Unzstd : Bunzip2;
  return {.decoded_bytes = decode(input, out)};
}

Tally Model(const Input& input) {
  Tally tally{0, 0};
  VisitModel(*MapFile(input.path()).value()->View(), input.options(), {}, 0,
             [&](std::string_view record, std::uint64_t /*offset*/) {
               ++*tally.records;
               *tally.value_bytes += record.size();
             });
  return tally;
}

}  // namespace splitcheck::bench

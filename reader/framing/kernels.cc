// The vector search for terminators. Highway compiles this file once for each instruction set.
// Each kind of code unit in a 64-byte block becomes a mask, with a bit at the unit's first byte.

#include "splitcheck/reader/kernels.h"

#include <hwy/cache_control.h>

#include <bit>
#include <utility>

#include "reader/framing/scan.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reader/framing/kernels.cc"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace splitcheck::internal::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Mask = std::uint64_t;

// Far enough ahead to cross into the next page, where the hardware's own prefetch stops.
constexpr std::size_t kPrefetchDistance = 4096;

HWY_INLINE Mask MatchByte(const char* block, std::uint8_t byte) {
  const hn::CappedTag<std::uint8_t, kScanBlock> tag;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(block);
  Mask mask = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < kScanBlock; i += hn::Lanes(tag)) {
    Mask part = 0;
    hn::StoreMaskBits(tag, hn::Eq(hn::LoadU(tag, bytes + i), hn::Set(tag, byte)),
                      reinterpret_cast<std::uint8_t*>(&part));
    mask |= part << i;
  }
  return mask;
}

template <std::size_t kUnitSize>
HWY_INLINE Mask Match(const char* block, Framing::Unit unit) {
  const Mask first = MatchByte(block, static_cast<std::uint8_t>(unit));
  if constexpr (kUnitSize == 1) return first;
  return first & MatchByte(block, static_cast<std::uint8_t>(unit >> 8)) >> 1 & 0x5555555555555555;
}

// Each bit becomes the parity of the bits up to and including it.
HWY_INLINE Mask RunningParity(Mask mask) {
#pragma GCC unroll 6
  for (int shift = 1; shift < 64; shift *= 2) mask ^= mask << shift;
  return mask;
}

// Writes entries for the next kCount bits of `starts`, whether or not it has that many.
template <int kCount>
HWY_INLINE void EmitSome(Mask& starts, Mask crlf, std::uint32_t base, std::uint32_t* out) {
#pragma GCC unroll 8
  for (int i = 0; i < kCount; ++i) {
    const int bit = std::countr_zero(starts);
    out[i] = base + 2 * bit + (crlf >> (bit & 63) & 1);
    starts &= starts - 1;
  }
}

// Writing too many entries is cheaper than mispredicting how many there are.
HWY_INLINE std::size_t Emit(Mask starts, Mask crlf, std::size_t at, std::uint32_t* out) {
  const std::size_t count = hwy::PopCount(starts);
  const auto base = static_cast<std::uint32_t>(2 * at);
  EmitSome<2>(starts, crlf, base, out);
  for (out += 2; starts != 0; out += 6) EmitSome<6>(starts, crlf, base, out);
  return count;
}

// Where the last terminator that was found ends.
HWY_INLINE std::size_t LastEnd(const Framing& framing, const std::uint32_t* ends,
                               std::size_t found) {
  if (found == 0) return 0;
  return (ends[found - 1] >> 1) + (framing.terminator_size << (ends[found - 1] & 1));
}

// The general way: each place where a token may start is looked at in turn.
HWY_NOINLINE void PassTokens(const Framing& framing, Scan& scan, Mask candidates) {
  const std::size_t block = scan.at;
  scan.at = std::max(block, LastEnd(framing, scan.ends, scan.found));
  for (; candidates != 0; candidates &= candidates - 1) {
    const std::size_t at = block + std::countr_zero(candidates);
    if (at < scan.at) continue;
    scan.at = at;
    PassToken(framing, scan);
  }
  scan.at = std::max(scan.at, block + kScanBlock);
}

// Keeps those of a block's `candidates` that are whole, leftmost matches of the delimiter.
HWY_INLINE Mask ConfirmDelimiters(std::string_view delimiter, const char* block, Mask candidates,
                                  std::size_t free_from) {
  Mask matches = 0;
  for (; candidates != 0; candidates &= candidates - 1) {
    const std::size_t at = std::countr_zero(candidates);
    if (at < free_from) continue;
    if (delimiter.size() > 2 && std::memcmp(block + at, delimiter.data(), delimiter.size()) != 0) {
      continue;
    }
    matches |= Mask{1} << at;
    free_from = at + delimiter.size();
  }
  return matches;
}

template <std::size_t kUnitSize, bool kLineEnds, bool kQuotesOrEscapes>
void ScanBlocksOf(const Framing& framing, Scan& scan) {
  // Copies, since the compiler must assume that writing an entry changes the originals.
  const std::string_view delimiter = framing.delimiter;
  const std::size_t last_at = kLineEnds ? 0 : delimiter.size() - kUnitSize;
  const Framing::Unit first = kLineEnds ? framing.cr : framing.UnitAt(delimiter.data());
  const Framing::Unit last = kLineEnds ? framing.lf : framing.UnitAt(&delimiter[last_at]);
  const Framing::Unit quote = framing.quote;
  const Framing::Unit escape = framing.escape;
  const bool confirm = framing.overlaps || delimiter.size() > 2 * kUnitSize;
  const std::size_t until = std::min(scan.until, scan.size - Lookahead(framing) - kScanBlock + 1);
  const std::size_t wanted = scan.wanted;
  const char* const bytes = scan.bytes;
  std::uint32_t* const ends = scan.ends;

  std::size_t at = scan.at;
  std::size_t found = scan.found;
  Mask quoted = scan.quoted ? ~Mask{0} : 0;
  Mask after_cr = 0;  // Bit 0 is set if the block before ended with CR.
  while (at < until && found < wanted) {
    const char* const block = bytes + at;
    hwy::Prefetch(block + kPrefetchDistance);
    Mask starts = Match<kUnitSize>(block, first);
    Mask crlf = 0;
    if constexpr (kLineEnds) {
      const Mask cr = starts;
      crlf = cr & Match<kUnitSize>(block + kUnitSize, last);
      starts |= Match<kUnitSize>(block, last) & ~(cr << kUnitSize | after_cr);
      after_cr = cr >> (64 - kUnitSize);
    } else {
      starts &= Match<kUnitSize>(block + last_at, last);
    }

    if constexpr (kQuotesOrEscapes) {
      const Mask quotes = quote == Framing::kNoUnit ? 0 : Match<kUnitSize>(block, quote);
      const Mask escapes = escape == Framing::kNoUnit ? 0 : Match<kUnitSize>(block, escape);
      if (escapes != 0) {
        scan.at = at;
        scan.found = found;
        scan.quoted = quoted != 0;
        PassTokens(framing, scan, starts | quotes | escapes);
        at = scan.at;
        found = scan.found;
        quoted = scan.quoted ? ~Mask{0} : 0;
        after_cr = 0;
        continue;
      }
      const Mask inside = RunningParity(quotes) ^ quoted;
      starts &= ~inside;
      quoted = Mask{0} - (inside >> 63);
    }

    if (!kLineEnds && confirm && starts != 0) {
      const std::size_t free_from = std::max(at, LastEnd(framing, ends, found)) - at;
      starts = ConfirmDelimiters(delimiter, block, starts, free_from);
    }
    found += Emit(starts, crlf, at, ends + found);
    at += kScanBlock;
  }
  scan.at = std::max(at, LastEnd(framing, ends, found));
  scan.found = found;
  scan.quoted = quoted != 0;
}

template <std::size_t kUnitSize, bool kLineEnds>
void ScanBlocksOf(const Framing& framing, Scan& scan) {
  if (framing.quote == Framing::kNoUnit && framing.escape == Framing::kNoUnit) {
    ScanBlocksOf<kUnitSize, kLineEnds, false>(framing, scan);
  } else {
    ScanBlocksOf<kUnitSize, kLineEnds, true>(framing, scan);
  }
}

void Kernel(const Framing& framing, Scan& scan) {
  const bool line_ends = framing.delimiter.empty();
  if (framing.unit_size == 1) {
    line_ends ? ScanBlocksOf<1, true>(framing, scan) : ScanBlocksOf<1, false>(framing, scan);
  } else {
    line_ends ? ScanBlocksOf<2, true>(framing, scan) : ScanBlocksOf<2, false>(framing, scan);
  }
}

}  // namespace
}  // namespace splitcheck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace splitcheck {
namespace internal {
namespace {

HWY_EXPORT(Kernel);

struct NamedKernel {
  std::string_view name;
  void (*scan)(const Framing&, Scan&);
};

// Highway's own choice of target holds for a whole process, and tests want one for each thread.
const std::vector<NamedKernel>& Kernels() {
  static const std::vector<NamedKernel> kernels = [] {
    constexpr bool kOneTarget = std::size(HWY_DISPATCH_TABLE(Kernel)) == 1;
    std::vector<NamedKernel> list;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::ChosenTarget chosen;
      chosen.Update(target);
      list.push_back({hwy::TargetName(target),
                      HWY_DISPATCH_TABLE(Kernel)[kOneTarget ? 0 : chosen.GetIndex()]});
    }
    return list;
  }();
  return kernels;
}

thread_local std::size_t chosen_kernel = 0;

}  // namespace

void ScanBlocks(const Framing& framing, Scan& scan) {
  Kernels()[chosen_kernel].scan(framing, scan);
}

}  // namespace internal

std::vector<std::string_view> KernelNames() {
  std::vector<std::string_view> names;
  for (const auto& kernel : internal::Kernels()) names.push_back(kernel.name);
  return names;
}

ScopedKernel::ScopedKernel(std::size_t index)
    : previous_(std::exchange(internal::chosen_kernel, index)) {
  HWY_ASSERT(index < internal::Kernels().size());
}

ScopedKernel::~ScopedKernel() { internal::chosen_kernel = previous_; }

}  // namespace splitcheck
#endif  // HWY_ONCE

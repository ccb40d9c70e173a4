// The vector code, and the choice of it. Highway compiles this file once for each instruction set.

#include "splitcheck/reader/kernels.h"

#include <hwy/cache_control.h>

#include <bit>
#include <cstdlib>
#include <utility>

#include "reader/framing/scan.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reader/framing/kernels.cc"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

#include "reader/framing/masks-inl.h"
#include "reader/framing/utf8-inl.h"

HWY_BEFORE_NAMESPACE();
namespace splitcheck::internal::HWY_NAMESPACE {
namespace {

// Far enough ahead to cross into the next page, where the hardware's own prefetch stops.
constexpr std::size_t kPrefetchDistance = 4096;

// Where blocks stop having enough bytes after them, or being wanted.
HWY_INLINE std::size_t BlocksEnd(const Framing& framing, const Scan& scan) {
  return std::min(scan.until, scan.size - Lookahead(framing) - kScanBlock + 1);
}

// Where the last terminator that was found ends.
HWY_INLINE std::size_t LastEnd(const Framing& framing, const std::uint32_t* ends,
                               std::size_t found) {
  if (found == 0) return 0;
  return (ends[found - 1] >> 1) + (framing.terminator_size << (ends[found - 1] & 1));
}

// The commonest case: plain lines that all end in LF, or all in CRLF. Stops at any other block.
template <bool kCrlf, Spacing kSpacing>
HWY_NOINLINE void ScanUniformLines(const Framing& framing, Scan& scan) {
  const char* const bytes = scan.bytes;
  const std::size_t until = BlocksEnd(framing, scan);
  std::uint32_t* out = scan.ends + scan.found;
  const std::uint32_t* const full = scan.ends + scan.wanted;
  std::size_t at = scan.at;
  if (kCrlf && bytes[at] == '\n') return;
  for (; at < until && out < full; at += kScanBlock) {
    hwy::Prefetch(bytes + at + kPrefetchDistance);
    const Mask cr = MatchByte(bytes + at, '\r');
    const Mask lf = MatchByte(bytes + at + kCrlf, '\n');
    if (kSpacing == Spacing::kSparse && HWY_LIKELY((cr | lf) == 0)) continue;
    if (HWY_UNLIKELY(cr != (kCrlf ? lf : 0))) break;
    out += Emit(kSpacing == Spacing::kDense, lf, 0, 2 * at + kCrlf, out);
  }
  scan.found = out - scan.ends;
  scan.at = std::max(at, LastEnd(framing, scan.ends, scan.found));
}

template <Spacing kSpacing>
void ScanUniformLines(const Framing& framing, Scan& scan) {
  ScanUniformLines<false, kSpacing>(framing, scan);
  ScanUniformLines<true, kSpacing>(framing, scan);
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

// Of the entries [confirmed, found), whose first and last units match, keeps those that are whole,
// leftmost matches of the delimiter. Returns the new number of entries.
HWY_NOINLINE std::size_t Confirm(const Framing& framing, const Scan& scan, std::size_t confirmed,
                                 std::size_t found) {
  const std::string_view delimiter = framing.delimiter;
  const char* const bytes = scan.bytes;
  std::uint32_t* const ends = scan.ends;
  std::size_t free_from = LastEnd(framing, ends, confirmed);
  for (std::size_t i = confirmed; i < found; ++i) {
    const std::size_t at = ends[i] >> 1;
    if (at < free_from) continue;
    std::size_t matched = 1;
    while (matched + 1 < delimiter.size() && bytes[at + matched] == delimiter[matched]) ++matched;
    if (matched + 1 < delimiter.size()) continue;
    ends[confirmed++] = ends[i];
    free_from = at + delimiter.size();
  }
  return confirmed;
}

template <std::size_t kUnitSize, bool kLineEnds, bool kQuotes, bool kEscapes>
HWY_NOINLINE void ScanBlocksOf(const Framing& framing, Scan& scan) {
  // Copies, since the compiler must assume that writing an entry changes the originals.
  const std::string_view delimiter = framing.delimiter;
  const std::size_t last_at = kLineEnds ? 0 : delimiter.size() - kUnitSize;
  const Framing::Unit first = kLineEnds ? framing.cr : framing.UnitAt(&delimiter.front());
  const Framing::Unit last = kLineEnds ? framing.lf : framing.UnitAt(&delimiter[last_at]);
  const Framing::Unit quote = framing.quote;
  const Framing::Unit escape = framing.escape;
  const bool confirm = !kLineEnds && (framing.overlaps || delimiter.size() > 2 * kUnitSize);
  const std::size_t until = BlocksEnd(framing, scan);
  const bool dense = scan.spacing == Spacing::kDense;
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

    const Mask quotes = kQuotes ? Match<kUnitSize>(block, quote) : 0;
    if constexpr (kEscapes) {
      if (const Mask escapes = Match<kUnitSize>(block, escape); escapes != 0) {
        scan.at = at;
        scan.found = confirm ? Confirm(framing, scan, scan.found, found) : found;
        scan.quoted = quoted != 0;
        PassTokens(framing, scan, starts | quotes | escapes);
        at = scan.at;
        found = scan.found;
        quoted = scan.quoted ? ~Mask{0} : 0;
        after_cr = 0;
        continue;
      }
    }
    if constexpr (kQuotes) {
      const Mask inside = RunningParity(quotes) ^ quoted;
      starts &= ~inside;
      quoted = Mask{0} - (inside >> 63);
    }

    found += Emit(dense, starts, crlf, 2 * at, ends + found);
    at += kScanBlock;
  }
  scan.found = confirm ? Confirm(framing, scan, scan.found, found) : found;
  scan.at = std::max(at, LastEnd(framing, ends, scan.found));
  scan.quoted = quoted != 0;
}

template <std::size_t kUnitSize, bool kLineEnds>
void ScanBlocksOf(const Framing& framing, Scan& scan) {
  constexpr void (*kLoops[2][2])(const Framing&, Scan&) = {
      {ScanBlocksOf<kUnitSize, kLineEnds, false, false>,
       ScanBlocksOf<kUnitSize, kLineEnds, false, true>},
      {ScanBlocksOf<kUnitSize, kLineEnds, true, false>,
       ScanBlocksOf<kUnitSize, kLineEnds, true, true>}};
  kLoops[framing.quote != Framing::kNoUnit][framing.escape != Framing::kNoUnit](framing, scan);
}

std::size_t CountKernel(const char* bytes, std::size_t size) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < size; at += kScanBlock) {
    hwy::Prefetch(bytes + at + kPrefetchDistance);
    const Mask ends = MatchByte(bytes + at, '\n') |
                      (MatchByte(bytes + at, '\r') & ~MatchByte(bytes + at + 1, '\n'));
    count += hwy::PopCount(ends);
  }
  return count;
}

void ScanKernel(const Framing& framing, Scan& scan) {
  if (framing.plain_lines()) {
    if (scan.spacing == Spacing::kDense) ScanUniformLines<Spacing::kDense>(framing, scan);
    if (scan.spacing == Spacing::kUsual) ScanUniformLines<Spacing::kUsual>(framing, scan);
    if (scan.spacing == Spacing::kSparse) ScanUniformLines<Spacing::kSparse>(framing, scan);
  }
  const bool line_ends = framing.delimiter.empty();
  if (framing.unit_size == 1) {
    line_ends ? ScanBlocksOf<1, true>(framing, scan) : ScanBlocksOf<1, false>(framing, scan);
  } else {
    line_ends ? ScanBlocksOf<2, true>(framing, scan) : ScanBlocksOf<2, false>(framing, scan);
  }
}

template <std::size_t kUnitSize>
std::size_t PassQuotedFieldsOf(const Framing& framing, const char* bytes, std::size_t size,
                               QuoteCheck& check) {
  const auto match = [&](const char* block, auto... codes) HWY_ATTR {
    return (Match<kUnitSize>(block, kUnitSize == 1 ? codes : framing.CodeOf(codes)) | ...);
  };
  const auto others = [&](const char* block)
                          HWY_ATTR { return match(block, ';', '|', '\t', '\r'); };
  const Framing::Unit quote = framing.quote;
  const Framing::Unit escape = framing.escape;
  Mask quoted = check.quoted ? ~Mask{0} : 0;
  Mask carried = check.at_field_start;
  std::size_t at = 0;
  for (; at + kScanBlock <= size; at += kScanBlock) {
    const char* const block = bytes + at;
    if (escape != Framing::kNoUnit && Match<kUnitSize>(block, escape) != 0) break;
    const Mask quotes = Match<kUnitSize>(block, quote);
    const Mask inside = RunningParity(quotes) ^ quoted;
    const Mask before_field = quotes | match(block, ',', '\n');
    const Mask doubtful = quotes & inside & ~(before_field << kUnitSize | carried);
    if (HWY_UNLIKELY(doubtful != 0) &&
        (doubtful & ~(at == 0 ? others(block) << kUnitSize : others(block - kUnitSize))) != 0) {
      break;
    }
    carried = before_field >> (64 - kUnitSize);
    quoted = Mask{0} - (inside >> 63);
  }
  check.quoted = check.in_quoted_field = quoted != 0;
  return at;
}

std::size_t QuoteKernel(const Framing& framing, const char* bytes, std::size_t size,
                        QuoteCheck& check) {
  return framing.unit_size == 1 ? PassQuotedFieldsOf<1>(framing, bytes, size, check)
                                : PassQuotedFieldsOf<2>(framing, bytes, size, check);
}

template <std::size_t kUnitSize>
Mask FindTokensOf(const Framing& framing, const char* block) {
  const auto match = [&](Framing::Unit unit) HWY_ATTR {
    return unit == Framing::kNoUnit ? 0 : Match<kUnitSize>(block, unit);
  };
  return match(framing.quote) | match(framing.escape) |
         (framing.delimiter.empty() ? match(framing.cr) | match(framing.lf)
                                    : match(framing.UnitAt(framing.delimiter.data())));
}

Mask TokenKernel(const Framing& framing, const char* block) {
  return framing.unit_size == 1 ? FindTokensOf<1>(framing, block) : FindTokensOf<2>(framing, block);
}

[[maybe_unused]] constexpr Kernel kKernel{HWY_TARGET,  ScanKernel,  CountKernel,
                                          QuoteKernel, TokenKernel, WriteUtf8Kernel};

}  // namespace
}  // namespace splitcheck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace splitcheck {
namespace internal {
namespace {

// Highway's own dispatch would do this, but it makes one choice for a whole process, where tests
// want one for each thread. Its shared library also spends 3 ms on a timer as it loads, which is
// half of a short command's time.
std::vector<Kernel> RunnableKernels() {
  std::vector<Kernel> kernels;
  const auto add = [&](bool runs, const Kernel* kernel) {
    if (runs && kernel != nullptr && (kernels.empty() || kernels.back().target != kernel->target)) {
      kernels.push_back(*kernel);
    }
  };
#if HWY_ARCH_X86
  __builtin_cpu_init();
  const bool ssse3 = __builtin_cpu_supports("ssse3");
  const bool sse4 = ssse3 && __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul") &&
                    __builtin_cpu_supports("aes");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
  const bool avx3 = avx2 && __builtin_cpu_supports("avx512f") &&
                    __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512bw");
  add(avx3, HWY_CHOOSE_AVX3(kKernel));
  add(avx2, HWY_CHOOSE_AVX2(kKernel));
  add(sse4, HWY_CHOOSE_SSE4(kKernel));
  add(ssse3, HWY_CHOOSE_SSSE3(kKernel));
#endif
  add(true, &HWY_STATIC_DISPATCH(kKernel));
  return kernels;
}

const std::vector<Kernel>& Kernels() {
  static const std::vector<Kernel> kKernels = RunnableKernels();
  return kKernels;
}

thread_local std::size_t chosen_kernel = 0;

}  // namespace

const Kernel& ChosenKernel() { return Kernels()[chosen_kernel]; }

}  // namespace internal

std::vector<std::string_view> KernelNames() {
  std::vector<std::string_view> names;
  for (const auto& kernel : internal::Kernels()) names.emplace_back(hwy::TargetName(kernel.target));
  return names;
}

ScopedKernel::ScopedKernel(std::size_t index)
    : previous_(std::exchange(internal::chosen_kernel, index)) {
  if (index >= internal::Kernels().size()) std::abort();
}

ScopedKernel::~ScopedKernel() { internal::chosen_kernel = previous_; }

}  // namespace splitcheck
#endif  // HWY_ONCE

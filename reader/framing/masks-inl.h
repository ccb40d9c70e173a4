// Masks of a 64-byte block, with a bit at the first byte of each code unit of some kind. This is
// included once for each instruction set, so its guard is Highway's toggle.
#if defined(SPLITCHECK_READER_FRAMING_MASKS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SPLITCHECK_READER_FRAMING_MASKS_INL_H_
#undef SPLITCHECK_READER_FRAMING_MASKS_INL_H_
#else
#define SPLITCHECK_READER_FRAMING_MASKS_INL_H_
#endif

#include <hwy/highway.h>

#include "reader/framing/scan.h"

HWY_BEFORE_NAMESPACE();
namespace splitcheck::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Mask = std::uint64_t;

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
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  const hn::Full128<Mask> tag;
  return hn::GetLane(hn::CLMulLower(hn::Set(tag, mask), hn::Set(tag, ~Mask{0})));
#else
  for (int shift = 1; shift < 64; shift *= 2) mask ^= mask << shift;
  return mask;
#endif
}

// Any number for an empty mask. Given std::countr_zero(), g++ branches on that.
HWY_INLINE std::uint32_t LowestBit(Mask mask) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2 && !defined(HWY_DISABLE_BMI2_FMA)
  return _tzcnt_u64(mask);
#else
  return hwy::Num0BitsBelowLS1Bit_Nonzero64(mask | Mask{1} << 63);
#endif
}

// Writing more entries than a block has is cheaper than mispredicting how many that is.
template <int kAtOnce>
HWY_INLINE void EmitInGroups(Mask starts, Mask crlf, std::uint32_t base, std::uint32_t* out) {
  do {
#pragma GCC unroll 8
    for (int i = 0; i < kAtOnce; ++i) {
      const std::uint32_t bit = LowestBit(starts);
      *out++ = base + 2 * bit + (crlf >> (bit & 63) & 1);
      starts &= starts - 1;
    }
  } while (HWY_UNLIKELY(starts != 0));
}

// `base` is the entry that bit 0 would get. Returns how many entries count.
HWY_INLINE std::size_t Emit(bool dense, Mask starts, Mask crlf, std::uint32_t base,
                            std::uint32_t* out) {
  dense ? EmitInGroups<8>(starts, crlf, base, out) : EmitInGroups<2>(starts, crlf, base, out);
  return hwy::PopCount(starts);
}

}  // namespace splitcheck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

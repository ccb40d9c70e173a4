// UTF-16 to UTF-8, eight code units at a time. This is included once for each instruction set, so
// its guard is Highway's toggle.
#if defined(SPLITCHECK_READER_FRAMING_UTF8_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SPLITCHECK_READER_FRAMING_UTF8_INL_H_
#undef SPLITCHECK_READER_FRAMING_UTF8_INL_H_
#else
#define SPLITCHECK_READER_FRAMING_UTF8_INL_H_
#endif

#include <hwy/highway.h>

#include <array>

#include "reader/framing/scan.h"

HWY_BEFORE_NAMESPACE();
namespace splitcheck::internal::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR
inline char* WriteUtf8Kernel(std::string_view& /*units*/, bool /*big_endian*/, char* out) {
  return out;
}
#else
namespace hn = hwy::HWY_NAMESPACE;

// For each set of lengths, the shuffle that keeps only so many bytes of each lane.
struct Packings {
  // A lane has one byte, and one more for each bit of the index that is its own, modulo `lanes`.
  constexpr explicit Packings(int lanes) {
    for (int index = 0; index < 256; ++index) {
      for (int lane = 0; lane < lanes; ++lane) {
        int length = 1;
        for (int bit = lane; bit < 8; bit += lanes) length += index >> bit & 1;
        for (int i = 0; i < length; ++i) shuffles[index][sizes[index]++] = lane * 16 / lanes + i;
      }
    }
  }

  template <typename Vector>
  HWY_INLINE char* Write(Vector lanes, unsigned index, char* out) const {
    const hn::Full128<std::uint8_t> tag;
    const auto shuffle = hn::LoadU(tag, shuffles[index].data());
    hn::StoreU(hn::TableLookupBytes(hn::BitCast(tag, lanes), shuffle), tag,
               reinterpret_cast<std::uint8_t*>(out));
    return out + sizes[index];
  }

  std::array<std::array<std::uint8_t, 16>, 256> shuffles{};
  std::array<std::uint8_t, 256> sizes{};
};

template <typename Tag, typename Lanes>
HWY_INLINE unsigned BitsOf(Tag tag, Lanes mask) {
  std::uint8_t bits[8];
  hn::StoreMaskBits(tag, mask, bits);
  return bits[0];
}

template <typename Tag, typename Vector>
HWY_INLINE auto HasAnyOf(Tag tag, Vector units, hn::TFromD<Tag> bits) {
  return hn::Ne(hn::And(units, hn::Set(tag, bits)), hn::Zero(tag));
}

// Units under 0x800, each as its one or two bytes.
template <typename Tag, typename Vector>
HWY_INLINE Vector EncodeShort(Tag tag, Vector units) {
  const auto low = hn::ShiftLeft<8>(hn::And(units, hn::Set(tag, 0x3F)));
  const auto two = hn::Or(hn::Or(hn::ShiftRight<6>(units), low), hn::Set(tag, 0x80C0));
  return hn::IfThenElse(HasAnyOf(tag, units, 0xFF80), two, units);
}

// Four units that are not surrogates.
HWY_INLINE char* WriteFour(hn::Vec<hn::Full64<std::uint16_t> > four, char* out) {
  static constexpr Packings kPackings(4);
  const hn::Full128<std::uint32_t> tag;
  const auto units = hn::PromoteTo(tag, four);
  const auto middle = hn::ShiftLeft<2>(hn::And(units, hn::Set(tag, 0xFC0)));
  const auto low = hn::ShiftLeft<16>(hn::And(units, hn::Set(tag, 0x3F)));
  const auto three =
      hn::Or(hn::Or(hn::ShiftRight<12>(units), middle), hn::Or(low, hn::Set(tag, 0x8080E0)));
  const auto longest = HasAnyOf(tag, units, 0xF800);
  return kPackings.Write(hn::IfThenElse(longest, three, EncodeShort(tag, units)),
                         BitsOf(tag, HasAnyOf(tag, units, 0xFF80)) | BitsOf(tag, longest) << 4,
                         out);
}

template <bool kBigEndian>
HWY_INLINE char* WriteUtf8Of(std::string_view& text, char* out) {
  static constexpr Packings kPackings(8);
  const hn::Full128<std::uint16_t> tag;
  const hn::Full64<std::uint16_t> half;
  const auto load = [&](const char* bytes) HWY_ATTR {
    const auto units = hn::BitCast(
        tag, hn::LoadU(hn::Full128<std::uint8_t>(), reinterpret_cast<const std::uint8_t*>(bytes)));
    return kBigEndian ? hn::Or(hn::ShiftLeft<8>(units), hn::ShiftRight<8>(units)) : units;
  };
  const char* in = text.data();
  // The way is chosen for 32 units at once: text in most alphabets has ASCII in every few.
  for (const char* const end = in + text.size() / 64 * 64; in != end; in += 64) {
    const std::array all = {load(in), load(in + 16), load(in + 32), load(in + 48)};
    const auto seen = hn::Or(hn::Or(all[0], all[1]), hn::Or(all[2], all[3]));
    if (hn::AllFalse(tag, HasAnyOf(tag, seen, 0xFF80))) {
      const hn::Full128<std::uint8_t> bytes;
#pragma GCC unroll 2
      for (int i = 0; i < 4; i += 2, out += 16) {
        hn::StoreU(
            hn::ConcatEven(bytes, hn::BitCast(bytes, all[i + 1]), hn::BitCast(bytes, all[i])),
            bytes, reinterpret_cast<std::uint8_t*>(out));
      }
    } else if (hn::AllFalse(tag, HasAnyOf(tag, seen, 0xF800))) {
#pragma GCC unroll 4
      for (const auto units : all) {
        out = kPackings.Write(EncodeShort(tag, units), BitsOf(tag, HasAnyOf(tag, units, 0xFF80)),
                              out);
      }
    } else {
      for (int i = 0; i < 64; i += 16) {
        const auto units = load(in + i);
        if (!hn::AllTrue(tag, HasAnyOf(tag, hn::Xor(units, hn::Set(tag, 0xD800)), 0xF800))) {
          text.remove_prefix(in + i - text.data());
          return out;
        }
        out = WriteFour(hn::UpperHalf(half, units), WriteFour(hn::LowerHalf(half, units), out));
      }
    }
  }
  text.remove_prefix(in - text.data());
  return out;
}

inline char* WriteUtf8Kernel(std::string_view& units, bool big_endian, char* out) {
  return big_endian ? WriteUtf8Of<true>(units, out) : WriteUtf8Of<false>(units, out);
}
#endif

}  // namespace splitcheck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

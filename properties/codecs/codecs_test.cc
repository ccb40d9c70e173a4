#include <gtest/gtest.h>

#include "splitcheck/properties/codec_table.h"
#include "splitcheck/properties/decoders.h"

namespace splitcheck {
namespace {

std::string Decoded(std::string_view stored, Codec codec) {
  std::string content;
  Decode(stored, codec, [&](std::string_view piece) { return content += piece, true; });
  return content;
}

TEST(Codecs, DecodeWhatTheyEncodeAndNoMoreThanIsThere) {
  std::string content;
  for (int i = 0; i < 60'000; ++i) (content += std::to_string(i)) += '\n';
  for (const Codec codec : kCodecs) {
    for (const Layout& layout : {Layout{}, Layout{{0, 5, 5, 300'000, content.size()}, {3, 900}}}) {
      const std::string stored = Encode(content, codec, layout).value();
      EXPECT_TRUE(Decoded(stored, codec) == content) << Name(codec);
      EXPECT_LT(Decoded(stored.substr(0, stored.size() / 2), codec).size(), content.size());
    }
  }
}

}  // namespace
}  // namespace splitcheck

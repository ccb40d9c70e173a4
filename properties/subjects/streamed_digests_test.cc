#include "streamed_digests.h"

#include <gtest/gtest.h>
#include <zlib.h>

#include <string>
#include <vector>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/protocol.h"

namespace splitcheck {
namespace {

std::uint32_t Crc(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

TEST(Digest, IsAsTheProtocolDefinesItAtEveryLength) {
  Digest digest;
  std::string joined;
  std::uint64_t sum = 0;
  for (std::string record; record.size() < 200; record += static_cast<char>(sum)) {
    digest.Add(record);
    sum += Crc(record);
    joined += record + '\n';
    ASSERT_EQ(digest.crc_sum, sum);
    ASSERT_EQ(digest.joined_crc, Crc(joined));
    ASSERT_EQ(digest.joined_size, joined.size());
  }
}

// In pieces of `step` bytes, or with 0 as it is.
Result<Reply> Parse(std::string_view line, std::size_t step) {
  std::string filtered(step == 0 ? line : "");
  ReplyDigester digester;
  for (std::size_t at = 0; step != 0 && at < line.size(); at += step) {
    digester.Filter(line.substr(at, step), filtered);
  }
  const Request request{.digests = step != 0};
  Reply reply;
  return ReplyParser().Parse(filtered, {&request, 1}, {&reply, 1}).map([&] { return reply; });
}

TEST(ReplyDigester, AgreesWithTheParserHoweverTheLineIsCut) {
  for (const std::string& line : std::vector<std::string>{
           R"({"splits":[["61","","6162"],[],null,["0A"]],"offsets":[[0,1,2],[],null,[9]]})",
           R"( { "error" : "" , "records" : [ "61" , [ "22" , null , "" ] , [] ] , "counted":3})",
           R"({"note":"\"splits\":[[","more":{"splits":[1]},"splits":[[["612222","62"]]]})",
           R"({"splits":null,"records":[],"digests":null})", R"({"splits":[]})",
           R"({"error":"no","splits":[["61"]]})",
           R"({"records":["61",")" + ToHex(std::string(200'000, 'x')) + R"(","62"]})"}) {
    const Reply whole = Parse(line, 0).value();
    std::vector<Digest> digests;
    for (std::size_t record = 0; const std::size_t end : whole.split_ends) {
      for (digests.emplace_back(); record < end; ++record)
        digests.back().Add(whole.records[record]);
    }
    for (const std::size_t step : {1, 3, 1 << 20}) {
      const Result<Reply> streamed = Parse(line, step);
      ASSERT_TRUE(streamed) << line.substr(0, 99);
      EXPECT_EQ(streamed->digests, digests) << line.substr(0, 99);
      EXPECT_EQ(streamed->outcome, whole.outcome);
      EXPECT_EQ(streamed->splits_hidden, whole.splits_hidden);
      EXPECT_EQ(streamed->counted, whole.counted);
    }
  }
}

TEST(ReplyDigester, RefusesWhatTheParserRefuses) {
  for (const std::string_view splits :
       {R"([["6"]])", R"([["zz"]])", R"([["61",]])", R"([["61" "62"]])", R"([[,"61"]])",
        R"(["61"])", R"([[null]])", R"([[[["61"]]]])", R"([[1]])", R"([nul])", "[[\"61\"\n"}) {
    const std::string line = R"({"splits":)" + std::string(splits) + '}';
    EXPECT_FALSE(Parse(line, 0)) << line;
    EXPECT_FALSE(Parse(line, 1)) << line;
  }
}

}  // namespace
}  // namespace splitcheck

// Shows each of dmlc's findings through its own API. It asserts what dmlc gives, which is wrong.
//   c++ -std=c++20 dmlc_test.cc -ldmlc -lgtest -lgtest_main && ./a.out    in an empty folder
#include <dmlc/io.h>
#include <dmlc/recordio.h>
#include <gtest/gtest.h>

#include <fstream>
#include <memory>
#include <string>
#include <vector>

namespace {

using Records = std::vector<std::string>;
using Split = std::unique_ptr<dmlc::InputSplit>;

Records Rest(const Split& split) {
  Records records;
  for (dmlc::InputSplit::Blob blob{}; split->NextRecord(&blob);) {
    records.emplace_back(static_cast<const char*>(blob.dptr), blob.size);
  }
  return records;
}

std::size_t CountLines(const char* uri, unsigned parts) {
  std::size_t lines = 0;
  for (unsigned part = 0; part < parts; ++part) {
    lines += Rest(Split(dmlc::InputSplit::Create(uri, part, parts, "text"))).size();
  }
  return lines;
}

// A part of a file of the records "a" and "b".
Split Indexed(unsigned part, unsigned parts) {
  {
    const std::unique_ptr<dmlc::Stream> file(dmlc::Stream::Create("ab.rec", "w"));
    dmlc::RecordIOWriter writer(file.get());
    writer.WriteRecord("a");
    writer.WriteRecord("b");
  }
  std::ofstream("ab.idx") << "0\t0\n1\t12\n";
  return Split(dmlc::InputSplit::Create("ab.rec", "ab.idx", part, parts, "indexed_recordio"));
}

TEST(Dmlc, CrlfOnBufferEdge) {
  std::ofstream("crlf.txt") << std::string(6'000'000, 'a') << "\r\n"
                            << std::string((8 << 20) - 6'000'003, 'a') << "\r\n";
  EXPECT_EQ(CountLines("crlf.txt", 2), 2);
  EXPECT_EQ(CountLines("crlf.txt", 1), 3);
}

TEST(Dmlc, FileStartsWithLineEnd) {
  std::ofstream("1.txt") << "a";
  std::ofstream("2.txt") << "\na";
  EXPECT_EQ(CountLines("1.txt;2.txt", 1), 2);
  EXPECT_EQ(CountLines("1.txt;2.txt", 3), 3);
}

// The split is left as it was. A new one is left with unset members, and may crash.
TEST(Dmlc, PartWithNoRecords) {
  const Split split = Indexed(0, 3);
  EXPECT_EQ(Rest(split), Records{"a"});
  split->ResetPartition(2, 3);
  EXPECT_EQ(Rest(split), Records{"a"});
}

TEST(Dmlc, ResetAfterLastPart) {
  EXPECT_EQ(Rest(Indexed(0, 2)), Records{"a"});
  const Split split = Indexed(1, 2);
  EXPECT_EQ(Rest(split), Records{"b"});
  split->ResetPartition(0, 2);
  EXPECT_EQ(Rest(split), (Records{"a", "b"}));
}

}  // namespace

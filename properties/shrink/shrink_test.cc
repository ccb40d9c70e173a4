#include "splitcheck/properties/shrink.h"

#include <gtest/gtest.h>

#include "properties/check/test_subjects.h"
#include "splitcheck/properties/splitting.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck {
namespace {

using Tamper = TamperedSubject::Tamper;

struct Shrunk {
  Case test_case;
  std::size_t requests = 0;
};

Shrunk ShrinkOn(const char* reader, const Case& test_case, const Tamper& tamper = nullptr) {
  Shrunk shrunk;
  TamperedSubject subject(reader, [&](const Request& request, Reply& reply) {
    ++shrunk.requests;
    if (tamper) tamper(request, reply);
  });
  Checker checker(subject, Dialect{});
  shrunk.test_case = Shrink(checker, checker.Check(test_case).failures.at(0)).failing;
  shrunk.test_case.held_to = {};
  return shrunk;
}

TEST(Shrink, ReachesTheSmallestContentCutsOptionsAndLayout) {
  const Case crlf = {.content = "one\ntwo\r\nthree\nfour\n", .splitting = Cuts{{2, 8, 11, 17}}};
  EXPECT_TRUE(ShrinkOn("cut-inside-crlf", crlf).test_case == (Case{"\r\na", {}, {}, Cuts{{1}}}));

  const Case buffered = {"one\r\ntwo\r\n", ToSettings({.buffer_size = 9}), {}, SplitSize{3}};
  EXPECT_TRUE(ShrinkOn("cr-forgotten", buffered).test_case ==
              (Case{"\r\n", ToSettings({.buffer_size = 1}), {}, Cuts{}}));

  const Case members = {
      "one\ntwo\nsix\n", ToSettings({.codec = Codec::kGzip}), {{4, 6, 9}, {2}}, Cuts{{5}}};
  const Case gzip = ShrinkOn("gzip-first-member", members).test_case;
  EXPECT_EQ(gzip.content, "a");
  EXPECT_TRUE(gzip.layout == (Layout{{0}, {}}));
}

TEST(Shrink, CutsALargeFileDownInFewRequests) {
  std::string records;
  for (int i = 0; i < 9000; ++i) (records += std::to_string(i)) += "\r\n";
  const Shrunk batch = ShrinkOn("one-batch-only", {.content = records, .splitting = Cuts{}});
  EXPECT_EQ(batch.test_case.content.size(), 4097);
  EXPECT_LT(batch.requests, 400);

  // At the third edge of a buffer whose size is no power of two, after an empty record.
  const Case late = {
      .content = "\n" + records.substr(0, 998) + std::string(29'000, 'z') + "\r\nb\n",
      .splitting = Cuts{}};
  const Shrunk edge = ShrinkOn("cr-forgotten-10000", late);
  EXPECT_EQ(edge.test_case.content, std::string(9999, 'a') + "\r\n");
  EXPECT_LT(edge.requests, 400);
}

TEST(Shrink, ScalesAFailureDownWithTheBufferOption) {
  const Case large = {.content = std::string(4095, 'a') + "\r\n", .splitting = Cuts{}};
  EXPECT_EQ(ShrinkOn("cr-forgotten", large).test_case.content, "\r\n");
}

TEST(Shrink, SlidesNeitherIntoAnotherFaultNorIntoARefusal) {
  const Case test_case = {.content = "one\ntwo\nthree\n", .splitting = Cuts{{8}}};
  for (const Outcome outcome : {Outcome::kError, Outcome::kRefused}) {
    const Tamper when_short = [&](const Request& request, Reply& reply) {
      if (request.file->size() < 7) reply.End(outcome, "too short");
    };
    EXPECT_EQ(ShrinkOn("boundary-lost", test_case, when_short).test_case.content.size(), 7);
  }
}

TEST(CaseEdits, KeepMarksOnTheirBytes) {
  const Case test_case = {"a--b--c", {}, {{4}, {7}}, Cuts{{1, 2, 6}}};
  EXPECT_TRUE(Substituted(test_case, "--", "+") ==
              (Case{"a+b+c", {}, {{3}, {5}}, Cuts{{1, 2, 4}}}));
  EXPECT_TRUE(Without(test_case, 1, 3) == (Case{"a--c", {}, {{1}, {4}}, Cuts{{1, 1, 3}}}));

  Case many = {.content = std::string(1000, 'a')};
  LimitSplits(10, many);
  EXPECT_EQ(CutsOf(many.splitting, 1000).size(), 9);
}

}  // namespace
}  // namespace splitcheck

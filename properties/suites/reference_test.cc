// The reference reader under the whole search, and on every short string.
#include <gmock/gmock.h>

#include "properties/mutants/mutants.h"
#include "splitcheck/gtest.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/search.h"
#include "splitcheck/rapidcheck.h"
#include "splitcheck/reader/kernels.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck {
namespace {

SPLITCHECK_SUBJECT_SUITE(Reference, MakeReferenceSubject());
SPLITCHECK_SUBJECT_SUITE(ReferenceWithPlanner, MakeReferenceSubject(Drive::kSize));

constexpr std::size_t kLongestString = SPLITCHECK_LONGEST_STRING;

Report EveryShortString(const SubjectFactory& make_subject) {
  return *Search(make_subject, {.budget = std::nullopt,
                                .first = true,
                                .stages = {Stage::kExhaustive},
                                .exhaustive_length = kLongestString});
}

TEST(Exhaustive, EveryPartitionOfEveryShortStringIsRight) {
  const Report report = EveryShortString([] { return MakeReferenceSubject(); });
  EXPECT_EQ(report.verdict(), RunVerdict::kPass) << RenderText(report);
  std::uint64_t strings = 1;
  for (std::size_t length = 1; length <= kLongestString; ++length) strings = 3 * strings + 1;
  EXPECT_EQ(report.cases, strings);
}

TEST(Exhaustive, FailsOnACutInsideCrlf) {
  const Report report = EveryShortString([] { return FindTestReader("cut-inside-crlf")->Make(); });
  ASSERT_EQ(report.verdict(), RunVerdict::kFail);
  EXPECT_THAT(report.findings[0].failure.failing.content, testing::HasSubstr("\r\n"));
}

// Slides every string of up to 5 bytes across `edge`, with a cut at each of its bytes.
testing::AssertionResult IsRightAcross(Subject& subject, std::size_t edge) {
  // Kernels leave a buffer's last bytes to scalar code.
  const std::string tail(130, 'a');
  Checker checker(subject, Dialect{});
  const ShortFiles strings = checker.format().Enumerate(5, {}).front();
  for (Case test_case; strings.next(test_case);) {
    const std::string middle = test_case.content;
    for (std::size_t start = edge - middle.size(); start <= edge; ++start) {
      test_case.content = std::string(start, 'a').append(middle).append(tail);
      for (std::size_t cut = start; cut <= start + middle.size(); ++cut) {
        test_case.splitting = Cuts{{cut}};
        if (auto held = gtest::ExactlyOnce(checker, test_case); !held) return held;
      }
    }
  }
  return testing::AssertionSuccess();
}

constexpr std::array<std::size_t, 4> kEdges = {16, 32, 64, 128};

TEST(Exhaustive, EveryKernelIsRightAcrossVectorEdges) {
  const std::vector<std::string_view> kernels = KernelNames();
  ASSERT_FALSE(kernels.empty());
  for (std::size_t index = 0; index < kernels.size(); ++index) {
    const ScopedKernel kernel(index);
    for (const std::size_t edge : kEdges) {
      EXPECT_TRUE(IsRightAcross(*MakeReferenceSubject(), edge)) << kernels[index];
    }
  }
}

TEST(Exhaustive, FailsOnACrThatIsNotCarriedToTheNextVector) {
  for (const std::size_t edge : kEdges) {
    const auto subject = MakeSubject([&](const ByteSource& source, Range range) {
      std::string bytes(*source.View());
      if (bytes.compare(edge - 1, 2, "\r\n") == 0) bytes[edge - 1] = '\n';
      const MemorySource misread(bytes);
      RecordReader reader(misread, range);
      Records records;
      for (Record record; reader.Next(record);) records.emplace_back(record.value);
      return records;
    });
    EXPECT_THAT(IsRightAcross(*subject, edge).message(), testing::HasSubstr("<- extra")) << edge;
  }
}

}  // namespace
}  // namespace splitcheck

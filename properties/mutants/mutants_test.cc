// The proof of the search: told nothing, it catches and shrinks every fault, and accuses no right
// reader.
#include "properties/mutants/mutants.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "splitcheck/properties/render.h"
#include "splitcheck/properties/search.h"

namespace splitcheck {
namespace {

std::vector<std::string> Names(bool faulty) {
  std::vector<std::string> names;
  for (const TestReader& reader : TestReaders()) {
    if (reader.faulty == faulty) names.push_back(reader.name);
  }
  return names;
}

std::string TestName(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

Report SearchUpTo(std::uint64_t cases, const TestReader& reader) {
  return Search([&] { return reader.Make(); },
                {.budget = std::nullopt, .max_cases = cases, .first = true})
      .value();
}

class FaultyReader : public testing::TestWithParam<std::string> {};

TEST_P(FaultyReader, IsCaughtAndShrunkToAboutItsTrigger) {
  const TestReader& reader = *FindTestReader(GetParam());
  const Report report = SearchUpTo(200'000, reader);
  ASSERT_EQ(report.verdict(), RunVerdict::kFail);
  const Finding& finding = report.findings.front();
  EXPECT_FALSE(finding.flaky);
  EXPECT_LE(finding.failure.failing.content.size(), reader.trigger_size + 4) << RenderText(report);
}

INSTANTIATE_TEST_SUITE_P(Mutants, FaultyReader, testing::ValuesIn(Names(true)), TestName);

class RightReader : public testing::TestWithParam<std::string> {};

TEST_P(RightReader, Passes) {
  const Report report = SearchUpTo(1'500, *FindTestReader(GetParam()));
  EXPECT_EQ(report.verdict(), RunVerdict::kPass) << RenderText(report);
  EXPECT_THAT(report.cases_by_stage, testing::SizeIs(3));
}

INSTANTIATE_TEST_SUITE_P(Mutants, RightReader, testing::ValuesIn(Names(false)), TestName);

}  // namespace
}  // namespace splitcheck

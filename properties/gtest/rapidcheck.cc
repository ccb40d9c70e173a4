#include "splitcheck/rapidcheck.h"

#include <rapidcheck/detail/TestListenerAdapter.h>

#include <ostream>
#include <sstream>

#include "environment.h"
#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/random_case.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/shrink.h"
#include "splitcheck/properties/text_format.h"

namespace splitcheck {

std::ostream& operator<<(std::ostream& out, const Case& test_case) {
  return out << FormatCase({test_case});
}

namespace gtest {
namespace {

// The search has a stage of its own for the rarer bytes. Here they take a letter's place.
Case CaseWithAnyByte(Format& format, Random& random) {
  Case test_case = *RandomCase(format, random);
  const Dialect dialect = *format.DialectOf(test_case);
  if (test_case.options.empty() && !test_case.hole && dialect.bytes == Bytes::kAny &&
      !dialect.rows && random.Percent(50)) {
    for (std::size_t i = 1; i < test_case.content.size(); ++i) {
      if (test_case.content[i] == 'b') test_case.content[i] = static_cast<char>(random.Below(256));
    }
  }
  return test_case;
}

rc::Seq<Case> SmallerCases(Format& format, const Case& test_case) {
  std::vector<Case> smaller;
  VisitSmallerCases(format, test_case, [&](Case candidate) {
    if (format.space().pins.AreKeptBy(candidate)) smaller.push_back(std::move(candidate));
    return false;
  });
  return rc::seq::fromContainer(std::move(smaller));
}

}  // namespace

rc::Gen<Case> Cases(const Capabilities& capabilities, const Dialect& dialect) {
  return Cases(capabilities, dialect, {}, {});
}

rc::Gen<Case> Cases(const Capabilities& capabilities, const Dialect& dialect,
                    const std::vector<Option>& pinned, const ReadOptions& values) {
  Pins pins;
  for (const Option option : pinned) {
    pins.values.Copy(pins.names.emplace_back(Name(option)), ToSettings(values));
  }
  const std::shared_ptr<Format> format = MakeTextFormat({capabilities, pins}, dialect);
  return [format](const rc::Random& source, int /*size*/) {
    Random random(rc::Random(source).next());
    return rc::shrinkable::shrinkRecur(
        CaseWithAnyByte(*format, random),
        [format](const Case& test_case) { return SmallerCases(*format, test_case); });
  };
}

testing::AssertionResult ExactlyOnce(Checker& checker, const Case& test_case) {
  Verdict verdict = checker.Check(test_case);
  if (verdict.status == Verdict::Status::kBroken) {
    return testing::AssertionFailure() << RenderText({.broken = verdict.message});
  }
  if (verdict.failures.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << RenderFinding({std::move(verdict.failures.back())});
}

// RapidCheck takes a seed from a program only through its `detail` names, which stay in here.
testing::AssertionResult ForAll(const rc::Gen<Case>& cases, const Property& property, int count) {
  const Result<Environment> settings = ReadEnvironment();
  if (!settings) return testing::AssertionFailure() << settings.error().message;
  rc::detail::TestListenerAdapter silent;
  const rc::detail::TestResult result = rc::detail::checkTestable(
      [&] {
        const testing::AssertionResult held = property(*cases);
        if (!held)
          throw rc::detail::CaseResult(rc::detail::CaseResult::Type::Failure, held.message());
      },
      rc::detail::TestMetadata(),
      rc::detail::TestParams{.seed = settings->seed, .maxSuccess = count}, silent,
      std::unordered_map<std::string, rc::detail::Reproduce>());
  if (result.is<rc::detail::SuccessResult>()) return testing::AssertionSuccess();
  std::ostringstream text;
  rc::detail::printResultMessage(result, text);
  return testing::AssertionFailure() << text.str() << "\nSPLITCHECK_SEED=" << settings->seed;
}

}  // namespace gtest
}  // namespace splitcheck

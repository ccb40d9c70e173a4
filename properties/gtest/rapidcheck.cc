#include "splitcheck/rapidcheck.h"

#include <rapidcheck/detail/TestListenerAdapter.h>

#include <ostream>
#include <sstream>

#include "properties/gtest/settings.h"
#include "properties/search/random_cases.h"
#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/shrink.h"

namespace splitcheck {

std::ostream& operator<<(std::ostream& out, const Case& value) {
  return out << FormatCase({value});
}

namespace gtest {
namespace {

// The search has a stage of its own for the rarer bytes. Here they take a letter's place.
Case CaseWithAnyByte(const SearchSpace& space, Random& random) {
  Case value = RandomCase(space, random);
  const ReadOptions plain{.buffer_size = value.options.buffer_size};
  if (value.options == plain && !value.hole && space.dialect.bytes == Bytes::kAny &&
      !space.dialect.rows && random.Percent(50)) {
    for (char& byte : value.content) {
      if (byte == 'b') byte = static_cast<char>(random.Below(256));
    }
    AvoidMagic(space, value);
  }
  return value;
}

rc::Seq<Case> SmallerCases(const SearchSpace& space, const Case& value) {
  std::vector<Case> smaller;
  VisitSmallerCases(value, [&](Case candidate) {
    if (KeepsPinned(candidate.options, space.pinned, space.pinned_values))
      smaller.push_back(std::move(candidate));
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
  const auto space = std::make_shared<SearchSpace>(SearchSpace{capabilities, dialect, pinned});
  for (const Option option : pinned) CopyOption(option, values, space->pinned_values);
  return [space](const rc::Random& source, int /*size*/) {
    Random random(rc::Random(source).next());
    return rc::shrinkable::shrinkRecur(CaseWithAnyByte(*space, random), [space](const Case& value) {
      return SmallerCases(*space, value);
    });
  };
}

testing::AssertionResult ExactlyOnce(Checker& checker, const Case& value) {
  Verdict verdict = checker.Check(value);
  if (verdict.status == Verdict::Status::kBroken) {
    return testing::AssertionFailure() << RenderText({.broken = verdict.message});
  }
  if (verdict.failures.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << RenderFinding({std::move(verdict.failures.back())});
}

// RapidCheck takes a seed from a program only through its `detail` names, which stay in here.
testing::AssertionResult ForAll(const rc::Gen<Case>& cases, const Property& property, int count) {
  const Result<Settings> settings = SettingsFromEnvironment();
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

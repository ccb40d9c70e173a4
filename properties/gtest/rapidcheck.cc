#include "splitcheck/rapidcheck.h"

#include <rapidcheck/detail/TestListenerAdapter.h>

#include <algorithm>
#include <cstdlib>
#include <ostream>
#include <sstream>

#include "drawn_cases.h"
#include "environment.h"
#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/model.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/splitting.h"
#include "splitcheck/properties/text_format.h"
#include "splitcheck/properties/vocabulary.h"

namespace splitcheck {

std::ostream& operator<<(std::ostream& out, const Case& test_case) {
  return out << FormatCase({test_case});
}

namespace gtest {

rc::Gen<Case> Cases(Format& format) {
  return DrawnCases({std::shared_ptr<void>(), &format});  // It does not own the format.
}

rc::Gen<Case> Cases(const Capabilities& capabilities, const Dialect& dialect) {
  return Cases(capabilities, dialect, {}, {});
}

rc::Gen<Case> Cases(const Capabilities& capabilities, const Dialect& dialect,
                    const std::vector<Option>& pinned, const ReadOptions& values) {
  Pins pins;
  for (const Option option : pinned) {
    pins.values.Copy(pins.names.emplace_back(Name(option)), ToSettings(values));
  }
  if (capabilities.writes || capabilities.several_files || !capabilities.grammar.empty()) {
    throw std::invalid_argument(
        "for a grammar, a writer or several files, give gtest::Cases the result of ChooseFormat");
  }
  return DrawnCases(MakeTextFormat({capabilities, pins}, dialect));
}

rc::Gen<std::string> Terminators(const Dialect& dialect, const std::string& delimiter) {
  const ReadOptions options{.delimiter = delimiter};
  std::vector<std::string> terminators = Vocabulary(options, dialect).terminators();
  std::ranges::stable_sort(terminators, {}, &std::string::size);
  const auto index = rc::gen::inRange<std::size_t>(0, terminators.size());
  return rc::gen::map(rc::gen::resize(rc::kNominalSize, index),
                      [=](std::size_t i) { return terminators[i]; });
}

rc::Gen<std::string> RecordTexts(const Dialect& dialect, const std::string& delimiter) {
  const ReadOptions options{.delimiter = delimiter};
  const Vocabulary words(options, dialect);
  const auto letter = words.letters().substr(0, 1);
  std::vector<std::string> plain = words.near_misses();
  plain.insert(plain.end(), {letter, letter, words.letters().substr(1, 1)});
  const auto piece = rc::gen::shrink(
      rc::gen::weightedOneOf<std::string>(
          {{3, rc::gen::elementOf(plain)},
           {1, rc::gen::elementOf(std::vector(words.oddities().begin(), words.oddities().end()))}}),
      [=](const std::string& text) {
        return rc::seq::take(text != letter ? 1 : 0, rc::seq::just(letter));
      });

  // A piece that would run into the terminator gets a letter after it, or else is left out.
  const Dialect lines{.line_ends = dialect.line_ends, .bom = dialect.bom, .bytes = dialect.bytes};
  const auto join = [=, terminators = words.terminators()](const std::vector<std::string>& pieces) {
    std::string text;
    ModelOutput read;
    const auto is_one_record = [&](const std::string& record) {
      return std::ranges::all_of(terminators, [&](const std::string& terminator) {
        return RunModel(record + terminator, options, lines, 0, read) && read.records.size() == 1 &&
               read.records[0] == record;
      });
    };
    for (const std::string& next : pieces) {
      if (is_one_record(text + next)) {
        text += next;
      } else if (is_one_record((text + next).append(letter))) {
        text += next + letter;
      }
    }
    return text;
  };
  return rc::gen::map(rc::gen::scale(0.1, rc::gen::container<std::vector<std::string>>(piece)),
                      join);
}

rc::Gen<std::uint64_t> SplitSizes() {
  return rc::gen::withSize([](int size) {
    const auto up_to = [](int most) {
      return rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::uint64_t>(1, most + 1));
    };
    return rc::gen::oneOf(up_to(4), up_to(4 + size));
  });
}

rc::Gen<std::vector<std::uint64_t>> CutOffsets(std::uint64_t size) {
  const auto offset =
      rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::uint64_t>(0, size + 1));
  return rc::gen::map(rc::gen::scale(0.2, rc::gen::container<std::vector<std::uint64_t>>(offset)),
                      [=](std::vector<std::uint64_t> offsets) {
                        std::ranges::sort(offsets);
                        return CutsOf(Cuts{std::move(offsets)}, size);
                      });
}

testing::AssertionResult ExactlyOnce(Checker& checker, const Case& test_case) {
  Verdict verdict = checker.Check(test_case);
  if (verdict.status == Verdict::Status::kBroken) {
    return testing::AssertionFailure() << RenderText({.broken = verdict.message});
  }
  if (verdict.failures.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << RenderFinding({std::move(verdict.failures.back())},
                                                      checker.subject().capabilities().drive);
}

testing::AssertionResult ForAll(const rc::Gen<Case>& cases, const Property& property, int count) {
  return ForAll(
      [&] {
        if (const testing::AssertionResult held = property(*cases); !held) RC_FAIL(held.message());
      },
      count);
}

// RapidCheck takes a seed and a count from a program only through its `detail` names.
testing::AssertionResult ForAll(const std::function<void()>& property, int count) {
  const Result<Environment> settings = ReadEnvironment();
  if (!settings) return testing::AssertionFailure() << settings.error().message;
  const auto variable = [](const char* name) {
    const char* text = std::getenv(name);
    return std::string(text != nullptr ? text : "");
  };
  rc::detail::TestParams params =
      rc::detail::configFromString(variable("RC_PARAMS"), {{settings->seed, count}}).testParams;
  if (!variable("SPLITCHECK_SEED").empty()) params.seed = settings->seed;
  rc::detail::TestListenerAdapter silent;
  const rc::detail::TestResult result =
      rc::detail::checkTestable([&] { property(); }, rc::detail::TestMetadata(), params, silent);
  if (result.is<rc::detail::SuccessResult>()) return testing::AssertionSuccess();
  std::ostringstream text;
  rc::detail::printResultMessage(result, text);
  return testing::AssertionFailure() << text.str() << "\nSPLITCHECK_SEED=" << params.seed;
}

}  // namespace gtest
}  // namespace splitcheck

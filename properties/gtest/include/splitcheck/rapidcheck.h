// Generators and a property for RapidCheck:
//
//   RC_GTEST_PROP(MyReader, ReadsExactlyOnce, ()) {
//     const auto held = gtest::ExactlyOnce(checker, *gtest::Cases(checker.format()));
//     if (!held) RC_FAIL(held.message());
//   }
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/formats.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/reference_subject.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck {

// As a case file, so that a counterexample can be saved as it is printed. RapidCheck and GoogleTest
// both find it.
std::ostream& operator<<(std::ostream& out, const Case& test_case);

namespace gtest {

// The cases of the search's random stage, in any format. They grow with RapidCheck's size, and stay
// in the format as they shrink. `format` must outlive the generator. If the subject has failed
// while it was probed, or fails to write a file, the generator throws that failure's report.
rc::Gen<Case> Cases(Format& format);

// The same for single files of text, with no subject. They are rich in CR, LF, empty lines, byte
// order marks and every byte value, and nearly all are valid input in `dialect`.
rc::Gen<Case> Cases(const Capabilities& capabilities = {}, const Dialect& dialect = {});

// The same with each of the `pinned` options as it is in `values`, also while shrinking.
rc::Gen<Case> Cases(const Capabilities& capabilities, const Dialect& dialect,
                    const std::vector<Option>& pinned, const ReadOptions& values);

// The parts of text files, to compose files of your own.

// What ends a record: `delimiter`, or if that is empty one of the dialect's line ends.
rc::Gen<std::string> Terminators(const Dialect& dialect = {}, const std::string& delimiter = {});
// Letters, odd characters and near misses of a terminator. With any terminator, each is one record.
rc::Gen<std::string> RecordTexts(const Dialect& dialect = {}, const std::string& delimiter = {});
// From 1, and mostly small.
rc::Gen<std::uint64_t> SplitSizes();
// Offsets strictly inside a file of `size` bytes, in rising order.
rc::Gen<std::vector<std::uint64_t>> CutOffsets(std::uint64_t size);

// Fails with the usual report. A case that the subject refuses or cannot take passes.
testing::AssertionResult ExactlyOnce(Checker& checker, const Case& test_case);

using Property = std::function<testing::AssertionResult(const Case&)>;

// Has RapidCheck try `count` cases from the seed in SPLITCHECK_SEED, or else 1. Fails with the
// shrunk case and the seed. RC_PARAMS overrides these defaults, but not SPLITCHECK_SEED.
testing::AssertionResult ForAll(const rc::Gen<Case>& cases, const Property& property,
                                int count = 1000);

// The same for the body of a RapidCheck property, with its own `*generator` and RC_ASSERT.
testing::AssertionResult ForAll(const std::function<void()>& property, int count = 1000);

}  // namespace gtest
}  // namespace splitcheck

// Cases for RapidCheck, for properties of your own:
//
//   EXPECT_TRUE(gtest::ForAll(gtest::Cases(subject->capabilities()), [&](const Case& value) {
//     return gtest::ExactlyOnce(checker, value);
//   }));
//
// The generators also work in rc::check and RC_GTEST_PROP.
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <functional>
#include <iosfwd>
#include <vector>

#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/reference_subject.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck {

// As a case file, so that a counterexample can be saved as it is printed. RapidCheck and GoogleTest
// both find it.
std::ostream& operator<<(std::ostream& out, const Case& test_case);

namespace gtest {

// Small files that are rich in CR, LF, empty lines, byte order marks and every byte value, with the
// cuts, read sizes, options and codecs that `capabilities` allows. They shrink by
// VisitSmallerCases. Nearly all are valid input in `dialect`.
rc::Gen<Case> Cases(const Capabilities& capabilities = {}, const Dialect& dialect = {});

// The same with each of the `pinned` options as it is in `values`, also while shrinking.
rc::Gen<Case> Cases(const Capabilities& capabilities, const Dialect& dialect,
                    const std::vector<Option>& pinned, const ReadOptions& values);

// Fails with the usual report. A case that the subject refuses or cannot take passes.
testing::AssertionResult ExactlyOnce(Checker& checker, const Case& test_case);

using Property = std::function<testing::AssertionResult(const Case&)>;

// Has RapidCheck try `count` cases from the seed in SPLITCHECK_SEED, or else 1. Fails with the
// shrunk case and the seed.
testing::AssertionResult ForAll(const rc::Gen<Case>& cases, const Property& property,
                                int count = 1000);

}  // namespace gtest
}  // namespace splitcheck

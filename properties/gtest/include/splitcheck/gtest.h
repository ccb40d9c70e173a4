// Gives a GoogleTest program the whole suite for a reader, in one line:
//
//   SPLITCHECK_SUITE(MyReader, ReadSplit);
//   SPLITCHECK_SUITE(MyReader, ReadSplit, {.options = {splitcheck::Option::kDelimiter}});
//
// The arguments after the name are those of MakeSubject. The tests are MyReader.Regressions,
// .Exhaustive, .Random and .Large. docs/cpp-reader.md lists the environment variables that they
// obey; with none set, every run checks the same cases.
#pragma once

#include <gtest/gtest.h>

#include <memory>

#include "splitcheck/properties/function_subject.h"

namespace splitcheck::gtest {

enum class Part { kRegressions, kExhaustive, kRandom, kLarge };

// Runs `subject` in a forked process, so that a crash or a hang is shrunk and reported like any
// other failure. It stays in this process if SPLITCHECK_IN_PROCESS is 1, or if there are other
// threads, which a fork would leave behind.
Result<std::unique_ptr<Subject>> Guard(std::unique_ptr<Subject> subject);

// The body of one test, whose failures are reported at `file` and `line`.
void RunPart(Part part, Result<std::unique_ptr<Subject>> subject, const char* file, int line);

}  // namespace splitcheck::gtest

#define SPLITCHECK_INTERNAL_PART(name, part, ...)                                             \
  TEST(name, part) {                                                                          \
    ::splitcheck::gtest::RunPart(::splitcheck::gtest::Part::k##part, (__VA_ARGS__), __FILE__, \
                                 __LINE__);                                                   \
  }

// The suite for any subject. After the name comes an expression that makes one, such as
// StartAdapter({"python3", "adapter.py"}).
#define SPLITCHECK_SUBJECT_SUITE(name, ...)                \
  SPLITCHECK_INTERNAL_PART(name, Regressions, __VA_ARGS__) \
  SPLITCHECK_INTERNAL_PART(name, Exhaustive, __VA_ARGS__)  \
  SPLITCHECK_INTERNAL_PART(name, Random, __VA_ARGS__)      \
  SPLITCHECK_INTERNAL_PART(name, Large, __VA_ARGS__)       \
  static_assert(true)

#define SPLITCHECK_SUITE(name, ...) \
  SPLITCHECK_SUBJECT_SUITE(name, ::splitcheck::gtest::Guard(::splitcheck::MakeSubject(__VA_ARGS__)))

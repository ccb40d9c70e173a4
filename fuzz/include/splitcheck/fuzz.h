// Makes a reader a libFuzzer target, in one line:
//
//   SPLITCHECK_FUZZ(ReadSplit);
//   SPLITCHECK_FUZZ(ReadSplit, {.options = {splitcheck::Option::kDelimiter}});
//
// The arguments are those of MakeSubject. Run with --adapter, the same program speaks the adapter
// protocol, which is how a campaign shrinks what it finds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "splitcheck/fuzz/target.h"
#include "splitcheck/properties/function_subject.h"

// The engine's own mutator. It is weak since not every engine has one.
extern "C" __attribute__((weak)) std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size,
                                                              std::size_t max_size);

// `make` is an expression that gives a std::unique_ptr<splitcheck::fuzz::Target>.
#define SPLITCHECK_FUZZ_TARGET(make)                                                           \
  static ::splitcheck::fuzz::Target& SplitcheckTarget() {                                      \
    static const std::unique_ptr<::splitcheck::fuzz::Target> kTarget = (make);                 \
    return *kTarget;                                                                           \
  }                                                                                            \
  extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {                               \
    ::splitcheck::fuzz::ServeIfAsked(SplitcheckTarget(), {*argv, *argv + *argc});              \
    return 0;                                                                                  \
  }                                                                                            \
  extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {          \
    ::splitcheck::fuzz::RunOrAbort(SplitcheckTarget(),                                         \
                                   {reinterpret_cast<const char*>(data), size});               \
    return 0;                                                                                  \
  }                                                                                            \
  extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,         \
                                                 std::size_t max_size, unsigned int seed) {    \
    return ::splitcheck::fuzz::MutateInPlace(SplitcheckTarget(), {data, max_size}, size, seed, \
                                             LLVMFuzzerMutate);                                \
  }                                                                                            \
  static_assert(true)

#define SPLITCHECK_FUZZ(...) \
  SPLITCHECK_FUZZ_TARGET(::splitcheck::fuzz::MakeCaseTarget(::splitcheck::MakeSubject(__VA_ARGS__)))

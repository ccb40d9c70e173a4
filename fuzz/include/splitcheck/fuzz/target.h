// What a fuzzing engine drives. Nothing here needs one, so any compiler can replay a corpus.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "splitcheck/properties/subject.h"

namespace splitcheck::fuzz {

class Target {
 public:
  virtual ~Target() = default;

  // Takes any bytes. Gives what is wrong, if anything is, with the gist in the first line.
  virtual std::optional<std::string> Run(std::string_view input) = 0;

  // Changes an input, with or without the engine's own `mutate_bytes`.
  using ByteMutator = std::function<std::string(std::string_view)>;
  virtual std::string Mutate(std::string_view input, std::uint64_t /*seed*/,
                             const ByteMutator& mutate_bytes) {
    return mutate_bytes(input);
  }

  // Null unless its inputs are cases.
  virtual Subject* subject() { return nullptr; }
};

// Decodes each input to a case, and checks the exactly-once property on it.
std::unique_ptr<Target> MakeCaseTarget(std::unique_ptr<Subject> subject);

// The bodies of the engine's entry points.
using EngineMutator = std::size_t (*)(std::uint8_t* data, std::size_t size, std::size_t max_size);
void ServeIfAsked(Target& target, std::span<char* const> arguments);
void RunOrAbort(Target& target, std::string_view input);
std::size_t MutateInPlace(Target& target, std::span<std::uint8_t> buffer, std::size_t size,
                          std::uint64_t seed, EngineMutator engine);

// RunOrAbort prints this before what is wrong.
inline constexpr std::string_view kViolationMark = "splitcheck violation: ";

}  // namespace splitcheck::fuzz

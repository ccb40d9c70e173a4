// What every generator draws from. The search backs it with Random, libFuzzer with its bytes and
// RapidCheck with its own generators. Those two shrink a case by lowering its choices, so a
// generator must make 0 the simplest outcome, and must end if it gets nothing else.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace splitcheck {

class Choices {
 public:
  virtual ~Choices() = default;

  // `bound` is at least 1.
  virtual std::uint64_t Below(std::uint64_t bound) = 0;

  std::uint64_t Between(std::uint64_t low, std::uint64_t high) {
    return low + Below(high - low + 1);
  }

  // False is the simpler outcome.
  bool Percent(std::uint64_t chance) { return Below(100) + chance >= 100; }

  // From 0 to `most`, with each order of magnitude about as likely as the next.
  std::uint64_t Skewed(std::uint64_t most) {
    return Below(std::min(std::uint64_t{2} << Below(std::bit_width(most) + 1), most + 1));
  }

  template <typename Container>
  const auto& Pick(const Container& choices) {
    return choices[Below(std::size(choices))];
  }

  template <typename T>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }
};

// A seed gives the same draws everywhere, which the standard distributions do not promise.
class Random final : public Choices {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  // SplitMix64. A fuzzer seeds it for every mutation, and the standard's engines are slow to seed.
  std::uint64_t Below(std::uint64_t bound) override {
    std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
    return (mixed ^ mixed >> 31) % bound;
  }

 private:
  std::uint64_t state_;
};

}  // namespace splitcheck

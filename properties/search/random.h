#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace splitcheck {

// A seed gives the same draws everywhere, which the standard distributions do not promise.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t Below(std::uint64_t bound) { return Next() % bound; }
  std::uint64_t Between(std::uint64_t low, std::uint64_t high) {
    return low + Below(high - low + 1);
  }
  bool Percent(std::uint64_t chance) { return Below(100) < chance; }

  // From 0 to `most`, with each order of magnitude about as likely as the next.
  std::uint64_t Skewed(std::uint64_t most) {
    std::uint64_t bits = 0;
    while ((most >> bits) > 0) ++bits;
    return Below(std::min(std::uint64_t{2} << Below(bits + 1), most + 1));
  }

  template <typename Container>
  const auto& Pick(const Container& choices) {
    return choices[Below(std::size(choices))];
  }

  template <typename T>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }

 private:
  // SplitMix64. A fuzzer seeds it for every mutation, which the standard's engines make dear.
  std::uint64_t Next() {
    std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
    return mixed ^ mixed >> 31;
  }

  std::uint64_t state_;
};

}  // namespace splitcheck

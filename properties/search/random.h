#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace splitcheck {

// A seed gives the same draws everywhere, which the standard distributions do not promise.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t Below(std::uint64_t bound) { return engine_() % bound; }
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
  std::mt19937_64 engine_;
};

}  // namespace splitcheck

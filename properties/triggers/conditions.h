// The conditions of a rule. Known failures and triggers are both matched by this.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "splitcheck/properties/failure.h"
#include "splitcheck/properties/json_fwd.h"

namespace splitcheck {

// Of known-failure files.
inline constexpr int kKnownFormat = 2;

// Cheap to copy, and safe to share between threads.
class Conditions {
 public:
  // Those of a rule in a file of that format. It throws, as the readers in json.h do.
  explicit Conditions(const Json& rule, int format = kKnownFormat);

  bool Match(const Failure& failure) const;

 private:
  std::vector<std::function<bool(const Failure&)>> tests_;
};

// Whether two occurrences can share bytes, as those of `aa` or `aba` can.
bool OverlapsItself(std::string_view delimiter);

}  // namespace splitcheck

// Failures that a project has accepted: counted, and not reported again.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/properties/failure.h"
#include "splitcheck/reader/error.h"

namespace splitcheck {

// Cheap to copy, and safe to share between threads.
class KnownFailures {
 public:
  struct Rule {
    std::string name;
    std::string reason;
    std::string link;
    std::uint64_t checksum = 0;  // Of its conditions, the same on every machine.
  };

  // No rules.
  KnownFailures() = default;

  static Result<KnownFailures> Parse(std::string_view text);
  static Result<KnownFailures> Load(const std::filesystem::path& path);

  const std::vector<Rule>& rules() const { return rules_; }

  // The index of the first rule that covers `failure`.
  std::optional<std::size_t> Match(const Failure& failure) const;

 private:
  std::vector<Rule> rules_;
  std::vector<std::vector<std::function<bool(const Failure&)>>> tests_;  // Of each rule.
};

}  // namespace splitcheck

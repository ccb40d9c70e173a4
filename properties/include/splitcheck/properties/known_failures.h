// Failures that a project has accepted: counted, and not reported again.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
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
  };

  // No rules.
  KnownFailures() = default;

  static Result<KnownFailures> Parse(std::string_view json);
  static Result<KnownFailures> Load(const std::filesystem::path& path);

  const std::vector<Rule>& rules() const { return rules_; }

  // The index of the first rule that covers `failure`.
  std::optional<std::size_t> Match(const Failure& failure) const;

 private:
  struct Conditions;

  std::vector<Rule> rules_;
  std::vector<std::shared_ptr<const Conditions>> conditions_;
};

}  // namespace splitcheck

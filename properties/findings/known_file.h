// A known-failures file that is being added to.
#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/known_failures.h"

namespace splitcheck {

class KnownFile {
 public:
  // One that does not exist has no rules.
  static Result<KnownFile> Open(const std::filesystem::path& path);

  // Adds a rule for the trigger of `failure`, unless one covers it, and says what it did. An empty
  // reason becomes the trigger in words, and a name that is taken gets a number.
  Result<std::string> Add(Checker& checker, const Failure& failure, KnownFailures::Rule rule,
                          const std::stop_token& stop = {});

  // Writes it whole or not at all, if it has changed.
  Result<void> Save() const;

 private:
  std::filesystem::path path_;
  std::string text_;
  KnownFailures known_;
  bool changed_ = false;
};

}  // namespace splitcheck

#pragma once

#include <gtest/gtest-spi.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "splitcheck/gtest.h"
#include "splitcheck/properties/files.h"

namespace splitcheck::gtest {

// Starts from the default settings, but for a folder of its own.
class WithSettings : public testing::Test {
 protected:
  void SetUp() override {
    Set("SPLITCHECK_OUT", out);
    for (const char* name : {"SPLITCHECK_SEED", "SPLITCHECK_BUDGET", "RC_PARAMS"}) Set(name, "");
  }

  void TearDown() override {
    for (const char* name : set_) unsetenv(name);
  }

  void Set(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);
    set_.push_back(name);
  }

  const std::filesystem::path out = *ScratchPath("");

 private:
  std::vector<const char*> set_;
};

// What a test of the suite would report.
inline std::string Complaints(Part part, Result<std::unique_ptr<Subject>> subject) {
  testing::TestPartResultArray results;
  {
    const testing::ScopedFakeTestPartResultReporter reporter(&results);
    RunPart(part, std::move(subject), __FILE__, __LINE__);
  }
  std::string text;
  for (int i = 0; i < results.size(); ++i) {
    const testing::TestPartResult& result = results.GetTestPartResult(i);
    text.append(result.skipped() ? "skipped: " : "").append(result.message());
  }
  return text;
}

}  // namespace splitcheck::gtest

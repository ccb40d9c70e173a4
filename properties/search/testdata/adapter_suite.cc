// The GoogleTest suite for the adapter whose command is in $ADAPTER, a word to a line.
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include "splitcheck/gtest.h"
#include "splitcheck/properties/process_subject.h"
#include "splitcheck/properties/quantities.h"

namespace {

auto Start() {
  std::istringstream lines(std::getenv("ADAPTER"));
  std::vector<std::string> command;
  for (std::string word; std::getline(lines, word);) command.push_back(word);
  return splitcheck::StartAdapter(
      command, {.timeout = splitcheck::ParseDuration(std::getenv("SPLITCHECK_TIMEOUT")).value()});
}

}  // namespace

SPLITCHECK_SUBJECT_SUITE(Adapter, Start());

#include "properties/mutants/mutants.h"

#include <algorithm>

#include "splitcheck/properties/process_subject.h"

namespace splitcheck {

Result<std::unique_ptr<Subject>> TestReader::Make() const {
  if (!needs_process) return make_in_process();
  return Isolate(make_in_process(), {.timeout = std::chrono::milliseconds(500)});
}

std::span<const TestReader> TestReaders() {
  static const std::vector<TestReader> kAll = [] {
    std::vector<TestReader> readers;
    mutants::AddTextReaders(readers);
    mutants::AddChunkReaders(readers);
    mutants::AddContainerReaders(readers);
    mutants::AddSeveralFileReaders(readers);
    mutants::AddGrammarReaders(readers);
    std::ranges::stable_sort(readers, {}, &TestReader::faulty);
    return readers;
  }();
  return kAll;
}

const TestReader* FindTestReader(std::string_view name) {
  const auto found = std::ranges::find(TestReaders(), name, &TestReader::name);
  return found == TestReaders().end() ? nullptr : &*found;
}

}  // namespace splitcheck

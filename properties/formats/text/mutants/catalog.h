// Lists the text readers.
#pragma once

#include <memory>
#include <type_traits>
#include <vector>

#include "properties/mutants/mutants.h"
#include "text_reader.h"

namespace splitcheck::mutants {

// What a reader is meant to be, and says that it is.
struct Intent {
  Owner owner = Owner::kEarlier;
  Dialect dialect;
  Capabilities can;
  bool declares_dialect = true;
  bool hides_splits = false;
  bool needs_process = false;  // It really crashes or hangs.
};

class Catalog {
 public:
  template <typename Reader>
  void Right(const char* name, const char* summary, const Intent& intent = {}) {
    Add({name, summary, false}, intent, New<Reader>);
  }

  template <typename Reader>
  void Faulty(const char* name, std::size_t trigger_size, const char* summary,
              const Intent& intent = {}) {
    Add({name, summary, true, trigger_size}, intent, New<Reader>);
  }

  std::vector<TestReader>& readers;

 private:
  template <typename Reader>
  static std::unique_ptr<TextReader> New() {
    return std::make_unique<Reader>();
  }

  void Add(TestReader reader, Intent intent, std::unique_ptr<TextReader> (*make)());
};

void AddRightReaders(Catalog& catalog);
void AddRowReaders(Catalog& catalog);
void AddRangeFaults(Catalog& catalog);
void AddLineEndFaults(Catalog& catalog);
void AddDelimiterFaults(Catalog& catalog);
void AddHeaderFaults(Catalog& catalog);
void AddQuoteFaults(Catalog& catalog);
void AddTextFaults(Catalog& catalog);
void AddLimitFaults(Catalog& catalog);
void AddGzipFaults(Catalog& catalog);
void AddBlockFaults(Catalog& catalog);
void AddHandoffFaults(Catalog& catalog);

}  // namespace splitcheck::mutants

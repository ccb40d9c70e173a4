#include "properties/mutants/mutants.h"

#include <algorithm>

#include "properties/mutants/reader_tables.h"
#include "splitcheck/properties/process_subject.h"

namespace splitcheck {
namespace mutants {
namespace {

class ListedReader final : public Subject {
 public:
  explicit ListedReader(const ReaderRow& row) : behaviour_(row.behaviour) {
    behaviour_.can.name = row.name;
  }

  const Capabilities& capabilities() const override { return behaviour_.can; }

  void Read(const Request& request, Reply& reply) override {
    try {
      behaviour_.read(request, reply);
    } catch (const std::exception& error) {
      reply.End(Outcome::kError, error.what());
    }
  }

  WriteReply Write(const WrittenRecords& records, const Settings& settings) override {
    return behaviour_.write ? behaviour_.write(records) : Subject::Write(records, settings);
  }

 private:
  Behaviour behaviour_;
};

std::vector<TestReader> ListAll() {
  std::vector<TestReader> readers;
  for (const auto table :
       {RightReaders, RowReaders, RangeFaults, LineEndFaults, DelimiterFaults, HeaderFaults,
        QuoteFaults, TextFaults, LimitFaults, GzipFaults, BlockFaults, HandoffFaults, ChunkReaders,
        ContainerReaders, SeveralFileReaders, grammars::LineReaders, grammars::XmlReaders,
        grammars::StreamReaders}) {
    for (const ReaderRow& row : table()) {
      readers.push_back({row.name, row.summary, row.trigger_size.has_value(),
                         row.trigger_size.value_or(0), row.behaviour.needs_process,
                         [row] { return std::make_unique<ListedReader>(row); }});
    }
  }
  std::ranges::stable_sort(readers, {}, &TestReader::faulty);
  return readers;
}

}  // namespace
}  // namespace mutants

Result<std::unique_ptr<Subject>> TestReader::Make() const {
  if (!needs_process) return make_in_process();
  return Isolate(make_in_process(), {.timeout = std::chrono::milliseconds(500)});
}

std::span<const TestReader> TestReaders() {
  static const std::vector<TestReader> kAll = mutants::ListAll();
  return kAll;
}

const TestReader* FindTestReader(std::string_view name) {
  const auto found = std::ranges::find(TestReaders(), name, &TestReader::name);
  return found == TestReaders().end() ? nullptr : &*found;
}

}  // namespace splitcheck

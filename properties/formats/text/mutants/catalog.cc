#include "catalog.h"

#include <algorithm>

#include "splitcheck/properties/cancellation.h"

namespace splitcheck::mutants {
namespace {

class ReaderSubject final : public Subject {
 public:
  ReaderSubject(Intent intent, std::unique_ptr<TextReader> (*make)())
      : intent_(std::move(intent)), make_(make) {}

  const Capabilities& capabilities() const override { return intent_.can; }

  void Read(const Request& request, Reply& reply) override {
    std::vector<Range> ranges(request.ranges.begin(), request.ranges.end());
    if (intent_.can.drive != Drive::kRanges) ranges = make_()->Plan(request, intent_.can.drive);
    try {
      for (const Range range : ranges) {
        if (IsCancelled(request.file->decoded_size())) return reply.End(Outcome::kStopped, "");
        std::vector<std::string> records =
            make_()->Read(request, range, intent_.dialect, intent_.owner);
        if (!intent_.can.ordered) std::ranges::reverse(records);
        for (const std::string& record : records) reply.records.Add(record);
        if (!intent_.hides_splits) reply.EndSplit();
      }
    } catch (const std::exception& error) {
      return reply.End(Outcome::kError, error.what());
    }
    reply.splits_hidden = intent_.hides_splits;
    if (intent_.hides_splits) reply.EndSplit();
  }

 private:
  Intent intent_;
  std::unique_ptr<TextReader> (*make_)();
};

}  // namespace

void Catalog::Add(TestReader reader, Intent intent, std::unique_ptr<TextReader> (*make)()) {
  intent.can.name = reader.name;
  if (intent.declares_dialect) intent.can.dialect = Declare(intent.dialect);
  reader.needs_process = intent.needs_process;
  reader.make_in_process = [intent, make] { return std::make_unique<ReaderSubject>(intent, make); };
  readers.push_back(std::move(reader));
}

void AddTextReaders(std::vector<TestReader>& readers) {
  Catalog catalog{readers};
  for (const auto add : {AddRightReaders, AddRowReaders, AddRangeFaults, AddLineEndFaults,
                         AddDelimiterFaults, AddHeaderFaults, AddQuoteFaults, AddTextFaults,
                         AddLimitFaults, AddGzipFaults, AddBlockFaults, AddHandoffFaults}) {
    add(catalog);
  }
}

}  // namespace splitcheck::mutants

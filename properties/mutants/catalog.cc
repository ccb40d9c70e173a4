#include "properties/mutants/catalog.h"

#include <algorithm>

#include "splitcheck/properties/process_subject.h"

namespace splitcheck {
namespace mutants {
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

void Catalog::Add(Specimen specimen, Intent intent, std::unique_ptr<TextReader> (*make)()) {
  intent.can.name = specimen.name;
  if (intent.declares_dialect) intent.can.dialect = Declare(intent.dialect);
  specimen.needs_process = intent.needs_process;
  specimen.make_in_process = [intent, make] {
    return std::make_unique<ReaderSubject>(intent, make);
  };
  specimens.push_back(std::move(specimen));
}

}  // namespace mutants

Result<std::unique_ptr<Subject>> Specimen::Make() const {
  if (!needs_process) return make_in_process();
  return Isolate(make_in_process(), {.timeout = std::chrono::milliseconds(500)});
}

std::span<const Specimen> Specimens() {
  static const std::vector<Specimen> kAll = [] {
    mutants::Catalog catalog;
    for (const auto add :
         {mutants::AddRightReaders, mutants::AddRangeFaults, mutants::AddLineEndFaults,
          mutants::AddDelimiterFaults, mutants::AddHeaderFaults, mutants::AddQuoteFaults,
          mutants::AddTextFaults, mutants::AddLimitFaults, mutants::AddGzipFaults,
          mutants::AddBlockFaults, mutants::AddHandoffFaults}) {
      add(catalog);
    }
    std::ranges::stable_sort(catalog.specimens, {}, &Specimen::faulty);
    return catalog.specimens;
  }();
  return kAll;
}

const Specimen* FindSpecimen(std::string_view name) {
  const auto found = std::ranges::find(Specimens(), name, &Specimen::name);
  return found == Specimens().end() ? nullptr : &*found;
}

}  // namespace splitcheck

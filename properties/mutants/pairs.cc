#include "properties/mutants/pairs.h"

#include <algorithm>
#include <set>

#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/formats.h"
#include "splitcheck/properties/process_subject.h"
#include "splitcheck/properties/random_case.h"
#include "splitcheck/properties/reference_subject.h"

namespace splitcheck {
namespace {

Capabilities CapabilitiesOf(const TestReader& reader) {
  return reader.make_in_process()->capabilities();
}

// Apart from which bytes it takes.
Dialect DialectOf(const Capabilities& can) {
  Dialect dialect = WithDeclared({}, can.dialect);
  dialect.bytes = Bytes::kAny;
  return dialect;
}

// Null if no reader at hand gives the right answers for it.
std::unique_ptr<Subject> RightReaderFor(const Capabilities& can) {
  std::unique_ptr<Subject> right = can.drive == Drive::kChunks
                                       ? FindTestReader("right-chunks")->make_in_process()
                                       : MakeReferenceSubject();
  const bool fits =
      can.drive == right->capabilities().drive && !can.writes && can.grammar.empty() &&
      DialectOf(can) ==
          (can.drive == Drive::kChunks ? DialectOf(right->capabilities()) : Dialect());
  return fits ? std::move(right) : nullptr;
}

Capabilities Joined(Capabilities can, const Capabilities& other) {
  can.name += '+' + other.name;
  for (const OptionName& option : other.options) {
    if (std::ranges::count(can.options, option) == 0) can.options.push_back(option);
  }
  for (const Codec codec : other.codecs) {
    if (std::ranges::count(can.codecs, codec) == 0) can.codecs.push_back(codec);
  }
  for (bool Capabilities::* flag :
       {&Capabilities::huge_files, &Capabilities::past_end, &Capabilities::short_reads,
        &Capabilities::resume, &Capabilities::dynamic_split, &Capabilities::empty_chunks}) {
    can.*flag |= other.*flag;
  }
  Dialect dialect = DialectOf(can);
  dialect.bytes = std::max(can.dialect.bytes, other.dialect.bytes).value_or(Bytes::kAny);
  can.dialect = Declare(dialect);
  return can;
}

bool Takes(const Capabilities& can, const Request& request) {
  const bool has_hole = request.file->size() != request.file->bytes().size();
  const bool overshoots =
      !request.ranges.empty() && request.ranges.back().end() > request.file->size();
  return Supports(can, {.options = *request.options, .handoff = request.handoff}) &&
         (can.huge_files || !has_hole) && (can.past_end || !overshoots);
}

// It gives the first wrong answer that one of its mutants has, or else the right one.
class Combined final : public Subject {
 public:
  Combined(const MutantPair& pair, const std::vector<const TestReader*>& active)
      : can_(Joined(CapabilitiesOf(*pair.first), CapabilitiesOf(*pair.second))),
        right_(RightReaderFor(can_)) {
    for (const TestReader* mutant : active) mutants_.push_back(mutant->make_in_process());
  }

  const Capabilities& capabilities() const override { return can_; }

  void Read(const Request& request, Reply& reply) override {
    // Only a whole partition shows whether a mutant is wrong, and hiding the splits asks for those.
    const auto overlap = [](Range one, Range next) { return one.end() != next.start; };
    if (std::ranges::adjacent_find(request.ranges, overlap) != request.ranges.end()) {
      reply.splits_hidden = true;
      return reply.EndSplit();
    }
    right_->Read(request, reply);
    reply.offsets.clear();
    for (const std::unique_ptr<Subject>& mutant : mutants_) {
      if (reply.outcome != Outcome::kOk || !Takes(mutant->capabilities(), request)) continue;
      other_.Clear();
      mutant->Read(request, other_);
      bool same = other_.outcome == Outcome::kOk && other_.records.size() == reply.records.size();
      for (std::size_t i = 0; same && i < reply.records.size(); ++i)
        same = other_.records[i] == reply.records[i];
      if (!same) return std::swap(reply, other_);
    }
  }

 private:
  Capabilities can_;
  std::unique_ptr<Subject> right_;
  std::vector<std::unique_ptr<Subject>> mutants_;
  Reply other_;
};

Result<std::unique_ptr<Subject>> Combine(const MutantPair& pair,
                                         const std::vector<const TestReader*>& active) {
  std::unique_ptr<Subject> combined = std::make_unique<Combined>(pair, active);
  if (std::ranges::none_of(active, &TestReader::needs_process)) return combined;
  return Isolate(std::move(combined), {.timeout = std::chrono::milliseconds(500)});
}

std::size_t FailuresInASample(const TestReader& mutant) {
  if (mutant.needs_process) return 0;
  const std::unique_ptr<Subject> subject = mutant.make_in_process();
  Checker checker(*subject, ChooseFormat(*subject).value());
  Random random(1);
  std::size_t failures = 0;
  for (int i = 0; i < 100; ++i) {
    const std::optional<Case> drawn = RandomCase(checker.format(), random);
    if (drawn && checker.Check(*drawn).status == Verdict::Status::kFail) ++failures;
  }
  return failures;
}

// The indexes of those that fail with only `mutant` at fault.
std::set<std::size_t> ShownBy(const MutantPair& pair, const TestReader* mutant,
                              const std::vector<Finding>& findings) {
  const std::unique_ptr<Subject> alone = Combine(pair, {mutant}).value();
  Checker checker(*alone, WithDeclared({}, alone->capabilities().dialect));
  std::set<std::size_t> shown;
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const Failure& failure = findings[i].failure;
    if (std::ranges::count(checker.Check(failure.failing).failures, Symptom(failure), Symptom) != 0)
      shown.insert(i);
  }
  return shown;
}

bool ShowsBoth(const MutantPair& pair, const std::vector<Finding>& findings) {
  const std::set<std::size_t> first = ShownBy(pair, pair.first, findings);
  const std::set<std::size_t> second = ShownBy(pair, pair.second, findings);
  return !first.empty() && !second.empty() && (first != second || first.size() > 1);
}

}  // namespace

std::vector<MutantPair> RandomPairs(std::size_t count, std::uint64_t seed) {
  std::vector<const TestReader*> mutants;
  for (const TestReader& reader : TestReaders()) {
    if (reader.faulty && RightReaderFor(CapabilitiesOf(reader))) mutants.push_back(&reader);
  }
  Random random(seed);
  std::set<MutantPair> drawn;
  std::vector<MutantPair> pairs;
  while (pairs.size() < count) {
    const TestReader* one = random.Pick(mutants);
    const TestReader* other = random.Pick(mutants);
    if (one == other || CapabilitiesOf(*one).drive != CapabilitiesOf(*other).drive ||
        !drawn.insert(std::minmax(one, other)).second) {
      continue;
    }
    if (FailuresInASample(*other) < FailuresInASample(*one)) std::swap(one, other);
    pairs.emplace_back(one, other);
  }
  return pairs;
}

PairResult SearchPair(const MutantPair& pair, const SearchConfig& config) {
  PairResult result{
      Search([&] { return Combine(pair, {pair.first, pair.second}); }, config).value()};
  std::vector<Finding> all = result.report.findings;
  for (const Finding& entry : result.report.findings)
    all.insert(all.end(), entry.symptoms.begin(), entry.symptoms.end());
  result.both_entries = ShowsBoth(pair, result.report.findings);
  result.both_listed = result.both_entries || ShowsBoth(pair, all);
  return result;
}

}  // namespace splitcheck

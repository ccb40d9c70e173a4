#include "fuzz/targets/bundled.h"

#include <algorithm>
#include <vector>

#include "fuzz/targets/raw.h"
#include "splitcheck/properties/function_subject.h"
#include "splitcheck/reader/kernels.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck::fuzz {
namespace {

// The reference reader with only some of its options, which keeps a target on its subject. The
// file's size chooses the kernel.
class Narrowed final : public Subject {
 public:
  Narrowed(Drive drive, const std::vector<Option>& options, std::vector<Codec> codecs,
           std::string grammar = {})
      : reference_(MakeReferenceSubject(drive)), capabilities_(reference_->capabilities()) {
    capabilities_.options = options;
    capabilities_.codecs = std::move(codecs);
    capabilities_.huge_files = false;
    capabilities_.grammar = std::move(grammar);
  }

  const Capabilities& capabilities() const override { return capabilities_; }

  void Read(const Request& request, Reply& reply) override {
    const ScopedKernel kernel(request.file->size() % kernels_);
    reference_->Read(request, reply);
  }

 private:
  std::unique_ptr<Subject> reference_;
  Capabilities capabilities_;
  std::size_t kernels_ = KernelNames().size();
};

// A pipe that gives the chunks as they are, as far as the reader has room.
class ChunkStream final : public ByteStream {
 public:
  explicit ChunkStream(std::span<std::string_view> chunks) : chunks_(chunks) {}

  Result<std::size_t> Read(std::span<char> out) override {
    while (!chunks_.empty() && chunks_.front().empty()) chunks_ = chunks_.subspan(1);
    if (chunks_.empty()) return 0;
    const std::size_t count = chunks_.front().copy(out.data(), out.size());
    chunks_.front().remove_prefix(count);
    return count;
  }

 private:
  std::span<std::string_view> chunks_;
};

Records ReadStream(std::vector<std::string_view> chunks, const ReadOptions& options) {
  ChunkStream stream(chunks);
  RecordReader reader(stream, options);
  Records records;
  for (Record record; reader.Next(record);) records.emplace_back(record.value);
  if (reader.error()) throw std::runtime_error(reader.error()->message);
  return records;
}

std::unique_ptr<Target> MakeChunksTarget() {
  using enum Option;
  return MakeCaseTarget(
      MakeSubject(ReadStream, {.options = {kBufferSize, kDelimiter, kQuote, kEscape, kEncoding},
                               .codecs = {Codec::kGzip},
                               .dialect = Declare({})}));
}

std::unique_ptr<Target> MakeJsonLinesTarget() {
  return MakeCaseTarget(std::make_unique<Narrowed>(Drive::kRanges, std::vector{Option::kBufferSize},
                                                   std::vector<Codec>(), "jsonl"));
}

class RawTarget : public Target {
 public:
  using Check = std::optional<std::string> (*)(std::string_view);

  explicit RawTarget(Check check) : check_(check) {}

  std::optional<std::string> Run(std::string_view input) override { return check_(input); }

 private:
  Check check_;
};

// Its inputs are a case and then some knobs, so the case gains from the case mutator.
class KnobbedTarget final : public RawTarget {
 public:
  using RawTarget::RawTarget;

  std::string Mutate(std::string_view input, std::uint64_t seed,
                     const ByteMutator& mutate_bytes) override {
    const std::string_view value =
        input.substr(0, input.size() - std::min(input.size(), kKnobBytes));
    std::string knobs(input.substr(value.size()));
    if (seed % 2 == 0) knobs = mutate_bytes(knobs);
    knobs.resize(kKnobBytes);
    return cases_->Mutate(value, seed, seed % 2 == 0 ? Unchanged : mutate_bytes) + knobs;
  }

 private:
  static std::string Unchanged(std::string_view input) { return std::string(input); }

  std::unique_ptr<Target> cases_ = MakeCaseTarget(MakeReferenceSubject());
};

BundledTarget Cases(std::string_view name, const std::vector<Option>& options,
                    const std::vector<Codec>& codecs = {}, Drive drive = Drive::kRanges) {
  return {name, [=] { return MakeCaseTarget(std::make_unique<Narrowed>(drive, options, codecs)); }};
}

template <typename Kind = RawTarget>
BundledTarget Raw(std::string_view name, RawTarget::Check check) {
  return {name, [=] { return std::make_unique<Kind>(check); }};
}

}  // namespace

std::span<const BundledTarget> BundledTargets() {
  using enum Option;
  const std::vector<Option> all(kOptions.begin() + 1, kOptions.end());
  static const std::vector<BundledTarget> kTargets = {
      Cases("crlf", {kBufferSize}),
      Cases("empty_lines", {kBufferSize, kSkipHeader, kMaxLineLength}),
      Cases("compressed", {kBufferSize, kSkipHeader, kDelimiter},
            {Codec::kGzip, Codec::kDeflate, Codec::kZstd, Codec::kSnappy, Codec::kLz4}),
      Cases("bzip2", all, {Codec::kBzip2}),
      Cases("delimiter", {kBufferSize, kDelimiter, kEscape, kMaxLineLength}),
      Cases("quotes", {kBufferSize, kQuote, kEscape, kSkipHeader, kDelimiter}),
      Cases("utf16", {kBufferSize, kEncoding, kDelimiter, kQuote, kEscape, kSeparator}),
      Cases("fixed_and_keyed", {kBufferSize, kRecordLength, kSeparator, kSkipHeader}),
      Cases("planner", all, {}, Drive::kSize),
      {"chunks", MakeChunksTarget},
      {"jsonl", MakeJsonLinesTarget},
      Raw<KnobbedTarget>("containers", CheckContainer),
      Raw<KnobbedTarget>("files", CheckFiles),
      Raw("printing", CheckPrinting),
      Raw("stored_json", CheckStoredJson),
      Raw("adapter_lines", CheckAdapterLine),
      Raw("abnf", CheckGrammar),
      Raw("arguments", CheckArguments)};
  return kTargets;
}

std::unique_ptr<Target> MakeBundledTarget(std::string_view name) {
  return std::ranges::find(BundledTargets(), name, &BundledTarget::name)->make();
}

}  // namespace splitcheck::fuzz

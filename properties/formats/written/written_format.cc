#include "splitcheck/properties/written_format.h"

#include <algorithm>

#include "documents.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/generic_shapes.h"
#include "written_shrinking.h"

namespace splitcheck {
namespace {

class WrittenFormat final : public Format {
 public:
  WrittenFormat(SearchSpace space, Subject& subject)
      : Format(std::move(space)), writer_(subject, *this) {}

  Result<void> Learn() { return writer_.Learn(); }

  // A search on the few files that are left would prove nothing.
  Result<void> CheckWillingness() {
    constexpr int kDraws = 40;
    constexpr int kEnough = 3;
    Random random(0);
    int written = 0;
    for (int i = 0; i < kDraws && written < kEnough; ++i) {
      const Document document = DrawDocument(writer_, space(), random);
      written += document.records.size() > 1 && writer_.Write(document, {}) ? 1 : 0;
    }
    if (written == kEnough || writer_.has_failed() || writer_.refusals().empty()) return {};
    return Fail(ErrorCause::kUnsupported, 0,
                "its writer refuses nearly every file: " + Escape(*writer_.refusals().begin()));
  }

  // If this writer fails where the first did not, that is one of the clone's failures.
  std::unique_ptr<Format> Clone(Subject& subject) const override {
    auto clone = std::make_unique<WrittenFormat>(space(), subject);
    std::ignore = clone->Learn();
    return clone;
  }

  std::string name() const override { return "written:" + space().capabilities.suffix; }

  std::optional<Case> Draw(const Settings& options, Choices& choices) override {
    return writer_.Write(DrawDocument(writer_, space(), choices), options);
  }

  std::vector<ShortFiles> Enumerate(std::optional<std::size_t> most_tokens, Shard part) override {
    return {ShortDocuments(writer_, space(), most_tokens, part)};
  }

  std::vector<LargeShape> LargeShapes() override {
    std::vector<LargeShape> shapes = BlockShapes(writer_, *this);
    std::ranges::move(GenericShapes(*this), std::back_inserter(shapes));
    return shapes;
  }

  std::vector<std::string> NotSearched() const override {
    std::vector<std::string> sentences;
    for (const std::string& why : writer_.refusals()) {
      sentences.push_back("files that the writer refused: " + Escape(why));
    }
    return sentences;
  }

  Outline OutlineOf(const Case& test_case) override { return writer_.OutlineOf(test_case); }

  // Only a record's own bytes can be changed.
  std::optional<Case> Edited(const Case& test_case, std::span<const Edit> edits) override {
    const std::vector<Range> payloads = writer_.Payloads(test_case);
    Document document = Document::Of(test_case);
    std::size_t first = payloads.size();
    std::size_t last = 0;
    for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) {
      first = std::ranges::lower_bound(payloads, edit->start + edit->length, {}, &Range::end) -
              payloads.begin();
      if (first == payloads.size() || edit->start < payloads[first].start) return std::nullopt;
      std::string& record = document.records[first];
      record.replace(edit->start - payloads[first].start, edit->length, edit->replacement);
      if (!writer_.MayHold(record)) return std::nullopt;
      last = std::max(last, first + 1);
    }
    if (edits.empty()) return test_case;
    return writer_.Rewrite(test_case, document, {first, last - first});
  }

  // Longer records may have longer framing, so the filler is corrected until the file fits. That
  // works for one place at a time.
  std::optional<Case> Padded(const Case& test_case, std::span<const Pad> pads) override {
    constexpr int kMostTries = 5;
    if (pads.size() != 1) return pads.empty() ? std::optional(test_case) : std::nullopt;
    const Pad pad = pads.front();
    const std::vector<Range> payloads = writer_.Payloads(test_case);
    const std::size_t next =
        std::ranges::upper_bound(payloads, pad.offset, {}, &Range::start) - payloads.begin();
    const std::size_t host = std::max<std::size_t>(next, 1) - 1;
    std::uint64_t filler = pad.length;
    for (int i = 0; i < kMostTries && filler <= 2 * pad.length && !payloads.empty(); ++i) {
      Document document = Document::Of(test_case);
      if (pad.filler == Pad::Filler::kInsideRecord) {
        document.records[host].insert(0, filler, 'a');
      } else {
        InsertBlocks(host, 1 + pad.length / 4096, filler, document);
      }
      std::optional<Case> file = writer_.Rewrite(test_case, document, {host, 0});
      if (!file) break;
      const std::size_t from_end = payloads.size() - host;
      const std::vector<Range> now = writer_.Payloads(*file);
      const std::uint64_t moved = now[now.size() - from_end].end() - payloads[host].end();
      if (moved == pad.length) {
        const std::string blanks(pad.length, ' ');
        const Edit edit{pad.offset, 0, blanks};
        file->splitting = WithEdits(test_case, {&edit, 1}).splitting;
        return file;
      }
      filler += pad.length - moved;
    }
    return std::nullopt;
  }

  std::optional<Case> WithoutRecords(const Case& test_case, Range records) override {
    return Repeated(test_case, records, 0);
  }

  // Records that span blocks are copied with those blocks' ends.
  std::optional<Case> Repeated(const Case& test_case, Range records,
                               std::uint64_t copies) override {
    Document document = Document::Of(test_case);
    if (records.length == 0 || records.end() > document.records.size()) return std::nullopt;
    std::vector<std::size_t> inner_ends = document.block_ends;
    std::erase_if(inner_ends,
                  [&](std::size_t end) { return end <= records.start || end >= records.end(); });
    const std::span unit = std::span(document.records).subspan(records.start, records.length);
    std::vector<std::string> run;
    for (std::uint64_t copy = 0; copy < copies; ++copy)
      run.insert(run.end(), unit.begin(), unit.end());
    document.Replace(records, run);
    for (std::uint64_t copy = 0; copy < copies; ++copy) {
      for (const std::size_t end : inner_ends)
        document.block_ends.push_back(end + copy * records.length);
    }
    std::ranges::sort(document.block_ends);
    return writer_.Rewrite(test_case, document, records);
  }

  std::vector<ShrinkStep> ShrinkSteps(const Case& test_case) override {
    return WrittenSteps(writer_, test_case);
  }

 private:
  // `count` blocks of one record each, with `bytes` in all, before the block of record `host`.
  static void InsertBlocks(std::size_t host, std::size_t count, std::uint64_t bytes,
                           Document& document) {
    std::vector<std::size_t>& ends = document.block_ends;
    const auto block = std::ranges::upper_bound(ends, host);
    const std::size_t start = block == ends.begin() ? 0 : block[-1];
    std::for_each(block, ends.end(), [&](std::size_t& end) { end += count; });
    std::vector<std::string> records;
    std::vector<std::size_t> new_ends;
    for (std::size_t i = 0; i < count; ++i) {
      records.emplace_back(bytes / count + (i < bytes % count ? 1 : 0),
                           static_cast<char>('a' + i % 26));
      new_ends.push_back(start + i + 1);
    }
    ends.insert(block, new_ends.begin(), new_ends.end());
    document.records.insert(document.records.begin() + static_cast<std::ptrdiff_t>(start),
                            records.begin(), records.end());
  }

  Writer writer_;
};

}  // namespace

Result<std::unique_ptr<Format>> MakeWrittenFormat(SearchSpace space, Subject& subject) {
  auto format = std::make_unique<WrittenFormat>(std::move(space), subject);
  Result<void> usable = format->Learn().and_then([&] { return format->CheckWillingness(); });
  if (!usable) return Forward(usable);
  return format;
}

}  // namespace splitcheck

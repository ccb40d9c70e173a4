#include "writer.h"

#include <algorithm>

#include "splitcheck/properties/model.h"

namespace splitcheck {

Document Document::Of(const Case& file) {
  Document document;
  if (const auto* written = std::get_if<WrittenRecords>(&file.held_to)) {
    for (const std::vector<std::string>& block : written->blocks) {
      document.records.insert(document.records.end(), block.begin(), block.end());
      document.EndBlock();
    }
  }
  return document;
}

void Document::Replace(Range range, const std::vector<std::string>& replacement) {
  const auto first = records.begin() + static_cast<std::ptrdiff_t>(range.start);
  records.insert(records.erase(first, first + static_cast<std::ptrdiff_t>(range.length)),
                 replacement.begin(), replacement.end());
  std::vector<std::size_t> ends;
  std::size_t old_start = 0;
  for (const std::size_t old_end : block_ends) {
    const std::size_t end =
        old_end <= range.start ? old_end
                               : std::max(old_end, range.end()) - range.length + replacement.size();
    if (old_start == old_end || end > (ends.empty() ? 0 : ends.back())) ends.push_back(end);
    old_start = old_end;
  }
  block_ends = std::move(ends);
}

bool Writer::MayHold(std::string_view bytes) const {
  const Bytes allowed = format_.space().capabilities.dialect.bytes.value_or(Bytes::kAny);
  return allowed == Bytes::kAny ||
         VisitModel(bytes, {}, {.bytes = allowed}, 0, [](std::string_view, std::uint64_t) {});
}

Result<void> Writer::Learn() {
  // Records of four letters leave a format that aligns them no padding to add.
  const Document sample{{"qzjx", "xjqz", "zqxj", "jxzq"}, {2, 3, 4}};
  std::optional<Case> file = Write(sample, {});
  if (!file) file = Write({sample.records, {sample.records.size()}}, {});
  if (!file) {
    return Fail(ErrorCause::kBrokenSubject, 0,
                "the reader's writer makes no file of four short records: " + last_problem_);
  }
  const std::string& bytes = file->content;
  const auto add = [&](const std::string& piece) {
    if (!piece.empty() && MayHold(piece) && std::ranges::count(framing_, piece) == 0) {
      framing_.push_back(piece);
    }
  };
  const std::vector<Range> payloads = Payloads(*file);
  std::vector<std::string> gaps;
  std::uint64_t start = 0;
  for (const Range payload : payloads) {
    gaps.push_back(bytes.substr(start, payload.start - start));
    start = payload.end();
  }
  // What lies between blocks is the likeliest to be searched for.
  add(gaps[2] + sample.records[2]);
  for (const std::string& gap : {gaps[2], gaps[1], gaps[0], bytes.substr(start)}) {
    constexpr std::size_t kLongestPiece = 64;
    for (const std::size_t length : {kLongestPiece, 4UL, 8UL, 16UL}) {
      add(gap.substr(0, length));
      add(gap.substr(gap.size() - std::min(gap.size(), length)));
    }
  }
  constexpr std::size_t kLongestNestedFile = 2048;
  if (bytes.size() <= kLongestNestedFile) add(bytes);
  // A shorter record may have a shorter prefix.
  least_payload_start_ = payloads[0].start - std::min<std::uint64_t>(payloads[0].start, 2);
  return {};
}

std::optional<Case> Writer::Write(const Document& document, const Settings& options) {
  // Each further hang would be waited out in full, whatever the budget.
  if (has_hung_) return std::nullopt;
  WrittenRecords written;
  auto next = document.records.begin();
  for (const std::size_t end : document.block_ends) {
    const auto last = document.records.begin() + static_cast<std::ptrdiff_t>(end);
    written.blocks.emplace_back(std::exchange(next, last), last);
  }
  WriteReply reply = subject_.Write(written, format_.space().pins.settings);
  Case file{.content = std::move(reply.bytes), .options = options, .format = format_.name()};
  file.held_to = std::move(written);
  if (reply.outcome == Outcome::kOk) {
    file.structure = {std::make_shared<std::vector<std::uint64_t>>(std::move(reply.marks))};
    return file;
  }

  last_problem_ = reply.message;
  has_hung_ = reply.outcome == Outcome::kHang;
  constexpr std::size_t kMostRefusals = 4;
  if (reply.outcome == Outcome::kRefused && refusals_.size() < kMostRefusals) {
    refusals_.insert(reply.message.substr(0, 200));
  }
  if (reply.outcome == Outcome::kRefused || reply.outcome == Outcome::kStopped) return std::nullopt;
  file.splitting = Cuts{};
  // There is no file to replay, so the failure cannot come again without the request to write.
  Failure failure{.failing = std::move(file),
                  .kind = reply.outcome == Outcome::kCrash  ? FailureKind::kCrash
                          : reply.outcome == Outcome::kHang ? FailureKind::kHang
                                                            : FailureKind::kError,
                  .oracle = Oracle::kModel,
                  .message = "in its writer, " + reply.message,
                  .expected = document.records,
                  .needs_earlier_requests = true};
  if (symptoms_.insert(Symptom(failure)).second) format_.AddFailure(std::move(failure));
  return std::nullopt;
}

std::optional<Case> Writer::Rewrite(const Case& old, const Document& document, Range changed) {
  std::optional<Case> file = Write(document, old.options);
  if (!file) return std::nullopt;
  const std::vector<Range> before = Payloads(old);
  const std::vector<Range> after = Payloads(*file);
  const std::size_t unchanged_tail = before.size() - changed.end();
  const auto tail_start = [&](const std::vector<Range>& payloads, const Case& of) {
    return payloads.empty()      ? of.content.size()
           : unchanged_tail == 0 ? payloads.back().end()
                                 : payloads[payloads.size() - unchanged_tail].start;
  };
  const std::uint64_t old_end = tail_start(before, old);
  const std::uint64_t new_end = tail_start(after, *file);
  // Only the lengths matter to the cuts.
  const std::uint64_t lost = old_end - std::min(old_end, new_end);
  const std::uint64_t start = std::min(
      changed.start < before.size() ? before[changed.start].start : old_end, old_end - lost);
  const std::string gained(new_end - std::min(old_end, new_end), ' ');
  const Edit edit{start, lost, gained};
  Case moved = WithEdits(old, {&edit, 1});
  moved.content = std::move(file->content);
  moved.held_to = std::move(file->held_to);
  moved.structure = std::move(file->structure);
  return moved;
}

std::vector<Range> Writer::Payloads(const Case& file) const {
  constexpr std::size_t kLongestGap = 2048;
  const std::string_view content = file.content;
  std::vector<Range> payloads;
  const auto* written = std::get_if<WrittenRecords>(&file.held_to);
  if (written == nullptr) return payloads;
  std::size_t cursor = std::min(least_payload_start_, content.size());
  for (const std::vector<std::string>& block : written->blocks) {
    for (const std::string& record : block) {
      const std::size_t found = content.substr(cursor, kLongestGap + record.size()).find(record);
      payloads.push_back(found == std::string::npos ? Range{cursor, 0}
                                                    : Range{cursor + found, record.size()});
      cursor = payloads.back().end();
    }
  }
  return payloads;
}

Outline Writer::OutlineOf(const Case& file) const {
  Outline outline;
  std::uint64_t start = 0;
  for (const Range payload : Payloads(file)) {
    if (payload.start > start) outline.marks.push_back({start, payload.start - start});
    const std::uint64_t framed = outline.records.empty() ? payload.start : start;
    outline.records.push_back({framed, payload.end() - framed});
    start = payload.end();
  }
  if (start < file.content.size()) outline.marks.push_back({start, file.content.size() - start});
  if (const auto* given =
          static_cast<const std::vector<std::uint64_t>*>(file.structure.value.get())) {
    for (const std::uint64_t mark : *given) {
      if (mark < file.content.size()) outline.marks.push_back({mark, 1});
    }
  }
  std::ranges::stable_sort(outline.marks, {}, &Range::start);
  return outline;
}

}  // namespace splitcheck

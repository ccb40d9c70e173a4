// Parsers of lines that are fed in chunks.
#include "properties/mutants/simple_reader.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck::mutants {
namespace {

enum class Trait {
  kRight,
  kRightOnStrings,
  kPartLineDropped,
  kDecodedByChunk,
  kFirstRecordOnly,
  kTailNotFlushed,
  kCrSettled,
  kFirstChunkDecides,
  kEmptyChunkEnds,
  kCarryLimit,
  kCommentAcrossChunks,
  kTuningMatters,
};
using enum Trait;

class LineParser {
 public:
  LineParser(Trait trait, const Settings* settings, Reply& reply)
      : trait_(trait),
        has_comments_(settings != nullptr && settings->Find("comment") != nullptr),
        is_tuned_(settings != nullptr && settings->Find("fast") != nullptr),
        reply_(reply) {}

  void Feed(std::string_view chunk) {
    constexpr std::size_t kCarry = 2048;
    if (trait_ == kFirstChunkDecides && !has_begun_) ends_at_cr_ = chunk.find('\r') != chunk.npos;
    if (trait_ == kDecodedByChunk && !IsUtf8(chunk)) chunk = "\uFFFD";
    if (trait_ == kPartLineDropped) line_.clear();
    if (trait_ == kCarryLimit && line_.size() > kCarry) line_.resize(kCarry);
    if (trait_ == kCrSettled || (trait_ == kTuningMatters && is_tuned_)) after_cr_ = false;
    if (trait_ == kCommentAcrossChunks && IsComment()) line_.clear();
    for (const char byte : chunk) {
      if (std::exchange(after_cr_, byte == '\r' && ends_at_cr_) && byte == '\n') continue;
      if (byte != '\n' && !after_cr_) {
        line_ += byte;
        continue;
      }
      EndLine();
      if (trait_ == kFirstRecordOnly && has_begun_) break;
    }
    has_begun_ = true;
    ++chunks_;
  }

  void Finish() {
    if (!line_.empty() && (trait_ != kTailNotFlushed || chunks_ < 2)) EndLine();
  }

 private:
  bool IsComment() const { return has_comments_ && line_.starts_with("rem"); }

  void EndLine() {
    if (!IsComment()) reply_.records.Add(line_);
    line_.clear();
  }

  const Trait trait_;
  const bool has_comments_;
  const bool is_tuned_;
  Reply& reply_;
  std::string line_;
  std::size_t chunks_ = 0;
  bool has_begun_ = false;
  bool ends_at_cr_ = true;
  bool after_cr_ = false;
};

void Read(Trait trait, const Request& request, Reply& reply) {
  LineParser parser(trait, request.settings, reply);
  for (const Range range : request.ranges) {
    const std::string_view chunk = request.file->bytes().substr(range.start, range.length);
    if (trait == kEmptyChunkEnds && chunk.empty()) break;
    if (trait == kRightOnStrings && !IsUtf8(chunk))
      return reply.End(Outcome::kError, "not a string");
    parser.Feed(chunk);
  }
  parser.Finish();
  reply.EndSplit();
  reply.splits_hidden = true;
}

}  // namespace

void AddChunkReaders(std::vector<TestReader>& readers) {
  const std::vector<ReaderRow<Trait>> rows = {
      {"right-chunks", kRight, 0, "Is fed in chunks, empty ones too, and has settings"},
      {"right-string-chunks", kRightOnStrings, 0, "Is fed in chunks of whole characters"},
      {"chunk-part-line-dropped", kPartLineDropped, 2, "A part line is dropped at a chunk's end"},
      {"chunk-decoded-alone", kDecodedByChunk, 2, "Each chunk is decoded alone"},
      {"chunk-first-record-only", kFirstRecordOnly, 3, "A later chunk gives only its first record"},
      {"chunk-tail-not-flushed", kTailNotFlushed, 2, "A carried last line is never flushed"},
      {"chunk-cr-settled", kCrSettled, 2, "A CR that ends a chunk forgets the LF after it"},
      {"chunk-first-decides", kFirstChunkDecides, 2,
       "The first chunk decides whether CR ends lines"},
      {"chunk-empty-ends", kEmptyChunkEnds, 1, "An empty chunk is taken for the end"},
      {"chunk-carry-limit", kCarryLimit, 2050, "Only 2 KiB of a part line is carried over"},
      {"chunk-comment-forgotten", kCommentAcrossChunks, 4,
       "With comments on, one ends with its chunk"},
      {"chunk-fast-path", kTuningMatters, 2, "A tuned path forgets a CR at a chunk's end"}};
  for (const ReaderRow<Trait>& row : rows) {
    const bool is_text = row.trait == kRightOnStrings || row.trait == kDecodedByChunk;
    const Capabilities can = {
        .drive = Drive::kChunks,
        .dialect = Declare({.bom = Bom::kKeep, .bytes = is_text ? Bytes::kUtf8 : Bytes::kAny}),
        .empty_chunks = row.trait == kRight || row.trait == kEmptyChunkEnds,
        .whole_characters = row.trait == kRightOnStrings,
        .settings = {{"comment", {"null", R"("rem")"}},
                     {"fast", {"false", "true"}, /*changes_records=*/false}}};
    readers.push_back(row.With(can, std::bind_front(Read, row.trait)));
  }
}

}  // namespace splitcheck::mutants

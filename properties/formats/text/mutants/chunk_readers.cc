// Parsers of lines that are fed in chunks.
#include "properties/mutants/reader_tables.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck::mutants {
namespace {
namespace chunks {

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

Behaviour With(Trait trait) {
  const bool is_text = trait == kRightOnStrings || trait == kDecodedByChunk;
  return {{.drive = Drive::kChunks,
           .dialect = Declare({.bom = Bom::kKeep, .bytes = is_text ? Bytes::kUtf8 : Bytes::kAny}),
           .empty_chunks = trait == kRight || trait == kEmptyChunkEnds,
           .whole_characters = trait == kRightOnStrings,
           .settings = {{"comment", {"null", R"("rem")"}},
                        {"fast", {"false", "true"}, /*changes_records=*/false}}},
          std::bind_front(Read, trait)};
}

}  // namespace chunks
}  // namespace

ReaderTable ChunkReaders() {
  using enum chunks::Trait;
  return {
      {"right-chunks", kNoFault, "Is fed in chunks, empty ones too, and has settings",
       With(kRight)},
      {"right-string-chunks", kNoFault, "Is fed in chunks of whole characters",
       With(kRightOnStrings)},
      {"chunk-part-line-dropped", 2, "A part line is dropped at a chunk's end",
       With(kPartLineDropped)},
      {"chunk-decoded-alone", 2, "Each chunk is decoded alone", With(kDecodedByChunk)},
      {"chunk-first-record-only", 3, "A later chunk gives only its first record",
       With(kFirstRecordOnly)},
      {"chunk-tail-not-flushed", 2, "A carried last line is never flushed", With(kTailNotFlushed)},
      {"chunk-cr-settled", 2, "A CR that ends a chunk forgets the LF after it", With(kCrSettled)},
      {"chunk-first-decides", 2, "The first chunk decides whether CR ends lines",
       With(kFirstChunkDecides)},
      {"chunk-empty-ends", 1, "An empty chunk is taken for the end", With(kEmptyChunkEnds)},
      {"chunk-carry-limit", 2050, "Only 2 KiB of a part line is carried over", With(kCarryLimit)},
      {"chunk-comment-forgotten", 4, "With comments on, one ends with its chunk",
       With(kCommentAcrossChunks)},
      {"chunk-fast-path", 2, "A tuned path forgets a CR at a chunk's end", With(kTuningMatters)}};
}

}  // namespace splitcheck::mutants

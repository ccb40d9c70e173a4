// Readers that take several files of LF lines as one stream, and cut that by size.
#include "properties/mutants/simple_reader.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck::mutants {
namespace {

enum class Trait {
  kRight,
  kLinesJoin,
  kHeaderSkippedOnce,
  kAddedBytesUncounted,
  kEmptyFileEnds,
  kHundredFiles
};
using enum Trait;

void Read(Trait trait, const Request& request, Reply& reply) {
  const std::uint64_t header = ToReadOptions(*request.options).skip_header;
  std::string stream;
  std::uint64_t stored = 0;
  for (const StoredFile* const& file : request.files) {
    std::string_view bytes = file->bytes();
    if (trait == kEmptyFileEnds && bytes.empty()) break;
    if (trait == kHundredFiles && &file - request.files.data() == 100) break;
    const bool skips = trait != kHeaderSkippedOnce || file == request.file;
    for (std::uint64_t line = 0; skips && line < header && !bytes.empty(); ++line) {
      bytes.remove_prefix(std::min(bytes.find('\n'), bytes.size() - 1) + 1);
    }
    stream += bytes;
    stored += bytes.size();
    if (!bytes.empty() && !bytes.ends_with('\n') && trait != kLinesJoin) stream += '\n';
  }
  const std::uint64_t size =
      trait == kAddedBytesUncounted && request.amount ? stored : stream.size();
  std::uint64_t split_end = request.amount.value_or(size);
  for (std::size_t at = 0; at < size;) {
    for (; at >= split_end; split_end += *request.amount) reply.EndSplit();
    const std::size_t end = std::min(stream.find('\n', at), stream.size());
    reply.records.Add(std::string_view(stream).substr(at, end - at));
    at = end + 1;
  }
  reply.EndSplit();
}

}  // namespace

void AddSeveralFileReaders(std::vector<TestReader>& readers) {
  const std::vector<ReaderRow<Trait>> rows = {
      {"right-several-files", kRight, 0, "Reads several files as one stream"},
      {"files-lines-join", kLinesJoin, 2, "An unterminated line joins the next file's first"},
      {"files-header-once", kHeaderSkippedOnce, 1, "Only the first file's header is skipped"},
      {"files-added-bytes", kAddedBytesUncounted, 2,
       "Line ends added between files are not counted"},
      {"files-empty-ends", kEmptyFileEnds, 1, "An empty file ends the input"},
      {"files-first-hundred", kHundredFiles, 1, "Only a hundred files are read"}};
  const Capabilities can = {
      .drive = Drive::kSize,
      .options = {Option::kSkipHeader},
      .dialect = Declare({.line_ends = {.crlf = false, .cr = false}, .bom = Bom::kKeep}),
      .several_files = true};
  for (const ReaderRow<Trait>& row : rows)
    readers.push_back(row.With(can, std::bind_front(Read, row.trait)));
}

}  // namespace splitcheck::mutants

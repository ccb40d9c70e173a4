// Readers that take several files of LF lines as one stream, and cut that by size.
#include "properties/mutants/reader_tables.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck::mutants {
namespace {
namespace several {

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

Behaviour With(Trait trait) {
  return {{.drive = Drive::kSize,
           .options = {Option::kSkipHeader},
           .dialect = Declare({.line_ends = {.crlf = false, .cr = false}, .bom = Bom::kKeep}),
           .several_files = true},
          std::bind_front(Read, trait)};
}

}  // namespace several
}  // namespace

ReaderTable SeveralFileReaders() {
  using enum several::Trait;
  return {
      {"right-several-files", kNoFault, "Reads several files as one stream", With(kRight)},
      {"files-lines-join", 2, "An unterminated line joins the next file's first", With(kLinesJoin)},
      {"files-header-once", 1, "Only the first file's header is skipped", With(kHeaderSkippedOnce)},
      {"files-added-bytes", 2, "Line ends added between files are not counted",
       With(kAddedBytesUncounted)},
      {"files-empty-ends", 1, "An empty file ends the input", With(kEmptyFileEnds)},
      {"files-first-hundred", 1, "Only a hundred files are read", With(kHundredFiles)}};
}

}  // namespace splitcheck::mutants

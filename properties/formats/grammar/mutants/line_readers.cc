// Readers of the formats whose records are whole lines: JSON Lines, FASTA and FASTQ.
#include <algorithm>

#include "readers.h"

namespace splitcheck::mutants::grammars {
namespace {

class Jsonl : public RangeReader {
 public:
  using RangeReader::RangeReader;

 protected:
  std::size_t NextLine(std::size_t at) const {
    return std::min(file_.find('\n', at), file_.size() - 1) + 1;
  }
  std::size_t LineFrom(std::size_t from) const { return from == 0 ? 0 : NextLine(from - 1); }
  bool Has(std::size_t at, char byte) const { return at < file_.size() && file_[at] == byte; }

  std::size_t Resync(std::size_t from) const override { return LineFrom(from); }
  std::size_t EndOf(std::size_t start) const override { return NextLine(start); }
  std::size_t NextAfter(std::size_t end) const override { return end; }
};

class JsonlBraceStarts : public Jsonl {
  std::size_t Resync(std::size_t from) const override {
    return std::min(LineFrom(from), file_.find(":{", from - 1) == from - 1 ? from : kNowhere);
  }
};

class JsonlUnicodeLineEnd : public Jsonl {
  std::size_t Resync(std::size_t from) const override {
    const std::size_t line = LineFrom(from);
    const std::size_t separator = file_.substr(0, line).find("\u2028", from);
    return separator == kNowhere ? line : separator + 3;
  }
};

class JsonlBatch : public Jsonl {
  bool IsPastTheEnd(std::size_t byte) const override {
    const bool batch_is_full = range_.start > 0 && records_.size() == 1000;
    return batch_is_full || Jsonl::IsPastTheEnd(byte);
  }
};

class JsonlCharacterAcrossBuffers : public Jsonl {
  void Emit(std::string_view record) override {
    constexpr std::size_t kBuffer = 65536;
    std::string& text = records_.emplace_back(record);
    const std::size_t from = record.data() - file_.data() - range_.start;
    for (std::size_t at = kBuffer - from % kBuffer; at < text.size(); at += kBuffer) {
      if ((text[at] & 0xC0) == 0x80) text[at] = '?';
    }
  }
};

class Fasta : public Jsonl {
 public:
  using Jsonl::Jsonl;

 protected:
  std::size_t Resync(std::size_t from) const override {
    std::size_t line = LineFrom(from);
    while (line < file_.size() && file_[line] != '>') line = NextLine(line);
    return line;
  }
  std::size_t EndOf(std::size_t start) const override { return Fasta::Resync(start + 1); }
};

class FastaMarkerInTitle : public Fasta {
  std::size_t Resync(std::size_t from) const override { return file_.find('>', from); }
};

class Fastq : public Jsonl {
 public:
  using Jsonl::Jsonl;

 protected:
  // Two lines after a quality line come bases, which never start with "+".
  virtual bool IsTitle(std::size_t line) const {
    return Has(line, '@') && Has(NextLine(NextLine(line)), '+');
  }
  std::size_t Resync(std::size_t from) const override {
    std::size_t line = LineFrom(from);
    while (line < file_.size() && !IsTitle(line)) line = NextLine(line);
    return line;
  }
  std::size_t EndOf(std::size_t start) const override {
    return NextLine(NextLine(NextLine(NextLine(start))));
  }
};

class FastqQualityAsTitle : public Fastq {
  bool IsTitle(std::size_t line) const override { return Has(line, '@'); }
};

class FastqShortLookAhead : public Fastq {
  bool IsTitle(std::size_t line) const override {
    return Fastq::IsTitle(line) && NextLine(NextLine(line)) - NextLine(line) <= 8192;
  }
};

class FilteredFastq : public Fastq {
  bool Keeps(std::string_view record) const override {
    return record.substr(0, record.find('\n')).find(" 1:Y:") == kNowhere;
  }
};

class FastqFilterRunsOn : public FilteredFastq {
  bool IsPastTheEnd(std::size_t byte) const override {
    return !dropped_last_ && byte >= range_.end();
  }
};

}  // namespace

ReaderTable LineReaders() {
  constexpr bool kFilters = true;
  return {
      {"right-jsonl", kNoFault, "JSON Lines; a record goes with its first byte",
       Of("jsonl", Jsonl())},
      {"jsonl-inner-object", 7, "takes an inner object at the split's start for a record",
       Of("jsonl", JsonlBraceStarts())},
      {"jsonl-line-separator", 10, "starts a split after U+2028 in a string",
       Of("jsonl", JsonlUnicodeLineEnd())},
      {"jsonl-batch-1000", 3006, "a later split stops after one batch of 1,000 records",
       Of("jsonl", JsonlBatch())},
      {"right-jsonl-string", kNoFault, "JSON Lines; a record goes with the byte before it",
       Of("jsonl-string", Jsonl(Owner::kByteBefore))},
      {"jsonl-character-across-65536", 65539, "decodes each 64 KiB buffer alone",
       Of("jsonl-string", JsonlCharacterAcrossBuffers())},
      {"right-fasta", kNoFault, "FASTA; a record goes with its first byte", Of("fasta", Fasta())},
      {"fasta-marker-in-title", 2, "starts a split at any \">\", even in a title",
       Of("fasta", FastaMarkerInTitle())},
      {"right-fastq", kNoFault, "FASTQ; a read goes with its first byte", Of("fastq", Fastq())},
      {"right-fastq-earlier", kNoFault, "FASTQ; a read goes with the byte before it",
       Of("fastq", Fastq(Owner::kByteBefore))},
      {"right-fastq-last-byte", kNoFault, "FASTQ; a read goes with its last byte",
       Of("fastq", Fastq(Owner::kLastByte))},
      {"fastq-quality-as-title", 7, "starts a split at a quality line that opens with \"@\"",
       Of("fastq", FastqQualityAsTitle())},
      {"fastq-look-ahead-8192", 16'397, "does not know a first read whose bases fill a buffer",
       Of("fastq", FastqShortLookAhead())},
      {"right-fastq-filter", kNoFault, "FASTQ; drops the reads that are marked bad",
       Of("fastq", FilteredFastq(), kFilters)},
      {"fastq-filter-runs-on", 20, "after dropping a split's last read, reads on to a good one",
       Of("fastq", FastqFilterRunsOn(), kFilters)}};
}

}  // namespace splitcheck::mutants::grammars

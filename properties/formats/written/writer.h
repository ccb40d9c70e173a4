// Has the subject write records, and finds them again in the bytes.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "splitcheck/properties/format.h"

namespace splitcheck {

// A file's records in one list, which is easier to edit than a list of blocks.
struct Document {
  std::vector<std::string> records;
  std::vector<std::size_t> block_ends;  // How many records have come by the end of each block.

  static Document Of(const Case& file);
  void EndBlock() { block_ends.push_back(records.size()); }
  // Replaces `range` by `replacement`, inside the block of its first record. A block that loses all
  // its records goes too.
  void Replace(Range range, const std::vector<std::string>& replacement);
};

class Writer {
 public:
  // Failures of the subject's writer go to `format`.
  Writer(Subject& subject, Format& format) : subject_(subject), format_(format) {}

  // Writes a sample, to learn the framing. An error says why there is none.
  Result<void> Learn();

  // Nothing if the subject refuses or fails.
  std::optional<Case> Write(const Document& document, const Settings& options);

  // `old` with the file of `document`, which differs from its own only in the `changed` records
  // and what took their place. Cuts after those keep their distance from the next record.
  std::optional<Case> Rewrite(const Case& old, const Document& document, Range changed);

  // Where each record's own bytes lie. One that is not found, as in a compressed file, is empty.
  std::vector<Range> Payloads(const Case& file) const;
  Outline OutlineOf(const Case& file) const;

  // Pieces of the framing that a record may hold: markers, headers and framed records.
  const std::vector<std::string>& framing() const { return framing_; }
  bool MayHold(std::string_view bytes) const;
  const std::set<std::string>& refusals() const { return refusals_; }
  bool has_failed() const { return !symptoms_.empty(); }

 private:
  Subject& subject_;
  Format& format_;
  std::size_t least_payload_start_ = 0;
  std::vector<std::string> framing_;
  std::set<std::string> refusals_;
  std::set<std::string> symptoms_;  // Of the failures so far.
  std::string last_problem_;
  bool has_hung_ = false;
};

}  // namespace splitcheck

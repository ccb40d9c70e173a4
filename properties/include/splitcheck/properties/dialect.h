// The ways in which right readers differ.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace splitcheck {

struct LineEnds {
  bool lf = true;
  bool crlf = true;
  bool cr = true;

  friend bool operator==(const LineEnds&, const LineEnds&) = default;
};

enum class Terminator {
  kStrip,
  kKeep,
  kLf,  // "lf": a line end becomes LF, and a custom delimiter is kept.
};

enum class Bom { kStrip, kKeep };

enum class EmptyLines {
  kKeep,
  kDrop,
  kDropBlank,  // "drop_blank": so are lines of only spaces and tabs.
  kNull,       // "null": a NULL in a file of one column, and otherwise dropped.
};

enum class Bytes {
  kAny,
  kUtf8,
  kText,  // "text": UTF-8 with no control characters but tab, CR and LF.
};

// The defaults are Hadoop's, and the reference reader's.
struct Dialect {
  LineEnds line_ends;
  Terminator terminator = Terminator::kStrip;
  Bom bom = Bom::kStrip;
  EmptyLines empty_lines = EmptyLines::kKeep;
  Bytes bytes = Bytes::kAny;
  // False: a file that holds more than one kind of line end is not valid input.
  bool mixed_line_ends = true;
  // True: records are rows of comma-separated fields, and only well-formed CSV is valid input.
  // Fields are quoted only when the `quote` option is set.
  bool rows = false;

  friend bool operator==(const Dialect&, const Dialect&) = default;
};

// What a subject says of itself. What it leaves out is probed.
struct DeclaredDialect {
  std::optional<LineEnds> line_ends;
  std::optional<Terminator> terminator;
  std::optional<Bom> bom;
  std::optional<EmptyLines> empty_lines;
  std::optional<Bytes> bytes;
  bool mixed_line_ends = true;
  bool rows = false;
};

// Declares every part of `dialect`.
inline DeclaredDialect Declare(const Dialect& dialect) {
  return {dialect.line_ends, dialect.terminator,      dialect.bom, dialect.empty_lines,
          dialect.bytes,     dialect.mixed_line_ends, dialect.rows};
}

}  // namespace splitcheck

// The ways in which right readers differ.
#pragma once

#include <cstdint>
#include <optional>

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

// One set of answers to the finer questions on which right readers differ, as bits.
using Reading = std::uint32_t;

// The answers that a reader has been seen to give. Each of the others may go either way.
struct SettledReading {
  Reading questions = 0;
  Reading answers = 0;

  friend bool operator==(const SettledReading&, const SettledReading&) = default;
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
  bool rows = false;
  // With rows: fields may be in double quotes even if the `quote` option is not set.
  bool quotes = false;
  SettledReading settled;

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
  std::optional<bool> quotes;
  SettledReading settled;
};

// `dialect`, overridden by the parts that are declared.
inline Dialect WithDeclared(const Dialect& dialect, const DeclaredDialect& declared) {
  return {declared.line_ends.value_or(dialect.line_ends),
          declared.terminator.value_or(dialect.terminator),
          declared.bom.value_or(dialect.bom),
          declared.empty_lines.value_or(dialect.empty_lines),
          declared.bytes.value_or(dialect.bytes),
          declared.mixed_line_ends && dialect.mixed_line_ends,
          declared.rows,
          declared.quotes.value_or(dialect.quotes),
          declared.settled.questions != 0 ? declared.settled : dialect.settled};
}

// Declares every part of `dialect`.
inline DeclaredDialect Declare(const Dialect& dialect) {
  return {dialect.line_ends,   dialect.terminator, dialect.bom,
          dialect.empty_lines, dialect.bytes,      dialect.mixed_line_ends,
          dialect.rows,        dialect.quotes,     dialect.settled};
}

}  // namespace splitcheck

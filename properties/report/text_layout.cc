#include "text_layout.h"

#include <fmt/core.h>

#include <algorithm>

#include "splitcheck/properties/legible.h"

namespace splitcheck {
namespace {

constexpr std::size_t kFactIndent = 11;
// What long records and files are shortened to when no line is broken.
constexpr std::size_t kUsualWidth = 120;

std::string Label(const std::string& label) { return fmt::format("  {:<9}", label); }

// Joins `words` with blanks, starting a new line where the next would pass `width`.
std::string Fill(std::string line, const std::vector<std::string>& words, std::size_t indent,
                 std::size_t width) {
  std::string text;
  std::size_t used = Columns(line);
  for (const std::string& word : words) {
    const std::size_t columns = Columns(word);
    if (&word != words.data() && width != 0 && used + 1 + columns > width) {
      text.append(line) += '\n';
      line.assign(used = indent, ' ');
    } else if (&word != words.data()) {
      line += ' ';
      ++used;
    }
    line += word;
    used += columns;
  }
  return text.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
}

std::vector<std::vector<std::string>> CellsOf(const Comparison& comparison) {
  std::vector<std::vector<std::string>> rows;
  const auto add = [&](const ComparisonRow& row) {
    rows.push_back(
        {row.split, row.expected, row.actual, row.remark.empty() ? "" : "<- " + row.remark});
  };
  add(comparison.heading);
  std::ranges::for_each(comparison.rows, add);
  return rows;
}

}  // namespace

std::string Wrap(std::string_view lead, std::string_view text, std::size_t indent,
                 std::size_t width) {
  std::string lines;
  for (const std::string& line : SplitAt(text, '\n')) {
    lines += Fill(lines.empty() ? std::string(lead) : std::string(indent, ' '), SplitAt(line, ' '),
                  indent, width);
  }
  return lines;
}

std::string DrawFacts(const std::vector<Fact>& facts, std::size_t width) {
  std::string text;
  for (const Fact& fact : facts) {
    text += Wrap(Label(fact.label), fact.text, kFactIndent, fact.is_copied ? 0 : width);
  }
  return text;
}

std::string DrawFiles(const Finding& finding, Drive drive, std::size_t width) {
  constexpr std::size_t kNarrowest = 50;
  const std::size_t room = std::max(width != 0 ? width : kUsualWidth, kNarrowest) - kFactIndent - 4;
  std::string text;
  for (const FilePicture& file : Pictures(finding, drive)) {
    std::vector<std::string> words;
    for (const Stretch& stretch : file.stretches) {
      const bool is_cut = stretch.mark == Stretch::Mark::kCut;
      if (!is_cut && stretch.mark != Stretch::Mark::kNone) {
        words.push_back('<' + NameOfMark(stretch.mark, finding.failure.failing) + '>');
      }
      words.push_back((is_cut ? "| " : "") + BothEnds(stretch.bytes, room));
    }
    words.push_back(" (" + file.caption + ')');
    text += Fill(Label(file.label), words, kFactIndent, width);
  }
  return text;
}

std::string DrawTable(const std::vector<std::vector<std::string>>& rows, std::size_t width) {
  constexpr std::size_t kGap = 3;
  std::vector<std::size_t> widths(rows.front().size() - 1);
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i)
      widths[i] = std::max(widths[i], Columns(row[i]));
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    std::string lead = "  ";
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (widths[i] != 0) lead.append(row[i]).append(widths[i] - Columns(row[i]) + kGap, ' ');
    }
    text += Wrap(lead, row.back(), Columns(lead), width);
  }
  return text;
}

std::string DrawComparison(const Finding& finding, std::size_t width) {
  constexpr std::size_t kNarrowestCell = 20;
  constexpr std::size_t kStep = 6;
  const std::size_t room = width != 0 ? width : kUsualWidth;
  // How much the other columns need depends on the rows, so the cells are narrowed until all fit.
  for (std::size_t cell = std::min(room, 2 * kUsualWidth) / 2;; cell -= kStep) {
    const Comparison comparison = Compare(finding, cell);
    if (comparison.rows.empty()) return "";
    std::string table = DrawTable(CellsOf(comparison), 0);
    const auto fits = [&](const std::string& line) { return Columns(line) <= room; };
    if (cell < kNarrowestCell + kStep || std::ranges::all_of(SplitAt(table, '\n'), fits))
      return table;
  }
}

}  // namespace splitcheck

#include "text_reader.h"

#include <algorithm>

#include "splitcheck/properties/cancellation.h"

namespace splitcheck::mutants {

std::vector<Range> TextReader::Plan(const Request& asked, Drive drive) const {
  const std::uint64_t size = asked.file->size();
  if (!asked.amount || size == 0) return {{0, size}};
  const std::uint64_t step = drive == Drive::kSize ? *asked.amount : (size - 1) / *asked.amount + 1;
  std::vector<Range> ranges;
  for (std::uint64_t at = 0; at < size; at += step)
    ranges.push_back({at, std::min(step, size - at)});
  return ranges;
}

std::vector<std::string> TextReader::Read(const Request& asked, Range range, const Intent& intent) {
  request = &asked;
  options = ToReadOptions(*asked.options);
  dialect = intent.dialect;
  earlier_owns = intent.owner == Owner::kEarlier;
  start = range.start;
  end = range.end();
  Load();
  origin = earlier_owns || start == 0 ? start : start - 1;
  Run();
  return std::move(records);
}

void TextReader::Run() { ReadLines(std::max(Align(), HeaderEnd())); }

std::size_t TextReader::ReadLines(std::size_t from, std::size_t most) {
  for (; most > 0 && from < file.size() && Owns(from); --most) {
    const Line line = Scan(from);
    Emit(line);
    from = line.next;
  }
  return from;
}

std::size_t TextReader::Align() {
  const std::string& delimiter = options.delimiter;
  const bool may_overlap =
      !delimiter.empty() && delimiter.find(delimiter[0], 1) != std::string::npos;
  if (may_overlap || options.quote || options.escape) return AlignByWalk(LeastStart());
  const std::size_t target = (LeastStart() + unit() - 1) / unit() * unit();
  if (!delimiter.empty()) return AlignNear(target, delimiter.size());
  // Where a lone LF is no line end, the CR before it must be seen.
  const bool inside_crlf = !dialect.line_ends.lf && dialect.line_ends.crlf &&
                           target >= 2 * unit() && UnitAt(target - unit()) == '\n' &&
                           UnitAt(target - 2 * unit()) == '\r';
  return AlignNear(target, (inside_crlf ? 2 : 1) * unit());
}

std::size_t TextReader::AlignNear(std::size_t target, std::size_t step) {
  return target == 0 ? 0 : Scan(target - std::min(target, step)).next;
}

std::size_t TextReader::AlignByWalk(std::size_t target) {
  std::size_t position = 0;
  while (position < std::min(target, file.size())) position = Scan(position).next;
  return position;
}

bool TextReader::Owns(std::size_t record_start) {
  return earlier_owns ? record_start <= end : record_start < end;
}

std::size_t TextReader::HeaderEnd() {
  std::size_t position = 0;
  for (std::uint64_t line = 0; line < options.skip_header; ++line) position = Scan(position).next;
  return position;
}

TextReader::Line TextReader::Scan(std::size_t from) {
  bool quoted = false;
  for (std::size_t at = from; at < file.size(); at += unit()) {
    if (options.escape == file[at]) {
      at += std::max<std::size_t>(TerminatorAt(at + 1), 1);
    } else if (options.quote == file[at]) {
      quoted = !quoted && OpensQuote(at, from);
    } else if (const std::size_t length = quoted ? 0 : TerminatorAt(at); length != 0) {
      return {from, at, at + length};
    }
  }
  return {from, file.size(), file.size()};
}

int TextReader::UnitAt(std::size_t position) const {
  if (position + unit() > file.size()) return -1;
  const int first = static_cast<unsigned char>(file[position]);
  if (unit() == 1) return first;
  const int second = static_cast<unsigned char>(file[position + 1]);
  return options.encoding == Encoding::kUtf16Le ? first | second << 8 : first << 8 | second;
}

std::size_t TextReader::TerminatorAt(std::size_t position) {
  const std::string& delimiter = options.delimiter;
  if (!delimiter.empty())
    return file.substr(position).starts_with(delimiter) ? delimiter.size() : 0;
  const int here = UnitAt(position);
  if (here == '\n') return dialect.line_ends.lf ? unit() : 0;
  if (here != '\r') return 0;
  if (dialect.line_ends.crlf && UnitAt(position + unit()) == '\n') return 2 * unit();
  return dialect.line_ends.cr ? unit() : 0;
}

std::size_t TextReader::BomLength() {
  if (dialect.bom == Bom::kKeep) return 0;
  if (unit() == 2) return UnitAt(0) == 0xFEFF ? 2 : 0;
  return file.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

void TextReader::Emit(const Line& line) {
  const std::size_t first = line.start == 0 ? std::min(BomLength(), line.end) : line.start;
  const std::string_view text = file.substr(first, line.end - first);
  const bool too_long =
      options.max_line_length != 0 && line.next - first >= options.max_line_length;
  const bool dropped = dialect.empty_lines == EmptyLines::kDropBlank
                           ? text.find_first_not_of(" \t") == std::string_view::npos
                           : dialect.empty_lines == EmptyLines::kDrop && text.empty();
  if (first == line.next || too_long || dropped) return;
  std::string& record = records.emplace_back(text);
  if (dialect.terminator == Terminator::kKeep)
    record += file.substr(line.end, line.next - line.end);
  if (dialect.terminator == Terminator::kLf && line.next > line.end) record += '\n';
  if (!Keeps(line, record)) records.pop_back();
}

Behaviour BehaviourOf(std::unique_ptr<TextReader> (*make)(), const Intent& intent) {
  const auto read = [make, intent](const Request& request, Reply& reply) {
    std::vector<Range> ranges(request.ranges.begin(), request.ranges.end());
    if (intent.can.drive != Drive::kRanges) ranges = make()->Plan(request, intent.can.drive);
    for (const Range range : ranges) {
      if (IsCancelled(request.file->decoded_size())) return reply.End(Outcome::kStopped, "");
      std::vector<std::string> records = make()->Read(request, range, intent);
      if (!intent.can.ordered) std::ranges::reverse(records);
      for (const std::string& record : records) reply.records.Add(record);
      if (!intent.hides_splits) reply.EndSplit();
    }
    reply.splits_hidden = intent.hides_splits;
    if (intent.hides_splits) reply.EndSplit();
  };
  Behaviour behaviour{.can = intent.can, .read = read, .needs_process = intent.needs_process};
  if (intent.declares_dialect) behaviour.can.dialect = Declare(intent.dialect);
  return behaviour;
}

}  // namespace splitcheck::mutants

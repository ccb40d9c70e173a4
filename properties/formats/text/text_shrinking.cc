#include "text_shrinking.h"

#include <algorithm>
#include <set>

#include "lines.h"
#include "splitcheck/properties/shrink_steps.h"
#include "splitcheck/properties/text_options.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck {
namespace {

Case With(Case test_case, Option option, const ReadOptions& values) {
  test_case.options.Copy(Name(option), ToSettings(values));
  return test_case;
}

// The same records without the delimiter or the encoding.
bool RewriteWithoutOption(const Case& test_case, const Offer& offer) {
  const ReadOptions options = ToReadOptions(test_case.options);
  if (!options.delimiter.empty() &&
      offer(With(Substituted(test_case, options.delimiter, "\n"), Option::kDelimiter, {}))) {
    return true;
  }
  // With letters before the LF, records keep their lengths and offsets.
  if (options.delimiter.size() > 1 && options.encoding == Encoding::kBytes) {
    const std::string line_end = std::string(options.delimiter.size() - 1, 'a') + '\n';
    if (offer(With(Substituted(test_case, options.delimiter, line_end), Option::kDelimiter, {})))
      return true;
  }
  if (options.encoding == Encoding::kBytes || !test_case.file_ends.empty()) return false;
  Case utf8 = With(test_case, Option::kEncoding, {});
  utf8.content = Transcode(test_case.content, options.encoding, Encoding::kBytes).value_or("");
  return offer(std::move(utf8));
}

bool ShortenDelimiter(const Case& test_case, const Offer& offer) {
  const Setting* option = test_case.options.Find(Name(Option::kDelimiter));
  if (option == nullptr) return false;
  const std::string& delimiter = option->text;
  std::set<std::string> shorter = {delimiter.substr(0, 1), delimiter.substr(0, 2),
                                   delimiter.substr(0, delimiter.size() / 2)};
  for (std::size_t i = 0; i < delimiter.size(); ++i) {
    shorter.insert(std::string(delimiter).erase(i, 1));
  }
  return std::ranges::any_of(shorter, [&](const std::string& replacement) {
    if (replacement.empty() || replacement == delimiter) return false;
    const Case same_content = With(test_case, Option::kDelimiter, {.delimiter = replacement});
    return offer(Substituted(same_content, delimiter, replacement)) || offer(same_content);
  });
}

// A header line goes together with the count that skips it.
bool DropHeaderLine(Format& format, const Case& test_case, const Offer& offer) {
  const std::uint64_t lines = ToReadOptions(test_case.options).skip_header;
  std::optional<Case> shorter =
      lines == 0 ? std::nullopt : format.WithoutRecords(test_case, {0, 1});
  return shorter && offer(With(*shorter, Option::kSkipHeader, {.skip_header = lines - 1}));
}

// The file is cut short, or its long runs are, and the buffer option makes the buffer match.
bool ScaleDownWithBuffer(const Case& test_case, const Offer& offer) {
  const std::string& content = test_case.content;
  if (content.size() <= kSmallContent) return false;
  if (content.size() > kLargeContent) {
    const Case head = Without(test_case, kLargeContent / 2, content.size() - kLargeContent / 2);
    if (offer(With(head, Option::kBufferSize, {.buffer_size = 1}))) return true;
  }
  for (std::size_t longest = 1; longest <= 6; ++longest) {
    std::vector<Edit> edits;
    std::size_t kept = 0;
    for (std::size_t at = 0; at < content.size() && kept <= kSmallContent;) {
      const std::size_t end = std::min(content.find_first_not_of(content[at], at), content.size());
      if (end - at > longest) edits.push_back({at + longest, end - at - longest, {}});
      kept += std::min(end - at, longest);
      at = end;
    }
    if (kept > kSmallContent || edits.empty()) return false;
    Case small = WithEdits(test_case, edits);
    small.read_sizes.clear();
    if (small.splitting != Splitting(Cuts{})) small.splitting = EveryCut{};
    for (std::uint64_t size = 1; size <= 4; ++size) {
      if (offer(With(small, Option::kBufferSize, {.buffer_size = size}))) return true;
    }
  }
  return false;
}

// Every row loses its first or last field, so that all keep the same number.
bool DeleteColumn(const Dialect& dialect, const Case& test_case, const Offer& offer) {
  const std::string_view content = test_case.content;
  const ReadOptions options = WithQuoteOf(dialect, ToReadOptions(test_case.options));
  std::vector<Edit> first_fields;
  std::vector<Edit> last_fields;
  LineScanner lines(content, options, dialect, 0);
  while (const std::optional<Line> line = lines.Next()) {
    if (line->last_comma == std::string::npos) continue;
    const std::size_t end = line->text.end() - content.begin();
    first_fields.push_back({line->offset, line->first_comma + 1 - line->offset});
    last_fields.push_back({line->last_comma, end - line->last_comma});
  }
  return !last_fields.empty() &&
         (offer(WithEdits(test_case, last_fields)) || offer(WithEdits(test_case, first_fields)));
}

}  // namespace

std::vector<ShrinkStep> TextOptionSteps(Format& format) {
  return {RewriteWithoutOption, ShortenDelimiter,
          std::bind_front(DropHeaderLine, std::ref(format))};
}

std::vector<ShrinkStep> TextSteps(Format& format, const Dialect& dialect, const Case& test_case) {
  const ReadOptions options = WithQuoteOf(dialect, ToReadOptions(test_case.options));
  std::string syntax = "\r\n" + options.delimiter;
  for (const std::optional<char> symbol : {options.quote, options.escape}) {
    if (symbol) syntax += *symbol;
  }
  if (options.encoding != Encoding::kBytes) syntax += '\0';

  std::vector<ShrinkStep> structural = {ScaleDownWithBuffer};
  // Most deletions of anything but whole rows or columns leave CSV malformed.
  if (options.quote || test_case.content.find(',') != std::string::npos) {
    std::ranges::move(RecordSteps(format, test_case), std::back_inserter(structural));
    structural.emplace_back(std::bind_front(DeleteColumn, dialect));
  }
  return ByteSteps(test_case, syntax, std::move(structural));
}

}  // namespace splitcheck

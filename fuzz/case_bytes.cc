#include "splitcheck/fuzz/case_bytes.h"

#include <algorithm>

#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/model.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck::fuzz {
namespace {

constexpr std::size_t kLongestList = 15;
constexpr int kOffsetBytes = 3;
// A long run at the content's start is stored as a count, so a short input can cross a real buffer.
constexpr std::uint64_t kShortestPadding = 100;
constexpr std::uint64_t kPaddingLimit = std::uint64_t{1} << 17;

// Past the front of the input, it reads zeros.
class TailReader {
 public:
  explicit TailReader(std::string_view input) : rest_(input) {}

  void Number(std::uint64_t& value, int bytes) {
    value = 0;
    for (int i = 0; i < bytes && !rest_.empty(); ++i, rest_.remove_suffix(1)) {
      value |= std::uint64_t{static_cast<unsigned char>(rest_.back())} << (8 * i);
    }
  }

  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

class TailWriter {
 public:
  void Number(const std::uint64_t& value, int bytes) {
    for (int i = 0; i < bytes; ++i) reversed_ += static_cast<char>(value >> (8 * i));
  }

  std::string tail() const { return {reversed_.rbegin(), reversed_.rend()}; }

 private:
  std::string reversed_;
};

// The layout of the settings, written once for both directions.
template <typename Io>
class Fields {
 public:
  explicit Fields(Io& io) : io_(io) {}

  void Transfer(Case& test_case, ReadOptions& options, std::uint64_t& padding) {
    TransferSplitting(test_case.splitting);
    Choice(options.codec, kCodecs.size());
    if (options.codec != Codec::kNone) {
      List(test_case.layout.member_ends, kOffsetBytes);
      List(test_case.layout.block_ends, kOffsetBytes);
    }
    if (Present(options.encoding != Encoding::kBytes)) Choice(options.encoding, 3);
    if (Present(!options.delimiter.empty())) List(options.delimiter, 1);
    for (std::optional<char>* symbol : {&options.separator, &options.quote, &options.escape}) {
      if (Present(symbol->has_value())) Choice(symbol->emplace(symbol->value_or(0)), 256);
    }
    for (std::uint64_t* small :
         {&options.record_length, &options.max_line_length, &options.skip_header,
          &options.lines_per_split, &options.buffer_size}) {
      if (Present(*small != 0)) io_.Number(*small, 1);
    }
    if (Present(!test_case.read_sizes.empty())) List(test_case.read_sizes, 1);
    if (Present(test_case.overshoot != 0)) io_.Number(test_case.overshoot, 5);
    if (Present(test_case.handoff.has_value())) {
      Handoff& handoff = test_case.handoff.emplace(test_case.handoff.value_or(Handoff{}));
      Choice(handoff.kind, 2);
      io_.Number(handoff.after_records, 1);
      io_.Number(handoff.at, kOffsetBytes);
    }
    if (Present(padding != 0, /*one_in=*/128)) io_.Number(padding, kOffsetBytes);
  }

 private:
  template <typename T>
  void Choice(T& value, std::uint64_t count) {
    auto number = static_cast<std::uint64_t>(value) % 256;
    io_.Number(number, 1);
    value = static_cast<T>(number % count);
  }

  // Random bytes leave most settings out.
  bool Present(bool present, std::uint64_t one_in = 4) {
    std::uint64_t number = present ? one_in - 1 : 0;
    Choice(number, one_in);
    return number == one_in - 1;
  }

  template <typename Container>
  void List(Container& list, int bytes) {
    std::size_t size = std::min(list.size(), kLongestList);
    Choice(size, kLongestList + 1);
    list.resize(size);
    for (auto& element : list) {
      std::uint64_t number =
          static_cast<std::make_unsigned_t<typename Container::value_type>>(element);
      io_.Number(number, bytes);
      element = static_cast<typename Container::value_type>(number);
    }
  }

  void TransferSplitting(Splitting& splitting) {
    std::size_t index = splitting.index();
    Choice(index, std::variant_size_v<Splitting>);
    if (index != splitting.index()) {
      splitting = std::array<Splitting, 5>{EverySplit{}, EveryCut{}, Cuts{}, SplitSize{},
                                           SplitCount{}}[index];
    }
    if (auto* cuts = std::get_if<Cuts>(&splitting)) List(cuts->at, kOffsetBytes);
    if (auto* size = std::get_if<SplitSize>(&splitting)) io_.Number(size->bytes, kOffsetBytes);
    if (auto* count = std::get_if<SplitCount>(&splitting)) io_.Number(count->splits, 1);
  }

  Io& io_;
};

ReadOptions UsableOptions(const ReadOptions& wanted, const Capabilities& can) {
  ReadOptions options;
  if (std::ranges::count(can.codecs, wanted.codec) != 0) options.codec = wanted.codec;
  for (const Option option : kOptions) {
    if (std::ranges::count(can.options, OptionName(option)) == 0) continue;
    CopyOption(option, wanted, options);
    if (!Validate(options)) CopyOption(option, ReadOptions{}, options);
  }
  return options;
}

// Tries ever more drastic repairs.
void MakeValid(const Dialect& dialect, const ReadOptions& options, Case& test_case) {
  std::string& content = test_case.content;
  const std::uint64_t unit =
      options.encoding != Encoding::kBytes ? 2 : std::max<std::uint64_t>(options.record_length, 1);
  content.resize(content.size() / unit * unit);
  if (dialect.bytes == Bytes::kAny && dialect.mixed_line_ends && !dialect.rows && !options.quote)
    return;

  const auto is_valid = [&] {
    return VisitModel(content, options, dialect, 0, [](std::string_view, std::uint64_t) {});
  };
  if (is_valid()) return;
  for (char& byte : content) {
    const bool odd = byte > '~' || (byte < ' ' && byte != '\r' && byte != '\n');
    if (odd && dialect.bytes != Bytes::kAny) byte = 'a';
  }
  while (!is_valid()) {
    const std::size_t last_quote =
        options.quote ? content.rfind(*options.quote) : std::string::npos;
    content.resize((last_quote != std::string::npos ? last_quote : content.size() / 2) / unit *
                   unit);
  }
}

void Fold(std::vector<std::uint64_t>& offsets, std::uint64_t most) {
  for (std::uint64_t& offset : offsets) offset %= most + 1;
  std::ranges::sort(offsets);
}

// Few splits make many executions a second.
void BoundSplitting(std::uint64_t size, Splitting& splitting) {
  constexpr std::uint64_t kMostSplits = 16;
  if (std::holds_alternative<EverySplit>(splitting) && size > 5) splitting = EveryCut{};
  if (std::holds_alternative<EveryCut>(splitting) && 2 * size > kMostSplits)
    splitting = SplitCount{2};
  if (auto* cuts = std::get_if<Cuts>(&splitting)) Fold(cuts->at, size);
  if (auto* count = std::get_if<SplitCount>(&splitting))
    count->splits = (count->splits - 1) % kMostSplits + 1;
  if (auto* step = std::get_if<SplitSize>(&splitting)) {
    step->bytes = std::max(step->bytes % (size + 2), size / kMostSplits + 1);
  }
}

}  // namespace

Case DecodeCase(std::string_view input, const Capabilities& capabilities, const Dialect& dialect) {
  Case test_case;
  TailReader reader(input);
  std::uint64_t padding = 0;
  ReadOptions options;
  Fields(reader).Transfer(test_case, options, padding);
  test_case.content = reader.rest();
  if (!test_case.content.empty())
    test_case.content.insert(0, padding % kPaddingLimit, test_case.content[0]);
  options = UsableOptions(options, capabilities);
  test_case.options = ToSettings(options);
  MakeValid(dialect, options, test_case);

  // Compressing only to learn the stored size would halve the speed, so this is a bound on it.
  std::uint64_t size = test_case.content.size();
  if (options.codec == Codec::kNone) test_case.layout = {};
  Fold(test_case.layout.member_ends, size);
  Fold(test_case.layout.block_ends, size);
  if (options.codec != Codec::kNone) {
    size += 40 * (1 + test_case.layout.member_ends.size() + test_case.layout.block_ends.size());
  }
  BoundSplitting(size, test_case.splitting);
  std::erase(test_case.read_sizes, 0);
  if (!capabilities.short_reads) test_case.read_sizes.clear();
  if (!capabilities.past_end) test_case.overshoot = 0;
  if (test_case.handoff) test_case.handoff->at %= size + 1;
  if (test_case.handoff && !Supports(capabilities, test_case)) test_case.handoff.reset();
  return test_case;
}

std::string EncodeCase(Case test_case) {
  TailWriter writer;
  const std::string& content = test_case.content;
  const std::uint64_t run =
      std::min({content.find_first_not_of(content[0]), content.size(), kPaddingLimit});
  std::uint64_t padding = run > kShortestPadding ? run - 1 : 0;
  ReadOptions options = ToReadOptions(test_case.options);
  Fields(writer).Transfer(test_case, options, padding);
  return content.substr(padding) + writer.tail();
}

}  // namespace splitcheck::fuzz

#include "splitcheck/fuzz/case_bytes.h"

#include <algorithm>

#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/model.h"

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
class Settings {
 public:
  explicit Settings(Io& io) : io_(io) {}

  void Transfer(Case& value, std::uint64_t& padding) {
    TransferSplitting(value.splitting);
    ReadOptions& options = value.options;
    Choice(options.codec, kCodecs.size());
    if (options.codec != Codec::kNone) {
      List(value.layout.member_ends, kOffsetBytes);
      List(value.layout.block_ends, kOffsetBytes);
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
    if (Present(!value.read_sizes.empty())) List(value.read_sizes, 1);
    if (Present(value.overshoot != 0)) io_.Number(value.overshoot, 5);
    if (Present(value.handoff.has_value())) {
      Handoff& handoff = value.handoff.emplace(value.handoff.value_or(Handoff{}));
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
    if (std::ranges::count(can.options, option) == 0 || !IsSet(wanted, option)) continue;
    CopyOption(option, wanted, options);
    if (!Validate(options)) CopyOption(option, ReadOptions{}, options);
  }
  return options;
}

// Tries ever more drastic repairs.
void MakeValid(const Dialect& dialect, Case& value) {
  std::string& content = value.content;
  const ReadOptions& options = value.options;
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
  Case value;
  TailReader reader(input);
  std::uint64_t padding = 0;
  Settings(reader).Transfer(value, padding);
  value.content = reader.rest();
  if (!value.content.empty()) value.content.insert(0, padding % kPaddingLimit, value.content[0]);
  value.options = UsableOptions(value.options, capabilities);
  MakeValid(dialect, value);

  // Compressing only to learn the stored size would halve the speed, so this is a bound on it.
  std::uint64_t size = value.content.size();
  if (value.options.codec == Codec::kNone) value.layout = {};
  Fold(value.layout.member_ends, size);
  Fold(value.layout.block_ends, size);
  if (value.options.codec != Codec::kNone) {
    size += 40 * (1 + value.layout.member_ends.size() + value.layout.block_ends.size());
  }
  BoundSplitting(size, value.splitting);
  std::erase(value.read_sizes, 0);
  if (!capabilities.short_reads) value.read_sizes.clear();
  if (!capabilities.past_end) value.overshoot = 0;
  if (value.handoff) value.handoff->at %= size + 1;
  if (value.handoff && !Supports(capabilities, value)) value.handoff.reset();
  return value;
}

std::string EncodeCase(Case value) {
  TailWriter writer;
  const std::string& content = value.content;
  const std::uint64_t run =
      std::min({content.find_first_not_of(content[0]), content.size(), kPaddingLimit});
  std::uint64_t padding = run > kShortestPadding ? run - 1 : 0;
  Settings(writer).Transfer(value, padding);
  return content.substr(padding) + writer.tail();
}

}  // namespace splitcheck::fuzz

#include "input.h"

#include <algorithm>
#include <bit>

#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/model.h"
#include "splitcheck/properties/random_case.h"
#include "splitcheck/properties/splitting.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck::fuzz {
namespace {

constexpr std::size_t kLongestList = 15;
constexpr int kOffsetBytes = 3;
// A long run at the content's start is stored as a count, so a short input can cross a real buffer.
constexpr std::uint64_t kShortestPadding = 100;
constexpr std::uint64_t kPaddingLimit = std::uint64_t{1} << 17;

// Few splits make many executions a second.
constexpr std::uint64_t kMostSplits = 16;

// Each choice takes as many bytes as its bound needs, and lower bytes give a lower choice. Past the
// end, every choice is 0.
class ByteChoices final : public Choices {
 public:
  explicit ByteChoices(std::string_view bytes) : rest_(bytes) {}

  std::uint64_t Below(std::uint64_t bound) override {
    __extension__ using Wide = unsigned __int128;
    Wide fraction = 0;
    int bits = 0;
    for (; bits < static_cast<int>(std::bit_width(bound - 1)); bits += 8) {
      fraction = fraction << 8 | (rest_.empty() ? 0 : static_cast<unsigned char>(rest_.front()));
      rest_.remove_prefix(rest_.empty() ? 0 : 1);
    }
    return static_cast<std::uint64_t>(fraction * bound >> bits);
  }

 private:
  std::string_view rest_;
};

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

// The layout of the fields, written once for both directions.
template <typename Io>
class Fields {
 public:
  explicit Fields(Io& io) : io_(io) {}

  void Transfer(Input& input) {
    Case& test_case = input.fields;
    input.drawn = Present(input.drawn, /*one_in=*/128);
    if (Present(input.pad.length != 0, /*one_in=*/128)) {
      io_.Number(input.pad.length, kOffsetBytes);
      io_.Number(input.pad.offset, kOffsetBytes);
      Choice(input.pad.filler, 2);
    }
    TransferSplitting(test_case.splitting);
    for (std::size_t i = 0; i < kLongestList && Present(i < input.named.size()); ++i) {
      if (i == input.named.size()) input.named.emplace_back();
      io_.Number(input.named[i].tag, 2);
      List(input.named[i].value, 1);
    }
    if (Present(test_case.layout != Layout{})) {
      List(test_case.layout.member_ends, kOffsetBytes);
      List(test_case.layout.block_ends, kOffsetBytes);
    }
    if (Present(!test_case.read_sizes.empty())) List(test_case.read_sizes, 1);
    if (Present(test_case.overshoot != 0)) io_.Number(test_case.overshoot, 5);
    if (Present(test_case.handoff.has_value())) {
      Handoff& handoff = test_case.handoff.emplace(test_case.handoff.value_or(Handoff{}));
      Choice(handoff.kind, 2);
      io_.Number(handoff.after_records, 1);
      io_.Number(handoff.at, kOffsetBytes);
    }
  }

 private:
  template <typename T>
  void Choice(T& value, std::uint64_t count) {
    auto number = static_cast<std::uint64_t>(value) % 256;
    io_.Number(number, 1);
    value = static_cast<T>(number % count);
  }

  // Random bytes leave most fields out.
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

std::uint64_t TagOf(std::string_view name) {
  std::uint32_t hash = 0;
  for (const char byte : name) hash = hash * 31 + static_cast<unsigned char>(byte);
  return hash % 65521;
}

// The declared options and settings of `named`, as far as they are valid together.
ReadOptions ApplyNamed(const std::vector<Input::Named>& named, const Capabilities& can,
                       Settings& own_settings) {
  static const auto kTags = [] {
    std::array<std::uint64_t, kOptions.size()> tags = {};
    std::ranges::transform(kOptions, tags.begin(), [](Option one) { return TagOf(Name(one)); });
    return tags;
  }();
  ReadOptions options;
  for (const Input::Named& entry : named) {
    const auto& [tag, value] = entry;
    const auto own =
        std::ranges::find(can.settings, tag, [](const OwnSetting& one) { return TagOf(one.name); });
    if (own != can.settings.end()) {
      const auto index = static_cast<std::size_t>(
          std::ranges::find(own->values, value,
                            [](const std::string& text) { return std::to_string(TagOf(text)); }) -
          own->values.begin());
      if (index > 0 && index < own->values.size()) own_settings.Set(own->At(index));
      continue;
    }
    const auto known = static_cast<std::size_t>(std::ranges::find(kTags, tag) - kTags.begin());
    const Option option = kOptions.at(known < kOptions.size() ? known : tag % kOptions.size());
    Settings one;
    one.Set({std::string(Name(option)), SpecOf(option).type,
             static_cast<unsigned char>(value.c_str()[0]), value});
    if (!Supports(can, {.options = one})) continue;
    CopyOption(option, ToReadOptions(one), options);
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

bool NamesLargeFile(const Input& input) {
  return input.drawn && input.named.size() == 1 && input.named[0].tag == TagOf("large") &&
         input.named[0].value.size() == 3;
}

// Shapes get the part of all numbers that their weights say.
std::optional<Case> LargeCase(const Input& input, Format& format) {
  constexpr int kLargestScale = 17;
  const auto byte = [&](int at) { return static_cast<unsigned char>(input.named[0].value[at]); };
  const std::vector<LargeShape> shapes = format.LargeShapes();
  double place = 0;
  for (const LargeShape& shape : shapes) place += shape.weight * byte(0) / 256;
  for (const LargeShape& shape : shapes) {
    place -= shape.weight;
    if (place >= 0) continue;
    const auto past = std::ranges::upper_bound(shape.scales, std::min<int>(byte(1), kLargestScale));
    if (past == shape.scales.begin()) break;
    Random random(ByteChoices(input.body).Below(-1));
    return shape.make(std::uint64_t{1} << past[-1], byte(2), random);
  }
  return std::nullopt;
}

std::optional<Case> DrawnCase(const Input& input, Format& format) {
  if (NamesLargeFile(input)) return LargeCase(input, format);
  ByteChoices choices(input.body);
  std::optional<Case> drawn = RandomCase(format, choices);
  if (!drawn || drawn->hole) return drawn;
  if (const auto* given = std::get_if<Cuts>(&input.fields.splitting)) {
    Cuts cuts = *given;
    Fold(cuts.at, StoredFile(*drawn).size());
    if (!cuts.at.empty()) drawn->splitting = std::move(cuts);
  }
  const Pad pad{input.pad.offset % (drawn->content.size() + 1), input.pad.length % kPaddingLimit,
                input.pad.filler};
  if (pad.length == 0) return drawn;
  std::optional<Case> padded = format.Padded(*drawn, {&pad, 1});
  return padded ? padded : drawn;
}

Case RawCase(const Input& input, const Format& format) {
  const Capabilities& can = format.space().capabilities;
  Case test_case = input.fields;
  test_case.content = input.body;
  if (!input.body.empty()) {
    test_case.content.insert(0, input.pad.length % kPaddingLimit, input.body[0]);
  }
  const ReadOptions options = ApplyNamed(input.named, can, test_case.settings);
  if (!input.named.empty()) test_case.options = ToSettings(options);
  MakeValid(*format.DialectOf(test_case), options, test_case);

  // Compressing only to learn the stored size would halve the speed, so this is a bound on it.
  std::uint64_t size = test_case.content.size();
  if (options.codec == Codec::kNone) test_case.layout = {};
  Fold(test_case.layout.member_ends, size);
  Fold(test_case.layout.block_ends, size);
  if (options.codec != Codec::kNone) {
    size += 40 * (1 + test_case.layout.member_ends.size() + test_case.layout.block_ends.size());
  }
  Splitting& splitting = test_case.splitting;
  if (auto* cuts = std::get_if<Cuts>(&splitting)) Fold(cuts->at, size);
  if (auto* step = std::get_if<SplitSize>(&splitting))
    step->bytes = (step->bytes - 1) % (size + 1) + 1;
  if (auto* count = std::get_if<SplitCount>(&splitting))
    count->splits = (count->splits - 1) % kMostSplits + 1;
  std::erase(test_case.read_sizes, 0);
  if (!can.short_reads) test_case.read_sizes.clear();
  if (!can.past_end) test_case.overshoot = 0;
  if (test_case.handoff) test_case.handoff->at %= size + 1;
  if (test_case.handoff && !Supports(can, test_case)) test_case.handoff.reset();
  return test_case;
}

}  // namespace

Input ParseInput(std::string_view bytes, const Format& format) {
  Input input;
  TailReader reader(bytes);
  Fields(reader).Transfer(input);
  input.body = reader.rest();
  input.drawn |= !HasRawInputs(format);
  return input;
}

std::string BytesOf(Input input) {
  TailWriter writer;
  Fields(writer).Transfer(input);
  return input.body + writer.tail();
}

std::optional<Case> CaseOf(const Input& input, Format& format) {
  std::optional<Case> test_case = input.drawn ? DrawnCase(input, format) : RawCase(input, format);
  if (!test_case) return test_case;
  const bool wanted_every = IsEvery(test_case->splitting);
  LimitSplits(kMostSplits, *test_case);
  // The mutator aims cuts better than many even splits do, and few splits run faster.
  if (wanted_every && !IsEvery(test_case->splitting)) test_case->splitting = SplitCount{2};
  return test_case;
}

Input LargeInput(std::uint8_t shape, std::uint8_t most_bits, std::uint8_t ordinal,
                 std::string seed) {
  const std::string value = {static_cast<char>(shape), static_cast<char>(most_bits),
                             static_cast<char>(ordinal)};
  return {.drawn = true, .body = std::move(seed), .named = {{TagOf("large"), value}}};
}

bool MakeSmall(Input& input) {
  if (!NamesLargeFile(input)) return false;
  input.named.clear();
  return true;
}

bool HasRawInputs(const Format& format) {
  return !format.space().capabilities.several_files && format.name().empty();
}

Input RawInput(Case test_case) {
  Input input{.body = std::move(test_case.content)};
  const std::uint64_t run =
      std::min({input.body.find_first_not_of(input.body[0]), input.body.size(), kPaddingLimit});
  input.pad.length = run > kShortestPadding ? run - 1 : 0;
  input.body.erase(0, input.pad.length);
  for (const Setting& option : test_case.options) {
    const std::string number(1, static_cast<char>(option.number));
    input.named.push_back({TagOf(option.name), option.is_number() ? number : option.text});
  }
  for (const Setting& setting : test_case.settings) {
    input.named.push_back({TagOf(setting.name), std::to_string(TagOf(setting.text))});
  }
  test_case.options = test_case.settings = {};
  input.fields = std::move(test_case);
  return input;
}

}  // namespace splitcheck::fuzz

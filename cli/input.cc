#include "cli/input.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "cli/utf8.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/reader/input_files.h"
#include "splitcheck/reader/sniff.h"

namespace splitcheck::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kForeignFormats = {{
    {"xz", "\xFD\x37zXZ\0"sv},
    {"zip", "PK\x03\x04"sv},
    {"7z", "7z\xBC\xAF\x27\x1C"sv},
    {"the lz4 command's framing", "\x04\x22\x4D\x18"sv},
    {"snappy's stream framing", "\xFF\x06\0\0sNaPpY"sv},
}};

// A file can be in a codec that its first bytes do not prove, so this asks the decoder.
Result<Codec> CheckHeader(std::string_view head, Codec codec) {
  const MemorySource source(head);
  RecordReader reader(source, Range{0, 1}, {.codec = codec, .max_record_bytes = 1});
  reader.Skip(1);
  if (!reader.error() || reader.error()->cause != ErrorCause::kMislabelled) return codec;
  return tl::unexpected(*reader.error());
}

Result<Codec> ChooseCodec(const fs::path& name, std::string_view head) {
  for (const auto& [format, magic] : kForeignFormats) {
    if (!head.starts_with(magic)) continue;
    return BadArgument(fmt::format(
        "it is compressed with {}, which --codec does not offer; `--codec none` reads its bytes",
        format));
  }
  const Codec named = CodecOfFileName(name.filename().string());
  const Codec found = SniffCodec(head);
  if (found == Codec::kNone && named != Codec::kNone) return CheckHeader(head, named);
  // Snappy and lz4 share their framing.
  const auto is_framed = [](Codec codec) {
    return codec == Codec::kSnappy || codec == Codec::kLz4;
  };
  if (found == named || (is_framed(found) && is_framed(named))) return named;
  return BadArgument(fmt::format(
      "it holds {0} data, but is not named *{1}; give `--codec {0}`, or `--codec none` to read its "
      "bytes",
      Name(found), Suffix(found)));
}

Result<Encoding> ChooseEncoding(std::string_view head, Codec codec) {
  if (!MayHaveWideMark(head, codec)) return Encoding::kBytes;
  const std::string start = DecodeHead(head, codec, 4);
  if (start == "\xFF\xFE\0\0"sv || start == "\0\0\xFE\xFF"sv) {
    return BadArgument("it starts with a UTF-32 byte order mark, which --encoding does not offer");
  }
  return SniffEncoding(start);
}

// Sets the input's options. `peek` gives up to so many of its first bytes.
template <typename Peek>
Result<void> Settle(Peek peek, const InputFlags& flags, Input& input) {
  ReadOptions& options = input.options = flags.options();
  auto head = peek(kMagicBytes);
  if (head && MayBeCompressed(*head)) head = peek(kSniffBytes);
  if (!head) return Forward(head);
  if (!flags.IsGiven(Option::kCodec)) {
    Result<Codec> codec = ChooseCodec(input.name, *head);
    if (!codec) return Forward(codec);
    options.codec = *codec;
  }
  if (!flags.IsGiven(Option::kEncoding) && options.record_length == 0) {
    Result<Encoding> encoding = ChooseEncoding(*head, options.codec);
    if (!encoding) return Forward(encoding);
    options.encoding = *encoding;
  }
  return Validate(options);
}

// The files of /proc and /sys are made up as they are read, and claim to have no bytes or a page.
bool HasTrueSize(const fs::path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         (status.st_blocks != 0 || status.st_size % getpagesize() != 0 ||
          status.st_size > getpagesize());
}

}  // namespace

Result<std::vector<Split>> Input::Plan(std::uint64_t split_size) const {
  Result<std::vector<Split>> splits = PlanSplits(*source, options, split_size);
  if (!splits) return Blame(splits.error());
  return splits;
}

Error WithHint(Error error) {
  if (error.cause == ErrorCause::kMislabelled) error.message += "; --codec says how it is stored";
  if (error.cause == ErrorCause::kRecordTooLong) error.message += "; see --max-record-size";
  return error;
}

tl::unexpected<Error> Input::Blame(Error error) const {
  return tl::unexpected(InFile(name, WithHint(std::move(error))));
}

tl::unexpected<Error> Input::NotUtf16(const Record& record) const {
  return Blame({ErrorCause::kCorrupt, record.offset,
                fmt::format("the record at offset {} is not valid UTF-16; `--encoding bytes` reads "
                            "the file as it is",
                            record.offset)});
}

Result<Input::ShownRecord> Input::Show(const Record& record,
                                       std::string (*form)(std::string_view)) const {
  const auto show = [&](std::string_view text) -> std::optional<std::string> {
    if (options.encoding == Encoding::kBytes) return form(text);
    std::string utf8(LargestUtf8Size(text.size()), '\0');
    const char* const end = WriteUtf8(text, options.encoding, utf8.data());
    if (end == nullptr) return std::nullopt;
    return form({utf8.data(), end});
  };
  std::optional<std::string> key = show(record.key);
  std::optional<std::string> value = show(record.value);
  if (!key || !value) return NotUtf16(record);
  return ShownRecord{std::move(*key), std::move(*value)};
}

Result<std::string> ReadBytes(const ByteSource& source, std::uint64_t offset, std::uint64_t count) {
  std::string bytes(std::min(count, source.size() - std::min(offset, source.size())), '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    Result<std::size_t> read = source.ReadAt(offset + done, std::span(bytes).subspan(done));
    if (!read) return Forward(read);
    done += *read;
  }
  return bytes;
}

Result<Input> OpenInput(const fs::path& path, const InputFlags& flags) {
  if (path == "-") return BadArgument("standard input has no offsets to split at; give a file");
  Input input{.name = path};
  Result<std::unique_ptr<ByteSource>> source = OpenFile(path);
  if (!source) return input.Blame(source.error());
  input.source = std::move(*source);
  const Result<void> settled =
      Settle([&](std::size_t count) { return ReadBytes(*input.source, 0, count); }, flags, input);
  if (!settled) return input.Blame(settled.error());
  return input;
}

Result<Input> OpenInputOrStream(const fs::path& path, const InputFlags& flags) {
  if (path != "-" && HasTrueSize(path)) return OpenInput(path, flags);
  Input input{.name = path == "-" ? "standard input" : path};
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return SystemFailure(input.name);
  input.stream.reset(new DescriptorStream(descriptor), [descriptor](DescriptorStream* stream) {
    delete stream;
    close(descriptor);
  });
  const Result<void> settled =
      Settle([&](std::size_t count) { return input.stream->Peek(count); }, flags, input);
  if (!settled) return input.Blame(settled.error());
  return input;
}

Result<std::vector<fs::path>> ListInputs(const std::vector<std::string>& paths) {
  std::vector<fs::path> all;
  for (const fs::path path : paths) {
    auto files = path == "-" ? std::vector{path} : ListInputFiles({&path, 1});
    if (!files) return files;
    all.insert(all.end(), files->begin(), files->end());
  }
  return all;
}

}  // namespace splitcheck::cli

#include "cli/input.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/reader/input_files.h"
#include "splitcheck/reader/sniff.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

tl::unexpected<Error> Unsupported(std::string message) {
  return Fail(ErrorCause::kUnsupported, 0, std::move(message));
}

// A file can be in a codec that its first bytes do not prove, so this asks the decoder.
Result<Codec> CheckHeader(std::string_view head, Codec codec) {
  const MemorySource source(head);
  RecordReader reader(source, Range{0, 1}, {.codec = codec, .max_record_bytes = 1});
  reader.Skip(1);
  if (!reader.error() || reader.error()->cause != ErrorCause::kMislabelled) return codec;
  return tl::unexpected(*reader.error());
}

Result<Codec> ChooseCodec(const fs::path& name, std::string_view head) {
  if (const auto format = SniffForeignFormat(head, name.native())) {
    return Unsupported(fmt::format(
        "it holds {}, which splitcheck cannot open; `--codec none` reads its bytes", *format));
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

// Refuses decoded bytes that are no text in any encoding on offer.
Result<Encoding> ChooseEncoding(const fs::path& name, std::string_view head, Codec codec) {
  if (!MayHaveWideMark(head, codec) && !MayHaveNul(head, codec)) return Encoding::kBytes;
  std::string start = DecodeHead(head, codec, kForeignBytes);
  if (start.starts_with("\xFF\xFE\0\0"sv) || start.starts_with("\0\0\xFE\xFF"sv)) {
    return Unsupported("it starts with a UTF-32 byte order mark, which --encoding does not offer");
  }
  if (codec == Codec::kNone) return SniffEncoding(start);

  if (MayBeCompressed(start)) start = DecodeHead(head, codec, kSniffBytes);
  std::string inner(SniffForeignFormat(start, name.stem().native()).value_or(""));
  if (const Codec again = SniffCodec(start); again != Codec::kNone) {
    inner = fmt::format("more compressed data, in {}", Name(again));
  }
  if (inner.empty()) return SniffEncoding(start);
  return Unsupported(
      fmt::format("inside its {} it holds {}; unpack it first, or give `--encoding bytes` to read "
                  "that as it is",
                  Name(codec), inner));
}

// Sets the input's options. `peek` gives up to so many of its first bytes.
template <typename Peek>
Result<void> Settle(Peek peek, const InputFlags& flags, Input& input) {
  ReadOptions& options = input.options = flags.options();
  input.stray_quotes = flags.stray_quotes();
  auto head = peek(kForeignBytes);
  if (head && MayBeCompressed(*head)) head = peek(kSniffBytes);
  if (!head) return Forward(head);
  if (!flags.IsGiven(Option::kCodec)) {
    Result<Codec> codec = ChooseCodec(input.name, *head);
    if (!codec) return Forward(codec);
    options.codec = *codec;
  }
  if (!flags.IsGiven(Option::kEncoding) && options.record_length == 0) {
    Result<Encoding> encoding = ChooseEncoding(input.name, *head, options.codec);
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

Input Named(const fs::path& name) {
  return {{.blame = [name](Error error) { return InFile(name, WithHint(std::move(error))); }},
          name};
}

// Controls, and the marks that break a line or turn its direction.
bool ChangesLayout(std::string_view character) {
  return character < "\xC2\xA0" || character == "\xD8\x9C" || character == "\xE2\x80\x8E" ||
         character == "\xE2\x80\x8F" ||
         (character >= "\xE2\x80\xA8" && character <= "\xE2\x80\xAE") ||
         (character >= "\xE2\x81\xA6" && character <= "\xE2\x81\xA9");
}

// For a folder that listed no file.
Result<void> RefuseHiddenFiles(const fs::path& folder) {
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::follow_directory_symlink, error),
       end;
       !error && entry != end; entry.increment(error)) {
    if (entry->is_directory(error)) continue;
    return BadArgument(
        fmt::format("{}: all its files are hidden by a name that starts with `_` or `.`, such as "
                    "{}; a file is read if you name it",
                    ShownPath(folder), ShownPath(entry->path())));
  }
  return {};
}

}  // namespace

Result<std::vector<Split>> Input::Plan(std::uint64_t split_size) const {
  Result<std::vector<Split>> splits = PlanSplits(*source, options, split_size);
  if (!splits) return Blame(splits.error());
  return splits;
}

Error WithHint(Error error) {
  if (error.cause == ErrorCause::kMislabelled) {
    error.message += error.message.ends_with("UTF-16")
                         ? "; `--encoding bytes` reads the file as it is"
                         : "; --codec says how it is stored";
  }
  if (error.cause == ErrorCause::kRecordTooLong || error.cause == ErrorCause::kOutOfMemory) {
    error.message += "; see --max-record-size";
  }
  if (error.cause == ErrorCause::kStrayQuote) {
    error.message +=
        "; leave out --quote if it is data, or give --quotes-anywhere if it opens a quotation";
  }
  return error;
}

std::string ShownPath(const fs::path& path) {
  std::string shown;
  for (std::string_view rest = path.native(); !rest.empty();) {
    std::string_view character =
        rest.substr(0, std::max(std::countl_one<unsigned char>(rest[0]), 1));
    if (!IsUtf8(character)) character = rest.substr(0, 1);
    shown += character.size() == 1 || ChangesLayout(character) ? Escape(character) : character;
    rest.remove_prefix(character.size());
  }
  return shown;
}

Result<Input::ShownRecord> Input::Show(const Record& record,
                                       std::string (*form)(std::string_view)) const {
  const auto key = PrintedText(record.key, options.encoding, record.offset);
  const auto value = PrintedText(record.value, options.encoding, record.offset);
  if (!key || !value) return Blame((key ? value : key).error());
  return ShownRecord{form(*key), form(*value)};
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
  Input input = Named(path);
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
  Input input = Named(path == "-" ? "standard input" : path);
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return SystemFailure(input.name);
  auto* const stream = new DescriptorStream(descriptor);
  input.stream.reset(stream, [descriptor](ByteStream* done) {
    delete done;
    close(descriptor);
  });
  const Result<void> settled =
      Settle([&](std::size_t count) { return stream->Peek(count); }, flags, input);
  if (!settled) return input.Blame(settled.error());
  return input;
}

Result<FileCheck> FileCheckFor(const fs::path& path, const InputFlags& input, bool opaque,
                               const Capabilities& can) {
  Result<std::optional<std::uint64_t>> split_size = input.SplitSize();
  if (!split_size) return Forward(split_size);
  FileCheck check{.path = path,
                  .options = input.options(),
                  .pins = input.pins(),
                  .opaque = opaque || ImpliesOpaque(can),
                  .split_size = *split_size};
  if (check.opaque) {
    // The bytes of any other codec are the reader's own business.
    const Codec named = CodecOfFileName(path.filename().native());
    if (!input.IsGiven(Option::kCodec) && std::ranges::count(can.codecs, named) != 0) {
      check.options.codec = named;
    }
  } else if (Result<Input> opened = OpenInput(path, input)) {
    check.options = opened->options;
  } else {
    if (opened.error().cause == ErrorCause::kUnsupported) {
      opened.error().message += "; --opaque checks a reader on a file of any format";
    }
    return Forward(opened);
  }
  BlameForBusErrors(path);
  return check;
}

Result<std::vector<fs::path>> ListInputs(const std::vector<fs::path>& paths) {
  std::vector<fs::path> all;
  for (const fs::path& path : paths) {
    auto files = path == "-" ? std::vector{path} : ListInputFiles({&path, 1});
    if (!files) return files;
    if (auto shown = files->empty() ? RefuseHiddenFiles(path) : Result<void>(); !shown)
      return Forward(shown);
    all.insert(all.end(), files->begin(), files->end());
  }
  return all;
}

}  // namespace splitcheck::cli

#include "cli/input.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>

#include "properties/model/transcode.h"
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

Result<Codec> ChooseCodec(const fs::path& name, std::string_view head) {
  for (const auto& [format, magic] : kForeignFormats) {
    if (!head.starts_with(magic)) continue;
    return BadArgument(fmt::format(
        "it is compressed with {}, which --codec does not offer; `--codec none` reads its bytes",
        format));
  }
  const Codec named = CodecOfFileName(name.filename().string());
  const Codec found = SniffCodec(head);
  // Snappy and lz4 share their framing, and the reader itself notices plain text.
  const auto is_framed = [](Codec codec) {
    return codec == Codec::kSnappy || codec == Codec::kLz4;
  };
  if (found == named || found == Codec::kNone || (is_framed(found) && is_framed(named)))
    return named;
  return BadArgument(
      fmt::format("it holds {0} data, but its name does not end in {1}; give --codec {0}, "
                  "or `--codec none` to read its bytes",
                  Name(found), Suffix(found)));
}

Result<void> Settle(std::string_view head, const InputFlags& flags, Input& input) {
  ReadOptions& options = input.options = flags.options();
  if (!flags.IsGiven(Option::kCodec)) {
    Result<Codec> codec = ChooseCodec(input.name, head);
    if (!codec) return Forward(codec);
    options.codec = *codec;
  }
  if (!flags.IsGiven(Option::kEncoding) && options.record_length == 0) {
    const std::string start = DecodeHead(head, options.codec, 4);
    if (start == "\xFF\xFE\0\0"sv || start == "\0\0\xFE\xFF"sv) {
      return BadArgument(
          "it starts with a UTF-32 byte order mark, which --encoding does not offer");
    }
    options.encoding = SniffEncoding(start);
  }
  return Validate(options);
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

Result<std::string> Input::ForOutput(std::string_view text, std::uint64_t offset) const {
  std::optional<std::string> utf8 = Transcode(text, options.encoding, Encoding::kBytes);
  if (utf8) return std::move(*utf8);
  return Blame({ErrorCause::kCorrupt, offset,
                fmt::format("the record at offset {} is not valid UTF-16; `--encoding bytes` reads "
                            "the file as it is",
                            offset)});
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
  Input input{.name = path};
  Result<std::unique_ptr<ByteSource>> source = OpenFile(path);
  if (!source) return input.Blame(source.error());
  input.source = std::move(*source);
  const Result<void> settled =
      ReadBytes(*input.source, 0, kSniffBytes).and_then([&](const auto& head) {
        return Settle(head, flags, input);
      });
  if (!settled) return input.Blame(settled.error());
  return input;
}

Result<Input> OpenInputOrStream(const fs::path& path, const InputFlags& flags) {
  // Some files that the kernel makes up claim to be empty and are not.
  std::error_code irregular;
  if (path != "-" && fs::file_size(path, irregular) != 0 && !irregular)
    return OpenInput(path, flags);
  Input input{.name = path == "-" ? "standard input" : path};
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return SystemFailure(input.name);
  input.stream.reset(new DescriptorStream(descriptor), [descriptor](DescriptorStream* stream) {
    delete stream;
    close(descriptor);
  });
  const Result<void> settled = input.stream->Peek(kSniffBytes).and_then([&](std::string_view head) {
    return Settle(head, flags, input);
  });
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

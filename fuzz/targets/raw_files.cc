#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "fuzz/input.h"
#include "fuzz/targets/raw.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/reference_subject.h"
#include "splitcheck/properties/text_format.h"
#include "splitcheck/reader/input_files.h"
#include "splitcheck/reader/plan.h"
#include "splitcheck/reader/record_reader.h"
#include "splitcheck/reader/sniff.h"

namespace splitcheck::fuzz {
namespace {

namespace fs = std::filesystem;

// Nothing stands for an error.
using Answer = std::optional<Digest>;

bool Drain(RecordReader&& reader, Digest& digest) {
  for (Record record; reader.Next(record);) digest.Add(record.value);
  return !reader.error();
}

Answer ReadAll(RecordReader&& reader) {
  Digest digest;
  return Drain(std::move(reader), digest) ? Answer(digest) : std::nullopt;
}

Answer ReadPlanned(const ByteSource& source, const ReadOptions& options, std::uint64_t split_size) {
  const Result<std::vector<Split>> splits = PlanSplits(source, options, split_size);
  Digest digest;
  const auto reads = [&](const Split& split) {
    return Drain(RecordReader(source, split, options), digest);
  };
  return splits && std::ranges::all_of(*splits, reads) ? Answer(digest) : std::nullopt;
}

// Bytes in small reads, of which one may fail.
class Unreliable final : public ByteSource, public ByteStream {
 public:
  Unreliable(std::string_view bytes, std::size_t most, std::size_t failing_read)
      : bytes_(bytes), most_(most), reads_left_(failing_read) {}

  std::uint64_t size() const override { return bytes_.size(); }
  bool failed() const { return failed_; }

  Result<std::size_t> ReadAt(std::uint64_t offset, std::span<char> out) const override {
    if (reads_left_-- != 0) return bytes_.ReadAt(offset, out.first(std::min(out.size(), most_)));
    failed_ = true;
    return Fail(ErrorCause::kIo, offset, "injected");
  }

  Result<std::size_t> Read(std::span<char> out) override {
    return ReadAt(position_, out).map([&](std::size_t count) { return position_ += count, count; });
  }

 private:
  MemorySource bytes_;
  std::size_t most_;
  mutable std::size_t reads_left_;
  mutable bool failed_ = false;
  std::uint64_t position_ = 0;
};

// A case's content as it is, or compressed and then damaged.
std::string StoredBytes(const Case& test_case, const Knobs& knobs) {
  if (knobs.mode % 4 == 0) return test_case.content;
  std::string stored(StoredFile(test_case).bytes());
  if (stored.empty()) return stored;
  const std::size_t at =
      stored.size() - 1 - (knobs.mode / 4 + 64 * (knobs.read_size % 4)) % stored.size();
  if (knobs.mode % 4 == 1) stored.resize(at + 1);
  if (knobs.mode % 4 == 2) stored[at] = static_cast<char>(stored[at] ^ 1 << knobs.split_size % 8);
  if (knobs.mode % 4 == 3) stored.append(knobs.mode / 4, static_cast<char>(knobs.failing_read));
  return stored;
}

std::optional<std::string> CheckSniffing(std::string_view stored, const Knobs& knobs) {
  const Codec codec = SniffCodec(stored);
  if (!MayBeCompressed(stored.substr(0, kMagicBytes)) && codec != Codec::kNone) {
    return "the first bytes rule out the codec that the file is in";
  }
  const std::string head = DecodeHead(stored, codec, knobs.read_size);
  if (head.size() > knobs.read_size) return "a head is too long";
  const Encoding encoding = SniffEncoding(head);
  if (!MayHaveWideMark(stored, codec) && encoding != Encoding::kBytes) {
    return "the first block rules out the byte order mark that the file has";
  }
  if (encoding != Encoding::kBytes && !head.starts_with(MarkOf(encoding)))
    return "a mark is misread";
  return std::nullopt;
}

std::optional<std::string> CheckNames(const std::string& text) {
  const Codec codec = CodecOfFileName(text);
  if (CodecNamed(Name(codec)) != codec ||
      CodecOfFileName("a" + std::string(Suffix(codec))) != codec) {
    return "a codec's name or suffix does not come back";
  }
  const Encoding encoding = EncodingNamed(text).value_or(SniffEncoding(text));
  if (EncodingNamed(Name(encoding)) != encoding || CodecNamed(text + '?'))
    return "a name is misread";
  return std::nullopt;
}

// Each word makes a file, a folder that the next ones go in, or a link to the folder's parent.
std::optional<std::string> CheckListing(const fs::path& root, std::string_view words) {
  std::vector<fs::path> visible;
  fs::path folder = root;
  bool hidden = false;
  bool cycle = false;
  for (std::size_t i = 0; i < std::min<std::size_t>(words.size(), 4); ++i) {
    const unsigned code = static_cast<unsigned char>(words[i]);
    const fs::path path = folder / ("ab_."[code % 4] + std::to_string(i));
    const bool shown = !hidden && code % 4 < 2;
    if (code / 4 % 4 < 2) {
      std::ofstream(path).close();
      if (shown) visible.push_back(path);
    } else if (code / 4 % 4 == 2) {
      fs::create_directory(folder = path);
      hidden = !shown;
    } else {
      fs::create_symlink(code < 128 ? folder : root / "missing", path);
      cycle |= shown;
    }
  }
  std::ranges::sort(visible);
  const Result<std::vector<fs::path>> listed = ListInputFiles({&root, 1});
  if (cycle ? listed.has_value() : listed != visible) return "a folder is listed wrongly";
  return std::nullopt;
}

std::optional<std::string> CheckOnDisk(const fs::path& path, const std::string& stored,
                                       const ReadOptions& options, const Knobs& knobs) {
  if (OpenFile(path) || MapFile(path.parent_path()) || ListInputFiles({&path, 1}))
    return "what is no file was opened";
  std::ofstream(path) << stored;
  const Answer expected = ReadPlanned(MemorySource(stored), options, -1);
  const std::unique_ptr<ByteSource> copying = OpenFile(path).value();
  if (ReadPlanned(*copying, options, -1) != expected ||
      ReadPlanned(*MapFile(path).value(), options, -1) != expected) {
    return "a file on disk reads differently from its bytes";
  }
  const int descriptor = open(path.c_str(), knobs.limit == 1 ? O_WRONLY : O_RDONLY);
  DescriptorStream stream(descriptor);
  const bool peeked =
      stream.Peek(knobs.read_size) == std::string_view(stored).substr(0, knobs.read_size);
  const Answer streamed = ReadAll(RecordReader(stream, options));
  close(descriptor);
  if (knobs.limit == 1 ? streamed.has_value()
                       : !peeked || (!stored.empty() && streamed != expected)) {
    return "a descriptor reads differently from its bytes";
  }
  if (stored.empty()) return std::nullopt;
  fs::resize_file(path, knobs.failing_read % stored.size());
  if (ReadAll(RecordReader(*copying, Range{0, stored.size()}, options)))
    return "a file shrank in silence";
  return std::nullopt;
}

Case DecodeAnyCase(std::string_view input) {
  static const auto kFormat = MakeTextFormat({MakeReferenceSubject()->capabilities()}, {});
  Case test_case = CaseOf(ParseInput(input, *kFormat), *kFormat).value();
  test_case.hole.reset();
  return test_case;
}

}  // namespace

std::optional<std::string> CheckContainer(std::string_view input) {
  const Knobs knobs(input);
  const Case test_case = DecodeAnyCase(input);
  const std::string stored = StoredBytes(test_case, knobs);
  ReadOptions options = ToReadOptions(test_case.options);
  options.max_record_bytes = knobs.limit % 2 == 0 ? 1 << 20 : knobs.limit / 2;
  if (knobs.limit == 254) options.quote = options.escape = test_case.content.c_str()[0];
  if (knobs.limit == 252) options.delimiter = test_case.content.substr(0, 4);
  if (knobs.limit == 250) options.record_length = knobs.read_size;

  const MemorySource source(stored);
  const Range all{0, stored.size()};
  const Answer whole = ReadAll(RecordReader(source, all, options));
  const Result<std::uint64_t> count = RecordReader(source, all, options).Count();
  if (whole ? count != whole->count : count.has_value()) return "counting and reading disagree";

  const auto agrees = [&](const Answer& answer) { return answer == whole || stored.empty(); };
  const std::uint64_t split_size = std::max(knobs.split_size, stored.size() / 16);
  if (split_size != 0 && !agrees(ReadPlanned(source, options, split_size)))
    return "the split size changes the result";
  Unreliable stream(stored, knobs.read_size + 1, knobs.failing_read);
  const Answer streamed = ReadAll(RecordReader(static_cast<ByteStream&>(stream), options));
  if (stream.failed() ? streamed.has_value() : streamed != whole)
    return "a stream changes the result";
  const Unreliable unreliable(stored, knobs.read_size + 1, knobs.failing_read);
  const Answer risked = ReadPlanned(unreliable, options, split_size);
  if (risked ? !agrees(risked) : whole && !unreliable.failed() && split_size != 0) {
    return "short or failed reads change the result in silence";
  }

  return CheckSniffing(stored, knobs);
}

std::optional<std::string> CheckFiles(std::string_view input) {
  const Knobs knobs(input);
  const Case test_case = DecodeAnyCase(input);
  const fs::path root = ScratchPath("").value();
  fs::create_directory(root);
  std::optional<std::string> wrong = CheckNames(test_case.content);
  if (!wrong) wrong = CheckListing(root, test_case.content);
  if (!wrong)
    wrong = CheckOnDisk(root / "file", StoredBytes(test_case, knobs),
                        ToReadOptions(test_case.options), knobs);
  fs::remove_all(root);
  return wrong;
}

}  // namespace splitcheck::fuzz

#include "reader/test_support.h"

#include <bzlib.h>
#include <gtest/gtest.h>
#include <isa-l/igzip_lib.h>
#include <lz4.h>
#include <snappy.h>
#include <zstd.h>

#include <fstream>

namespace splitcheck::test {
namespace {

// Calls `check` with the outcome of each way to read the file.
template <typename Check>
void ForEachWayToRead(std::string_view file, ReadOptions options, Check check) {
  const MemorySource source(file);
  for (const std::uint64_t buffer_size : {0, 1, 3}) {
    options.buffer_size = buffer_size;
    for (std::uint64_t split_size = 1; split_size <= file.size() + 1; ++split_size) {
      for (const Hints hints : {Hints::kKeep, Hints::kDrop}) {
        SCOPED_TRACE(testing::Message() << "buffer " << buffer_size << ", split size " << split_size
                                        << (hints == Hints::kDrop ? ", bare ranges" : ""));
        check(ReadAll(source, options, split_size, hints));
        if (testing::Test::HasFailure()) return;
      }
      if (!IsSplittable(options)) break;
    }
  }
}

std::string WithSize(std::size_t size, std::string_view bytes) {
  std::string sized;
  for (const int shift : {24, 16, 8, 0}) sized += static_cast<char>(size >> shift);
  return sized.append(bytes);
}

}  // namespace

void Outcome::Add(const Record& record) {
  values.emplace_back(record.value);
  keys.emplace_back(record.key);
  offsets.push_back(record.offset);
}

void Outcome::Drain(RecordReader& reader) {
  for (Record record; reader.Next(record);) Add(record);
  dropped += reader.dropped_lines();
  error = reader.error();
}

std::optional<ErrorCause> Outcome::cause() const {
  return error ? std::optional(error->cause) : std::nullopt;
}

Outcome Read(std::string_view file, Range range, const ReadOptions& options) {
  const MemorySource source(file);
  RecordReader reader(source, range, options);
  Outcome outcome;
  outcome.Drain(reader);
  return outcome;
}

Outcome ReadAll(const ByteSource& source, const ReadOptions& options, std::uint64_t split_size,
                Hints hints) {
  auto splits = PlanSplits(source, options, split_size);
  if (!splits) return {.error = splits.error()};
  Outcome outcome;
  for (Split split : *splits) {
    if (hints == Hints::kDrop) split.from.reset();
    RecordReader reader(source, split, options);
    outcome.Drain(reader);
    if (outcome.error) break;
  }
  return outcome;
}

void ExpectRecords(std::string_view file, const ReadOptions& options, const Lines& values) {
  const Outcome whole = Read(file, {0, UINT64_MAX}, options);
  ForEachWayToRead(file, options, [&](const Outcome& outcome) {
    ASSERT_FALSE(outcome.error) << outcome.error->message;
    EXPECT_EQ(outcome.values, values);
    EXPECT_EQ(outcome.offsets, whole.offsets);
    EXPECT_EQ(outcome.dropped, whole.dropped);
  });
  const MemorySource source(file);
  EXPECT_EQ(RecordReader(source, Range{0, UINT64_MAX}, options).Count().value(), values.size());
}

void ExpectError(std::string_view file, const ReadOptions& options, ErrorCause cause) {
  ForEachWayToRead(file, options,
                   [cause](const Outcome& outcome) { EXPECT_EQ(outcome.cause(), cause); });
  const MemorySource source(file);
  const auto count = RecordReader(source, Range{0, UINT64_MAX}, options).Count();
  ASSERT_FALSE(count);
  EXPECT_EQ(count.error().cause, cause);
}

std::string Compress(Codec codec, std::string_view text) {
  std::string in(text);
  std::string out(2 * in.size() + 1024, '\0');
  auto size = static_cast<unsigned>(out.size());
  switch (codec) {
    case Codec::kNone:
      return in;
    case Codec::kGzip:
    case Codec::kDeflate: {
      const auto stream = std::make_unique<isal_zstream>();
      isal_deflate_stateless_init(stream.get());
      stream->gzip_flag = codec == Codec::kGzip ? IGZIP_GZIP : IGZIP_ZLIB;
      stream->next_in = reinterpret_cast<std::uint8_t*>(in.data());
      stream->avail_in = in.size();
      stream->next_out = reinterpret_cast<std::uint8_t*>(out.data());
      stream->avail_out = size;
      EXPECT_EQ(isal_deflate_stateless(stream.get()), COMP_OK);
      return out.substr(0, stream->total_out);
    }
    case Codec::kZstd: {
      const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                         ZSTD_freeCCtx);
      ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
      return out.substr(0, ZSTD_compress2(context.get(), out.data(), size, in.data(), in.size()));
    }
    case Codec::kBzip2:
      EXPECT_EQ(BZ2_bzBuffToBuffCompress(out.data(), &size, in.data(), in.size(), 1, 0, 0), BZ_OK);
      return out.substr(0, size);
    case Codec::kSnappy:
      snappy::Compress(in.data(), in.size(), &out);
      break;
    case Codec::kLz4:
      out.resize(LZ4_compress_default(in.data(), out.data(), static_cast<int>(in.size()),
                                      static_cast<int>(size)));
      break;
  }
  return WithSize(in.size(), in.empty() ? "" : WithSize(out.size(), out));
}

std::string Repeat(std::string_view text, std::size_t times) {
  std::string repeated;
  for (std::size_t i = 0; i < times; ++i) repeated += text;
  return repeated;
}

Result<std::size_t> TestSource::ReadAt(std::uint64_t offset, std::span<char> out) const {
  if (reads++ == failing_read) return Fail(ErrorCause::kIo, offset, "injected");
  auto count = MemorySource(bytes_).ReadAt(offset, out.first(std::min(out.size(), longest_read)));
  bytes_read += *count;
  return count;
}

TempDirectory::TempDirectory() {
  std::string name = std::filesystem::temp_directory_path() / "splitcheck-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  path_ = name;
}

TempDirectory::~TempDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempDirectory::Write(const std::filesystem::path& name,
                                           std::string_view bytes) const {
  std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

}  // namespace splitcheck::test

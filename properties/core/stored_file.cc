#include "splitcheck/properties/stored_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "splitcheck/properties/files.h"

namespace splitcheck {
namespace {

constexpr std::uint64_t kLargestViewed = std::uint64_t{32} << 20;

bool WriteAt(int descriptor, std::string_view bytes, std::uint64_t offset) {
  while (!bytes.empty()) {
    const ssize_t count =
        pwrite(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0) return false;
    bytes.remove_prefix(count);
    offset += count;
  }
  return true;
}

tl::unexpected<Error> ScratchFailure(const std::filesystem::path& path) {
  tl::unexpected<Error> failure = SystemFailure(path);
  failure.value().message.insert(0, "splitcheck cannot write a file under TMPDIR: ");
  return failure;
}

Layout PartOf(Layout layout, Range part) {
  for (std::vector<std::uint64_t>* ends : {&layout.member_ends, &layout.block_ends}) {
    std::erase_if(*ends, [&](std::uint64_t end) { return end < part.start || end > part.end(); });
    for (std::uint64_t& end : *ends) end -= part.start;
  }
  return layout;
}

}  // namespace

Result<std::size_t> StoredFile::Source::ReadAt(std::uint64_t offset, std::span<char> out) const {
  if (offset >= size()) return 0;
  std::uint64_t count = std::min<std::uint64_t>(out.size(), size() - offset);
  if (!read_sizes.empty()) count = std::min(count, read_sizes[reads++ % read_sizes.size()]);
  if (copying) return copying->ReadAt(offset, out.first(count));
  for (std::span<char> rest = out.first(count); !rest.empty();) {
    const std::uint64_t hole_end = hole.at + hole.length;
    std::size_t step = 0;
    if (offset < hole.at) {
      step = bytes.substr(0, hole.at).copy(rest.data(), rest.size(), offset);
    } else if (offset < hole_end) {
      step = std::min<std::uint64_t>(rest.size(), hole_end - offset);
      std::ranges::fill(rest.first(step), '\0');
    } else {
      step = bytes.copy(rest.data(), rest.size(), offset - hole.length);
    }
    offset += step;
    rest = rest.subspan(step);
  }
  return count;
}

std::optional<std::string_view> StoredFile::Source::View() const {
  return hole.length == 0 && read_sizes.empty() && !copying ? std::optional(bytes) : std::nullopt;
}

StoredFile::StoredFile(const Case& test_case, std::string_view suffix, std::optional<Range> part)
    : codec_(test_case.codec()), suffix_(suffix) {
  const Range range = part.value_or(Range{0, test_case.content.size()});
  source_.bytes = std::string_view(test_case.content).substr(range.start, range.length);
  source_.hole = test_case.hole.value_or(Hole{});
  source_.read_sizes = test_case.read_sizes;
  decoded_size_ = range.length;
  if (codec_ == Codec::kNone) return;
  Result<std::string> encoded =
      Encode(source_.bytes, codec_, part ? PartOf(test_case.layout, range) : test_case.layout);
  if (!encoded) error_ = encoded.error();
  source_.bytes = encoded_ = std::move(encoded).value_or("");
}

Result<std::unique_ptr<StoredFile>> StoredFile::Open(const std::filesystem::path& path,
                                                     std::span<const std::uint64_t> read_sizes) {
  Result<std::unique_ptr<ByteSource>> mapped = MapFile(path);
  if (!mapped) return tl::unexpected(InFile(path, mapped.error()));
  std::unique_ptr<StoredFile> file(new StoredFile());
  file->source_.bytes = (*mapped)->View().value_or("");
  file->source_.read_sizes = read_sizes;
  file->decoded_size_ = file->size();
  if (file->size() > kLargestViewed) {
    Result<std::unique_ptr<ByteSource>> copying = OpenFile(path);
    if (!copying) return tl::unexpected(InFile(path, copying.error()));
    file->source_.copying = std::move(*copying);
  }
  file->mapped_ = std::move(*mapped);
  file->path_ = std::filesystem::absolute(path);
  return file;
}

StoredFile::~StoredFile() {
  if (path_ && !mapped_) unlink(path_->c_str());
}

Result<std::filesystem::path> StoredFile::Path() const {
  if (path_) return *path_;
  if (error_) return tl::unexpected(*error_);
  const std::string suffix = std::string(suffix_).append(Suffix(codec_));
  Result<std::filesystem::path> path = ScratchPath(suffix.empty() ? ".txt" : suffix);
  if (!path) return path;
  const int descriptor = open(path->c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor < 0) return ScratchFailure(*path);
  const Hole hole = source_.hole;
  if (WriteAt(descriptor, bytes().substr(0, hole.at), 0) &&
      WriteAt(descriptor, bytes().substr(hole.at), hole.at + hole.length) &&
      (hole.length == 0 || ftruncate(descriptor, static_cast<off_t>(size())) == 0)) {
    path_ = *path;
  } else {
    const std::filesystem::path partial = *path;
    path = ScratchFailure(partial);
    unlink(partial.c_str());
  }
  close(descriptor);
  return path;
}

}  // namespace splitcheck

#include "real_file.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <fstream>
#include <tuple>

#include "splitcheck/properties/decoders.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/reader/internal/decoded_file.h"

namespace splitcheck {
namespace {

namespace fs = std::filesystem;

bool IsPlain(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '/' || byte == '.' || byte == '_' || byte == '-';
  });
}

// As in a search, the reader cannot be tested then, and the user's file is not at fault.
tl::unexpected<Error> NoScratchFile(const std::string& what, const Error& why) {
  return Fail(ErrorCause::kBrokenSubject, 0,
              what + " cannot be written under TMPDIR: " + why.message);
}

// Engines take a path for a pattern or a URI, pass over names that start with _ or a dot, and tell
// the codec by the suffix. A file whose path would mislead them is given through a link.
Result<fs::path> PlainPath(const fs::path& path, Codec codec, std::string suffix) {
  fs::path absolute = fs::absolute(path);
  const std::string name = absolute.filename();
  const bool any_suffix = suffix.empty() && codec == Codec::kNone;
  if (any_suffix && IsPlain(path.extension().native())) suffix = path.extension();
  suffix += Suffix(codec);
  if (IsPlain(absolute.native()) && name.find_first_of("._") != 0 && name.ends_with(suffix)) {
    return absolute;
  }
  Result<fs::path> link = ScratchPath(suffix);
  if (link && symlink(absolute.c_str(), link->c_str()) != 0) link = SystemFailure(*link);
  return link ? link : NoScratchFile("a link to the file", link.error());
}

}  // namespace

Result<std::unique_ptr<RealFile>> RealFile::Open(const fs::path& path, Codec codec,
                                                 std::string_view suffix,
                                                 const std::stop_token& stop) {
  std::unique_ptr<RealFile> file(new RealFile());
  if (stat(path.c_str(), &file->opened_) != 0) return SystemFailure(path);
  Result<fs::path> plain = PlainPath(path, codec, std::string(suffix));
  if (!plain) return Forward(plain);
  file->path_ = *plain;
  Result<std::unique_ptr<StoredFile>> stored = StoredFile::Open(*plain);
  if (!stored) return Forward(stored);
  file->stored_ = std::move(*stored);
  if (codec == Codec::kNone) return file;
  if (auto decoded = file->Decode(codec, stop); !decoded) {
    return tl::unexpected(InFile(path, decoded.error()));
  }
  return file;
}

Result<void> RealFile::Decode(Codec codec, const std::stop_token& stop) {
  Result<fs::path> scratch = ScratchPath(".decoded");
  if (!scratch) return NoScratchFile("its decoded copy", scratch.error());
  std::ofstream copy(*scratch, std::ios::binary);
  internal::DecodedFile file;
  file.Open(stored_->NewSource(), {.codec = codec});
  for (std::uint64_t done = 0; copy && !file.complete() && !stop.stop_requested();
       done = file.end()) {
    if (auto extended = file.Extend(done); !extended) return extended;
    copy.write(file.At(done), static_cast<std::streamsize>(file.end() - done));
  }
  if (!copy.flush()) return NoScratchFile("its decoded copy", SystemFailure(*scratch).value());
  Result<std::unique_ptr<StoredFile>> decoded = StoredFile::Open(*scratch);
  if (!decoded) return Forward(decoded);
  fs::remove(*scratch);
  decoded_ = std::move(*decoded);
  stored_->set_decoded_size(decoded_->size());

  // The reference reader's decoder names what is wrong with a file. It must not be the model's only
  // source, since it may be the reader under test.
  constexpr std::size_t kMostHeld = std::size_t{32} << 20;
  std::string_view rest = content();
  bool agree = true;
  splitcheck::Decode(stored_->bytes(), codec, [&](std::string_view piece) {
    agree = rest.starts_with(piece);
    if (rest.size() % kMostHeld < piece.size()) ReleasePages();
    rest.remove_prefix(std::min(rest.size(), piece.size()));
    return agree && !stop.stop_requested();
  });
  if (stop.stop_requested() || (agree && rest.empty())) return {};
  return Fail(ErrorCause::kCorrupt, 0,
              "the reference reader and the codec's own library decode it differently");
}

Result<void> RealFile::CheckUnchanged() const {
  struct stat now = {};
  if (stat(path_.c_str(), &now) != 0) {
    return Fail(ErrorCause::kIo, 0, "the file changed while it was checked: it was removed");
  }
  const auto identity = [](const struct stat& of) {
    return std::tuple(of.st_dev, of.st_ino, of.st_size, of.st_mtim.tv_sec, of.st_mtim.tv_nsec);
  };
  if (identity(now) == identity(opened_)) return {};
  return Fail(now.st_size < opened_.st_size ? ErrorCause::kShrank : ErrorCause::kIo, 0,
              "the file changed while it was checked; check a copy of it");
}

void RealFile::ReleasePages() const {
  // The content is a mapped file, so its pages come back when they are next read.
  const std::string_view mapped = content();
  if (!mapped.empty()) madvise(const_cast<char*>(mapped.data()), mapped.size(), MADV_DONTNEED);
}

}  // namespace splitcheck

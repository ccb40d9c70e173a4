// Containers and codecs that users hand to a reader of text, and that this one cannot open.

#include <algorithm>
#include <charconv>
#include <numeric>

#include "splitcheck/reader/sniff.h"

namespace splitcheck {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view format;
  std::string_view magic;
  // Text could start so, and the first bytes must then hold a control character too.
  bool printable = false;
  std::string_view suffix = {};  // For a format with no magic of its own.
};

constexpr Signature kSignatures[] = {
    {"xz data", "\xFD\x37zXZ\0"sv},
    {"lzma data", "]\0\0"sv},
    {"lzma data", "", true, ".lzma"},
    {"lzip data", "LZIP", true},
    {"lzop data", "\x89LZO\0"sv},
    {"LZO data", "", true, ".lzo_deflate"},
    {"Brotli data", "", true, ".br"},
    {"data from the compress command", "\x1F\x9D"},
    {"data in the lz4 command's framing", "\x04\x22\x4D\x18"},
    {"data in the lz4 command's framing", "\x02\x21\x4C\x18"},
    {"data in snappy's stream framing", "\xFF\x06\0\0sNaPpY"sv},
    {"data in snappy-java's framing", "\x82SNAPPY\0"sv},
    {"a zip archive", "PK\x03\x04"},
    {"a zip archive", "PK\x05\x06"},
    {"a zip archive", "PK\x07\x08"},
    {"a 7z archive", "7z\xBC\xAF\x27\x1C"},
    {"a RAR archive", "Rar!\x1A\x07"},
    {"an ar archive", "!<arch>\n"},
    {"a cpio archive", "07070", true},
    {"a cpio archive", "\xC7\x71", true},
    {"Parquet data", "PAR1", true},
    {"Parquet data", "PARE", true},
    {"ORC data", "ORC", true},
    {"Avro data", "Obj\x01", true},
    {"Arrow data", "ARROW1\0\0"sv},
    {"Arrow data", "\xFF\xFF\xFF\xFF", true, ".arrow"},
    {"Arrow data", "\xFF\xFF\xFF\xFF", true, ".arrows"},
    {"a Hadoop SequenceFile", "SEQ\x06"},
    {"a Hive RCFile", "RCF\x01", true},
    {"an SQLite database", "SQLite format 3\0"sv},
    {"HDF5 data", "\x89HDF\r\n"},
    {"a NumPy array", "\x93NUMPY"},
    {"an Office document", "\xD0\xCF\x11\xE0\xA1\xB1"},
};

// Leaves out those that separate fields or records, or that colour a log.
bool IsControl(unsigned char byte) {
  return byte == 0 || (byte > 3 && byte < '\a') || (byte > '\r' && byte < 0x1A);
}

// Old archives have no magic, but every header states the sum of its bytes.
bool IsTar(std::string_view head) {
  constexpr std::size_t kSumAt = 148;
  constexpr std::size_t kSumSize = 8;
  if (head.size() < kForeignBytes || head.find('\0') == std::string_view::npos) return false;
  const auto sum = [](std::string_view bytes) {
    return std::accumulate(bytes.begin(), bytes.end(), 0U,
                           [](unsigned total, unsigned char byte) { return total + byte; });
  };
  const std::string_view field = head.substr(kSumAt, kSumSize);
  unsigned stated = 0;
  std::from_chars(field.data() + std::min(field.find_first_not_of(' '), kSumSize),
                  field.data() + kSumSize, stated, 8);
  return stated == sum(head) - sum(field) + kSumSize * ' ';
}

}  // namespace

std::optional<std::string_view> SniffForeignFormat(std::string_view head,
                                                   std::string_view file_name) {
  head = head.substr(0, kForeignBytes);
  if (IsTar(head)) return "a tar archive";
  for (const Signature& signature : kSignatures) {
    if (head.starts_with(signature.magic) && file_name.ends_with(signature.suffix) &&
        (!signature.printable || std::ranges::any_of(head, IsControl))) {
      return signature.format;
    }
  }
  return std::nullopt;
}

}  // namespace splitcheck

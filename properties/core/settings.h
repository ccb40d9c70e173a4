// Named values that a reader is given: a format's options, or an adapter's own settings.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/reader/options.h"

namespace splitcheck {

struct Setting {
  enum class Type {
    kCount,
    kSize,  // A number of bytes, which a fault may depend on together with the file's length.
    kBytes,
    kName,
    kJson,  // Any JSON value, as its text.
  };

  std::string name;
  Type type = Type::kCount;
  std::uint64_t number = 0;  // For a count or a size.
  std::string text;          // For the other types.

  bool is_number() const { return type == Type::kCount || type == Type::kSize; }
  // The text, or the number in decimal.
  std::string ToString() const { return is_number() ? std::to_string(number) : text; }

  friend bool operator==(const Setting&, const Setting&) = default;
};

// In order of name. What is absent is at its default.
class Settings {
 public:
  const Setting* Find(std::string_view name) const;
  void Set(Setting setting);
  void Erase(std::string_view name);
  // Takes its value, or its absence, from `other`.
  void Copy(std::string_view name, const Settings& other);

  bool empty() const { return settings_.empty(); }
  auto begin() const { return settings_.begin(); }
  auto end() const { return settings_.end(); }
  // For changing values in place. Names must stay as they are.
  std::span<Setting> values() { return settings_; }

  friend bool operator==(const Settings&, const Settings&) = default;

 private:
  std::vector<Setting> settings_;
};

// One row of a format's table of options.
struct OptionSpec {
  std::string_view name;
  Setting::Type type;
  std::string_view placeholder;  // For --help, such as "BYTES".
  std::string_view help;
};

// The option that every format has.
inline constexpr OptionSpec kCodecOption = {
    "codec", Setting::Type::kName, "NAME",
    "none, gzip, deflate, zstd, snappy, lz4 or bzip2 (by suffix)"};
Codec CodecOf(const Settings& options);
void SetCodec(Codec codec, Settings& options);

}  // namespace splitcheck

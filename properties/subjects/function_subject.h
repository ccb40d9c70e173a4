// A C++ function as a subject.
//
//   std::vector<std::string> ReadSplit(const std::filesystem::path& path, splitcheck::Range range);
//   auto subject = splitcheck::MakeSubject(ReadSplit);
//
// The parameters say how the reader is driven:
//
//   (file, Range)                the records of one byte range
//   (file, Part)                 those of part k of n
//   (vector<path>, Part)         the same, of several files
//   (vector<string>)             those of a file that comes in these chunks; or vector<string_view>
//
// `file` is a path, or a ByteSource, which is also given short reads. After these may come
// `const ReadOptions&`, `const SettingValues&`, or both in that order.
#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "splitcheck/properties/reference_subject.h"
#include "splitcheck/properties/subject.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck {

// Thrown by a reader at one of its documented limits. Any other exception is a failure.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using Records = std::vector<std::string>;

struct Part {
  std::uint64_t index = 0;  // From 0.
  std::uint64_t count = 1;
};

// A value for each of Capabilities::settings. To ask for another name or type ends the run.
class SettingValues {
 public:
  explicit SettingValues(Settings values) : values_(std::move(values)) {}

  std::optional<std::string> Text(std::string_view name) const;  // None for null.
  std::int64_t Number(std::string_view name) const;
  bool Flag(std::string_view name) const;

 private:
  Settings values_;
};

namespace internal {

// Gives each parameter that a reader may have.
struct Arguments {
  const Request& request;
  ReadOptions options;
  SettingValues settings;
  Range range;
  Part part;

  template <typename T>
  using Tag = std::type_identity<T>;
  std::filesystem::path Get(Tag<std::filesystem::path>) const;
  std::vector<std::filesystem::path> Get(Tag<std::vector<std::filesystem::path>>) const;
  const ByteSource& Get(Tag<ByteSource>) const { return request.file->NewSource(); }
  Range Get(Tag<Range>) const { return range; }
  Part Get(Tag<Part>) const { return part; }
  const ReadOptions& Get(Tag<ReadOptions>) const { return options; }
  const SettingValues& Get(Tag<SettingValues>) const { return settings; }
  template <typename Text>
  std::vector<Text> Get(Tag<std::vector<Text>>) const {
    std::vector<Text> chunks;
    for (const Range chunk : request.ranges) {
      chunks.emplace_back(request.file->bytes().substr(chunk.start, chunk.length));
    }
    return chunks;
  }
};

struct ReadFunction {
  Drive drive = Drive::kRanges;
  bool takes_source = false;
  bool takes_files = false;
  std::function<Records(const Arguments&)> call;
};

using WriteFunction = std::function<void(const std::filesystem::path&, const std::vector<Records>&,
                                         const SettingValues&)>;

// One way to declare a reader.
template <Drive kDrive, typename... Parameters>
struct Signature {
  template <typename Read, typename... More>
  static constexpr bool kFitsWith =
      std::is_invocable_r_v<Records, Read&, const Parameters&..., const More&...>;

  template <typename Read>
  static constexpr bool kFits =
      kFitsWith<Read> || kFitsWith<Read, ReadOptions> || kFitsWith<Read, SettingValues> ||
      kFitsWith<Read, ReadOptions, SettingValues>;

  template <typename... More, typename Read>
  static ReadFunction Bind(Read read) {
    if constexpr (kFitsWith<Read, More...>) {
      return {kDrive, (std::same_as<Parameters, ByteSource> || ...),
              (std::same_as<Parameters, std::vector<std::filesystem::path>> || ...),
              [read = std::move(read)](const Arguments& given) mutable -> Records {
                return read(given.Get(Arguments::Tag<Parameters>())...,
                            given.Get(Arguments::Tag<More>())...);
              }};
    } else if constexpr (kFitsWith<Read, ReadOptions>) {
      return Bind<ReadOptions>(std::move(read));
    } else if constexpr (kFitsWith<Read, SettingValues>) {
      return Bind<SettingValues>(std::move(read));
    } else {
      return Bind<ReadOptions, SettingValues>(std::move(read));
    }
  }
};

template <typename First, typename... Others, typename Read>
ReadFunction BindFirstThatFits(Read read) {
  if constexpr (First::template kFits<Read>) {
    return First::Bind(std::move(read));
  } else if constexpr (sizeof...(Others) > 0) {
    return BindFirstThatFits<Others...>(std::move(read));
  } else {
    static_assert(sizeof(Read) == 0,
                  "splitcheck: a reader must return std::vector<std::string>, and take (file, "
                  "splitcheck::Range), (file, splitcheck::Part) or (const "
                  "std::vector<std::string>& chunks), where file is a const "
                  "std::filesystem::path& or a const splitcheck::ByteSource&. A const "
                  "splitcheck::ReadOptions& and a const splitcheck::SettingValues& may follow");
    return {};
  }
}

template <typename Read>
ReadFunction BindReader(Read read) {
  using std::filesystem::path;
  return BindFirstThatFits<
      Signature<Drive::kRanges, path, Range>, Signature<Drive::kRanges, ByteSource, Range>,
      Signature<Drive::kCount, path, Part>, Signature<Drive::kCount, ByteSource, Part>,
      Signature<Drive::kCount, std::vector<path>, Part>,
      Signature<Drive::kChunks, std::vector<std::string>>,
      Signature<Drive::kChunks, std::vector<std::string_view>>>(std::move(read));
}

template <typename Write>
WriteFunction BindWriter(Write write) {
  if constexpr (std::convertible_to<Write, WriteFunction>) {
    return write;
  } else if constexpr (std::invocable<Write&, const std::filesystem::path&,
                                      const std::vector<Records>&>) {
    return [write = std::move(write)](const auto& path, const auto& blocks, const auto&) mutable {
      write(path, blocks);
    };
  } else {
    static_assert(sizeof(Write) == 0,
                  "splitcheck: a writer must take (const std::filesystem::path&, const "
                  "std::vector<splitcheck::Records>& blocks). A const splitcheck::SettingValues& "
                  "may follow");
    return {};
  }
}

std::unique_ptr<Subject> MakeFunctionSubject(ReadFunction read, WriteFunction write,
                                             Capabilities capabilities);

}  // namespace internal

// Runs `read` in this process. If `capabilities` contradict its signature, the subject is broken
// and says why.
template <typename Read>
std::unique_ptr<Subject> MakeSubject(Read read, Capabilities capabilities = {}) {
  return internal::MakeFunctionSubject(internal::BindReader(std::move(read)), {},
                                       std::move(capabilities));
}

// The same for a reader of the files that `write` makes, at a path, from blocks of records.
template <typename Read, typename Write>
  requires(!std::convertible_to<Write, Capabilities>)
std::unique_ptr<Subject> MakeSubject(Read read, Write write, Capabilities capabilities = {}) {
  return internal::MakeFunctionSubject(internal::BindReader(std::move(read)),
                                       internal::BindWriter(std::move(write)),
                                       std::move(capabilities));
}

}  // namespace splitcheck

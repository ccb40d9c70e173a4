// A C++ function as a subject.
//
//   std::vector<std::string> ReadSplit(const std::filesystem::path& path, splitcheck::Range range);
//   auto subject = splitcheck::MakeSubject(ReadSplit);
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <variant>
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

// Returns the records of one split.
using ReadFunction =
    std::variant<std::function<Records(const std::filesystem::path&, Range)>,
                 std::function<Records(const std::filesystem::path&, Range, const ReadOptions&)>,
                 std::function<Records(const ByteSource&, Range)>,
                 std::function<Records(const ByteSource&, Range, const ReadOptions&)>>;

// Runs `read` in this process. One that takes a source is given short reads.
std::unique_ptr<Subject> MakeSubject(ReadFunction read, Capabilities capabilities = {});

}  // namespace splitcheck

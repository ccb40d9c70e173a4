#include "splitcheck/properties/case_file.h"

#include <fmt/core.h>
#include <isa-l/crc64.h>
#include <strings.h>

#include <algorithm>
#include <cctype>

#include "splitcheck/properties/case_json.h"
#include "splitcheck/properties/files.h"

namespace splitcheck {
namespace {

namespace fs = std::filesystem;

Result<SavedCase> LoadCase(const fs::path& path) {
  const Result<std::string> text = ReadWholeFile(path);
  if (!text) return tl::unexpected(text.error());
  Result<SavedCase> saved = ParseCase(*text);
  if (!saved)
    return tl::unexpected(
        InFile(path, {.message = "cannot use it as a case: " + saved.error().message}));
  saved->path = path;
  if (saved->name.empty()) saved->name = path.stem();
  return saved;
}

// Safe as a file name, a test name and a shell word.
std::string FileStem(std::string_view name) {
  std::string stem(name.substr(0, 100));
  for (char& byte : stem) {
    if (std::isalnum(static_cast<unsigned char>(byte)) == 0 && byte != '_') byte = '-';
  }
  return stem.erase(0, stem.find_first_not_of('-'));
}

}  // namespace

std::string FormatCase(const SavedCase& saved) {
  Json json = {{"format", kCaseFormat}};
  if (saved.is_private) json["private"] = true;
  if (!saved.name.empty()) json["name"] = saved.name;
  if (!saved.note.empty()) json["note"] = saved.note;
  json.update(CaseToJson(saved.value));
  // One field to a line, which the library's own indenting would spread over many.
  std::string text;
  for (const auto& [key, value] : json.items()) {
    text += fmt::format("{}\n  \"{}\": {}", text.empty() ? "{" : ",", key, FormatJson(value, -1));
  }
  return text + "\n}\n";
}

Result<SavedCase> ParseCase(std::string_view text) {
  SavedCase saved;
  const Result<void> parsed = ParseJson(text, [&](const Json& json) {
    RequireFormat(json, kCaseFormat);
    saved.value = CaseFromJson(json);
    saved.is_private = json.value("private", false);
    if (json.contains("name")) saved.name = ReadField(json, "name", TextFromJson);
    if (json.contains("note")) saved.note = ReadField(json, "note", TextFromJson);
  });
  if (!parsed) return tl::unexpected(parsed.error());
  return saved;
}

Result<std::vector<SavedCase>> LoadCases(std::span<const fs::path> paths) {
  std::vector<SavedCase> cases;
  for (const fs::path& path : paths) {
    std::vector<fs::path> files;
    std::error_code error;
    if (fs::is_directory(path, error)) {
      for (fs::recursive_directory_iterator entry(path, error), end; entry != end && !error;
           entry.increment(error)) {
        const fs::path& file = entry->path();
        if (strcasecmp(file.extension().c_str(), ".json") == 0 &&
            file.filename().string()[0] != '.')
          files.push_back(file);
      }
      if (error) return tl::unexpected(InFile(path, {ErrorCause::kIo, 0, error.message()}));
      std::ranges::sort(files);
    } else {
      files = {path};
    }
    for (const fs::path& file : files) {
      Result<SavedCase> saved = LoadCase(file);
      if (!saved) return tl::unexpected(saved.error());
      cases.push_back(std::move(*saved));
    }
  }
  return cases;
}

std::string PrivateStem(const std::string& stem) {
  return stem.find("private") == std::string::npos ? "private-" + stem : stem;
}

Result<fs::path> SaveCase(const SavedCase& saved, const fs::path& folder) {
  std::string stem = FileStem(saved.name);
  if (stem.empty()) stem = Fingerprint(saved.value);
  if (saved.is_private) stem = PrivateStem(stem);
  const auto write = saved.is_private ? WritePrivateFile : WriteFileAtomically;
  for (int copy = 1;; ++copy) {
    fs::path path = folder / (copy == 1 ? stem + ".json" : fmt::format("{}-{}.json", stem, copy));
    std::error_code ignored;
    if (!fs::exists(path, ignored)) {
      return write(path, FormatCase(saved)).map([&] { return path; });
    }
    const Result<SavedCase> present = LoadCase(path);
    if (present && present->value == saved.value && present->is_private == saved.is_private) {
      return path;
    }
  }
}

std::string Fingerprint(const Case& value) {
  const std::string text = FormatJson(CaseToJson(value), -1);
  const auto* bytes = reinterpret_cast<const unsigned char*>(text.data());
  return fmt::format("{:016x}", crc64_ecma_refl(0, bytes, text.size())).substr(0, 10);
}

}  // namespace splitcheck

#include "splitcheck/properties/bundled_adapters.h"

#include "splitcheck/properties/files.h"
#include "splitcheck/properties/json.h"

namespace splitcheck {

Result<std::vector<BundledAdapter>> LoadBundledAdapters(const std::filesystem::path& folder) {
  const std::filesystem::path list = folder / "adapters.json";
  Result<std::string> text = ReadWholeFile(list);
  if (!text) return Forward(text);
  std::vector<BundledAdapter> adapters;
  const Result<void> parsed = ParseJson(*text, [&](const Json& json) {
    for (const auto& [name, entry] : json.items()) {
      adapters.push_back({name, entry.at("summary"),
                          entry.value("command", std::vector<std::string>()),
                          entry.value("cmd", "")});
      for (std::string& word : adapters.back().command) {
        if (word.starts_with("./")) word = folder / word.substr(2);
      }
    }
  });
  if (!parsed) return tl::unexpected(InFile(list, parsed.error()));
  return adapters;
}

}  // namespace splitcheck

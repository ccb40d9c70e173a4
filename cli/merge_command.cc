#include "cli/report_flags.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/render.h"

namespace splitcheck::cli {
namespace {

class Merge {
 public:
  void Declare(CLI::App& command) {
    AddPositionals(command, "REPORT", paths_,
                   "What `check --shard K/N --json` printed, for every K");
    reports_.Declare(command);
  }

  Result<Exit> Run() const {
    if (auto safe = reports_.CheckNoneIs(paths_); !safe) return Forward(safe);
    std::vector<Report> shards;
    for (const std::filesystem::path& path : paths_) {
      Result<std::string> text = ReadWholeFile(path);
      if (!text) return Forward(text);
      Result<Report> shard = ParseReport(*text);
      if (!shard) return tl::unexpected(InFile(path, shard.error()));
      shards.push_back(std::move(*shard));
    }
    return MergeShards(shards).and_then([&](const Report& all) { return reports_.Publish(all); });
  }

 private:
  std::vector<std::filesystem::path> paths_;
  ReportFlags reports_;
};

}  // namespace

void AddMerge(CLI::App& root) {
  AddCommand<Merge>(root, "merge", "Join the reports of a sharded check into one",
                    "splitcheck merge shard-*.json --html report.html");
}

}  // namespace splitcheck::cli

#include "cli/report_flags.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/render.h"

namespace splitcheck::cli {
namespace {

class Merge {
 public:
  void Declare(Command command) {
    command.Positionals("REPORT", paths_, "What `check --shard K/N --json` printed, for every K");
    reports_.Declare(command);
  }

  Result<Exit> Run() const {
    const std::vector<std::filesystem::path> inputs(paths_.begin(), paths_.end());
    if (auto safe = reports_.CheckNoneIs(inputs); !safe) return Forward(safe);
    std::vector<Report> shards;
    for (const std::string& path : paths_) {
      Result<std::string> text = ReadWholeFile(path);
      if (!text) return Forward(text);
      Result<Report> shard = ParseReport(*text);
      if (!shard) return tl::unexpected(InFile(path, shard.error()));
      shards.push_back(std::move(*shard));
    }
    return MergeShards(shards).and_then([&](const Report& all) { return reports_.Publish(all); });
  }

 private:
  std::vector<std::string> paths_;
  ReportFlags reports_;
};

}  // namespace

void AddMerge(Command root) {
  root.Add<Merge>("merge", "Join the reports of a sharded check into one",
                  "splitcheck merge shard-*.json --html report.html");
}

}  // namespace splitcheck::cli

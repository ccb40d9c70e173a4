// dmlc's InputSplit, which XGBoost and MXNet read their data with.
//
//   dmlc_adapter [--gtest_...]                         runs the suites below
//   dmlc_adapter text|files|recordio|indexed_recordio  serves that reader as an adapter
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "splitcheck/gtest.h"
#include "splitcheck/properties/process_subject.h"
// After GoogleTest, since it defines short macros such as CHECK.
#include "read_part.h"

namespace {

using splitcheck::Part;
using splitcheck::Records;
using splitcheck::SettingValues;
using std::filesystem::path;

// Changes the working directory while it lives.
class InFolder {
 public:
  explicit InFolder(const path& folder) { std::filesystem::current_path(folder); }
  InFolder(const InFolder&) = delete;
  InFolder& operator=(const InFolder&) = delete;
  ~InFolder() { std::filesystem::current_path(before_); }

 private:
  path before_ = std::filesystem::current_path();
};

Records Read(const std::vector<path>& files, const std::string& type, Part part,
             const SettingValues& settings) {
  if (std::ranges::all_of(files, [](const path& file) { return is_empty(file); })) {
    throw splitcheck::Refusal("only empty files, which it does not count as files");
  }
  // For a name with a folder, dmlc lists that folder, and fails if another case's file goes then.
  const path folder = files.front().parent_path();
  const InFolder in_folder(folder);
  std::string uri;
  for (const path& file : files) {
    uri += (uri.empty() ? "" : ";") + file.lexically_relative(folder).string();
  }
  return dmlc_part::Read(uri, type, static_cast<unsigned>(part.index),
                         static_cast<unsigned>(part.count), settings.Text("access").value_or(""));
}

// dmlc's own parsers skip empty records. A caller of NextRecord may not.
Records ReadFiles(const std::vector<path>& files, Part part, const SettingValues& settings) {
  Records lines = Read(files, "text", part, settings);
  if (settings.Flag("skip_empty")) std::erase(lines, "");
  return lines;
}

Records ReadText(const path& file, Part part, const SettingValues& settings) {
  return ReadFiles({file}, part, settings);
}

Records ReadRecordIo(const path& file, Part part, const SettingValues& settings) {
  return Read({file}, "recordio", part, settings);
}

Records ReadIndexed(const path& file, Part part, const SettingValues& settings) {
  return Read({file}, "indexed_recordio", part, settings);
}

void WriteRecordIo(const path& file, const std::vector<Records>& blocks) {
  const std::unique_ptr<dmlc::Stream> output(dmlc::Stream::Create(file.c_str(), "w"));
  dmlc::RecordIOWriter writer(output.get());
  for (const Records& block : blocks) {
    for (const std::string& record : block) writer.WriteRecord(record);
  }
}

splitcheck::Capabilities Lines(const std::string& name) {
  return {.name = name + " " DMLC_RELEASE,
          .dialect = {.line_ends = splitcheck::LineEnds{},
                      .terminator = splitcheck::Terminator::kStrip,
                      .bom = splitcheck::Bom::kKeep,
                      .empty_lines = splitcheck::EmptyLines::kDrop,
                      .bytes = splitcheck::Bytes::kAny},
          .settings = {{"access", {R"("records")", R"("second_pass")", R"("reset")"}, false},
                       {"skip_empty", {"true", "false"}}}};
}

splitcheck::Capabilities RecordIo(const std::string& name) {
  return {.name = name + " " DMLC_RELEASE,
          .dialect = {.bytes = splitcheck::Bytes::kAny},
          .settings = {{"access",
                        {R"("records")", R"("chunks")", R"("second_pass")", R"("reset")"},
                        false}},
          .suffix = ".rec"};
}

SPLITCHECK_SUITE(Text, ReadText, Lines("dmlc"));
SPLITCHECK_SUITE(Files, ReadFiles, Lines("dmlc-files"));
SPLITCHECK_SUITE(RecordIo, ReadRecordIo, WriteRecordIo, RecordIo("dmlc-recordio"));
SPLITCHECK_SUITE(Indexed, ReadIndexed, WriteRecordIo, RecordIo("dmlc-indexed"));

std::unique_ptr<splitcheck::Subject> SubjectNamed(std::string_view name) {
  using splitcheck::MakeSubject;
  if (name == "text") return MakeSubject(ReadText, Lines("dmlc"));
  if (name == "files") return MakeSubject(ReadFiles, Lines("dmlc-files"));
  if (name == "recordio")
    return MakeSubject(ReadRecordIo, WriteRecordIo, RecordIo("dmlc-recordio"));
  if (name == "indexed_recordio") {
    return MakeSubject(ReadIndexed, WriteRecordIo, RecordIo("dmlc-indexed"));
  }
  return nullptr;
}

}  // namespace

int main(int argc, char** argv) {
  // Each split has buffers of 8 MiB. To take them from the system anew costs most of a read.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  mallopt(M_ARENA_MAX, 1);
  if (const auto subject = SubjectNamed(argc == 2 ? argv[1] : "")) {
    splitcheck::ServeAdapter(*subject, STDIN_FILENO, STDOUT_FILENO);
    return 0;
  }
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}

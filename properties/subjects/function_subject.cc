#include "splitcheck/properties/function_subject.h"

#include <fmt/core.h>

#include <algorithm>

#include "splitcheck/properties/cancellation.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/json.h"

namespace splitcheck {
namespace {

namespace fs = std::filesystem;

// The test is wrong, and not the reader. It is no std::exception, so a reader lets it through.
struct Broken {
  std::string why;
};

template <typename T>
T ValueOrBroken(Result<T> result) {
  if (!result) throw Broken{result.error().message};
  return std::move(*result);
}

template <typename IsWanted>
Json ValueOf(const Settings& values, std::string_view name, const char* wanted,
             IsWanted is_wanted) {
  const Setting* setting = values.Find(name);
  if (setting == nullptr) throw Broken{fmt::format("the setting '{}' is not declared", name)};
  Json value = Json::parse(setting->text);
  if (is_wanted(value)) return value;
  throw Broken{fmt::format("the setting '{}' is {}, which is not {}", name, setting->text, wanted)};
}

// What `can` declares that the functions cannot do. Empty if there is nothing.
std::string Contradiction(const internal::ReadFunction& read, bool has_writer,
                          const Capabilities& can) {
  if (can.drive.given && can.drive != read.drive) {
    return fmt::format("`drive` says {}, but the function's parameters say {}", Name(can.drive),
                       Name(read.drive));
  }
  if (can.several_files && !read.takes_files) {
    return "`several_files` needs a function of (std::vector<std::filesystem::path>, Part)";
  }
  if (can.writes && !has_writer) return "`writes` needs a writer, after the reader";
  if ((can.empty_chunks || can.whole_characters) && read.drive != Drive::kChunks) {
    return "`empty_chunks` and `whole_characters` need a function of chunks";
  }
  return "";
}

// Turns what `function` throws into an outcome.
template <typename AnyReply, typename Function>
void Run(AnyReply& reply, const Function& function) {
  const auto end = [&](Outcome outcome, std::string message) {
    reply.outcome = outcome;
    reply.message = std::move(message);
  };
  try {
    function();
  } catch (const Broken& broken) {
    end(Outcome::kBroken, broken.why);
  } catch (const Refusal& refusal) {
    end(Outcome::kRefused, refusal.what());
  } catch (const std::exception& error) {
    end(Outcome::kError, error.what());
  } catch (...) {
    end(Outcome::kError, "it threw something that is not a std::exception");
  }
}

class FunctionSubject final : public Subject {
 public:
  FunctionSubject(internal::ReadFunction read, internal::WriteFunction write, Capabilities can)
      : mistake_(Contradiction(read, write != nullptr, can)),
        read_(std::move(read)),
        write_(std::move(write)),
        can_(std::move(can)) {
    if (can_.name.empty()) can_.name = "reader";
    can_.drive = read_.drive;
    can_.short_reads = read_.takes_source;
    can_.several_files = read_.takes_files;
    can_.writes = write_ != nullptr;
    // The function has no way to take or give these, so checking them would prove nothing.
    can_.offsets = can_.digests = can_.resume = can_.dynamic_split = false;
    std::erase_if(can_.settings, [&](const OwnSetting& setting) {
      const auto is_json = [](const std::string& text) { return Json::accept(text); };
      if (!setting.values.empty() && std::ranges::all_of(setting.values, is_json)) return false;
      mistake_ = fmt::format(R"x(the setting '{}' needs values in JSON, such as "1" or R"("a")")x",
                             setting.name);
      return true;
    });
  }

  const Capabilities& capabilities() const override { return can_; }

  void Read(const Request& request, Reply& reply) override {
    if (!mistake_.empty()) return reply.End(Outcome::kBroken, mistake_);
    internal::Arguments arguments{request, ToReadOptions(*request.options),
                                  SettingValues(can_.AllSettings(request.settings))};
    const auto read_split = [&] {
      if (IsCancelled(request.file->decoded_size())) return reply.End(Outcome::kStopped, "");
      for (const std::string& record : read_.call(arguments)) reply.records.Add(record);
      reply.EndSplit();
    };
    Run(reply, [&] {
      if (can_.drive == Drive::kChunks) {
        reply.splits_hidden = true;
        read_split();
      } else if (can_.drive == Drive::kCount) {
        Part& part = arguments.part;
        for (part.count = request.amount.value_or(1); part.index < part.count; ++part.index) {
          read_split();
        }
      } else {
        for (const Range range : request.ranges) {
          arguments.range = range;
          read_split();
        }
      }
    });
  }

  WriteReply Write(const WrittenRecords& records, const Settings& settings) override {
    if (!mistake_.empty()) return {Outcome::kBroken, mistake_};
    if (!write_) return Subject::Write(records, settings);
    WriteReply reply;
    fs::path path;
    Run(reply, [&] {
      path = ValueOrBroken(ScratchPath(can_.suffix));
      write_(path, records.blocks, SettingValues(can_.AllSettings(&settings)));
      reply.bytes = ValueOrBroken(ReadWholeFile(path));
    });
    std::error_code ignored;
    fs::remove(path, ignored);
    return reply;
  }

 private:
  std::string mistake_;
  internal::ReadFunction read_;
  internal::WriteFunction write_;
  Capabilities can_;
};

}  // namespace

std::optional<std::string> SettingValues::Text(std::string_view name) const {
  const Json value = ValueOf(values_, name, "text or null",
                             [](const Json& one) { return one.is_string() || one.is_null(); });
  return value.is_null() ? std::nullopt : std::optional(value.get<std::string>());
}

std::int64_t SettingValues::Number(std::string_view name) const {
  return ValueOf(values_, name, "a whole number", std::mem_fn(&Json::is_number_integer));
}

bool SettingValues::Flag(std::string_view name) const {
  return ValueOf(values_, name, "true or false", std::mem_fn(&Json::is_boolean));
}

namespace internal {

fs::path Arguments::Get(Tag<fs::path> /*tag*/) const { return ValueOrBroken(request.file->Path()); }

std::vector<fs::path> Arguments::Get(Tag<std::vector<fs::path>> /*tag*/) const {
  if (request.files.empty()) return {Get(Tag<fs::path>())};
  std::vector<fs::path> paths;
  for (const StoredFile* file : request.files) paths.push_back(ValueOrBroken(file->Path()));
  return paths;
}

std::unique_ptr<Subject> MakeFunctionSubject(ReadFunction read, WriteFunction write,
                                             Capabilities capabilities) {
  return std::make_unique<FunctionSubject>(std::move(read), std::move(write),
                                           std::move(capabilities));
}

}  // namespace internal
}  // namespace splitcheck

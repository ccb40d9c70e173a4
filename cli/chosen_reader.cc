#include "cli/chosen_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.h"
#include "properties/mutants/mutants.h"
#include "splitcheck/properties/bundled_adapters.h"
#include "splitcheck/properties/leftovers.h"
#include "splitcheck/properties/process_subject.h"
#include "splitcheck/properties/reference_subject.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck::cli {
namespace {

constexpr std::string_view kReference = "reference";
// A JVM engine on a busy machine needs most of a minute to say hello.
constexpr std::chrono::duration<double> kEngineStart = std::chrono::minutes(2);

Result<std::vector<BundledAdapter>> Adapters() { return LoadBundledAdapters(AdaptersFolder()); }

Result<SubjectFactory> FactoryFor(const BundledAdapter& adapter, const ProcessLimits& limits) {
  AdoptOrphans();
  if (!adapter.command.empty()) return [=] { return StartAdapter(adapter.command, limits); };
  // The template is checked now, since a mistake in it is the user's and not the reader's.
  if (auto checked = MakeCommandSubject(adapter.command_template, limits); !checked) {
    return Forward(checked);
  }
  return [=] { return MakeCommandSubject(adapter.command_template, limits); };
}

class UnstartedSubject final : public Subject {
 public:
  explicit UnstartedSubject(std::string why) : why_(std::move(why)) {}

  const Capabilities& capabilities() const override { return capabilities_; }
  void Read(const Request&, Reply& reply) override {
    reply.End(StopOnSignals().stop_requested() ? Outcome::kStopped : Outcome::kBroken, why_);
  }

 private:
  std::string why_;
  Capabilities capabilities_{.options = {kOptions.begin(), kOptions.end()},
                             .codecs = {kCodecs.begin(), kCodecs.end()}};
};

}  // namespace

void ChosenReader::Declare(CLI::App& command) {
  AddValue(command, "--timeout", "TIME", timeout_, ParseDuration,
           "For each request, before scaling to the reader's speed (5s)");
  command.option_defaults()->group(
      "The reader: `-- ADAPTER...` at the end, or one of these, or else the reference reader");
  AddValue(
      command, "--reader", "NAME", name_, ParseText,
      "A bundled adapter, which takes any words after --, or faulty reader; `list` names them");
  AddValue(command, "--cmd", "TEMPLATE", command_template_, ParseText,
           "A command that prints one split: {path} with {k} and {n}, or {start} and {length}");
  AddTrailing(command, adapter_);
}

bool ChosenReader::is_reference() const {
  return adapter_.empty() && !command_template_ &&
         name_.value_or(std::string(kReference)) == kReference;
}

bool ChosenReader::is_bundled() const { return !Program().value_or(BundledAdapter()).name.empty(); }

bool ChosenReader::is_adapter() const {
  return !Program().value_or(BundledAdapter()).command.empty();
}

Result<SubjectFactory> ChosenReader::Factory() const {
  auto too_many = BadArgument("give only one of --reader, --cmd and `-- ADAPTER`");
  if (command_template_ && (name_ || !adapter_.empty())) return too_many;
  if (name_ && !adapter_.empty() && (name_ == kReference || FindTestReader(*name_) != nullptr))
    return too_many;
  if (is_reference()) return [] { return MakeReferenceSubject(); };
  ProcessLimits limits{.stop = StopOnSignals()};
  if (timeout_) limits.timeout = *timeout_;
  limits.start_timeout = std::max(limits.start_timeout, limits.timeout);
  if (const TestReader* reader = name_ ? FindTestReader(*name_) : nullptr) {
    return [=] { return reader->Make(); };
  }
  Result<BundledAdapter> program = Program();
  if (!program) return Forward(program);
  if (program->command.empty() && !adapter_.empty()) return too_many;
  if (name_) limits.start_timeout = std::max(limits.start_timeout, kEngineStart);
  return FactoryFor(*program, limits);
}

Result<BundledAdapter> ChosenReader::Program() const {
  if (!name_ || name_ == kReference || FindTestReader(*name_) != nullptr) {
    return BundledAdapter{.command = adapter_, .command_template = command_template_.value_or("")};
  }
  Result<std::vector<BundledAdapter>> adapters = Adapters();
  if (!adapters) return Forward(adapters);
  const auto adapter = std::ranges::find(*adapters, *name_, &BundledAdapter::name);
  if (adapter == adapters->end()) {
    return BadArgument("there is no reader '" + *name_ + "'; `check --reader list` names them");
  }
  if (!adapter->command.empty()) {
    adapter->command.insert(adapter->command.end(), adapter_.begin(), adapter_.end());
  }
  return *adapter;
}

Result<std::unique_ptr<Subject>> ChosenReader::Start() const {
  return Factory().map([](const SubjectFactory& make) -> std::unique_ptr<Subject> {
    Result<std::unique_ptr<Subject>> subject = make();
    if (subject) return std::move(*subject);
    return std::make_unique<UnstartedSubject>(subject.error().message);
  });
}

std::string ChosenReader::ReplayCommand(const std::filesystem::path& saved) const {
  std::vector<std::string> words;
  if (timeout_) words.insert(words.end(), {"--timeout", fmt::format("{:g}s", timeout_->count())});
  if (name_) words.insert(words.end(), {"--reader", *name_});
  if (command_template_) words.insert(words.end(), {"--cmd", *command_template_});
  if (!adapter_.empty()) words.emplace_back("--");
  words.insert(words.end(), adapter_.begin(), adapter_.end());
  return CommandToReplay(saved, words);
}

std::filesystem::path AdaptersFolder() {
  const std::filesystem::path bin = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  return (bin / SPLITCHECK_ADAPTERS).lexically_normal();
}

Result<std::string> ListReaders() {
  Result<std::vector<BundledAdapter>> adapters = Adapters();
  if (!adapters) return Forward(adapters);
  std::string text = "Engines:\n";
  const auto add = [&](std::string_view name, std::string_view summary) {
    text += fmt::format("  {:<32} {}\n", name, summary);
  };
  for (const BundledAdapter& adapter : *adapters) add(adapter.name, adapter.summary);
  text += "Right readers:\n";
  add(kReference, "This project's reader");
  for (const bool faulty : {false, true}) {
    if (faulty) text += "Faulty readers:\n";
    for (const TestReader& reader : TestReaders()) {
      if (reader.faulty == faulty) add(reader.name, reader.summary);
    }
  }
  return text;
}

}  // namespace splitcheck::cli

#include <algorithm>
#include <iterator>

#include "file_run.h"
#include "privacy.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/formats.h"
#include "splitcheck/properties/real_files.h"
#include "splitcheck/properties/slow_answers.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck {
namespace {

constexpr std::uint64_t kMostCutsInFile = 10'000'000;

// The model applies only at the first values of the settings that may change the records.
bool HasModel(const Capabilities& can, const Format& format) {
  return std::ranges::none_of(can.settings, [&](const OwnSetting& setting) {
    return setting.changes_records && format.space().pins.settings.Find(setting.name) != nullptr;
  });
}

Result<std::unique_ptr<Format>> FormatFor(Subject& subject, const FileCheck& check) {
  const Capabilities& can = subject.capabilities();
  Result<void> usable = Validate(check.options).and_then([&] {
    return CheckDeclared(can, ToSettings(check.options));
  });
  if (!usable) return Forward(usable);
  // The file's options are left unpinned, so that a case keeps only those that it needs.
  Pins pins{.settings = check.pins.settings};
  std::ranges::copy_if(check.pins.names, std::back_inserter(pins.names),
                       [&](const std::string& name) {
                         return FindOption(name) == nullptr ||
                                std::ranges::count(can.settings, name, &OwnSetting::name) != 0;
                       });
  Result<std::unique_ptr<Format>> opaque = ChooseOpaqueFormat(subject, pins);
  if (!opaque || check.opaque || ImpliesOpaque(can) || !HasModel(can, **opaque)) return opaque;
  return ChooseFormat(subject, pins);
}

Result<std::unique_ptr<RealFile>> Open(const FileCheck& check, const Capabilities& can) {
  const Codec codec = check.options.codec;
  // A reader of text must not take a plain file for a compressed one by its name.
  const bool misnamed =
      !check.opaque && codec == Codec::kNone &&
      (CodecOfFileName(check.path.filename().native()) != codec || !check.path.has_extension());
  const std::string suffix = can.suffix.empty() && misnamed ? ".txt" : can.suffix;
  Result<std::unique_ptr<RealFile>> file = RealFile::Open(check.path, codec, suffix, check.stop);
  if (!file) return file;
  const std::uint64_t size = (*file)->stored().size();
  const auto over_limit = [&](const char* why) {
    return tl::unexpected(InFile(check.path, {ErrorCause::kOverLimit, 0, why}));
  };
  if (DriverOf(can.drive).traits.one_pass && size > kLargestFedFile) {
    return over_limit("a reader of chunks is sent the whole file, which may have up to 256 MiB");
  }
  if (size / check.split_size.value_or(size + 1) > kMostCutsInFile) {
    return over_limit("that split size makes more than the limit of 10 million splits");
  }
  return file;
}

Result<Report> ReportOfUnusable(const Capabilities& can, const Error& error,
                                const std::stop_token& stop) {
  Report report{.subject = can.name, .interrupted = stop.stop_requested(), .capabilities = can};
  if (report.interrupted) return report;
  if (error.cause == ErrorCause::kBrokenSubject) {
    report.broken = error.message;
  } else if (error.cause == ErrorCause::kUnsupported) {
    report.untested = error.message;
  } else {
    return tl::unexpected(error);
  }
  return report;
}

}  // namespace

bool ImpliesOpaque(const Capabilities& can) { return can.writes || !can.grammar.empty(); }

Result<Report> CheckFile(Subject& subject, FileCheck check) {
  const Capabilities& can = subject.capabilities();
  // A name that the subject has for a setting of its own is no option of the file's.
  for (const Option option : kOptions) {
    if (std::ranges::count(can.settings, Name(option), &OwnSetting::name) != 0) {
      CopyOption(option, {}, check.options);
    }
  }
  SlowAnswerCounter probed(subject);
  Result<std::unique_ptr<Format>> format = FormatFor(probed, check);
  if (!format) return ReportOfUnusable(can, format.error(), check.stop);
  const std::optional<Dialect> dialect = (*format)->DialectOf({});
  check.opaque = !dialect;
  const std::vector<Failure> of_probe = (*format)->TakeFailures();
  Checker checker(subject, std::move(*format));
  Result<std::unique_ptr<RealFile>> file = Open(check, can);
  if (!file && file.error().cause != ErrorCause::kBrokenSubject) return Forward(file);
  if (!file) return ReportOfUnusable(can, file.error(), check.stop);

  Triage triage({.known = check.known,
                 .on_shrunk =
                     [&](Checker& own, Finding& finding) {
                       if (!finding.is_private || !dialect) return;
                       Scrub(own, (*file)->content(), check.known, check.stop, finding);
                     },
                 .on_finding = check.on_finding,
                 .on_progress =
                     [&](Report so_far) {
                       Redact(so_far, {}, {});
                       if (check.on_progress) check.on_progress(so_far);
                     },
                 .stop = check.stop});
  triage.Describe(checker.format());
  triage.EditReport([&](Report& report) { report.slow_answers += probed.count(); });
  FileRun run(checker, triage, **file, check);
  Result<void> valid;
  if (dialect) {
    valid = CheckText(run, *dialect);
  } else if (!run.Ended()) {
    CheckOpaque(run);
  }
  // A file that has changed explains whatever else went wrong.
  Result<std::set<std::string>> messages = run.Finish();
  if (!messages || !valid) {
    return tl::unexpected(InFile(check.path, messages ? valid.error() : messages.error()));
  }

  for (const Failure& failure : of_probe)
    triage.Add(checker, {.failure = failure, .stage = "probe"});
  triage.ShrinkRest(checker);
  Report report = triage.Finish();
  Redact(report, std::move(*messages), check.out);
  return report;
}

}  // namespace splitcheck

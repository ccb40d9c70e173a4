#include <algorithm>
#include <array>

#include "fuzz/targets/raw.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/formats.h"
#include "splitcheck/properties/legible.h"
#include "splitcheck/properties/protocol.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/shell_words.h"

namespace splitcheck::fuzz {
namespace {

bool IsPrintable(std::string_view text) {
  return std::ranges::all_of(
      text, [](char byte) { return byte == '\n' || (byte >= ' ' && byte <= '~'); });
}

}  // namespace

std::optional<std::string> CheckStoredJson(std::string_view input) {
  if (input.find("repeat") != input.npos && HasDigits(input, 5)) return std::nullopt;
  if (const Result<SavedCase> saved = ParseCase(input)) {
    const Result<SavedCase> again = ParseCase(FormatCase(*saved));
    if (!again || again->value != saved->value || again->note != saved->note) {
      return "a case changes when it is saved again";
    }
  }
  if (const Result<KnownFailures> known = KnownFailures::Parse(input)) {
    const auto rule = known->Match({.failing = {.content = std::string(input)}});
    if (rule && *rule >= known->rules().size()) return "a failure matches a rule that is not there";
  }
  if (const Result<Report> report = ParseReport(input)) {
    const std::string json = RenderJson(*report);
    if (ParseReport(json).map(RenderJson).value_or("") != json)
      return "a report changes when it is saved again";
    if (!IsLegible(RenderText(*report) + RenderText(*report, 40) + RenderJunit(*report) +
                   RenderHtml(*report))) {
      return "a report holds a character that must be escaped";
    }
  }
  return std::nullopt;
}

std::optional<std::string> CheckArguments(std::string_view input) {
  const std::string bytes(input);
  if (Unescape(Escape(input)) != bytes) return "escaping does not come back";
  if (FromHex(ToHex(input)) != bytes) return "hex does not come back";
  if (!IsPrintable(Quote(input) + Printable(input))) return "quoted bytes are not printable";
  if (!IsLegible(Legible(input) + BothEnds(input, 40) + Around(input, input.size() / 2, 30))) {
    return "shown bytes are not legible";
  }
  if (const auto size = ParseSize(input); size && ParseSize(std::to_string(*size)) != *size) {
    return "a size does not come back";
  }
  if (const auto time = ParseDuration(input); time && !(time->count() > 0))
    return "a duration is not positive";
  for (const OptionSpec& option : AllOptions()) {
    Settings parsed;
    Settings again;
    if (!SetOption(option, input, parsed) || parsed.empty()) continue;
    if (!SetOption(option, parsed.begin()->ToString(), again) || again != parsed) {
      return "an option does not come back";
    }
  }
  if (const auto words = SplitWords(input)) {
    const std::string line = JoinWords(*words);
    if (!IsPrintable(line)) return "a command line is not printable";
    // Other bytes are joined with $'...', which a template does not take.
    const bool plain = IsPrintable(input) && input.find('\n') == std::string_view::npos;
    if (plain && !words->empty() && SplitWords(line) != *words) return "words do not come back";
  }
  return std::nullopt;
}

std::optional<std::string> CheckAdapterLine(std::string_view input) {
  if (const Result<Capabilities> hello = ParseHello(input)) {
    const std::string line = FormatHello(*hello);
    if (ParseHello(line).map(FormatHello).value_or("") != line)
      return "a first line does not come back";
  }
  static ReplyParser parser;
  constexpr std::array kRanges = {Range{0, 1}, Range{1, 1}};
  const std::array requests = {Request{.ranges = kRanges}, Request{.digests = true}};
  for (const auto asked : {std::span(requests).subspan(0, 1), std::span(requests).subspan(1),
                           std::span(requests).subspan(0, 2)}) {
    std::vector<Reply> replies(asked.size());
    if (!parser.Parse(input, asked, replies)) continue;
    for (std::size_t i = 0; i < asked.size(); ++i) {
      const Reply& reply = replies[i];
      if (reply.outcome != Outcome::kOk) continue;
      const bool splits_fit = asked[i].ranges.empty() || reply.splits_hidden ||
                              reply.split_ends.size() == kRanges.size();
      const std::size_t records = reply.split_ends.empty() ? 0 : reply.split_ends.back();
      if (!splits_fit || records != reply.records.size() ||
          (!reply.offsets.empty() && reply.offsets.size() != records)) {
        return "a reply that does not add up was accepted";
      }
    }
  }
  return std::nullopt;
}

}  // namespace splitcheck::fuzz

#include "splitcheck/properties/conditions.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/case_json.h"
#include "splitcheck/properties/formats.h"
#include "splitcheck/properties/splitting.h"

namespace splitcheck {
namespace {

using Test = std::function<bool(const Failure&)>;

// Patterns match bytes, and `.` matches any.
std::shared_ptr<const RE2> Compile(const std::string& text) {
  RE2::Options options(RE2::Latin1);
  options.set_dot_nl(true);
  options.set_log_errors(false);
  return std::make_shared<const RE2>(text, options);
}

std::shared_ptr<const RE2> CompileOrThrow(const std::string& text) {
  auto pattern = Compile(text);
  if (!pattern->ok()) throw std::invalid_argument("bad pattern: " + pattern->error());
  return pattern;
}

// A pattern in which `{delimiter}`, `{escape}` and `{quote}` stand for the case's own.
class Pattern {
 public:
  Pattern(std::string text, int format)
      : text_(std::move(text)), format_(format), plain_(CompileOrThrow(WithOptions({}))) {}

  std::shared_ptr<const RE2> For(const Settings& options) const {
    if (options.empty()) return plain_;
    const std::string own = WithOptions(options);
    return own == plain_->pattern() ? plain_ : Compile(own);
  }

 private:
  std::string WithOptions(const Settings& options) const {
    std::string text = text_;
    for (const auto& [option, unset] : {std::pair("delimiter", R"(\r\n|\r|\n)"),
                                        {"escape", R"([^\x00-\xff])"},
                                        {"quote", "\""}}) {
      const std::string name = '{' + std::string(option) + '}';
      if (format_ == 1 && name == "{quote}") continue;
      const Setting* set = options.Find(option);
      std::string bytes;
      for (const char& byte : set != nullptr ? set->text : "") bytes += "\\x" + ToHex({&byte, 1});
      const std::string group = "(?:" + (set != nullptr ? bytes : unset) + ')';
      for (std::size_t at = text.find(name); at != std::string::npos; at = text.find(name, at)) {
        text.replace(at, name.size(), group);
      }
    }
    return text;
  }

  std::string text_;
  int format_;
  std::shared_ptr<const RE2> plain_;
};

Test ContentTest(const Pattern& pattern) {
  return [=](const Failure& failure) {
    return RE2::PartialMatch(failure.failing.content, *pattern.For(failure.failing.options));
  };
}

// Offsets into the content. Those of a compressed file's cuts are not known.
std::vector<std::uint64_t> ContentCuts(const Case& test_case) {
  if (test_case.codec() != Codec::kNone) return {};
  return CutsOf(test_case.splitting, test_case.content.size());
}

// `before` and `after` must hold at one cut or, with `every`, at one multiple of it.
Test PlaceTest(const Json& rule, int format) {
  // All the places share this many bytes, so that a file with many costs no more.
  constexpr std::size_t kBytesInSight = std::size_t{16} << 20;
  const auto text_of = [&](const char* key) {
    return rule.contains(key) ? ReadField(rule, key, TextFromJson) : "";
  };
  const auto side = [&](const char* key, const char* end) {
    const std::string text = text_of(key);
    Pattern(text, format).For({});  // A fault in it must not be mended by the brackets.
    return Pattern("(?:" + text + ')' + end, format);
  };
  const std::uint64_t every = rule.contains("every") ? ReadField(rule, "every", CountFromJson) : 0;
  if (rule.contains("every") && every == 0) throw std::invalid_argument("every: it is 0");
  const std::string left_text = text_of("before");
  const bool at_line_end = left_text.ends_with("{delimiter}") ||
                           left_text.ends_with("{delimiter})?") ||
                           text_of("after").starts_with("{delimiter}");
  return [before = side("before", "$"), after = side("after", ""), every,
          at_line_end](const Failure& failure) {
    const Case& failing = failure.failing;
    const std::string_view content = failing.content;
    const std::vector<std::uint64_t> places =
        every != 0 ? CutsOf(SplitSize{every}, content.size()) : ContentCuts(failing);
    if (places.empty()) return false;
    const std::size_t sight = std::max<std::size_t>(kBytesInSight / places.size(), 16);
    const auto left = before.For(failing.options);
    const auto right = after.For(failing.options);
    return std::ranges::any_of(places, [&](std::size_t at) {
      // Half of a CRLF is no line end.
      if (at_line_end && content.substr(at - 1, 2) == "\r\n" &&
          failing.options.Find("delimiter") == nullptr)
        return false;
      return right->Match({content.data(), content.size()}, at,
                          std::min(at + sight, content.size()), RE2::ANCHOR_START, nullptr, 0) &&
             left->Match({content.data(), at}, at - std::min(at, sight), at, RE2::UNANCHORED,
                         nullptr, 0);
    });
  };
}

Json AsList(const Json& json) { return json.is_array() ? json : Json::array({json}); }

template <typename Enum>
Test OneOfTest(const Json& json, Enum (*parse)(const Json&), Enum Failure::* member) {
  std::vector<Enum> allowed;
  for (const Json& name : AsList(json)) allowed.push_back(parse(name));
  return [=](const Failure& failure) { return std::ranges::count(allowed, failure.*member) != 0; };
}

Test OptionTest(const std::string& name, const Json& wanted) {
  if (FindOption(name) == nullptr) throw std::invalid_argument("unknown option " + Shown(name));
  if (wanted.is_boolean()) {
    return [=, set = wanted.get<bool>()](const Failure& failure) {
      return (failure.failing.options.Find(name) != nullptr) == set;
    };
  }
  const Pins pins{{name}, OptionsFromJson({{name, wanted}}, BytesAs::kEscapes)};
  return [=](const Failure& failure) { return pins.AreKeptBy(failure.failing); };
}

// Only a setting that is not at its default is in a case.
Test SettingTest(const std::string& name, const Json& wanted) {
  return [=](const Failure& failure) {
    const Setting* set = failure.failing.settings.Find(name);
    if (set == nullptr) return wanted == "default";
    return wanted == "any" || Json::parse(set->text, nullptr, false) == wanted;
  };
}

std::string_view DelimiterOf(const Case& test_case) {
  const Setting* delimiter = test_case.options.Find("delimiter");
  return delimiter != nullptr ? delimiter->text : std::string_view();
}

bool DelimiterFirstByteRecurs(const Case& test_case) {
  const std::string_view delimiter = DelimiterOf(test_case);
  return !delimiter.empty() && delimiter.find(delimiter[0], 1) != std::string::npos;
}

bool HasCutInsideDelimiter(const Case& test_case) {
  const std::string_view delimiter = DelimiterOf(test_case);
  if (delimiter.size() < 2) return false;
  return std::ranges::any_of(ContentCuts(test_case), [&](std::size_t cut) {
    const std::size_t back = std::min(cut, delimiter.size() - 1);
    return std::string_view(test_case.content)
               .substr(cut - back, back + delimiter.size() - 1)
               .find(delimiter) != std::string::npos;
  });
}

bool HasEmptyChunk(const Case& test_case) {
  const auto* cuts = std::get_if<Cuts>(&test_case.splitting);
  return cuts != nullptr && test_case.codec() == Codec::kNone &&
         cuts->at.size() > ContentCuts(test_case).size();
}

// A later line starts with the first, less the blanks at its end.
bool FirstLineRecurs(const Case& test_case) {
  std::string first = test_case.content.substr(0, test_case.content.find_first_of("\r\n"));
  first.erase(first.find_last_not_of(" \t") + 1);
  return !first.empty() && (test_case.content.find('\n' + first) != std::string::npos ||
                            test_case.content.find('\r' + first) != std::string::npos);
}

bool HasEmptyFirstMember(const Case& test_case) {
  return !test_case.layout.member_ends.empty() && test_case.layout.member_ends[0] == 0;
}

template <Handoff::Kind kKind>
bool HasHandoff(const Case& test_case) {
  return test_case.handoff && test_case.handoff->kind == kKind;
}

// What a pattern over the content cannot say.
Test TraitTest(const Json& name) {
  using Trait = std::pair<std::string_view, bool (*)(const Case&)>;
  const std::vector<Trait> traits = {
      {"delimiter_first_byte_recurs", DelimiterFirstByteRecurs},
      {"delimiter_overlaps_itself", [](const Case& c) { return OverlapsItself(DelimiterOf(c)); }},
      {"cut_inside_delimiter", HasCutInsideDelimiter},
      {"first_line_recurs", FirstLineRecurs},
      {"empty_first_member", HasEmptyFirstMember},
      {"several_blocks", [](const Case& c) { return c.layout != Layout{}; }},
      {"several_files", [](const Case& c) { return !c.file_ends.empty(); }},
      {"split", [](const Case& c) { return c.splitting != Splitting(Cuts{}); }},
      {"empty_chunk", HasEmptyChunk},
      {"short_reads", [](const Case& c) { return !c.read_sizes.empty(); }},
      {"past_end", [](const Case& c) { return c.overshoot != 0; }},
      {"hole", [](const Case& c) { return c.hole.has_value(); }},
      {"resume", HasHandoff<Handoff::Kind::kResume>},
      {"dynamic_split", HasHandoff<Handoff::Kind::kDynamicSplit>}};
  std::vector<std::string_view> names;
  names.reserve(traits.size());
  for (const Trait& trait : traits) names.push_back(trait.first);
  const auto holds = traits.at(IndexOfName(name, names)).second;
  return [=](const Failure& failure) { return holds(failure.failing); };
}

std::size_t LongestRecord(const Failure& failure) {
  std::size_t longest = 0;
  for (const std::string& record : failure.expected) longest = std::max(longest, record.size());
  return longest;
}

void AddLeastTests(const Json& rule, std::vector<Test>& tests) {
  using Measure = std::pair<const char*, std::size_t (*)(const Failure&)>;
  const std::array<Measure, 4> measures = {
      {{"min_size", [](const Failure& f) { return f.failing.content.size(); }},
       {"min_records", [](const Failure& f) { return f.expected.size(); }},
       {"min_record_length", LongestRecord},
       {"min_cuts", [](const Failure& f) { return ContentCuts(f.failing).size(); }}}};
  for (const auto& [key, measure] : measures) {
    if (!rule.contains(key)) continue;
    tests.emplace_back([measure, least = ReadField(rule, key, CountFromJson)](const Failure& f) {
      return measure(f) >= least;
    });
  }
}

}  // namespace

bool OverlapsItself(std::string_view delimiter) {
  for (std::size_t length = 1; length < delimiter.size(); ++length) {
    if (delimiter.ends_with(delimiter.substr(0, length))) return true;
  }
  return false;
}

// The cheapest tests come first.
Conditions::Conditions(const Json& rule, int format) {
  RequireOnlyKeys(rule, {"name", "reason", "link", "kind", "oracle", "options", "settings",
                         "traits", "error", "content", "before", "after", "every", "min_size",
                         "min_records", "min_record_length", "min_cuts"});
  if (rule.contains("kind"))
    tests_.push_back(OneOfTest(rule["kind"], KindFromJson, &Failure::kind));
  if (rule.contains("oracle")) {
    tests_.push_back(OneOfTest(rule["oracle"], OracleFromJson, &Failure::oracle));
  }
  for (const auto& [key, test] : {std::pair("options", &OptionTest), {"settings", &SettingTest}}) {
    if (!rule.contains(key)) continue;
    for (const auto& [name, wanted] : ObjectFromJson(rule[key]))
      tests_.push_back(test(name, wanted));
  }
  if (rule.contains("traits")) {
    for (const Json& name : ListFromJson(rule["traits"])) tests_.push_back(TraitTest(name));
  }
  AddLeastTests(rule, tests_);
  if (rule.contains("error")) {
    tests_.emplace_back([pattern = CompileOrThrow(rule["error"])](const Failure& failure) {
      return failure.kind <= FailureKind::kError && RE2::PartialMatch(failure.message, *pattern);
    });
  }
  for (const Json& text : AsList(rule.value("content", Json::array()))) {
    tests_.push_back(ContentTest({TextFromJson(text), format}));
  }
  if (rule.contains("before") || rule.contains("after")) {
    tests_.push_back(PlaceTest(rule, format));
  } else if (rule.contains("every")) {
    throw std::invalid_argument(R"("every" needs "before" or "after")");
  }
  if (tests_.empty()) {
    throw std::invalid_argument("a rule with no condition would hide every failure");
  }
}

bool Conditions::Match(const Failure& failure) const {
  return std::ranges::all_of(tests_, [&](const Test& test) { return test(failure); });
}

}  // namespace splitcheck

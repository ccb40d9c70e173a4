#include "splitcheck/properties/known_failures.h"

#include <re2/re2.h>

#include <algorithm>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/case_json.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/formats.h"

namespace splitcheck {
namespace {

constexpr int kFormat = 1;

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

// `{delimiter}` stands for what ends the case's records, and `{escape}` for its escape byte.
std::string WithOptions(std::string text, const Settings& options) {
  for (const auto& [option, unset] :
       {std::pair("delimiter", R"(\r\n|\r|\n)"), {"escape", R"([^\x00-\xff])"}}) {
    const std::string name = '{' + std::string(option) + '}';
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

Test ContentTest(const std::string& text) {
  return [text, plain = CompileOrThrow(WithOptions(text, {}))](const Failure& failure) {
    const std::string own = WithOptions(text, failure.failing.options);
    return RE2::PartialMatch(failure.failing.content,
                             own == plain->pattern() ? *plain : *Compile(own));
  };
}

template <typename Enum>
Test OneOfTest(const Json& json, Enum (*parse)(const Json&), Enum Failure::* member) {
  std::vector<Enum> allowed;
  for (const Json& name : json.is_array() ? json : Json::array({json}))
    allowed.push_back(parse(name));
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

bool DelimiterFirstByteRecurs(const Case& test_case) {
  const Setting* delimiter = test_case.options.Find("delimiter");
  return delimiter != nullptr && delimiter->text.find(delimiter->text[0], 1) != std::string::npos;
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
  const std::array<bool (*)(const Case&), 7> traits = {
      DelimiterFirstByteRecurs,
      FirstLineRecurs,
      HasEmptyFirstMember,
      [](const Case& test_case) { return test_case.layout != Layout{}; },
      [](const Case& test_case) { return test_case.hole.has_value(); },
      HasHandoff<Handoff::Kind::kResume>,
      HasHandoff<Handoff::Kind::kDynamicSplit>};
  const auto holds = traits.at(
      IndexOfName(name, {"delimiter_first_byte_recurs", "first_line_recurs", "empty_first_member",
                         "several_blocks", "hole", "resume", "dynamic_split"}));
  return [=](const Failure& failure) { return holds(failure.failing); };
}

std::vector<Test> TestsFromJson(const Json& rule) {
  RequireOnlyKeys(
      rule, {"name", "reason", "link", "kind", "oracle", "options", "traits", "error", "content"});
  std::vector<Test> tests;
  if (rule.contains("kind")) tests.push_back(OneOfTest(rule["kind"], KindFromJson, &Failure::kind));
  if (rule.contains("oracle")) {
    tests.push_back(OneOfTest(rule["oracle"], OracleFromJson, &Failure::oracle));
  }
  if (rule.contains("options")) {
    for (const auto& [name, wanted] : rule["options"].get_ref<const Json::object_t&>()) {
      tests.push_back(OptionTest(name, wanted));
    }
  }
  if (rule.contains("traits")) {
    for (const Json& name : ListFromJson(rule["traits"])) tests.push_back(TraitTest(name));
  }
  if (rule.contains("error")) {
    tests.emplace_back([pattern = CompileOrThrow(rule["error"])](const Failure& failure) {
      return failure.kind <= FailureKind::kError && RE2::PartialMatch(failure.message, *pattern);
    });
  }
  if (rule.contains("content")) tests.push_back(ContentTest(rule["content"]));
  if (tests.empty())
    throw std::invalid_argument("a rule with no condition would hide every failure");
  return tests;
}

}  // namespace

Result<KnownFailures> KnownFailures::Parse(std::string_view text) {
  KnownFailures known;
  const Result<void> parsed = ParseJson(text, [&](const Json& json) {
    RequireFormat(json, kFormat);
    RequireOnlyKeys(json, {"format", "rules"});
    for (const Json& rule : ListFromJson(json.at("rules"))) {
      known.tests_.push_back(TestsFromJson(rule));
      known.rules_.push_back({rule.at("name").get<std::string>(),
                              rule.at("reason").get<std::string>(), rule.value("link", "")});
    }
  });
  if (!parsed) return BadArgument("not a known-failures file: " + parsed.error().message);
  return known;
}

Result<KnownFailures> KnownFailures::Load(const std::filesystem::path& path) {
  return ReadWholeFile(path).and_then([&](const std::string& text) {
    return Parse(text).map_error([&](const Error& error) { return InFile(path, error); });
  });
}

std::optional<std::size_t> KnownFailures::Match(const Failure& failure) const {
  for (std::size_t i = 0; i < tests_.size(); ++i) {
    if (std::ranges::all_of(tests_[i], [&](const Test& test) { return test(failure); })) return i;
  }
  return std::nullopt;
}

}  // namespace splitcheck

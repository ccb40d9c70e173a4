#include "abnf.h"

#include <fmt/format.h>

#include <map>
#include <span>
#include <utility>

#include "abnf_tokens.h"

namespace splitcheck::grammar {
namespace {

// None uses another, so a grammar that redefines one changes only that one.
const std::map<std::string, std::string_view> kPredefined = {
    {"alpha", "%x41-5A / %x61-7A"},
    {"bit", "%x30-31"},
    {"char", "%x01-7F"},
    {"cr", "%x0D"},
    {"crlf", "%x0D.0A"},
    {"ctl", "%x00-1F / %x7F"},
    {"digit", "%x30-39"},
    {"dquote", "%x22"},
    {"hexdig", "%x30-39 / %x41-46"},
    {"htab", "%x09"},
    {"lf", "%x0A"},
    {"lwsp", "*([%x0D.0A] (%x20 / %x09))"},
    {"octet", "%x00-FF"},
    {"sp", "%x20"},
    {"vchar", "%x21-7E"},
    {"wsp", "%x20 / %x09"},
    {"utf8-tail", "%x80-BF"},
    {"utf8-1", "%x00-7F"},
    {"utf8-2", "%xC2-DF %x80-BF"},
    {"utf8-3", "(%xE0 %xA0-BF / %xE1-EC %x80-BF / %xED %x80-9F / %xEE-EF %x80-BF) %x80-BF"},
    {"utf8-4", "(%xF0 %x90-BF / %xF1-F3 %x80-BF / %xF4 %x80-8F) %x80-BF %x80-BF"}};

class Parser {
 public:
  Result<Rules> Parse(std::span<const Token> tokens) {
    next_ = tokens.data();
    if (next_->type == Token::Type::kEnd) return FailAtLine(1, "the grammar has no rule");
    while (next_->type != Token::Type::kEnd) {
      if (Result<void> parsed = ParseRule(); !parsed) return Forward(parsed);
    }
    for (auto& [key, rule] : by_name_) {
      if (rule.defined || !kPredefined.contains(key)) continue;
      const std::vector<Token> body = *Tokenize(kPredefined.at(key));
      next_ = body.data();
      predefined_ = true;
      const std::vector<Alternative> alternatives = *ParseAlternatives(0);
      rule.alternatives.insert(rule.alternatives.begin(), alternatives.begin(), alternatives.end());
      rule.defined = true;
    }
    const Rule* undefined = nullptr;
    for (const auto& [key, rule] : by_name_) {
      if (!rule.defined && (undefined == nullptr || rule.id < undefined->id)) undefined = &rule;
    }
    if (undefined != nullptr) {
      return FailAtLine(undefined->first_use,
                        fmt::format("rule {} is not defined", rules_.symbols[undefined->id].name));
    }
    for (auto& [key, rule] : by_name_) Define(rule.id, std::move(rule.alternatives));
    return std::move(rules_);
  }

 private:
  struct Rule {
    SymbolId id = 0;
    std::uint32_t first_use = 0;
    bool defined = false;
    std::vector<Alternative> alternatives;
  };

  bool AtRule() const {
    return next_->type == Token::Type::kName &&
           (next_[1].type == Token::Type::kDefine || next_[1].type == Token::Type::kExtend);
  }

  bool AtElement() const {
    return !AtRule() &&
           (next_->type == Token::Type::kName || next_->type == Token::Type::kOpen ||
            next_->type == Token::Type::kRepeat || next_->type == Token::Type::kTerminal ||
            next_->type == Token::Type::kProse);
  }

  std::uint32_t LineOf(const Token& token) const { return predefined_ ? 0 : token.line; }

  SymbolId Add(Symbol symbol, const Token& token) {
    symbol.line = LineOf(token);
    rules_.symbols.push_back(std::move(symbol));
    return rules_.symbols.size() - 1;
  }

  Rule& RuleNamed(const Token& name) {
    const auto [entry, is_new] = by_name_.try_emplace(LowerCase(name.source));
    if (is_new) {
      entry->second.id = rules_.symbols.size();
      entry->second.first_use = name.line;
      rules_.symbols.push_back({.name = std::string(name.source)});
    }
    return entry->second;
  }

  // Makes symbol `id` stand for any of `alternatives`.
  void Define(SymbolId id, std::vector<Alternative> alternatives) {
    Symbol& symbol = rules_.symbols[id];
    // A rule takes over its only expression, except a choice, whose id is on record.
    if (Symbol& only = rules_.symbols[alternatives[0].part];
        alternatives.size() == 1 && only.name.empty() && only.kind != Kind::kChoice) {
      only.name = symbol.name;
      only.line = symbol.line;
      symbol = std::exchange(only, {});
      return;
    }
    symbol.kind = alternatives.size() == 1 ? Kind::kSequence : Kind::kChoice;
    for (Alternative& alternative : alternatives) {
      symbol.parts.push_back(alternative.part);
      alternative.choice = id;
      if (symbol.kind == Kind::kChoice && alternative.line != 0) {
        rules_.alternatives.push_back(std::move(alternative));
      }
    }
  }

  Result<void> ParseRule() {
    if (!AtRule()) {
      return FailAtLine(next_->line, next_->type == Token::Type::kClose
                                         ? fmt::format("{} closes nothing", next_->source)
                                         : "expected a rule, as in: name = elements");
    }
    const Token& name = *next_;
    const bool extends = next_[1].type == Token::Type::kExtend;
    next_ += 2;
    Rule& rule = RuleNamed(name);
    if (!extends && rule.defined) {
      return FailAtLine(name.line, fmt::format("rule {} was defined on line {}; =/ adds to a rule",
                                               name.source, rules_.symbols[rule.id].line));
    }
    if (!extends) rules_.symbols[rule.id].line = name.line;
    rule.defined |= !extends;
    rule_name_ = name.source;
    Result<std::vector<Alternative>> alternatives = ParseAlternatives(0);
    if (!alternatives) return Forward(alternatives);
    rule.alternatives.insert(rule.alternatives.end(), alternatives->begin(), alternatives->end());
    return {};
  }

  Result<std::vector<Alternative>> ParseAlternatives(std::size_t depth) {
    std::vector<Alternative> alternatives;
    while (true) {
      const Token* first = next_;
      std::vector<SymbolId> parts;
      do {
        Result<SymbolId> part = ParseRepetition(depth);
        if (!part) return Forward(part);
        parts.push_back(*part);
      } while (AtElement());
      alternatives.push_back({.part = parts.size() == 1 ? parts[0] : Add({.parts = parts}, *first),
                              .rule = std::string(rule_name_.substr(0, kLongestExcerpt)),
                              .source = Excerpt({first, next_}),
                              .line = LineOf(*first)});
      if (next_->type != Token::Type::kSlash) return alternatives;
      ++next_;
    }
  }

  Result<SymbolId> ParseRepetition(std::size_t depth) {
    if (next_->type != Token::Type::kRepeat) return ParseElement(depth);
    const Token& repeat = *next_++;
    // 0<prose> is how RFC 3986 writes the empty string.
    if (repeat.symbol.most == 0 && next_->type == Token::Type::kProse) return Add({}, *next_++);
    Result<SymbolId> item = ParseElement(depth);
    if (!item) return item;
    Symbol symbol = repeat.symbol;
    symbol.parts = {*item};
    return Add(symbol.most == 0 ? Symbol{} : std::move(symbol), repeat);
  }

  Result<SymbolId> ParseElement(std::size_t depth) {
    if (!AtElement() || next_->type == Token::Type::kRepeat) {
      return FailAtLine(next_[-1].line, fmt::format("expected a name, a string, a value or a "
                                                    "bracket after {}",
                                                    next_[-1].source));
    }
    const Token& token = *next_++;
    if (token.type == Token::Type::kName) return RuleNamed(token).id;
    if (token.type == Token::Type::kTerminal) return Add(token.symbol, token);
    if (token.type == Token::Type::kProse) {
      return FailAtLine(token.line, "a prose value, in < >, cannot be generated; write it in ABNF");
    }
    if (depth == kMaxBracketDepth) {
      return FailAtLine(token.line, fmt::format("brackets nest over {} deep", kMaxBracketDepth),
                        ErrorCause::kOverLimit);
    }
    Result<std::vector<Alternative>> alternatives = ParseAlternatives(depth + 1);
    if (!alternatives) return Forward(alternatives);
    const bool optional = token.source == "[";
    if (next_->source != (optional ? "]" : ")")) {
      return FailAtLine(token.line, fmt::format("{} is not closed", token.source));
    }
    ++next_;
    SymbolId group = alternatives->front().part;
    if (alternatives->size() > 1) {
      group = Add({}, token);
      Define(group, std::move(*alternatives));
    }
    return optional ? Add({.kind = Kind::kRepeat, .parts = {group}, .most = 1}, token) : group;
  }

  static constexpr std::size_t kLongestExcerpt = 60;

  static std::string Excerpt(std::span<const Token> tokens) {
    std::string text;
    for (const Token& token : tokens) {
      const bool touches =
          text.empty() ||
          (&token)[-1].source.data() + (&token)[-1].source.size() == token.source.data();
      text.append(touches ? "" : " ").append(token.source.substr(0, kLongestExcerpt + 1));
      if (text.size() > kLongestExcerpt) return text.substr(0, kLongestExcerpt) + "...";
    }
    return text;
  }

  const Token* next_ = nullptr;
  std::string_view rule_name_;
  bool predefined_ = false;
  std::map<std::string, Rule> by_name_;
  Rules rules_;
};

}  // namespace

Result<Rules> ParseAbnf(std::string_view text) {
  if (text.size() > kMaxGrammarBytes) return TooLarge();
  return Tokenize(text).and_then([](const auto& tokens) { return Parser().Parse(tokens); });
}

tl::unexpected<Error> TooLarge() {
  return Fail(ErrorCause::kOverLimit, 0,
              fmt::format("the grammar is over {} KiB", kMaxGrammarBytes >> 10));
}

tl::unexpected<Error> FailAtLine(std::uint32_t line, std::string_view message, ErrorCause cause) {
  return Fail(cause, 0, fmt::format("line {}: {}", line, message));
}

std::string LowerCase(std::string_view name) {
  std::string lower(name);
  for (char& byte : lower) {
    if (byte >= 'A' && byte <= 'Z') byte |= 0x20;
  }
  return lower;
}

}  // namespace splitcheck::grammar

// Compares the keys that CauseKey makes: "HARM: NEED, NEED".
#include <algorithm>
#include <initializer_list>
#include <set>
#include <string_view>

#include "splitcheck/properties/trigger.h"
#include "tokens.h"

namespace splitcheck {
namespace {

struct KeyParts {
  explicit KeyParts(std::string_view key) : harm(key.substr(0, key.find(": "))) {
    for (std::size_t at = harm.size() + 2, end = 0; at < key.size(); at = end + 2) {
      end = std::min(key.find(", ", at), key.size());
      needs.insert(key.substr(at, end - at));
    }
  }

  void Erase(std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) needs.erase(name);
  }

  // Many files have these, and they only move a fault's bytes or give it something to spoil.
  void EraseCommonBytes() { Erase({"a comma", "a CR", "a byte order mark"}); }

  // A cut, or the edge of a buffer.
  std::size_t Edges() const { return needs.count("split") + needs.count("buffer_size"); }
  bool NeedsMoreThanEdges() const { return needs.size() > Edges(); }

  std::string_view harm;
  std::set<std::string_view> needs;
};

}  // namespace

bool NeedsAnyCharacter(const std::string& key) {
  return KeyParts(key).needs.contains(kAnyCharacter);
}

bool IsVariantOf(const std::string& key, const std::string& base) {
  KeyParts least(base);
  KeyParts more(key);
  if (!least.NeedsMoreThanEdges()) {
    return more.harm == least.harm && least.needs.contains("buffer_size") &&
           !more.NeedsMoreThanEdges() && std::ranges::includes(more.needs, least.needs);
  }
  // Where an edge goes wrong with an ordinary delimiter, it is no news that it does with an odd
  // one.
  if (least.needs.contains("delimiter") && least.needs.size() == least.Edges() + 1 &&
      least.Edges() != 0) {
    more.Erase({"delimiter_overlaps_itself", "delimiter_first_byte_recurs", "delimiter_bytes"});
  }
  if (more.harm == kAnyHarm && least.harm != kAnyHarm) {
    least.Erase({"split", "buffer_size"});  // Such a key never names an edge.
  } else if (more.harm != least.harm) {
    return false;
  }
  // The end of a compressed block often meets the code that a cut does.
  if (least.needs.contains("split") && !least.needs.contains("codec") &&
      more.needs.erase("codec") != 0) {
    for (const Codec codec : kCodecs) more.Erase({Name(codec)});
    more.needs.insert("split");
  }

  KeyParts unusual = least;
  unusual.EraseCommonBytes();
  if (unusual.NeedsMoreThanEdges()) least = unusual;
  if (!std::ranges::includes(more.needs, least.needs)) return false;
  more.EraseCommonBytes();
  more.Erase({"split"});
  // One message is better evidence than one kind of wrong records.
  if (more.harm.starts_with("error") || !least.needs.contains("codec"))
    more.Erase({"several_blocks"});
  if (unusual.NeedsMoreThanEdges()) more.Erase({"buffer_size"});
  return std::ranges::includes(least.needs, more.needs);
}

}  // namespace splitcheck

#include "splitcheck/properties/settings.h"

#include <algorithm>

namespace splitcheck {

const Setting* Settings::Find(std::string_view name) const {
  const auto found = std::ranges::find(settings_, name, &Setting::name);
  return found == settings_.end() ? nullptr : &*found;
}

void Settings::Set(Setting setting) {
  Erase(setting.name);
  const auto place = std::ranges::upper_bound(settings_, setting.name, {}, &Setting::name);
  settings_.insert(place, std::move(setting));
}

void Settings::Erase(std::string_view name) {
  const auto found = std::ranges::find(settings_, name, &Setting::name);
  if (found != settings_.end()) settings_.erase(found);
}

void Settings::Copy(std::string_view name, const Settings& other) {
  const Setting* setting = other.Find(name);
  setting != nullptr ? Set(*setting) : Erase(name);
}

Codec CodecOf(const Settings& options) {
  const Setting* codec = options.empty() ? nullptr : options.Find(kCodecOption.name);
  return codec == nullptr ? Codec::kNone : CodecNamed(codec->text).value_or(Codec::kNone);
}

void SetCodec(Codec codec, Settings& options) {
  if (codec == Codec::kNone) return options.Erase(kCodecOption.name);
  options.Set({std::string(kCodecOption.name), kCodecOption.type, 0, std::string(Name(codec))});
}

}  // namespace splitcheck

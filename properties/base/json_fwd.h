#pragma once

#include <nlohmann/json_fwd.hpp>

namespace splitcheck {

using Json = nlohmann::ordered_json;

}  // namespace splitcheck

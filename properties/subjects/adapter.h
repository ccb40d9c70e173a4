#pragma once

#include <functional>
#include <memory>

#include "splitcheck/properties/child.h"
#include "splitcheck/properties/process_subject.h"

namespace splitcheck {

using Launcher = std::function<Result<std::unique_ptr<Child>>()>;

// A subject that speaks the protocol with the children that `launch` starts.
Result<std::unique_ptr<Subject>> ConnectAdapter(Launcher launch, const ProcessLimits& limits);

}  // namespace splitcheck

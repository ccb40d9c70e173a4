#include "splitcheck/gtest.h"

namespace splitcheck {
namespace {

SPLITCHECK_SUBJECT_SUITE(Reference, MakeReferenceSubject());
SPLITCHECK_SUBJECT_SUITE(ReferenceWithPlanner, MakeReferenceSubject(Drive::kSize));

}  // namespace
}  // namespace splitcheck

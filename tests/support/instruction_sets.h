#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace limn {

// Runs `check` with the kernels of each instruction set that this processor has.
template <typename Check>
void onEveryInstructionSet(const Check& check) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace limn

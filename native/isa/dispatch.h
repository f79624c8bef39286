#pragma once

#include <vector>

#include "isa/loops.h"

#if defined(__x86_64__) || defined(_M_X64)
#define COUNTERWEIGHT_X64
#elif defined(__aarch64__) || defined(_M_ARM64)
#define COUNTERWEIGHT_ARM64
#endif

namespace counterweight {

// The loops that this processor and operating system can run, fastest first.
std::vector<const Loops*> supportedLoops();

}  // namespace counterweight

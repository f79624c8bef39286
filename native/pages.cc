#include "pages.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace counterweight {

void adviseHugePages([[maybe_unused]] void* start, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePage = size_t{2} << 20;
  // Only whole huge pages inside the range, so that no neighbor on the heap is affected.
  if (std::align(kHugePage, kHugePage, start, bytes)) madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

}  // namespace counterweight

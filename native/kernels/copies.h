#pragma once

#include "kernels/search.h"

namespace counterweight {

// Ties go to the lower row, so of many identical rows only the first k + 1 can be anyone's neighbor. Each later copy
// has the same neighbors as the last of those, its twin. Setting them aside keeps thousands of ties out of the search.
struct Copies {
  struct Surplus {
    int32_t row;
    int32_t twin;
  };

  Indices needed;
  std::vector<Surplus> surplus;
};

Copies findCopies(const Search& search);

}  // namespace counterweight

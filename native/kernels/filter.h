#pragma once

#include "kernels/frame.h"

namespace counterweight {

// A rough count of the cycles that one query costs, to set against the walk's.
double estimateFilterCycles(const Search& search, const Layout& layout, size_t rowCount);

// Makes the lists of a frame's queries final. It tests every pair in int16, and computes exactly the few that pass.
void filterAndRefine(const Search& search, const Layout& layout, const Frame& frame);

}  // namespace counterweight

// The loops of SearchLoops, over one instruction set's vectors. See isa/loops.h.
//
// A lane is always a pair of rows and never a column, so each distance is summed from left to right whatever the
// vector's width.

constexpr int kPanelWidth = kTileVectors * Ints::kLanes;

// The distance to a box is the distance to its nearest point. Rounding is monotonic, so the computed distance to any
// row in the box is at least this, and no margin is needed.
uint32_t reachBox(const Metric& metric, const double* batch, const double* limits, uint32_t active, const double* low,
                  const double* high) {
  constexpr int kVectors = kMostLanes / Doubles::kLanes;
  uint32_t reached = 0;
  for (int first = 0; first < kBatch; first += kMostLanes) {
    if ((active >> first & 0xff) == 0) continue;
    Doubles sums[kVectors];
    for (Doubles& sum : sums) sum = Doubles::splat(0);
    const auto addColumns = [&](size_t begin, size_t end, auto term) {
      for (size_t column = begin; column < end; column++) {
        for (int vector = 0; vector < kVectors; vector++) {
          const Doubles cells = Doubles::load(batch + column * kBatch + first + vector * Doubles::kLanes);
          const Doubles nearest = lesser(greater(cells, Doubles::splat(low[column])), Doubles::splat(high[column]));
          sums[vector] = sums[vector] + term(cells, nearest);
        }
      }
    };
    addColumns(0, metric.numeric, [](Doubles a, Doubles b) { return (a - b) * (a - b); });
    addColumns(metric.numeric, metric.columns,
               [&](Doubles a, Doubles b) { return whereDifferent(a, b, Doubles::splat(metric.mismatch)); });
    for (int vector = 0; vector < kVectors; vector++) {
      const int lane = first + vector * Doubles::kLanes;
      reached |= atMost(sums[vector], Doubles::load(limits + lane)) << lane;
    }
  }
  return reached & active;
}

uint64_t reachRows(const Metric& metric, const double* queries, const double* limits, const double* const* rows,
                   double* distances) {
  // Spelled out, because GCC turns a loop of zeros into a slow fill of memory.
  const Doubles zero = Doubles::splat(0);
  Doubles sums[kRowsAtOnce] = {zero, zero, zero, zero, zero, zero, zero, zero};
  for (size_t column = 0; column < metric.numeric; column++) {
    const Doubles cells = Doubles::load(queries + column * kBatch);
    for (int row = 0; row < kRowsAtOnce; row++) {
      const Doubles difference = cells - Doubles::splat(rows[row][column]);
      sums[row] = sums[row] + difference * difference;
    }
  }
  for (size_t column = metric.numeric; column < metric.columns; column++) {
    const Doubles codes = Doubles::load(queries + column * kBatch);
    for (int row = 0; row < kRowsAtOnce; row++) {
      sums[row] = sums[row] + whereDifferent(codes, Doubles::splat(rows[row][column]), Doubles::splat(metric.mismatch));
    }
  }
  const Doubles limit = Doubles::load(limits);
  uint64_t reached = 0;
  for (int row = 0; row < kRowsAtOnce; row++) {
    sums[row].store(distances + row * kMostLanes);
    reached |= uint64_t{atMost(sums[row], limit)} << row * kMostLanes;
  }
  return reached;
}

// One sum waits on its last addition, so several run side by side.
void pairDistances(const Metric& metric, const double* const* first, const double* const* second, double* distances) {
  double sums[kPairsAtOnce] = {};
  for (size_t column = 0; column < metric.numeric; column++) {
    for (int pair = 0; pair < kPairsAtOnce; pair++) {
      const double difference = first[pair][column] - second[pair][column];
      sums[pair] += difference * difference;
    }
  }
  for (size_t column = metric.numeric; column < metric.columns; column++) {
    for (int pair = 0; pair < kPairsAtOnce; pair++) {
      sums[pair] += (first[pair][column] != second[pair][column]) * metric.mismatch;
    }
  }
  for (int pair = 0; pair < kPairsAtOnce; pair++) distances[pair] = sums[pair];
}

void widenBox(size_t columns, const double* __restrict row, double* __restrict low, double* __restrict high) {
  for (size_t column = 0; column < columns; column++) {
    low[column] = row[column] < low[column] ? row[column] : low[column];
    high[column] = row[column] > high[column] ? row[column] : high[column];
  }
}

void quantize(size_t columns, const double* row, const double* center, double scale, int16_t* quantized) {
  // Truncating a number that was shifted above zero rounds it, without needing a rounding instruction.
  constexpr int32_t kShift = 32768;
  for (size_t column = 0; column < columns; column++) {
    const double shifted = (row[column] - center[column]) * scale + (kShift + 0.5);
    quantized[column] = static_cast<int16_t>(static_cast<int32_t>(shifted) - kShift);
  }
}

// A tile of kTileRows by kPanelWidth sums stays in registers. For rows a and b, a sum starts at
// max(slack[a] - half[b], slack[b] - half[a]) and gains the dot product. It ends at half of the larger of their two
// limits, less half of their squared distance, so it is negative exactly when neither row wants the other.
// When only the tile's rows are queries, the first term is enough.
template <bool kMutual>
size_t filterTile(const Packed& tile, const Packed& panels, size_t words, int panelCount, Passed* passed) {
  constexpr uint32_t kAllLanes = (1u << Ints::kLanes) - 1;
  size_t count = 0;
  const int32_t* panelWords = panels.words;
  for (int panel = 0; panel < panelCount; panel++) {
    Ints sums[kTileRows][kTileVectors];
    for (int row = 0; row < kTileRows; row++) {
      for (int vector = 0; vector < kTileVectors; vector++) {
        const int at = panel * kPanelWidth + vector * Ints::kLanes;
        const Ints forRow = Ints::splat(tile.slack[row]) - Ints::load(panels.half + at);
        sums[row][vector] =
            kMutual ? greater(forRow, Ints::load(panels.slack + at) - Ints::splat(tile.half[row])) : forRow;
      }
    }

    const int32_t* tileWords = tile.words;
#pragma GCC unroll 4
    for (size_t left = words; left > 0; left--) {
      Ints columns[kTileVectors];
      for (int vector = 0; vector < kTileVectors; vector++) {
        columns[vector] = Ints::load(panelWords + vector * Ints::kLanes);
      }
      for (int row = 0; row < kTileRows; row++) {
        const Ints word = Ints::splat(tileWords[row]);
        for (int vector = 0; vector < kTileVectors; vector++) {
          sums[row][vector] = addPairProducts(sums[row][vector], word, columns[vector]);
        }
      }
      tileWords += kTileRows;
      panelWords += kPanelWidth;
    }

    Ints signs = Ints::splat(-1);
    for (int row = 0; row < kTileRows; row++) {
      for (int vector = 0; vector < kTileVectors; vector++) signs = signs & sums[row][vector];
    }
    if (negatives(signs) == kAllLanes) continue;

    constexpr int kPairs = kTileRows * kPanelWidth;
    int32_t ends[kPairs];
    uint64_t masks[(kPairs + 63) / 64] = {};
    for (int row = 0; row < kTileRows; row++) {
      for (int vector = 0; vector < kTileVectors; vector++) {
        const int pair = row * kPanelWidth + vector * Ints::kLanes;
        sums[row][vector].store(ends + pair);
        masks[pair / 64] |= uint64_t{negatives(sums[row][vector]) ^ kAllLanes} << pair % 64;
      }
    }
    // One loop for all the masks. It mostly runs once, which the processor can predict.
    uint32_t unread = 0;
    for (int word = 0; word * 64 < kPairs; word++) unread |= uint32_t{masks[word] != 0} << word;
    do {
      const unsigned word = lowestBit(unread);
      const unsigned pair = word * 64 + lowestBit(masks[word]);
      masks[word] &= masks[word] - 1;
      unread ^= uint32_t{masks[word] == 0} << word;
      const int row = pair / kPanelWidth;
      const int at = panel * kPanelWidth + pair % kPanelWidth;
      const int32_t tileReach = tile.slack[row] + tile.half[row];
      const int32_t panelReach = kMutual ? panels.slack[at] + panels.half[at] : 0;
      passed[count++] = {tile.first + row, panels.first + at,
                         (tileReach > panelReach ? tileReach : panelReach) - ends[pair]};
    } while (unread != 0);
  }
  return count;
}

constexpr SearchLoops kSearchLoops = {
    Doubles::kLanes, kPanelWidth, reachBox, reachRows,
    pairDistances,   widenBox,    quantize, {filterTile<false>, filterTile<true>},
};

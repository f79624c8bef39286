#pragma once

#include <cmath>
#include <cstring>

#include "kernels/frame.h"

namespace counterweight {

// Rounds a frame's rows to int16, and says how far apart two rounded rows can be when the true rows are within a
// limit. docs/search.md proves the bound.
class Grid {
 public:
  Grid(const Search& search, const Layout& layout, const Frame& frame)
      : search_(search),
        layout_(layout),
        center_(frame.center),
        margin_(std::sqrt(static_cast<double>(layout.width)) + 0.01),
        scale_((kLongest - margin_) / frame.radius),
        // Two lit columns are this times √2 apart. A mismatch wider than the frame occurs in none of its rows.
        lit_(static_cast<int16_t>(std::min(kLongest, std::round(std::sqrt(search.metric.mismatch / 2) * scale_)))) {}

  // Writes `layout.width` cells, and returns half of their squared length, rounded down.
  int32_t quantize(const double* row, int16_t* quantized) const {
    const size_t numeric = search_.metric.numeric;
    search_.loops().quantize(numeric, row, center_, scale_, quantized);
    std::fill(quantized + numeric, quantized + layout_.width, int16_t{0});
    int16_t* lights = quantized + numeric;
    for (size_t category = 0; category < layout_.buckets.size(); category++) {
      const int32_t buckets = layout_.buckets[category];
      lights[Layout::bucketOf(row[numeric + category], buckets)] += lit_;
      lights[Layout::bucketOf(center_[numeric + category], buckets)] -= lit_;
      lights += buckets;
    }
    int32_t length = 0;
    for (size_t column = 0; column < layout_.width; column++) length += quantized[column] * quantized[column];
    return length / 2;
  }

  // At least the half gap of any two rows whose exact squared distance is at most `limit`.
  int32_t halfReach(double limit) const { return halfSquare(std::sqrt(limit) * scale_ + margin_); }

  // At least the half gap of any two rows that are no farther apart than some pair with this half gap.
  int32_t halfReachOfGap(int32_t halfGap) const { return halfSquare(std::sqrt(2.0 * halfGap + 2) + 2 * margin_); }

 private:
  // No quantized row is longer, so half of a squared distance, at most 2 * 32700², fits in int32.
  static constexpr double kLongest = 32700;

  static int32_t halfSquare(double reach) {
    reach = std::min(reach, 2 * kLongest);
    return static_cast<int32_t>(reach * reach / 2) + 1;
  }

  const Search& search_;
  const Layout& layout_;
  const double* center_;
  double margin_;
  double scale_;
  int16_t lit_;
};

}  // namespace counterweight

#include "kernels/split.h"

#include <numeric>
#include <utility>

#include "bits.h"

namespace counterweight {
namespace {

// With more categories than this, ordering them by their own gradients fits noise, so they are smoothed.
constexpr size_t kFewCategories = 4;

int64_t massOf(const Sums* sums, size_t outputs) {
  int64_t mass = 0;
  for (size_t output = 0; output < outputs; output++) mass += sums[output].mass;
  return mass;
}

void sendBin(Split& split, size_t bin, bool right) {
  const uint64_t bit = uint64_t{1} << bin % 64;
  split.right[bin / 64] = (split.right[bin / 64] & ~bit) | (right ? bit : 0);
}

// Sends the bins of `order` up to `last` left, and its others right.
void divide(Split& split, const Occupied& order, size_t last, bool categorical, bool restRight) {
  if (categorical) {
    for (uint64_t& word : split.right) word = restRight ? ~uint64_t{0} : 0;
    for (size_t at = 0; at < order.length; at++) sendBin(split, order.bins[at], at > last);
    return;
  }
  // The cut lies halfway across any empty bins.
  const size_t first = last + 1 < order.length ? (order.bins[last] + order.bins[last + 1] + 1) / 2 : kMissingBin;
  for (size_t word = 0; word < kBins / 64; word++) {
    split.right[word] = word < first / 64 ? 0 : ~uint64_t{0} << (word == first / 64 ? first % 64 : 0);
  }
  sendBin(split, kMissingBin, restRight);
}

}  // namespace

Splitter::Splitter(const Rules& rules)
    : rules_(rules), total_(rules.outputs), rest_(total_), left_(rules.outputs), ordered_(rules.outputs) {
  std::iota(ordered_.begin(), ordered_.end(), 0);
}

// Categories are ordered for the heaviest outputs, and among equals for those that come first in the rows.
void Splitter::enter(const Members& members) {
  std::fill(left_.begin(), left_.end(), 0);
  for (size_t at = 0; at < members.size; at++) left_[members.codes[members.rows[at]]] += members.sums[at].gradient;
  int64_t weights[kFewOutputs + 1];
  size_t length = 0;
  ordered_.resize(kFewOutputs + 1);
  squares_ = 0;
  for (size_t at = 0; at < members.size; at++) {
    const int32_t code = members.codes[members.rows[at]];
    const int64_t weight = std::exchange(left_[code], 0);
    if (weight == 0) continue;
    squares_ += static_cast<double>(weight) * static_cast<double>(weight);
    size_t place = length;
    for (; place > 0 && weights[place - 1] < weight; place--) {
      weights[place] = weights[place - 1];
      ordered_[place] = ordered_[place - 1];
    }
    weights[place] = weight;
    ordered_[place] = code;
    length = std::min(length + 1, kFewOutputs);
  }
  ordered_.resize(length);
}

// Adds a bin's rows to `left_`, and returns what its sum of squares grows to. Nothing is subtracted, so nothing
// cancels.
inline double Splitter::addBin(size_t bin, double squares) {
  for (size_t at = starts_[bin], end = starts_[bin + 1]; at < end; at++) {
    const auto [gradient, code] = entries_[at];
    squares += static_cast<double>(gradient) * static_cast<double>(2 * left_[code] + gradient);
    left_[code] += gradient;
  }
  return squares;
}

// `left_` is all zeros before and after.
void Splitter::sumSquares(const Occupied& order, bool restLeft) {
  for (const bool left : {true, false}) {
    double squares = 0;
    for (size_t at = 0; left == restLeft && at < restBins_.length; at++) squares = addBin(restBins_.bins[at], squares);
    if (left) {
      for (size_t at = 0; at < order.length; at++) leftSquares_[at] = squares = addBin(order.bins[at], squares);
    } else {
      for (size_t at = order.length; at-- > 0; squares = addBin(order.bins[at], squares)) rightSquares_[at] = squares;
    }
    for (const Entry& entry : entries_) left_[entry.code] = 0;
  }
}

Occupied Splitter::occupied(const Sums* histogram) const {
  Occupied found;
  const size_t outputs = rules_.outputs;
  size_t length = 0;
  for (size_t bin = 0; bin < kMissingBin; bin++) {
    found.bins[length] = static_cast<uint8_t>(bin);
    length += (outputs == 1 ? histogram[bin].mass : massOf(histogram + bin * outputs, outputs)) != 0;
  }
  found.length = length;
  return found;
}

// Here `best.gain` still includes the parent's own score.
template <Splitter::Layout kLayout>
void Splitter::scan(const Sums* histogram, const Occupied& order, bool categorical, double l2, Split& best) {
  const size_t outputs = kLayout == kByOutput ? rules_.outputs : 1;
  const int64_t countMask = static_cast<int64_t>(lowBits(rules_.countBits));
  const int64_t totalMass = massOf(total_.data(), outputs);
  const int64_t restMass = massOf(rest_.data(), outputs);
  int64_t single;
  int64_t* left = kLayout == kByOutput ? left_.data() : &single;
  for (int restLeft = 0; restLeft <= (restMass != 0); restLeft++) {
    for (size_t output = 0; output < outputs; output++) left[output] = restLeft * rest_[output].gradient;
    if (kLayout == kByRows) sumSquares(order, restLeft);
    int64_t leftMass = restLeft * restMass;
    int64_t chosenMass = 0;
    size_t chosen = 0;
    double top = best.gain;
    for (size_t at = 0; at < order.length; at++) {
      const Sums* sums = histogram + order.bins[at] * outputs;
      double leftSquares = 0;
      double rightSquares = 0;
      for (size_t output = 0; output < outputs; output++) {
        leftMass += sums[output].mass;
        left[output] += sums[output].gradient;
        const double leftGradient = static_cast<double>(left[output]);
        const double rightGradient = static_cast<double>(total_[output].gradient - left[output]);
        leftSquares += leftGradient * leftGradient;
        rightSquares += rightGradient * rightGradient;
      }
      if (kLayout == kByRows) {
        leftSquares = leftSquares_[at];
        rightSquares = rightSquares_[at];
      }
      const int64_t rightMass = totalMass - leftMass;
      const double leftHessian = static_cast<double>(leftMass >> rules_.countBits);
      const double rightHessian = static_cast<double>(rightMass >> rules_.countBits);
      if ((leftMass & countMask) < rules_.leastRows || leftHessian < rules_.leastHessian) continue;
      if ((rightMass & countMask) < rules_.leastRows || rightHessian < rules_.leastHessian) break;
      const double score = (leftSquares * (rightHessian + l2) + rightSquares * (leftHessian + l2)) /
                           ((leftHessian + l2) * (rightHessian + l2));
      const bool better = score > top;
      chosen = better ? at : chosen;
      chosenMass = better ? leftMass : chosenMass;
      top = std::max(top, score);
    }
    if (chosenMass == 0) continue;
    best.gain = top;
    // Where training saw no missing cell, one goes with most of the rows.
    const bool restRight = restMass != 0 ? !restLeft : 2 * (chosenMass & countMask) < (totalMass & countMask);
    divide(best, order, chosen, categorical, restRight);
  }
}

template <Splitter::Layout kLayout>
Split Splitter::search(const Sums* histogram, const Occupied& occupied, bool categorical) {
  const size_t outputs = kLayout == kByOutput ? rules_.outputs : 1;
  restBins_.bins[0] = kMissingBin;
  restBins_.length = 1;
  for (size_t output = 0; output < outputs; output++) {
    Sums total = rest_[output] = histogram[kMissingBin * outputs + output];
    for (size_t at = 0; at < occupied.length; at++) total += histogram[occupied.bins[at] * outputs + output];
    total_[output] = total;
  }
  Split best;
  if (!categorical) {
    scan<kLayout>(histogram, occupied, false, rules_.l2, best);
  } else {
    const bool smoothed = occupied.length > kFewCategories;
    const double shrink = smoothed ? rules_.smoothedHessian : 0;
    Occupied order;
    for (size_t at = 0; at < occupied.length; at++) {
      const Sums* sums = histogram + occupied.bins[at] * outputs;
      const double rows = static_cast<double>(massOf(sums, outputs) & lowBits(rules_.countBits));
      if (!smoothed || rows >= rules_.smoothing) {
        order.bins[order.length++] = occupied.bins[at];
      } else {
        for (size_t output = 0; output < outputs; output++) rest_[output] += sums[output];
        restBins_.bins[restBins_.length++] = occupied.bins[at];
      }
    }
    // For one output, the best subset is a prefix of the categories in order of their mean (Fisher 1958).
    for (const int32_t output : ordered_) {
      if (kLayout != kByRows && total_[output].mass == 0) continue;
      double means[kBins];
      for (size_t at = 0; at < order.length; at++) {
        const uint8_t bin = order.bins[at];
        const Sums* sums = histogram + bin * outputs;
        const double hessian = static_cast<double>(massOf(sums, outputs) >> rules_.countBits);
        int64_t gradient = kLayout == kByRows ? 0 : sums[output].gradient;
        if (kLayout == kByRows) {
          for (size_t entry = starts_[bin]; entry < starts_[bin + 1]; entry++) {
            gradient += entries_[entry].code == output ? entries_[entry].gradient : 0;
          }
        }
        const double mean = static_cast<double>(gradient) / (hessian + shrink);
        size_t place = at;
        for (; place > 0 && means[place - 1] > mean; place--) {
          means[place] = means[place - 1];
          order.bins[place] = order.bins[place - 1];
        }
        means[place] = mean;
        order.bins[place] = bin;
      }
      scan<kLayout>(histogram, order, true, rules_.l2 + shrink, best);
    }
  }
  if (best.gain == kNoGain) return best;
  double squares = kLayout == kByRows ? squares_ : 0;
  for (size_t output = 0; kLayout != kByRows && output < outputs; output++) {
    squares += static_cast<double>(total_[output].gradient) * static_cast<double>(total_[output].gradient);
  }
  best.gain -= squares / (static_cast<double>(massOf(total_.data(), outputs) >> rules_.countBits) + rules_.l2);
  return best;
}

Split Splitter::find(const Sums* histogram, const Occupied& occupied, bool categorical) {
  return rules_.outputs == 1 ? search<kOneOutput>(histogram, occupied, categorical)
                             : search<kByOutput>(histogram, occupied, categorical);
}

Split Splitter::findByRows(const Members& members, const uint8_t* bins, bool categorical) {
  Sums histogram[kBins] = {};
  for (size_t at = 0; at < members.size; at++) histogram[bins[members.rows[at] * kGroup]] += members.sums[at];
  Occupied occupied;
  size_t end = 0;
  for (size_t bin = 0; bin < kBins; bin++) {
    occupied.bins[occupied.length] = static_cast<uint8_t>(bin);
    occupied.length += histogram[bin].mass != 0 && bin != kMissingBin;
    starts_[bin] = end += histogram[bin].mass & lowBits(rules_.countBits);
  }
  starts_[kBins] = end;
  entries_.resize(members.size);
  for (size_t at = 0; at < members.size; at++) {
    const int32_t row = members.rows[at];
    entries_[--starts_[bins[row * kGroup]]] = {members.sums[at].gradient, members.codes[row]};
  }
  return search<kByRows>(histogram, occupied, categorical);
}

}  // namespace counterweight

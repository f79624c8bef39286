#include "kernels/grow.h"

#include <cmath>
#include <cstring>
#include <numeric>
#include <queue>
#include <stdexcept>
#include <utility>

#include "bits.h"
#include "kernels/split.h"
#include "pages.h"

namespace counterweight {
namespace {

// A node with this many rows keeps every column's histogram, so that its larger child's come by subtraction. A smaller
// one fills one column at a time, and visits only the bins that it touched.
constexpr size_t kDenseRows = 512;

// Below this many rows for each output, marking bins costs less than looking through them all.
constexpr size_t kMarkedRows = 128;

// Below this many rows for each of many outputs, going through the rows costs less than a histogram of each output.
constexpr size_t kListedRows = 32;

// The power of two that brings `sum` just under 2^bits.
double scaleFor(double sum, int bits) {
  int exponent = -900;
  if (sum >= 0x1p-901) std::frexp(sum, &exponent);
  return std::ldexp(1.0, bits - exponent);
}

// Adds each row's sums to its bin in each of a group's histograms. Most of the time goes here.
void fillGroup(Sums* histograms, const uint8_t* bins, const int32_t* rows, const Sums* sums, size_t size) {
  std::fill_n(histograms, kGroup * kBins, Sums{});
  for (size_t at = 0; at < size; at++) {
    const Sums row = sums[at];
    const uint8_t* cells = bins + rows[at] * kGroup;
    const size_t first = cells[0];
    const size_t second = cells[1];
    const size_t third = cells[2];
    const size_t fourth = cells[3];
    histograms[first] += row;
    histograms[kBins + second] += row;
    histograms[2 * kBins + third] += row;
    histograms[3 * kBins + fourth] += row;
  }
}

struct Leaf {
  int32_t node;
  size_t begin;  // Its rows, in `order_`.
  size_t end;
  size_t depth;
  Sums* histograms = nullptr;
  Split split = {};
  double priority = 0;

  size_t size() const { return end - begin; }
  bool operator<(const Leaf& other) const {
    return priority != other.priority ? priority < other.priority : node > other.node;
  }
};

class Grower {
 public:
  Grower(const Machine& machine, const Binned& binned, const Growth& growth, const TreeJob& job)
      : machine_(machine),
        binned_(binned),
        growth_(growth),
        job_(job),
        groups_(divideUp(binned.columns, kGroup)),
        random_(job.key),
        sums_(2 * job.count),
        order_(2 * job.count),
        columns_(binned.columns),
        oneColumn_(kBins * growth.outputs),
        rules_(quantize()),
        splitter_(rules_) {
    std::iota(order_.data(), order_.data() + job.count, 0);
    std::iota(columns_.begin(), columns_.end(), 0);
    if (job.rows != nullptr) copyBins();
  }

  int32_t grow() {
    Leaf root = {0, 0, job_.count, 0};
    if (growth_.outputs == 1 && 3 * growth_.tries >= binned_.columns && root.size() >= kDenseRows) {
      fillHistograms(root, nullptr);
    }
    consider(root, found_.data());
    while (!open_.empty()) {
      const Leaf leaf = open_.top();
      open_.pop();
      if (made_ < job_.mostSplits) {
        split(leaf);
      } else {
        close(leaf);
      }
    }
    return static_cast<int32_t>(made_);
  }

 private:
  Rules quantize() {
    double gradients = 0;
    double hessians = 0;
    for (size_t row = 0; row < job_.count; row++) {
      gradients += std::fabs(job_.gradients[row]);
      hessians += std::fabs(job_.hessians[row]);
    }
    if (!std::isfinite(gradients + hessians)) throw std::range_error("a gradient or a hessian is not finite");
    int countBits = 1;
    while (job_.count >> countBits != 0) countBits++;
    const double gradientScale = gradientScale_ = scaleFor(gradients, 61);
    const double scale = hessianScale_ = scaleFor(hessians, 61 - countBits);
    machine_.forRanges(job_.count, 4, 5, [&](size_t begin, size_t end, int) {
      for (size_t row = begin; row < end; row++) {
        const int64_t hessian = std::max<int64_t>(1, static_cast<int64_t>(job_.hessians[row] * scale));
        sums_[row] = {static_cast<int64_t>(job_.gradients[row] * gradientScale), (hessian << countBits) + 1};
      }
    });
    return {growth_.outputs,
            countBits,
            static_cast<int64_t>(growth_.minLeafRows),
            growth_.minLeafHessian * scale,
            growth_.l2 * scale,
            growth_.smoothing,
            growth_.smoothing * scale};
  }

  // A tree on some of the rows works on a compact copy of their bins.
  void copyBins() {
    copied_ = Scratch<uint8_t>(groups_ * job_.count * kGroup);
    machine_.forEach(groups_, 3.0 * groups_ * job_.count, [&](size_t group, int) {
      const uint8_t* from = binned_.bins + group * binned_.rows * kGroup;
      uint8_t* to = copied_.data() + group * job_.count * kGroup;
      for (size_t at = 0; at < job_.count; at++) std::memcpy(to + at * kGroup, from + job_.rows[at] * kGroup, kGroup);
    });
    binned_.bins = copied_.data();
  }

  // Row r's bin is at r * kGroup.
  const uint8_t* binsOf(size_t column) const {
    return binned_.bins + column / kGroup * kGroup * job_.count + column % kGroup;
  }

  // The leaf's sums, in the order of its rows.
  const Sums* gather(const Leaf& leaf) {
    if (leaf.node == 0) return sums_.data();
    Sums* gathered = sums_.data() + job_.count;
    machine_.forRanges(leaf.size(), 4, 6, [&](size_t begin, size_t end, int) {
      for (size_t at = begin; at < end; at++) gathered[at] = sums_[order_[leaf.begin + at]];
    });
    return gathered;
  }

  Sums* takeHistograms() {
    if (spare_.empty()) return owned_.emplace_back(groups_ * kGroup * kBins).data();
    Sums* histograms = spare_.back();
    spare_.pop_back();
    return histograms;
  }

  // Fills all of `leaf`'s histograms, and takes them out of the parent's, which its `sibling` holds. Each column's best
  // split goes to `found_`: the leaf's, then the sibling's.
  void fillHistograms(Leaf& leaf, Leaf* sibling) {
    const size_t columns = binned_.columns;
    const size_t size = leaf.size();
    const int32_t* rows = order_.data() + leaf.begin;
    const Sums* sums = gather(leaf);
    leaf.histograms = takeHistograms();
    found_.resize(2 * columns);
    machine_.forEach(groups_, (3.0 * size + 40 * kBins) * columns, [&](size_t group, int) {
      const size_t first = group * kGroup;
      fillGroup(leaf.histograms + first * kBins, binsOf(first), rows, sums, size);
      Splitter splitter(rules_);
      for (size_t column = first; column < std::min(columns, first + kGroup); column++) {
        const bool categorical = binned_.categorical[column] != 0;
        const Sums* own = leaf.histograms + column * kBins;
        found_[column] = splitter.find(own, splitter.occupied(own), categorical);
        if (sibling == nullptr) continue;
        Sums* other = sibling->histograms + column * kBins;
        for (size_t bin = 0; bin < kBins; bin++) other[bin] -= own[bin];
        found_[columns + column] = splitter.find(other, splitter.occupied(other), categorical);
      }
    });
  }

  // One column's best split, through `oneColumn_`, which is all zeros before and after.
  Split splitColumn(const Leaf& leaf, const Sums* sums, size_t column) {
    const size_t outputs = growth_.outputs;
    const size_t size = leaf.size();
    const int32_t* rows = order_.data() + leaf.begin;
    const uint8_t* bins = binsOf(column);
    if (outputs > kFewOutputs && size < kListedRows * outputs) {
      return splitter_.findByRows({rows, sums, job_.codes, size}, bins, binned_.categorical[column] != 0);
    }
    Sums* histogram = oneColumn_.data();
    const auto add = [&](size_t at) {
      const size_t bin = bins[rows[at] * kGroup];
      histogram[outputs == 1 ? bin : bin * outputs + job_.codes[rows[at]]] += sums[at];
      return bin;
    };
    Occupied occupied;
    if (size >= kMarkedRows * outputs) {
      for (size_t at = 0; at < size; at++) add(at);
      occupied = splitter_.occupied(histogram);
    } else {
      uint64_t marks[kBins / 64] = {};
      for (size_t at = 0; at < size; at++) {
        const size_t bin = add(at);
        marks[bin / 64] |= uint64_t{1} << bin % 64;
      }
      marks[kMissingBin / 64] &= lowBits(kMissingBin % 64);
      size_t length = 0;
      for (size_t word = 0; word < kBins / 64; word++) {
        for (uint64_t bits = marks[word]; bits != 0; bits &= bits - 1) {
          occupied.bins[length++] = static_cast<uint8_t>(word * 64 + lowestBit(bits));
        }
      }
      occupied.length = length;
    }
    const Split split = splitter_.find(histogram, occupied, binned_.categorical[column] != 0);
    for (size_t output = 0; output < outputs; output++) {
      for (size_t at = 0; at < occupied.length; at++) histogram[occupied.bins[at] * outputs + output] = {};
      histogram[kMissingBin * outputs + output] = {};
    }
    return split;
  }

  bool maySplit(const Leaf& leaf) const {
    if (made_ == job_.mostSplits || leaf.depth >= growth_.maxDepth || leaf.size() < 2 * growth_.minLeafRows)
      return false;
    if (job_.codes == nullptr) return true;
    const int32_t code = job_.codes[order_[leaf.begin]];
    return std::any_of(&order_[leaf.begin], &order_[leaf.end], [&](int32_t row) { return job_.codes[row] != code; });
  }

  // Opens the leaf with the best split among `tries` columns, or among more if those offer none. The columns come in
  // an order drawn from the job's key, which also breaks ties.
  void consider(Leaf& leaf, const Split* found) {
    if (!maySplit(leaf)) return close(leaf);
    const Sums* sums = leaf.histograms == nullptr ? gather(leaf) : nullptr;
    if (growth_.outputs > kFewOutputs) splitter_.enter({&order_[leaf.begin], sums, job_.codes, leaf.size()});
    const double least = job_.codes == nullptr ? 0 : kNoGain;
    leaf.split.gain = least;
    for (size_t tried = 0; tried < columns_.size() && (tried < growth_.tries || leaf.split.gain == least); tried++) {
      random_ = random_ * 1664525 + 1013904223;
      std::swap(columns_[tried], columns_[tried + (uint64_t{random_} * (columns_.size() - tried) >> 32)]);
      const size_t column = columns_[tried];
      const Split split = sums == nullptr ? found[column] : splitColumn(leaf, sums, column);
      if (!(split.gain > leaf.split.gain)) continue;
      leaf.split = split;
      leaf.split.column = column;
    }
    if (leaf.split.gain == least) return close(leaf);
    if (leaf.size() < kDenseRows) release(std::exchange(leaf.histograms, nullptr));
    leaf.priority = growth_.bestFirst ? leaf.split.gain : leaf.node;
    open_.push(leaf);
  }

  void release(Sums* histograms) {
    if (histograms != nullptr) spare_.push_back(histograms);
  }

  void close(const Leaf& leaf) {
    for (size_t at = leaf.begin; at < leaf.end; at++) job_.leaves[order_[at]] = leaf.node;
    release(leaf.histograms);
  }

  // Moves the rows that go left to the front, in order and without branching, and returns where they end.
  size_t partition(const Leaf& leaf) {
    const uint8_t* bins = binsOf(leaf.split.column);
    int32_t* left = &order_[leaf.begin];
    int32_t* const aside = &order_[job_.count];
    int32_t* right = aside;
    uint8_t sides[kBins];
    const bool tabled = leaf.size() >= kDenseRows;
    for (size_t bin = 0; tabled && bin < kBins; bin++) sides[bin] = leaf.split.right[bin / 64] >> bin % 64 & 1;
    for (const int32_t *next = left, *end = left + leaf.size(); next < end; next++) {
      const int32_t row = *next;
      const size_t bin = bins[row * kGroup];
      const size_t goesRight = tabled ? sides[bin] : leaf.split.right[bin / 64] >> bin % 64 & 1;
      *left = *right = row;
      left += 1 - goesRight;
      right += goesRight;
    }
    std::copy(aside, right, left);
    return left - order_.data();
  }

  void split(const Leaf& parent) {
    int32_t* record = job_.splits + made_ * kSplitWords;
    record[0] = parent.node;
    record[1] = static_cast<int32_t>(parent.split.column);
    for (size_t word = 0; word < kBins / 32; word++) {
      record[2 + word] = static_cast<int32_t>(parent.split.right[word / 2] >> word % 2 * 32);
    }
    job_.gains[made_] = parent.split.gain / gradientScale_ * (hessianScale_ / gradientScale_);
    const int32_t node = static_cast<int32_t>(2 * made_++ + 1);
    const size_t middle = partition(parent);
    Leaf smaller = {node, parent.begin, middle, parent.depth + 1};
    Leaf larger = {node + 1, middle, parent.end, parent.depth + 1};
    if (smaller.size() > larger.size()) std::swap(smaller, larger);
    if (parent.histograms != nullptr && maySplit(larger)) {
      larger.histograms = parent.histograms;
      fillHistograms(smaller, &larger);
    } else {
      release(parent.histograms);
    }
    consider(smaller, found_.data());
    consider(larger, found_.data() + found_.size() / 2);
  }

  const Machine& machine_;
  Binned binned_;
  const Growth& growth_;
  const TreeJob& job_;
  const size_t groups_;
  uint32_t random_;
  double gradientScale_ = 1;
  double hessianScale_ = 1;
  size_t made_ = 0;
  Scratch<uint8_t> copied_;
  Scratch<Sums> sums_;      // Each row's, then room to gather one leaf's.
  Scratch<int32_t> order_;  // The rows, leaf by leaf, then room to partition one leaf's.
  std::vector<size_t> columns_;
  std::vector<Sums> oneColumn_;
  const Rules rules_;
  Splitter splitter_;
  std::vector<Split> found_;
  std::vector<Scratch<Sums>> owned_;
  std::vector<Sums*> spare_;
  std::priority_queue<Leaf> open_;
};

}  // namespace

void growTrees(const Machine& machine, const Binned& binned, const Growth& growth, const std::vector<TreeJob>& jobs,
               int32_t* made) {
  // Threads divide the trees or, where there is only one, its columns.
  const Machine each = {machine.loops, machine.pool, jobs.size() == 1 ? machine.threads : 1};
  machine.forEach(jobs.size(), 50.0 * jobs.size() * jobs[0].count * growth.tries,
                  [&](size_t tree, int) { made[tree] = Grower(each, binned, growth, jobs[tree]).grow(); });
}

}  // namespace counterweight

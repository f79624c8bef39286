#pragma once

#include <cstddef>
#include <memory>

namespace counterweight {

// Asks the system to back memory that has not been touched yet with huge pages. Filling a large fresh array is bound
// by page faults, and this makes them 512 times fewer. It does nothing outside Linux, or for a small range.
void adviseHugePages(void* start, size_t bytes);

// Uninitialized working memory, aligned to a cache line, on huge pages when it is large.
template <class Item>
class Scratch {
 public:
  explicit Scratch(size_t length = 0) : bytes_(new char[length * sizeof(Item) + kLine]) {
    void* start = bytes_.get();
    size_t room = length * sizeof(Item) + kLine;
    items_ = static_cast<Item*>(std::align(kLine, length * sizeof(Item), start, room));
    adviseHugePages(items_, length * sizeof(Item));
  }

  Item* data() const { return items_; }
  Item& operator[](size_t index) const { return items_[index]; }

 private:
  static constexpr size_t kLine = 64;

  std::unique_ptr<char[]> bytes_;
  Item* items_;
};

}  // namespace counterweight

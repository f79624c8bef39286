#pragma once

#include <napi.h>

#include <string>
#include <vector>

#include "machine.h"

namespace counterweight {

// What the addon keeps for each JavaScript thread that loads it.
struct Instance {
  std::vector<const Loops*> loops;
  Pool pool;
  Napi::Reference<Napi::Value> allowance;  // Keeps alive what the pool obeys.
};

template <class Item>
struct View {
  Item* data;
  size_t length;
};

// Reads a call's arguments in order, and throws a TypeError or RangeError at the first wrong one. It trusts nothing:
// the addon can be called directly. Only `machine` can run JavaScript (a getter), so it must be read first.
class Arguments {
 public:
  explicit Arguments(const Napi::CallbackInfo& info) : info_(info) {}

  // From { simd, threads }.
  Machine machine();

  double number(const char* name, double lowest, double highest);
  size_t whole(const char* name, size_t lowest, size_t highest);

  // Steps over a null, if that is what comes next.
  bool skipNull();

  // The element type of the typed array that comes next. A Uint8ClampedArray counts as a Uint8Array.
  napi_typedarray_type nextType(const char* name) const;

  template <class Item>
  View<const Item> input(const char* name) {
    const View<void> array = take(name, typeOf<Item>(), sizeof(Item), false);
    return {static_cast<const Item*>(array.data), array.length};
  }

  // An array to be written, which may overlap no other argument.
  template <class Item>
  View<Item> output(const char* name) {
    const View<void> array = take(name, typeOf<Item>(), sizeof(Item), true);
    return {static_cast<Item*>(array.data), array.length};
  }

  void require(bool condition, const char* message) const;

  // Calls body(Cell{}) with the element type of the typed array that comes next.
  template <class Body>
  void withNextType(const char* name, Body body) const {
    const napi_typedarray_type type = nextType(name);
    const auto tryTypes = [&](auto... cells) {
      return ((type == typeOf<decltype(cells)>() && (body(cells), true)) || ...);
    };
    if (!tryTypes(double{}, float{}, int32_t{}, uint32_t{}, int16_t{}, uint16_t{}, int8_t{}, uint8_t{})) {
      wrongType(name, "a typed array of numbers");
    }
  }

 private:
  struct Extent {
    uintptr_t begin;
    uintptr_t end;
    bool written;
  };

  template <class Item>
  static constexpr napi_typedarray_type typeOf() {
    return std::is_same_v<Item, double>     ? napi_float64_array
           : std::is_same_v<Item, float>    ? napi_float32_array
           : std::is_same_v<Item, int32_t>  ? napi_int32_array
           : std::is_same_v<Item, uint32_t> ? napi_uint32_array
           : std::is_same_v<Item, int16_t>  ? napi_int16_array
           : std::is_same_v<Item, uint16_t> ? napi_uint16_array
           : std::is_same_v<Item, int8_t>   ? napi_int8_array
                                            : napi_uint8_array;
  }

  View<void> take(const char* name, napi_typedarray_type type, size_t itemBytes, bool written);
  double checkNumber(Napi::Value value, const char* name, double lowest, double highest, bool whole) const;
  [[noreturn]] void wrongType(const char* name, const char* expected) const;

  const Napi::CallbackInfo& info_;
  size_t next_ = 0;
  std::vector<Extent> extents_;
};

// Adds a function to the addon's exports. No C++ exception gets past it.
void exportFunction(Napi::Object exports, const char* name, void (*body)(Arguments&));
void exportFunction(Napi::Object exports, const char* name, double (*body)(Arguments&));

}  // namespace counterweight

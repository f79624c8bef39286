#include "binding/arguments.h"

#include <cmath>
#include <new>

namespace counterweight {
namespace {

constexpr double kMostThreads = 1024;

template <class Call>
void exportGuarded(Napi::Object exports, const char* name, Call call) {
  const auto guarded = [call](const Napi::CallbackInfo& info) -> Napi::Value {
    try {
      Arguments arguments(info);
      return call(info.Env(), arguments);
    } catch (const Napi::Error&) {
      throw;
    } catch (const std::bad_alloc&) {
      Napi::Error error = Napi::Error::New(info.Env(), "out of memory");
      error.Set("code", "ERR_MEMORY_ALLOCATION_FAILED");
      throw error;
    } catch (const std::exception& error) {
      throw Napi::Error::New(info.Env(), error.what());
    }
  };
  exports.Set(name, Napi::Function::New(exports.Env(), guarded, name));
}

}  // namespace

void exportFunction(Napi::Object exports, const char* name, void (*body)(Arguments&)) {
  exportGuarded(exports, name, [body](Napi::Env env, Arguments& arguments) {
    body(arguments);
    return env.Undefined();
  });
}

void exportFunction(Napi::Object exports, const char* name, double (*body)(Arguments&)) {
  exportGuarded(exports, name,
                [body](Napi::Env env, Arguments& arguments) { return Napi::Number::New(env, body(arguments)); });
}

Machine Arguments::machine() {
  const Napi::Value value = info_[next_++];
  if (!value.IsObject()) wrongType("machine", "{ simd, threads }");
  const Napi::Value simd = value.As<Napi::Object>().Get("simd");
  if (!simd.IsString()) wrongType("simd", "a string");
  const double threads = checkNumber(value.As<Napi::Object>().Get("threads"), "threads", 1, kMostThreads, true);
  const std::string name = simd.As<Napi::String>();
  Instance& instance = *info_.Env().GetInstanceData<Instance>();
  for (const Loops* loops : instance.loops) {
    if (name == loops->name) return {*loops, instance.pool, static_cast<int>(threads)};
  }
  throw Napi::RangeError::New(info_.Env(), "simd names no instruction set that this processor runs");
}

double Arguments::number(const char* name, double lowest, double highest) {
  return checkNumber(info_[next_++], name, lowest, highest, false);
}

size_t Arguments::whole(const char* name, size_t lowest, size_t highest) {
  const double value =
      checkNumber(info_[next_++], name, static_cast<double>(lowest), static_cast<double>(highest), true);
  return static_cast<size_t>(value);
}

bool Arguments::skipNull() {
  const bool isNull = info_[next_].IsNull();
  next_ += isNull;
  return isNull;
}

napi_typedarray_type Arguments::nextType(const char* name) const {
  if (!info_[next_].IsTypedArray()) wrongType(name, "a typed array");
  const napi_typedarray_type type = info_[next_].As<Napi::TypedArray>().TypedArrayType();
  return type == napi_uint8_clamped_array ? napi_uint8_array : type;
}

void Arguments::require(bool condition, const char* message) const {
  if (!condition) throw Napi::RangeError::New(info_.Env(), message);
}

View<void> Arguments::take(const char* name, napi_typedarray_type type, size_t itemBytes, bool written) {
  if (nextType(name) != type) wrongType(name, "a typed array of another element type");
  View<void> array = {nullptr, 0};
  const napi_status status =
      napi_get_typedarray_info(info_.Env(), info_[next_++], nullptr, &array.length, &array.data, nullptr, nullptr);
  if (status != napi_ok) throw Napi::Error::New(info_.Env());
  const uintptr_t begin = reinterpret_cast<uintptr_t>(array.data);
  const Extent extent = {begin, begin + array.length * itemBytes, written};
  for (const Extent& other : extents_) {
    const bool overlaps = std::max(extent.begin, other.begin) < std::min(extent.end, other.end);
    require(!overlaps || !(written || other.written), "an output overlaps another argument");
  }
  extents_.push_back(extent);
  return array;
}

double Arguments::checkNumber(Napi::Value value, const char* name, double lowest, double highest, bool whole) const {
  if (!value.IsNumber()) wrongType(name, "a number");
  const double number = value.As<Napi::Number>();
  if (!(number >= lowest && number <= highest) || (whole && number != std::floor(number))) {
    throw Napi::RangeError::New(info_.Env(), std::string(name) + " is out of range");
  }
  return number;
}

void Arguments::wrongType(const char* name, const char* expected) const {
  throw Napi::TypeError::New(info_.Env(), std::string(name) + " must be " + expected);
}

}  // namespace counterweight

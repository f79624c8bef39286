#include "binding/arguments.h"
#include "isa/dispatch.h"

namespace counterweight {

// Each in its own file beside this one.
void exportImage(Napi::Object exports);
void exportMemory(Napi::Object exports);
void exportRbf(Napi::Object exports);
void exportSearch(Napi::Object exports);
void exportSynthesis(Napi::Object exports);
void exportTrees(Napi::Object exports);

namespace {

// Must equal CONTRACT in src/backend/addon.ts, or the package refuses this build as stale.
constexpr int kContract = 2;

// obey(allowance), with an Int32Array on a SharedArrayBuffer, which can be neither detached nor shrunk.
void obey(const Napi::CallbackInfo& info) {
  Arguments arguments(info);
  const View<const int32_t> allowance = arguments.input<int32_t>("allowance");
  napi_value buffer = nullptr;
  napi_get_typedarray_info(info.Env(), info[0], nullptr, nullptr, nullptr, &buffer, nullptr);
  arguments.require(allowance.length == 1 && !Napi::Value(info.Env(), buffer).IsArrayBuffer(),
                    "allowance must be one cell of shared memory");
  Instance& instance = *info.Env().GetInstanceData<Instance>();
  instance.allowance = Napi::Persistent(info[0]);
  instance.pool.obey(reinterpret_cast<const std::atomic<int32_t>*>(allowance.data));
}

Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  auto* instance = new Instance{supportedLoops(), {}, {}};
  env.SetInstanceData(instance);
  Napi::Array names = Napi::Array::New(env);
  for (const Loops* loops : instance->loops) names.Set(names.Length(), loops->name);
  exports.Set("instructionSets", names);
  exports.Set("contract", kContract);
  exports.Set("obey", Napi::Function::New(env, obey, "obey"));
  exportImage(exports);
  exportMemory(exports);
  exportRbf(exports);
  exportSearch(exports);
  exportSynthesis(exports);
  exportTrees(exports);
  return exports;
}

}  // namespace

NODE_API_MODULE(counterweight, initialize)

}  // namespace counterweight

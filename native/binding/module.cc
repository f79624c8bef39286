#include "binding/arguments.h"
#include "isa/dispatch.h"

namespace counterweight {

// Each in its own file beside this one.
void exportMemory(Napi::Object exports);
void exportRbf(Napi::Object exports);
void exportSearch(Napi::Object exports);
void exportSynthesis(Napi::Object exports);
void exportTrees(Napi::Object exports);

namespace {

// Must equal CONTRACT in src/backend/addon.ts, or the package refuses this build as stale.
constexpr int kContract = 1;

Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  auto* instance = new Instance{supportedLoops(), {}};
  env.SetInstanceData(instance);
  Napi::Array names = Napi::Array::New(env);
  for (const Loops* loops : instance->loops) names.Set(names.Length(), loops->name);
  exports.Set("instructionSets", names);
  exports.Set("contract", kContract);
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

// Reading and writing JSON: the models, as "json/read/NAME", and generated programs of each shape.
#include <functional>
#include <string>

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <pirkit/ir/json.h>
#include <pirkit/model/model.h>

#include "bench/programs.h"

namespace pir::bench {
namespace {

void RegisterJson(const std::string& name, const std::function<std::string()>& bytes) {
  const auto load = [bytes] {
    return LoadModelFromBytes(bytes(), {.find_weights = false}).program;
  };
  const auto read = [load](benchmark::State& state) {
    const std::string json = WriteJson(load());
    for ([[maybe_unused]] auto turn : state) benchmark::DoNotOptimize(ReadJson(json));
    state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(json.size()));
  };
  const auto write = [load](benchmark::State& state) {
    const Program program = load();
    for ([[maybe_unused]] auto turn : state) benchmark::DoNotOptimize(WriteJson(program));
    state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(WriteJson(program).size()));
  };
  benchmark::RegisterBenchmark(("json/read/" + name).c_str(), read)->Unit(benchmark::kMicrosecond);
  benchmark::RegisterBenchmark(("json/write/" + name).c_str(), write)
      ->Unit(benchmark::kMicrosecond);
}

[[maybe_unused]] const bool kJsonRegistered = [] {
  for (const Model& model : Models()) RegisterJson(model.name, [&model] { return model.bytes; });
  for (const std::string_view shape : Shapes()) {
    for (size_t ops = 1'000; ops <= 1'000'000; ops *= 10) {
      RegisterJson(fmt::format("{}/{}", shape, ops), [shape, ops] { return Generate(shape, ops); });
    }
  }
  return true;
}();

}  // namespace
}  // namespace pir::bench

// Benchmarks of work on translated programs: the models, and each generated shape at growing sizes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <benchmark/benchmark.h>
#include <pirkit/translate/translate.h>

#include "bench/programs.h"

namespace pir::bench {

using Programs = std::vector<Program>;
/// Runs the state's loop over all of the programs.
using Job = void (*)(benchmark::State&, const Programs&);

inline void Measure(benchmark::State& state, Job job, const Programs& programs) {
  int64_t ops = 0;
  for (const Program& program : programs) program.block()->Walk([&](const Operation&) { ++ops; });
  job(state, programs);
  state.SetItemsProcessed(ops * static_cast<int64_t>(state.iterations()));
}

inline void OnModels(benchmark::State& state, Job job) {
  Programs programs;
  for (const Model& model : Models()) {
    programs.push_back(Translate(model.bytes, {.keep_unknown = true}).program);
  }
  Measure(state, job, programs);
}

inline void OnShape(benchmark::State& state, Job job, std::string_view shape) {
  Programs programs;
  programs.push_back(Translate(Generate(shape, static_cast<size_t>(state.range(0)))).program);
  Measure(state, job, programs);
}

/// Registers NAME/models and NAME/SHAPE/OPS. Returns true, to initialise a constant.
inline bool Register(const std::string& name, Job job) {
  benchmark::RegisterBenchmark((name + "/models").c_str(), OnModels, job)
      ->Unit(benchmark::kMillisecond);
  for (const std::string_view shape : Shapes()) {
    benchmark::RegisterBenchmark((name + "/" + std::string(shape)).c_str(), OnShape, job, shape)
        ->RangeMultiplier(10)
        ->Range(1'000, 1'000'000)
        ->Unit(benchmark::kMillisecond);
  }
  return true;
}

}  // namespace pir::bench

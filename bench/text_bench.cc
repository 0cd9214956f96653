// Printing, parsing and comparing, on the models and on generated programs of growing size.
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <benchmark/benchmark.h>

#include <pirkit/analysis/compare.h>
#include <pirkit/ir/text.h>
#include <pirkit/translate/translate.h>

#include "bench/programs.h"

namespace pir::bench {
namespace {

using Programs = std::vector<Program>;

template <bool kExact>
void PrintAll(benchmark::State& state, const Programs& programs) {
  while (state.KeepRunning()) {
    for (const Program& program : programs)
      benchmark::DoNotOptimize(Print(program, {.exact = kExact}));
  }
}

template <bool kExact>
void ParseAll(benchmark::State& state, const Programs& programs) {
  std::vector<std::string> texts;
  for (const Program& program : programs) texts.push_back(Print(program, {.exact = kExact}));
  while (state.KeepRunning()) {
    for (const std::string& text : texts) benchmark::DoNotOptimize(Parse(text));
  }
}

void CompareAll(benchmark::State& state, const Programs& programs) {
  Programs copies;
  for (const Program& program : programs) copies.push_back(program.Clone());
  while (state.KeepRunning()) {
    for (size_t i = 0; i < programs.size(); ++i)
      benchmark::DoNotOptimize(Compare(programs[i], copies[i]));
  }
}

using Job = void (*)(benchmark::State&, const Programs&);

void Measure(benchmark::State& state, Job job, const Programs& programs) {
  int64_t ops = 0;
  for (const Program& program : programs) program.block()->Walk([&](const Operation&) { ++ops; });
  job(state, programs);
  state.SetItemsProcessed(ops * static_cast<int64_t>(state.iterations()));
}

void OnModels(benchmark::State& state, Job job) {
  Programs programs;
  for (const Model& model : Models())
    programs.push_back(Translate(model.bytes, {.keep_unknown = true}).program);
  Measure(state, job, programs);
}

void OnShape(benchmark::State& state, Job job, std::string_view shape) {
  Programs programs;
  programs.push_back(Translate(Generate(shape, static_cast<size_t>(state.range(0)))).program);
  Measure(state, job, programs);
}

bool Register(const std::string& name, Job job) {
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

[[maybe_unused]] const bool kRegistered =
    Register("PrintPlain", PrintAll<false>) && Register("PrintExact", PrintAll<true>) &&
    Register("ParsePlain", ParseAll<false>) && Register("ParseExact", ParseAll<true>) &&
    Register("Compare", CompareAll);

}  // namespace
}  // namespace pir::bench

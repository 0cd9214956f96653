// Reading and translating legacy programs, and the whole way from their bytes to text.
#include <benchmark/benchmark.h>
#include <pirkit/ir/text.h>
#include <pirkit/translate/translate.h>

#include "bench/programs.h"
#include "translate/legacy/wire.h"

namespace pir::bench {
namespace {

using Stage = void (*)(std::string_view bytes);

Translation LikePaddle(std::string_view bytes) {
  return Translate(bytes, {.keep_unknown = true, .like_paddle = true});
}

void ReadOnly(std::string_view bytes) { benchmark::DoNotOptimize(legacy::Read(bytes)); }
void ReadAndTranslate(std::string_view bytes) { benchmark::DoNotOptimize(LikePaddle(bytes)); }
void BytesToText(std::string_view bytes) {
  benchmark::DoNotOptimize(Print(LikePaddle(bytes).program));
}

void StageOnModels(benchmark::State& state, Stage stage, std::span<const Model> models) {
  while (state.KeepRunning()) {
    for (const Model& model : models) stage(model.bytes);
  }
}

void StageOnShape(benchmark::State& state, Stage stage, std::string_view shape) {
  const std::string& bytes = Generate(shape, static_cast<size_t>(state.range(0)));
  while (state.KeepRunning()) stage(bytes);
  state.SetItemsProcessed(state.range(0) * static_cast<int64_t>(state.iterations()));
  if (stage != ReadAndTranslate) return;
  const Program program = LikePaddle(bytes).program;
  double ops = 0;
  program.block()->Walk([&](const Operation&) { ++ops; });
  state.counters["bytes_per_op"] = static_cast<double>(program.context().memory_bytes()) / ops;
  state.counters["bytes"] = static_cast<double>(program.context().memory_bytes());
}

bool RegisterStages() {
  const std::pair<std::string, Stage> stages[] = {
      {"Read", ReadOnly}, {"Translate", ReadAndTranslate}, {"BytesToText", BytesToText}};
  for (const auto& [name, stage] : stages) {
    benchmark::RegisterBenchmark((name + "/models").c_str(), StageOnModels, stage,
                                 std::span(Models()))
        ->Unit(benchmark::kMillisecond);
    for (const std::string_view shape : Shapes()) {
      benchmark::RegisterBenchmark((name + "/" + std::string(shape)).c_str(), StageOnShape, stage,
                                   shape)
          ->RangeMultiplier(10)
          ->Range(1'000, 1'000'000)
          ->Unit(benchmark::kMillisecond);
    }
  }
  for (const Model& model : Models()) {
    benchmark::RegisterBenchmark(("BytesToText/model/" + model.name).c_str(), StageOnModels,
                                 BytesToText, std::span(&model, 1))
        ->Unit(benchmark::kMillisecond);
  }
  return true;
}

[[maybe_unused]] const bool kStagesRegistered = RegisterStages();

}  // namespace
}  // namespace pir::bench

// Running the models that PIRKIT_BENCH_RUNS lists, separated by colons, each on the feeds.npz
// beside it, and two examples on seeded feeds. PIRKIT_BENCH_THREADS is 1 unless it is set.
#include <cstdlib>
#include <filesystem>
#include <string>

#include <benchmark/benchmark.h>
#include <pirkit/ir/diagnostic.h>
#include <pirkit/model/run.h>

#include "ir/base/strings.h"

namespace pir::bench {
namespace {

void RunModel(benchmark::State& state, const std::filesystem::path& file, int threads) {
  try {
    const pir::Model model = LoadModel(file);
    const std::vector<NamedTensor> feeds = ReadNpz(file.parent_path() / "feeds.npz");
    Runner runner(model, {.threads = threads});
    // The first run reads the weights from the disk, and the second aligns them.
    for (int i = 0; i < 2; ++i) runner.Run(feeds);
    while (state.KeepRunning()) benchmark::DoNotOptimize(runner.Run(feeds));
  } catch (const Error& error) {
    state.SkipWithError(error.what());
  }
}

void RunExample(benchmark::State& state, const char* file) {
  const pir::Model model = LoadModel(std::filesystem::path(PIRKIT_SOURCE_DIR) / "examples" / file);
  Runner runner(model, {.threads = 1});
  const std::vector<NamedTensor> feeds = runner.SeededFeeds();
  while (state.KeepRunning()) benchmark::DoNotOptimize(runner.Run(feeds));
}

bool RegisterRuns() {
  benchmark::RegisterBenchmark("RunExample/convnet", RunExample, "convnet.pdmodel");
  benchmark::RegisterBenchmark("RunExample/classifier", RunExample, "classifier.json");
  const char* const list = std::getenv("PIRKIT_BENCH_RUNS");
  const char* const setting = std::getenv("PIRKIT_BENCH_THREADS");
  if (list == nullptr) return false;
  const int threads = ParseNumber<int>(setting != nullptr ? setting : "").value_or(1);
  for (const std::filesystem::path file : Split(list, ":")) {
    benchmark::RegisterBenchmark(("Run/" + file.parent_path().filename().string()).c_str(),
                                 RunModel, file, threads)
        ->Unit(benchmark::kMillisecond);
  }
  return true;
}

[[maybe_unused]] const bool kRunsRegistered = RegisterRuns();

}  // namespace
}  // namespace pir::bench

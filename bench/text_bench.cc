// Printing, parsing and comparing, on the models and on generated programs of growing size.
#include <cstddef>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <pirkit/analysis/compare.h>
#include <pirkit/ir/text.h>

#include "bench/program_jobs.h"

namespace pir::bench {
namespace {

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

[[maybe_unused]] const bool kTextRegistered =
    Register("PrintPlain", PrintAll<false>) && Register("PrintExact", PrintAll<true>) &&
    Register("ParsePlain", ParseAll<false>) && Register("ParseExact", ParseAll<true>) &&
    Register("Compare", CompareAll);

}  // namespace
}  // namespace pir::bench

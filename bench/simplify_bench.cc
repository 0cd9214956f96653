// Simplifying, on the models and on generated programs of growing size.
#include <pirkit/ir/text.h>
#include <pirkit/model/simplify.h>

#include <fmt/format.h>

#include "bench/program_jobs.h"

namespace pir::bench {
namespace {

void SimplifyCopies(benchmark::State& state, const Programs& programs,
                    const Weights& weights = {}) {
  while (state.KeepRunning()) {
    for (const Program& program : programs) {
      state.PauseTiming();
      pir::Model model{.program = program.Clone(), .weights = weights};
      state.ResumeTiming();
      benchmark::DoNotOptimize(Simplify(model));
    }
  }
}

void SimplifyAll(benchmark::State& state, const Programs& programs) {
  SimplifyCopies(state, programs);
}

// Each link can be rewritten only once the one before it has been.
struct Chain {
  const char* name;
  std::string_view start;
  // In it, {0} is the value before and {1} the new one.
  std::string_view link;
};

constexpr Chain kChains[] = {
    {"constants", "%c", R"(({1}) = "pd_op.add" ({0}, %c) {{}} : (T, T) -> T)"},
    {"weights", "%w", R"(({1}) = "pd_op.add" ({0}, %c) {{}} : (T, T) -> T)"},
    {"identities", "%x", R"(({1}) = "pd_op.assign" ({0}) {{}} : (T) -> T)"},
    {"transposes", "%x", R"(({1}) = "pd_op.transpose" ({0}) {{perm:[1,0]}} : (T) -> T)"},
    {"biases", "%product", R"(({1}) = "pd_op.add" ({0}, %w2) {{}} : (T, tensor<2xf32>) -> T)"},
};

void SimplifyChain(benchmark::State& state, const Chain& chain) {
  std::string text = R"({
    (%w) = "builtin.parameter" () {parameter_name:"w"} : () -> T
    (%w2) = "builtin.parameter" () {parameter_name:"w2"} : () -> tensor<2xf32>
    (%x) = "pd_op.feed" () {col:0,name:"x"} : () -> T
    (%c) = "pd_op.full" () {dtype:float32,place:Place(cpu),shape:[2,2],value:1} : () -> T
    (%product) = "pd_op.matmul" (%x, %w) {transpose_x:false,transpose_y:false} : (T, T) -> T
  )";
  std::string last(chain.start);
  for (int64_t i = 0; i < state.range(0); ++i) {
    std::string next = fmt::format("%{}", i);
    text += fmt::format(fmt::runtime(chain.link), last, next) + '\n';
    last = std::move(next);
  }
  text += fmt::format(R"((%y) = "pd_op.maximum" ({}, %x) {{}} : (T, T) -> T
    (%out) = "pd_op.fetch" (%y) {{col:0,name:"y"}} : (T) -> T
  }})",
                      last);
  std::string typed;
  for (const char c : text) typed += c == 'T' ? "tensor<2x2xf32>" : std::string(1, c);
  Programs programs;
  programs.push_back(Parse(typed));
  const std::vector<double> ones(4, 1);
  Weights weights;
  weights.in_memory["w"] = Tensor::Of(DataType::kFloat32, {2, 2}, ones);
  weights.in_memory["w2"] = Tensor::Of(DataType::kFloat32, {2}, std::span(ones).first(2));
  SimplifyCopies(state, programs, weights);
  state.SetItemsProcessed(state.range(0) * static_cast<int64_t>(state.iterations()));
}

bool RegisterChains() {
  for (const Chain& chain : kChains) {
    benchmark::RegisterBenchmark(fmt::format("Simplify/{}", chain.name).c_str(), SimplifyChain,
                                 chain)
        ->RangeMultiplier(10)
        ->Range(1'000, 1'000'000)
        ->Unit(benchmark::kMillisecond);
  }
  return true;
}

[[maybe_unused]] const bool kSimplifyRegistered =
    Register("Simplify", SimplifyAll) && RegisterChains();

}  // namespace
}  // namespace pir::bench

// Each of the 13 name-analysis functions. bench/name_analysis.py runs these beside Paddle's, and
// gives the programs: PIRKIT_NAMES_PROGRAMS lists files of text, with colons between.
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>
#include <pirkit/analysis/name_analysis.h>
#include <pirkit/ir/builder.h>
#include <pirkit/ir/text.h>

#include "ir/base/file.h"
#include "ir/base/strings.h"

namespace pir {
namespace {

namespace na = utils::name_analysis;

// A chain that reads a parameter at every other op, and ends in a shadow output.
Program MakeChain(int ops) {
  Program program;
  Builder builder(*program.block());
  const Type type = Type::Tensor(program.context(), DataType::kFloat32, {});
  Value last;
  for (int i = 0; i < ops / 2; ++i) {
    Operation* const parameter = builder.Create("builtin.parameter", {}, {type});
    parameter->set_given_name("linear_" + std::to_string(i) + ".w_0");
    last = builder.Create("pd_op.add", {last, parameter->result(0)}, {type})->result(0);
  }
  builder.Create("builtin.shadow_output", {last}, {})->set_given_name("out");
  return program;
}

// Calls take turns with two names, so that a renaming always changes one.
struct Subject {
  explicit Subject(Program made) : program(std::move(made)) {
    for (const Operation& op : *program.block()) {
      if (op.naming() == Naming::kParameter) parameters.emplace_back(*op.given_name());
    }
    parameters = {parameters.front(), parameters.back()};
    outputs.assign(2, std::string(*program.block()->last()->given_name()));
    value = program.block()->last()->operand(0);
  }

  Program program;
  Value value;
  std::vector<std::string> parameters;
  std::vector<std::string> outputs;
  std::vector<std::string> new_names = {"renamed_0", "renamed_1"};
};

void RegisterNames(const std::string& label, const std::function<Program()>& make) {
  // A program is made only if one of its benchmarks runs.
  const auto shared = std::make_shared<std::optional<Subject>>();
  const auto add = [&](const std::string& function, auto call) {
    benchmark::RegisterBenchmark(("Names/" + function + "/" + label).c_str(),
                                 [=](benchmark::State& state) {
                                   Subject& subject = *shared ? **shared : shared->emplace(make());
                                   size_t turn = 0;
                                   while (state.KeepRunning())
                                     benchmark::DoNotOptimize(call(subject, turn ^= 1));
                                   na::SetValueName(subject.value, subject.outputs[0]);
                                 });
  };
#define PIRKIT_NAMES_BENCHMARK(Name, ...) \
  add(#Name, [](Subject& s, [[maybe_unused]] size_t turn) { return na::Name(__VA_ARGS__); })
  PIRKIT_NAMES_BENCHMARK(GetParameterValueByName, s.program, s.parameters[turn]);
  PIRKIT_NAMES_BENCHMARK(GetOutputValueByName, s.program, s.outputs[turn]);
  PIRKIT_NAMES_BENCHMARK(GetValueByNameInPhiKernelProgram, s.program, s.outputs[turn]);
  PIRKIT_NAMES_BENCHMARK(GetAllParameterValues, s.program);
  PIRKIT_NAMES_BENCHMARK(GetAllNamedValues, s.program);
  PIRKIT_NAMES_BENCHMARK(GetValueInputName, s.program.block()->first()->result(0));
  PIRKIT_NAMES_BENCHMARK(GetValueOutputNames, s.value);
  PIRKIT_NAMES_BENCHMARK(GetValueAllNames, s.value);
  PIRKIT_NAMES_BENCHMARK(TryGetValueFirstName, s.value);
  PIRKIT_NAMES_BENCHMARK(GetValueFirstName, s.value);
  PIRKIT_NAMES_BENCHMARK(HasOnlyOneValueName, s.value);
  PIRKIT_NAMES_BENCHMARK(RenameValue, s.value, s.new_names[turn], s.program.block());
#undef PIRKIT_NAMES_BENCHMARK
  add("SetValueName", [](Subject& s, size_t turn) {
    na::SetValueName(s.value, s.new_names[turn]);
    return turn;
  });
}

// The cost of one look-up depends on the hashes' seed, and that of many does not.
void LookUpEveryParameter(benchmark::State& state) {
  const Program program = MakeChain(10'000);
  const auto parameters = na::GetAllParameterValues(program);
  while (state.KeepRunning()) {
    for (const auto& [name, value] : parameters)
      benchmark::DoNotOptimize(na::GetParameterValueByName(program, name));
  }
}

[[maybe_unused]] const bool kNamesRegistered = [] {
  benchmark::RegisterBenchmark("LookUpEveryParameter", LookUpEveryParameter);
  if (const char* const files = std::getenv("PIRKIT_NAMES_PROGRAMS")) {
    for (const std::filesystem::path path : Split(files, ":")) {
      RegisterNames(path.stem().string(), [path] { return Parse(ReadFile(path)); });
    }
  } else {
    for (const int ops : {450, 10'000, 100'000, 1'000'000}) {
      RegisterNames(std::to_string(ops), [ops] { return MakeChain(ops); });
    }
  }
  return true;
}();

}  // namespace
}  // namespace pir

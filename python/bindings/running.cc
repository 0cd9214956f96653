// Running and checking models. Arrays cross as the bytes of .npy files, so NumPy is needed only in
// Python.
#include <chrono>
#include <map>
#include <mutex>

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <pirkit/model/check.h>

#include "ir/base/strings.h"
#include "model/npy.h"
#include "python/bindings/handles.h"

namespace pir::python {
namespace {

using namespace nb::literals;
using NpyArrays = std::vector<std::pair<std::string, nb::bytes>>;

std::vector<NamedTensor> FromNpy(const NpyArrays& arrays) {
  std::vector<NamedTensor> tensors;
  for (const auto& [name, bytes] : arrays) try {
      tensors.push_back({name, model::DecodeNpy({bytes.c_str(), bytes.size()})});
    } catch (const Error& error) {
      throw Error(fmt::format("the feed {}: {}", Quote(name), error.diagnostics()[0].message));
    }
  return tensors;
}

NpyArrays ToNpy(const std::vector<NamedTensor>& tensors) {
  NpyArrays arrays;
  for (const auto& [name, tensor] : tensors) {
    const std::string bytes = model::EncodeNpy(tensor);
    arrays.emplace_back(name, nb::bytes(bytes.data(), bytes.size()));
  }
  return arrays;
}

// Python may edit the program meanwhile, so a copy runs.
Model Snapshot(const Model& model) {
  Model copy{model.program.Clone(), model.format, {},           model.weights,
             model.notes,           model.file,   model.folder, model.origin};
  std::vector<const Operation*> originals;
  model.program.block()->Walk([&](const Operation& op) { originals.push_back(&op); });
  absl::flat_hash_map<const Operation*, const Operation*> clones;
  std::as_const(copy.program).block()->Walk([&](const Operation& op) {
    clones.emplace(originals.at(clones.size()), &op);
  });
  for (const auto& [name, values] : model.param_map.entries()) {
    std::vector<Value> cloned;
    for (const Value value : values) {
      if (const auto op = clones.find(value.defining_op()); op != clones.end())
        cloned.push_back(op->second->result(value.index()));
    }
    copy.param_map.Add(copy.program.context(), name, cloned);
  }
  return copy;
}

// Lets Ctrl-C stop a run, without waiting for the interpreter's lock after every op.
auto HeedInterruptsInRun() {
  using Clock = std::chrono::steady_clock;
  return [due = Clock::time_point()](uint64_t /*done*/, uint64_t /*total*/) mutable {
    if (Clock::now() < due) return;
    due = Clock::now() + std::chrono::milliseconds(100);
    const nb::gil_scoped_acquire locked;
    if (PyErr_CheckSignals() != 0) nb::raise_python_error();
  };
}

void MakeRunOptions(RunOptions* self, const std::vector<std::string>& outputs,
                    const std::map<std::string, std::vector<int64_t>>& shapes, uint64_t seed,
                    bool random_weights, int threads, std::optional<uint64_t> max_memory,
                    std::optional<uint64_t> max_steps) {
  RunOptions& options = *new (self) RunOptions{.outputs = outputs,
                                               .seed = seed,
                                               .random_weights = random_weights,
                                               .threads = threads,
                                               .progress = HeedInterruptsInRun()};
  for (const auto& [name, dims] : shapes) options.input_shapes.push_back({name, dims});
  options.max_memory = max_memory.value_or(options.max_memory);
  options.max_steps = max_steps.value_or(options.max_steps);
}

class SharedRunner {
 public:
  SharedRunner(const ProgramRef& program, const RunOptions& options)
      : model_(Snapshot(program.owner->model)), runner_(model_, options) {}

  NpyArrays Run(const NpyArrays& arrays) {
    const std::vector<NamedTensor> feeds = FromNpy(arrays);
    return ToNpy(Unlocked([&] { return runner_.Run(feeds); }));
  }
  NpyArrays SeededFeeds() {
    return ToNpy(Unlocked([&] { return runner_.SeededFeeds(); }));
  }

 private:
  std::vector<NamedTensor> Unlocked(const std::function<std::vector<NamedTensor>()>& work) {
    const nb::gil_scoped_release unlocked;
    const std::scoped_lock one_at_a_time(mutex_);
    return work();
  }

  Model model_;
  Runner runner_;
  std::mutex mutex_;
};

std::pair<std::string, std::string> CheckPrograms(const ProgramRef& first, const ProgramRef& second,
                                                  const NpyArrays& arrays,
                                                  const RunOptions& options) {
  const Model a = Snapshot(first.owner->model);
  const Model b = Snapshot(second.owner->model);
  const std::vector<NamedTensor> feeds = FromNpy(arrays);
  const nb::gil_scoped_release unlocked;
  const CheckReport report = Check(a, b, feeds, options);
  return {report.ToString(), report.ToJson()};
}

}  // namespace

void BindRunning(nb::module_& module) {
  nb::class_<RunOptions>(module, "RunOptions")
      .def("__init__", &MakeRunOptions, "outputs"_a, "shapes"_a, "seed"_a, "random_weights"_a,
           "threads"_a, "max_memory"_a.none(), "max_steps"_a.none());
  nb::class_<SharedRunner>(module, "Runner")
      .def(nb::init<const ProgramRef&, const RunOptions&>(), "program"_a, "options"_a)
      .def("run", &SharedRunner::Run, "feeds"_a)
      .def("seeded_feeds", &SharedRunner::SeededFeeds);
  module.def("check", &CheckPrograms, "first"_a, "second"_a, "feeds"_a, "options"_a);
}

}  // namespace pir::python

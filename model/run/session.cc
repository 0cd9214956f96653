#include "model/run/session.h"

#include <algorithm>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include <pirkit/model/edit.h>

#include "analysis/extract/liveness.h"
#include "ir/base/strings.h"
#include "model/origin.h"
#include "model/run/seeded_feeds.h"
#include "model/run/seeded_weights.h"
#include "model/weights.h"

namespace pir {
namespace model {
namespace {

// Paddle's quantisers declare float32 and store int8. A bool's byte may be any in a damaged file.
Tensor AsDeclared(const Tensor& stored, Type declared) {
  const semantics::Memory memory;
  if (stored.dtype() == DataType::kBool)
    return memory.Cast({DataType::kUInt8, stored.shape(), stored.elements()}, DataType::kBool);
  const bool is_quantised =
      stored.dtype() == DataType::kInt8 && declared && declared.dtype() == DataType::kFloat32;
  return is_quantised ? memory.Cast(stored, DataType::kFloat32) : stored;
}

// A list of tensors is given as one, with a new first axis, as NumPy would make it.
Tensor AsOneTensor(const std::string& name, const semantics::Datum& datum) {
  if (datum.tensor) return datum.tensor;
  if (!datum.items) throw Error(fmt::format("{} holds no tensor in this run", Quote(name)));
  if (datum.items->empty()) return Tensor::Of(DataType::kFloat32, {0}, {});
  const Tensor& first = datum.items->front();
  std::vector<std::byte> bytes;
  for (const Tensor& item : *datum.items) {
    if (!item || item.dtype() != first.dtype() || item.shape() != first.shape()) {
      throw Error(fmt::format(
          "{} is a list of tensors of different types, which no one array can hold", Quote(name)));
    }
    bytes.insert(bytes.end(), item.bytes().begin(), item.bytes().end());
  }
  std::vector<int64_t> shape = first.shape();
  shape.insert(shape.begin(), std::ssize(*datum.items));
  return {first.dtype(), std::move(shape), bytes};
}

}  // namespace

bool GivesWeight(const Operation& op) {
  const bool is_named = op.naming() == Naming::kParameter || op.naming() == Naming::kConstant;
  return op.num_results() == 1 && op.given_name() && (is_named || IsStored(op));
}

Session::Session(const Model& model, RunOptions options) try
    : model_(model),
      options_(std::move(options)),
      form_(ExactFormOf(
          model, std::ranges::any_of(options_.outputs,
                                     [](std::string_view name) { return name.starts_with('%'); }))),
      specs_(program(), SpecsOf(model)),
      names_(NamesOf(running())) {
  FindOutputs();
  FindNeeded();
  Reseed(options_.seed);
  if (!options_.random_weights && !parameters_.empty()) MapWeights();
} catch (const Error& error) {
  throw error.InFile(model.file.string());
}

void Session::FindOutputs() {
  for (const std::string& reference : options_.outputs) {
    const std::vector<NamedValue> found = names_.Find(reference);
    // Of a variable's values, the last.
    const auto fetched = std::ranges::find(found, Role::kOutput, &NamedValue::role);
    outputs_.push_back(fetched != found.end() ? *fetched : found.back());
  }
  for (const Naming naming : {Naming::kFetch, Naming::kShadowOutput}) {
    if (!outputs_.empty()) break;
    for (const NamedValue& entry : names_.entries()) {
      if (entry.role == Role::kOutput && entry.op->naming() == naming &&
          entry.op->parent() == program().block())
        outputs_.push_back(entry);
    }
  }
  if (outputs_.empty()) throw Error("the model has no outputs; --outputs names values to compute");
  for (NamedValue& output : outputs_) {
    // A fetch gives its operand as it is then, after any writes in place.
    if (output.role == Role::kOutput && output.op->num_results() == 1)
      output.value = output.op->result(0);
    if (!output.value || output.value.block() != program().block()) {
      throw Error(fmt::format("{} is no value of the top block, so it cannot be an output",
                              Quote(output.name)));
    }
  }
}

void Session::FindNeeded() {
  std::vector<Liveness::Demand> demands;
  for (const NamedValue& output : outputs_)
    demands.push_back({output.value, output.value.defining_op()});
  // An assertion has no result, and still decides whether the model gives any.
  const auto is_assertion = [&](const Operation& op) {
    return options_.outputs.empty() && op.num_results() == 0 && op.naming() == Naming::kNone &&
           specs_.Has(op, Effect::kExternal);
  };
  const Liveness liveness(program(), specs_, {}, demands, is_assertion);
  needed_.insert(liveness.ops().begin(), liveness.ops().end());
  const auto is_needed = [&](const Operation* op) {
    while (op->parent() != program().block()) op = op->parent()->parent_op();
    return needed_.contains(op);
  };
  program().block()->Walk([&](const Operation& op) {
    // As in Paddle, a parameter that is not stored holds no tensor. An rnn's dropout state is one.
    const bool is_blank =
        op.naming() == Naming::kParameter && !IsStored(op) && !options_.random_weights;
    if (GivesWeight(op) && !is_blank && is_needed(&op)) parameters_.push_back(&op);
  });
  for (const NamedValue& entry : names_.entries()) {
    if (entry.role != Role::kInput || !entry.value ||
        (entry.op != nullptr && GivesWeight(*entry.op)))
      continue;
    inputs_.push_back({entry.name, entry.value,
                       entry.op != nullptr ? is_needed(entry.op) : liveness.IsNeeded(entry.value)});
  }
}

void Session::Reseed(uint64_t seed) {
  const int processors = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
  interpreter_ = std::make_unique<semantics::Interpreter>(
      program(), specs_.table(),
      semantics::InterpreterOptions{
          .meaning = form_.meaning,
          .seed = seed,
          .threads = options_.threads > 0 ? options_.threads : processors,
          .max_memory = options_.max_memory,
          .max_steps = options_.max_steps,
          .is_needed = [this](const Operation& op) { return needed_.contains(&op); }});
}

void Session::MapWeights() {
  if (!HasWeights(model_.weights))
    throw Error(
        "no weights were found; --params names them, and --random-weights makes seeded ones");
  std::vector<std::string_view> names;
  for (const Operation* const op : parameters_) names.push_back(op->given_name().value_or(""));
  const std::vector<Tensor>& stored = mapped_.emplace(model_.weights, names).tensors();
  for (size_t i = 0; i < names.size(); ++i)
    weights_[std::string(names[i])] = AsDeclared(stored[i], parameters_[i]->result(0).type());
}

// A kernel copies a weight that its file does not align. For many runs, one lasting copy is
// cheaper.
void Session::AlignWeights() {
  for (auto& [name, tensor] : weights_) tensor = semantics::Memory().Cast(tensor, tensor.dtype());
}

Outcome Session::Compute(std::span<const NamedTensor> feeds) try {
  Outcome outcome;
  if (!feeds.empty()) outcome.inputs = Bind(feeds);
  if (weights_.empty()) SeedWeights(*this);
  if (feeds.empty())
    return RunOnSeededFeeds(*this, [&](std::span<const Tensor> inputs) { return Run(inputs); });
  outcome.outputs = Run(outcome.inputs);
  return outcome;
} catch (const Error& error) {
  throw error.InFile(model_.file.string());
}

std::vector<Tensor> Session::Bind(std::span<const NamedTensor> feeds) const try {
  return BindFeeds(inputs_, feeds);
} catch (const Error& error) {
  throw error.InFile(model_.file.string());
}

std::vector<NamedTensor> Session::Run(std::span<const Tensor> inputs,
                                      const Observer& observer) try {
  if (mapped_) mapped_->RefuseChanges();
  if (++runs_ == 2) AlignWeights();
  absl::flat_hash_map<uint32_t, Tensor> given;
  for (size_t i = 0; i < inputs_.size(); ++i) given[inputs_[i].value.id()] = inputs[i];
  for (const Operation* const op : parameters_)
    given[op->result(0).id()] = weights_.at(std::string(op->given_name().value_or("")));
  const auto source = [&](Value value) { return given[value.id()]; };
  std::vector<Value> wanted;
  for (const NamedValue& output : outputs_) wanted.push_back(output.value);
  size_t done = 0;
  const Observer with_progress = [&](const Operation& op, std::span<semantics::Datum> results) {
    if (observer) observer(op, results);
    if (op.parent() == program().block()) ++done;
    options_.progress(done, needed_.size());
  };
  const std::vector<semantics::Datum> data =
      interpreter_->Run(source, wanted, options_.progress ? with_progress : observer);
  std::vector<NamedTensor> results;
  for (size_t i = 0; i < data.size(); ++i)
    results.push_back({outputs_[i].name, AsOneTensor(outputs_[i].name, data[i])});
  // An output may be a weight itself, and must not change with its file.
  for (NamedTensor& result : results) {
    if (mapped_ && mapped_->Holds(result.tensor))
      result.tensor = Tensor(result.tensor.dtype(), result.tensor.shape(), result.tensor.bytes());
  }
  return results;
} catch (const Error& error) {
  throw error.InFile(model_.file.string());
}

}  // namespace model

Runner::Runner(const Model& model, const RunOptions& options)
    : session_(std::make_unique<model::Session>(model, options)) {}
Runner::Runner(Runner&& other) noexcept = default;
Runner& Runner::operator=(Runner&& other) noexcept = default;
Runner::~Runner() = default;

std::vector<NamedTensor> Runner::SeededFeeds() {
  return model::FeedsOf(session_->inputs(), session_->Compute({}).inputs);
}

std::vector<NamedTensor> Runner::Run(std::span<const NamedTensor> feeds) {
  return session_->Compute(feeds).outputs;
}

std::vector<NamedTensor> Run(const Model& model, std::span<const NamedTensor> feeds,
                             const RunOptions& options) {
  return Runner(model, options).Run(feeds);
}

}  // namespace pir

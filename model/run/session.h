// A model with its interpreter: what it takes, what it gives, and where its weights come from.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_set.h>
#include <pirkit/analysis/name_table.h>
#include <pirkit/model/run.h>

#include "ir/spec/program_specs.h"
#include "model/run/feeds.h"
#include "model/run/legacy_meaning.h"
#include "model/run/mapped_weights.h"
#include "semantics/run/interpreter.h"

namespace pir::model {

/// One tensor for each input of a model, and what it gives for them.
struct Outcome {
  std::vector<Tensor> inputs;
  std::vector<NamedTensor> outputs = {};
};

bool GivesWeight(const Operation& op);

class Session {
 public:
  using Observer = semantics::Interpreter::Observer;
  using TensorsByName = std::map<std::string, Tensor, std::less<>>;

  Session(const Model& model, RunOptions options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  const Model& model() const { return model_; }
  const RunOptions& options() const { return options_; }
  /// The program that runs, which for a legacy model may not be the loaded one.
  const Program& program() const { return running().program; }
  Release meaning() const { return form_.meaning; }
  const ProgramSpecs& specs() const { return specs_; }
  const NameTable& names() const { return names_; }
  const std::vector<Input>& inputs() const { return inputs_; }
  /// The ops that give the needed weights.
  const std::vector<const Operation*>& parameters() const { return parameters_; }
  const std::vector<NamedValue>& outputs() const { return outputs_; }

  /// Seeded ones are made when they are first needed.
  const TensorsByName& weights() const { return weights_; }
  TensorsByName& weights() { return weights_; }
  void AddInputShape(InputShape shape) { options_.input_shapes.push_back(std::move(shape)); }
  /// Gives random ops other draws.
  void Reseed(uint64_t seed);

  /// Runs on the feeds, or on seeded ones if there are none.
  Outcome Compute(std::span<const NamedTensor> feeds);
  /// Its two steps, for given feeds and weights that are there.
  std::vector<Tensor> Bind(std::span<const NamedTensor> feeds) const;
  std::vector<NamedTensor> Run(std::span<const Tensor> inputs, const Observer& observer = {});

 private:
  const Model& running() const { return form_.as_written ? *form_.as_written : model_; }
  void FindOutputs();
  void FindNeeded();
  void MapWeights();
  void AlignWeights();

  const Model& model_;
  RunOptions options_;
  ExactForm form_;
  ProgramSpecs specs_;
  NameTable names_;
  std::vector<NamedValue> outputs_;
  /// The ops of the top block that the outputs need.
  absl::flat_hash_set<const Operation*> needed_;
  std::vector<Input> inputs_;
  std::vector<const Operation*> parameters_;
  std::optional<MappedWeights> mapped_;
  TensorsByName weights_;
  std::unique_ptr<semantics::Interpreter> interpreter_;
  uint64_t runs_ = 0;
};

}  // namespace pir::model

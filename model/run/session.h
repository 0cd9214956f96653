// A model with its interpreter: what it takes, what it gives, and where its weights come from.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <pirkit/analysis/name_table.h>
#include <pirkit/model/run.h>

#include "ir/spec/program_specs.h"
#include "model/run/feeds.h"
#include "model/run/legacy_meaning.h"
#include "model/run/mapped_weights.h"
#include "semantics/run/interpreter.h"

namespace pir::model {

class Session {
 public:
  using Observer = semantics::Interpreter::Observer;
  using TensorsByName = std::map<std::string, Tensor, std::less<>>;

  Session(const Model& model, RunOptions options);

  const Model& model() const { return model_; }
  const RunOptions& options() const { return options_; }
  /// The program that runs, which for a legacy model may not be the loaded one.
  const Program& program() const { return running().program; }
  Release meaning() const { return form_.meaning; }
  const ProgramSpecs& specs() const { return specs_; }
  const NameTable& names() const { return names_; }
  /// Those of the top block that the outputs need.
  const std::vector<const Operation*>& ops() const { return ops_; }
  const std::vector<Input>& inputs() const { return inputs_; }
  /// The ops that give the needed weights.
  const std::vector<const Operation*>& parameters() const { return parameters_; }
  const std::vector<NamedValue>& outputs() const { return outputs_; }

  /// Empty until the first run, if they are seeded.
  const TensorsByName& weights() const { return weights_; }
  void set_weights(TensorsByName weights) { weights_ = std::move(weights); }
  /// Gives random ops other draws.
  void Reseed(uint64_t seed);

  /// One tensor for each input: from the feeds, or seeded if there are none. It also seeds the
  /// weights, if that is asked for and not yet done.
  std::vector<Tensor> Prepare(std::span<const NamedTensor> feeds);
  std::vector<NamedTensor> Run(std::span<const Tensor> inputs, const Observer& observer = {});
  /// Likewise with a source of the caller's for inputs and weights.
  std::vector<NamedTensor> Run(const semantics::Interpreter::Source& source, const Observer& observer);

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
  std::vector<const Operation*> ops_;
  /// By op, its place in `ops_`.
  absl::flat_hash_map<const Operation*, size_t> places_;
  std::vector<Input> inputs_;
  std::vector<const Operation*> parameters_;
  std::optional<MappedWeights> mapped_;
  TensorsByName weights_;
  std::unique_ptr<semantics::Interpreter> interpreter_;
  uint64_t runs_ = 0;
};

}  // namespace pir::model

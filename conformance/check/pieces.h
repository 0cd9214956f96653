// Cuts any set of ops out of a model that has been run, as a model of its own with feeds.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "model/run/session.h"

namespace pir::conformance {

using Ops = std::vector<const Operation*>;
using TensorsByValue = std::unordered_map<Value, Tensor>;

struct Piece {
  Model model;
  std::vector<NamedTensor> feeds = {};
  /// For each of its outputs, the value of the whole model.
  std::vector<Value> shown = {};
};

class Cutter {
 public:
  /// Runs the session's model on `inputs`, and keeps every value of its top block.
  Cutter(const model::Session& session, std::span<const Tensor> inputs);

  /// The ops that compute something that the outputs need, in order. Constants, weights and the
  /// packing of lists are none of them, and nor are random ops, whose draws become feeds.
  const Ops& steps() const { return steps_; }
  bool has_draws() const { return has_draws_; }

  /// Those of `ops` that the last one depends on, and that one.
  Ops AncestorsOfLast(const Ops& ops) const;
  /// The bytes of the weights that the op reads.
  size_t WeightBytes(const Operation& op) const;

  /// Its feeds are the values of the run, unless `other_feeds` has them. Its outputs are what the
  /// rest of the model reads of the last op, or with `shows_all` of any.
  Piece Cut(const Ops& ops, bool shows_all, const TensorsByValue& other_feeds = {}) const;

 private:
  using OpSet = absl::flat_hash_set<const Operation*>;

  void Record(const model::Session& session, std::span<const Tensor> inputs);
  bool IsDrawn(const Operation& op) const;
  /// The values of the top block that the op or its regions read.
  std::vector<Value> ReadBy(const Operation& op) const;
  const Operation* TopOf(const Operation* op) const;
  OpSet WithHelpers(const Ops& ops) const;

  const Program& program_;
  ProgramSpecs specs_;
  Ops needed_;
  std::unordered_map<const Operation*, size_t> positions_;
  Ops steps_;
  bool has_draws_ = false;
  TensorsByValue tensors_;
};

}  // namespace pir::conformance

// Matrix products, normalisation, losses and recurrent layers.
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include "ir/base/strings.h"
#include "semantics/family.h"

namespace pir::semantics::layers {
namespace {

void CrossEntropy(Query& op) {
  const Sizes logits = op.Shape(0, 1);
  const bool soft = op.Flag("soft_label");
  const Sizes label = op.Shape(1);
  Sizes loss = logits;
  loss[Axis(op.Int("axis"), logits.size())] = 1;
  if (Conflict(label, soft ? logits : loss)) {
    Fail("V324", fmt::format("{} does not suit {}", op.Describe(1), op.Describe(0)));
  }
  op.Set(0, logits);
  op.Set(1, loss);
}

void Rnn(Query& op) {
  const Sizes input = op.Shape(0, 3, 3);
  if (input[2] != op.Int("input_size")) {
    Fail("V320", fmt::format("{} does not end in input_size, {}", op.Describe(0),
                             Str(op.Int("input_size"))));
  }
  op.Set({input[0], input[1], op.Int("hidden_size") * (op.Flag("is_bidirec") ? 2 : 1)});
  op.SetLike(2, 1);
}

// The recurrent layers of LoD programs. Each argument is a result's width, in hidden sizes.
void Gates(Query& op) {
  const Size steps = op.Shape(0, 2, 2)[0];
  const Size hidden = op.Shape(op.Operand("weight"), 2, 2)[0];
  for (size_t i = 0; i < op.arguments().size(); ++i) {
    op.Set(i, {steps, hidden * (op.arguments()[i][0] - '0')});
  }
}

// The number of rows depends on the data or on LoD.
void Rows(Query& op) {
  Sizes shape = op.Shape(0, 1);
  shape[0] = {};
  op.Set(shape);
}

void CrfDecoding(Query& op) {
  Sizes shape = op.Shape(0, 2, 3);
  shape.pop_back();
  if (!op.Has("length")) shape.push_back(1);
  op.Set(shape);
}

constexpr TypeFunction kTypeRules[] = {
    {"cross_entropy", CrossEntropy}, {"rnn", Rnn}, {"gates", Gates}, {"rows", Rows},
    {"crf_decoding", CrfDecoding},
};

}  // namespace

Family GetFamily() { return {kTypeRules, {}}; }

}  // namespace pir::semantics::layers

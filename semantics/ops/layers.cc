// Matrix products, normalisation, losses and recurrent layers.
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include "semantics/family.h"
#include "ir/base/strings.h"

namespace pir::semantics::layers {
namespace {

Sizes MatrixProduct(const Query& op, size_t left, size_t right) {
  Sizes x = op.Shape(left, 1);
  Sizes y = op.Shape(right, 1);
  const bool x_is_vector = x.size() == 1;
  const bool y_is_vector = y.size() == 1;
  if (x_is_vector) {
    x.insert(x.begin(), 1);
  } else if (op.Flag("transpose_x")) {
    std::swap(x.back(), x[x.size() - 2]);
  }
  if (y_is_vector) {
    y.push_back(1);
  } else if (op.Flag("transpose_y") || op.Flag("transpose_weight")) {
    std::swap(y.back(), y[y.size() - 2]);
  }
  if (x.back() != y[y.size() - 2]) {
    Fail("V319",
         fmt::format("{} and {} cannot be multiplied: {} columns meet {} rows", op.Describe(left),
                     op.Describe(right), Str(x.back()), Str(y[y.size() - 2])));
  }
  Sizes shape = Broadcast(Part(x, 0, x.size() - 2), Part(y, 0, y.size() - 2));
  if (!x_is_vector) shape.push_back(x[x.size() - 2]);
  if (!y_is_vector) shape.push_back(y.back());
  return shape;
}

void Matmul(Query& op) {
  const size_t left = op.arguments().empty() ? 0 : op.Operand(op.arguments()[0]);
  const DataType dtype = op.Dtype(left);
  // Paddle converts one of two unlike operands, and sums products of bytes in a wider type.
  op.result().dtype =
      dtype == op.Dtype(left + 1) && ByteSize(dtype) > 1 ? dtype : DataType::kUndefined;
  op.Set(MatrixProduct(op, left, left + 1));
}

// For an equation that spells out its result and each operand's axes.
void Einsum(Query& op) {
  constexpr size_t kLongest = 4 * kMaxLength;
  const std::string_view equation = op.Text("equation").substr(0, kLongest);
  const size_t arrow = equation.find("->");
  if (arrow == equation.npos || equation.size() == kLongest ||
      equation.find_first_of(". ") != equation.npos)
    return;
  const std::vector<std::string_view> terms = Split(equation.substr(0, arrow), ",");
  const std::vector<TensorType> operands = op.List(0);
  if (terms.size() != operands.size()) return;
  absl::flat_hash_map<char, Size> sizes;
  for (size_t i = 0; i < terms.size(); ++i) {
    const Sizes& shape = *operands[i].shape;
    if (shape.size() != terms[i].size()) {
      Fail("V310", fmt::format("the shape {} does not suit {}", Str(shape), Quote(terms[i])));
    }
    for (size_t j = 0; j < shape.size(); ++j) {
      Size& size = sizes.try_emplace(terms[i][j], 1).first->second;
      size = Broadcast({size}, {shape[j]})[0];
    }
  }
  Sizes shape;
  for (const char label : equation.substr(arrow + 2)) shape.push_back(sizes[label]);
  op.Set(shape);
}

// Requires that each of the operands so named that is present has `count` elements.
void RequireWeights(const Query& op, std::initializer_list<std::string_view> names, Size count) {
  for (const std::string_view name : names) {
    if (!op.Has(name)) continue;
    const size_t operand = op.Operand(name);
    if (Product(op.Shape(operand)) != count) {
      Fail("V320", fmt::format("{} must have {} elements to suit {}", op.Describe(operand),
                               Str(count), op.Describe(0)));
    }
  }
}

// The channel count of an op with a scale and a bias for each, whose result is like its input.
Size PerChannel(Query& op) {
  const Sizes shape = op.Shape(0, 2);
  const Size channels = shape[op.ChannelAxis(shape.size())];
  RequireWeights(op, {"scale", "bias", "mean", "variance"}, channels);
  op.Set(shape);
  return channels;
}

void ChannelNorm(Query& op) { PerChannel(op); }

void BatchNorm(Query& op) {
  PerChannel(op);
  op.SetLike(1, op.Operand("mean"));
  op.SetLike(2, op.Operand("variance"));
}

void GroupNorm(Query& op) {
  const Size channels = PerChannel(op);
  const Size groups = op.Int("groups");
  RequireAtLeast("groups", {groups}, 1);
  if (channels % groups != 0) {
    Fail("V320",
         fmt::format("{} channels do not divide into {} groups", Str(channels), Str(groups)));
  }
  for (const size_t i : {1, 2}) op.result(i).shape = {op.Shape(0)[0], groups};
}

void LayerNorm(Query& op) {
  const Sizes shape = op.Shape(0, 1);
  const size_t axis = Axis(op.Int("begin_norm_axis"), shape.size());
  RequireWeights(op, {"scale", "bias"}, Product(Part(shape, axis)));
  op.Set(shape);
  const Sizes rows = Part(shape, 0, axis);
  for (const size_t i : {1, 2}) {
    // Legacy programs declare the statistics flat, and Paddle 3 does not.
    ResultType& statistic = op.result(i);
    const Type declared = op.Declared(i);
    statistic.shape = declared && declared.dims().size() == 1 ? Sizes{Product(rows)} : rows;
  }
}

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
    {"matmul", Matmul},
    {"einsum", Einsum},
    {"channel_norm", ChannelNorm},
    {"batch_norm", BatchNorm},
    {"group_norm", GroupNorm},
    {"layer_norm", LayerNorm},
    {"cross_entropy", CrossEntropy},
    {"rnn", Rnn},
    {"gates", Gates},
    {"rows", Rows},
    {"crf_decoding", CrfDecoding},
};

}  // namespace

Family GetFamily() { return {kTypeRules, {}}; }

}  // namespace pir::semantics::layers

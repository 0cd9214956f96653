// Matrix products, normalisation, losses and recurrent layers.
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include "analysis/shapes/family.h"
#include "ir/base/strings.h"

namespace pir::shapes {
namespace {

Sizes MatrixProduct(const Site& site, size_t left, size_t right) {
  Sizes x = site.Shape(left, 1);
  Sizes y = site.Shape(right, 1);
  const bool x_is_vector = x.size() == 1;
  const bool y_is_vector = y.size() == 1;
  if (x_is_vector) {
    x.insert(x.begin(), 1);
  } else if (site.Flag("transpose_x")) {
    std::swap(x.back(), x[x.size() - 2]);
  }
  if (y_is_vector) {
    y.push_back(1);
  } else if (site.Flag("transpose_y") || site.Flag("transpose_weight")) {
    std::swap(y.back(), y[y.size() - 2]);
  }
  if (x.back() != y[y.size() - 2]) {
    Fail("V319",
         fmt::format("{} and {} cannot be multiplied: {} columns meet {} rows", site.Describe(left),
                     site.Describe(right), Str(x.back()), Str(y[y.size() - 2])));
  }
  Sizes shape = Broadcast(Part(x, 0, x.size() - 2), Part(y, 0, y.size() - 2));
  if (!x_is_vector) shape.push_back(x[x.size() - 2]);
  if (!y_is_vector) shape.push_back(y.back());
  return shape;
}

void Matmul(Site& site) {
  const size_t left = site.arguments().empty() ? 0 : site.Operand(site.arguments()[0]);
  const DataType dtype = site.Dtype(left);
  // Paddle converts one of two unlike operands, and sums products of bytes in a wider type.
  site.result().dtype =
      dtype == site.Dtype(left + 1) && ByteSize(dtype) > 1 ? dtype : DataType::kUndefined;
  site.Set(MatrixProduct(site, left, left + 1));
}

// For an equation that spells out its result and each operand's axes.
void Einsum(Site& site) {
  constexpr size_t kLongest = 4 * kMaxLength;
  const std::string_view equation = site.Text("equation").substr(0, kLongest);
  const size_t arrow = equation.find("->");
  if (arrow == equation.npos || equation.size() == kLongest ||
      equation.find_first_of(". ") != equation.npos)
    return;
  const std::vector<std::string_view> terms = Split(equation.substr(0, arrow), ",");
  const std::vector<Tensor> operands = site.List(0);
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
  site.Set(shape);
}

// Requires that each of the operands so named that is present has `count` elements.
void RequireWeights(const Site& site, std::initializer_list<std::string_view> names, Size count) {
  for (const std::string_view name : names) {
    if (!site.Has(name)) continue;
    const size_t operand = site.Operand(name);
    if (Product(site.Shape(operand)) != count) {
      Fail("V320", fmt::format("{} must have {} elements to suit {}", site.Describe(operand),
                               Str(count), site.Describe(0)));
    }
  }
}

// The channel count of an op with a scale and a bias for each, whose result is like its input.
Size PerChannel(Site& site) {
  const Sizes shape = site.Shape(0, 2);
  const Size channels = shape[site.ChannelAxis(shape.size())];
  RequireWeights(site, {"scale", "bias", "mean", "variance"}, channels);
  site.Set(shape);
  return channels;
}

void ChannelNorm(Site& site) { PerChannel(site); }

void BatchNorm(Site& site) {
  PerChannel(site);
  site.SetLike(1, site.Operand("mean"));
  site.SetLike(2, site.Operand("variance"));
}

void GroupNorm(Site& site) {
  const Size channels = PerChannel(site);
  const Size groups = site.Int("groups");
  RequireAtLeast("groups", {groups}, 1);
  if (channels % groups != 0) {
    Fail("V320",
         fmt::format("{} channels do not divide into {} groups", Str(channels), Str(groups)));
  }
  for (const size_t i : {1, 2}) site.result(i).shape = {site.Shape(0)[0], groups};
}

void LayerNorm(Site& site) {
  const Sizes shape = site.Shape(0, 1);
  const size_t axis = Axis(site.Int("begin_norm_axis"), shape.size());
  RequireWeights(site, {"scale", "bias"}, Product(Part(shape, axis)));
  site.Set(shape);
  const Sizes rows = Part(shape, 0, axis);
  for (const size_t i : {1, 2}) {
    // Legacy programs declare the statistics flat, and Paddle 3 does not.
    Result& statistic = site.result(i);
    const Type declared = site.op().result(i).type();
    statistic.shape = declared && declared.dims().size() == 1 ? Sizes{Product(rows)} : rows;
  }
}

void CrossEntropy(Site& site) {
  const Sizes logits = site.Shape(0, 1);
  const bool soft = site.Flag("soft_label");
  const Sizes label = site.Shape(1);
  Sizes loss = logits;
  loss[Axis(site.Int("axis"), logits.size())] = 1;
  if (Conflict(label, soft ? logits : loss)) {
    Fail("V324", fmt::format("{} does not suit {}", site.Describe(1), site.Describe(0)));
  }
  site.Set(0, logits);
  site.Set(1, loss);
}

void Rnn(Site& site) {
  const Sizes input = site.Shape(0, 3, 3);
  if (input[2] != site.Int("input_size")) {
    Fail("V320", fmt::format("{} does not end in input_size, {}", site.Describe(0),
                             Str(site.Int("input_size"))));
  }
  site.Set({input[0], input[1], site.Int("hidden_size") * (site.Flag("is_bidirec") ? 2 : 1)});
  site.SetLike(2, 1);
}

// The recurrent layers of LoD programs. Each argument is a result's width, in hidden sizes.
void Gates(Site& site) {
  const Size steps = site.Shape(0, 2, 2)[0];
  const Size hidden = site.Shape(site.Operand("weight"), 2, 2)[0];
  for (size_t i = 0; i < site.arguments().size(); ++i) {
    site.Set(i, {steps, hidden * (site.arguments()[i][0] - '0')});
  }
}

// The number of rows depends on the data or on LoD.
void Rows(Site& site) {
  Sizes shape = site.Shape(0, 1);
  shape[0] = {};
  site.Set(shape);
}

void CrfDecoding(Site& site) {
  Sizes shape = site.Shape(0, 2, 3);
  shape.pop_back();
  if (!site.Has("length")) shape.push_back(1);
  site.Set(shape);
}

constexpr Family kLayersFamilies[] = {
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

std::span<const Family> LayerFamilies() { return kLayersFamilies; }

}  // namespace pir::shapes

// Ops that pick elements out of a tensor by their indices.
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/moves.h"

namespace pir::semantics::indexing {
namespace {

void Gather(Query& op) {
  const Sizes input = op.Shape(0, 1);
  Sizes index = op.Indices(1, 0, 2);
  if (index.size() == 2) {
    if (index[1] != 1) Fail("V310", op.Describe(1) + " must be a list or a column");
    index.pop_back();
  }
  const size_t axis = Axis(op.Int("axis"), input.size());
  op.Set(Concat(Concat(Part(input, 0, axis), index), Part(input, axis + 1)));

  if (input.size() != 1) return;
  const std::optional<Elements> all = op.ElementsOf(0);
  const std::optional<Elements> positions = op.ElementsOf(1);
  if (!all || !positions) return;
  Elements& picked = op.result().elements.emplace();
  for (const double position : *positions) {
    const Size at = Size::OfReal(position);
    picked.push_back(at >= 0 && at < std::ssize(*all) ? (*all)[at.value()] : kUnknownElement);
  }
}

void GatherNd(Query& op) {
  const Sizes input = op.Shape(0);
  Sizes shape = op.Indices(1, 1);
  const int64_t depth = Known(shape.back());
  if (depth > std::ssize(input)) {
    Fail("V326", fmt::format("{} indexes more axes than {} has", op.Describe(1), op.Describe(0)));
  }
  shape.pop_back();
  op.Set(Concat(shape, Part(input, depth)));
}

void Embedding(Query& op) {
  op.result().dtype = op.Dtype(1);
  Sizes shape = op.Indices(0);
  shape.push_back(op.Shape(1, 2, 2)[1]);
  op.Set(shape);
}

void NonZero(Query& op) { op.Set({Size(), std::ssize(op.Shape(0))}); }

constexpr TypeFunction kTypeRules[] = {
    {"gather", Gather},
    {"gather_nd", GatherNd},
    {"embedding", Embedding},
    {"nonzero", NonZero},
};

void TakeAlong(Call& op) {
  op.Set(TakeSlices(op, op.Input(), op.Int("axis"), op.As<int64_t>("index"))
             .Reshaped(op.ResultShape()));
}

// The ids are the first operand, or else they are named so.
void LookUp(Call& op) {
  const Tensor& table = op.Input(op.OneOf({"weight", "w"}));
  const auto ids = op.As<int64_t>(op.OneOf({"x", "ids"}));
  const int64_t padding = op.Int("padding_idx");
  const Dims shape = op.ResultShape();
  const int64_t width = shape.back();
  const Tensor zeros = op.Broadcasted(ScalarOf(table.dtype(), 0), {width});
  Canvas out(op, table.dtype(), shape);
  for (int64_t i = 0; i < ids.size(); ++i) {
    if (ids[i] == padding && padding != -1) {
      out.Copy(i * width, zeros, 0, width);
    } else {
      out.Copy(i * width, table, Checked(ids[i], table.shape()[0]) * width, width);
    }
  }
  op.Set(out.tensor());
}

constexpr Kernel kKernels[] = {
    {"gather index_select", TakeAlong},
    {"embedding sparse_weight_embedding", LookUp},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::indexing

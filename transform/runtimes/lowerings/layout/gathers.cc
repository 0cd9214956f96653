// Ops that pick elements, in terms of a gather by a list of positions.
#include "ir/base/dtypes.h"
#include "transform/runtimes/lowerings/layout/groups.h"
#include "transform/runtimes/lowerings/layout/mover.h"

namespace pir::transform::layout {
namespace {

// A column counts as a list, and an index of rank 0 drops the axis.
Results GatherByList(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("x");
  const Value index = e.Input("index");
  const size_t axis =
      AxisOf(x, e.Optional("axis") ? KnownInteger(e, "axis") : e.Get("axis").as_int());
  const Sizes sizes = m.SizesOf(x);
  const Value taken = m.Take(x, axis, m.Flatten(index));
  return {Rank(index) > 0 ? taken : m.Reshape(taken, Part(sizes, 0, axis) + Part(sizes, axis + 1))};
}

Results GatherAlongAxis(Rewriter& e) {
  Mover m(e);
  const Value x = e.op().operand(0);
  const size_t axis = AxisOf(x, e.Optional("arr") ? e.Get("axis").as_int() : 1);
  const Value positions = m.PositionsAlong(x, e.op().operand(1), axis);
  return {m.Take(m.Flatten(x), 0, positions)};
}

Results GatherByMask(Rewriter& e) {
  Mover m(e);
  const Sizes own = m.SizesOf(e.Input("x"));
  const Sizes sizes = m.Broadcast(own, m.SizesOf(e.Input("mask")));
  const auto flat = [&](std::string_view name) {
    return m.Flatten(m.Expand(e.Input(name), sizes));
  };
  const Value positions = m.Flatten(e.Emit("nonzero", {flat("mask")}));
  return {m.Take(flat("x"), 0, positions)};
}

// Row `i` comes from the input that the index names for it.
Results Multiplex(Rewriter& e) {
  Mover m(e);
  const Results inputs = e.Items(e.Optional("inputs"));
  const Value all = m.Join(inputs, 0);
  const Value index = e.Cast(m.Flatten(e.Input("index")), DataType::kInt32);
  const Value firsts = m.Apply("multiply", index, m.SizesOf(inputs[0])[AxisOf(inputs[0], 0)]);
  return {m.Take(all, 0, m.Apply("add", firsts, m.Range(m.SizesOf(index)[0])))};
}

Results Flip(Rewriter& e) {
  Mover m(e);
  Value x = e.Input("x");
  for (const int64_t given :
       e.Optional("axis") ? KnownIntegers(e, "axis") : e.GetIntegers("axis")) {
    const size_t axis = AxisOf(x, given);
    const Integer size = m.SizesOf(x)[axis];
    x = m.Take(x, axis, m.Range(size, m.Add(size, {-1}), -1));
  }
  return {m.Own(x)};
}

// Without axes, it rolls the flattened tensor.
Results Roll(Rewriter& e) {
  Mover m(e);
  const Sizes sizes = m.SizesOf(e.Input("x"));
  Dims axes = e.GetIntegers("axis");
  Value x = axes.empty() ? m.Flatten(e.Input("x")) : e.Input("x");
  if (axes.empty()) axes = {0};
  const Sizes shifts = m.Items("shifts", axes.size());
  for (size_t i = 0; i < axes.size(); ++i) {
    const size_t axis = AxisOf(x, axes[i]);
    const Integer size = m.SizesOf(x)[axis];
    x = m.Take(x, axis, m.Apply("remainder", m.Range(size, m.Negate(shifts[i])), size));
  }
  return {m.Reshape(x, sizes)};
}

Results RepeatEach(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("x");
  const size_t axis = AxisOf(x, e.Get("axis").as_int());
  const Integer size = m.SizesOf(x)[axis];
  const Value positions =
      m.Expand(m.Along(m.Range(size), 0, 2), {size, {e.Get("repeats").as_int()}});
  return {m.Take(x, axis, m.Flatten(positions))};
}

// A place of the result takes the first element whose run ends after it.
Results RepeatByCounts(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("x");
  const Value counts = e.Cast(m.Flatten(e.Input("repeats")), DataType::kInt32);
  const Value ends = e.Emit("cumsum", {counts, e.Scalar(0, DataType::kInt32)});
  const Value places = m.Range({{}, Reduce(e, "max", ends, {0}, true)});
  const Value positions =
      e.Emit("searchsorted", {ends, places}, {{"out_int32", true}, {"right", true}});
  return {m.Take(x, AxisOf(x, e.Get("axis").as_int()), positions)};
}

// The offset counts bytes.
Results GatherByStrides(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("input");
  const Dims dims = e.GetIntegers("dims");
  const Dims strides = e.GetIntegers("stride");
  if (dims.empty() || dims.size() != strides.size()) return {};
  const int64_t offset = e.Get("offset").as_int() / static_cast<int64_t>(ByteSize(Dtype(x)));
  Value positions = m.Vector({{offset}});
  for (size_t i = 0; i < dims.size(); ++i) {
    const Value steps = m.Apply("multiply", m.Range({dims[i]}), Integer{strides[i]});
    positions = e.Emit("add", {m.Along(steps, i, dims.size()), positions});
  }
  return {m.Take(m.Flatten(x), 0, positions)};
}

}  // namespace

Patterns Gathers() {
  constexpr std::string_view kAsGather = "rewritten as a gather by a list of positions";
  return {
      {"gather-by-list", Refused("gather index_select"), kAsGather, GatherByList},
      {"take-along-axis", Refused("take_along_axis index_sample"), kAsGather, GatherAlongAxis},
      {"masked-select", Refused("masked_select"), "rewritten as nonzero and gather", GatherByMask},
      {"multiplex", Refused("multiplex"), kAsGather, Multiplex},
      {"flip", Refused("flip reverse"), kAsGather, Flip},
      {"roll", Refused("roll"), kAsGather, Roll},
      {"repeat-interleave", Refused("repeat_interleave"), kAsGather, RepeatEach},
      {"repeat-by-counts", Refused("repeat_interleave_with_tensor_index"), kAsGather,
       RepeatByCounts},
      {"as-strided", Refused("as_strided"), kAsGather, GatherByStrides},
  };
}

}  // namespace pir::transform::layout

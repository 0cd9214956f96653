// Ops that change a shape, repeat a tensor, or join and part tensors.
#include <algorithm>

#include <pirkit/ir/diagnostic.h>

#include "transform/runtimes/forms/squeezes.h"
#include "transform/runtimes/lowerings/layout/groups.h"
#include "transform/runtimes/lowerings/layout/mover.h"

namespace pir::transform::layout {
namespace {

Results JoinListedIntegers(Rewriter& e) {
  // A slice with steps is better taken apart while its constant bounds can still be seen.
  if (e.Optional("strides") || e.Optional("steps")) return {};
  Mover m(e);
  Results operands = e.op().operands();
  const OpSpec& spec = e.spec();
  for (size_t i = 0; i < operands.size(); ++i) {
    if (spec.operands[i].kind != ValueKind::kInts || !operands[i].type().is(TypeKind::kVector))
      continue;
    Sizes items;
    for (const Value item : e.Items(operands[i])) items.push_back({{}, item});
    operands[i] = m.Vector(items);
  }
  return operands == e.op().operands() ? Results() : e.Again(operands);
}

Results CountElements(Rewriter& e) {
  Mover m(e);
  const Value count = m.Vector({m.Product(m.SizesOf(e.Input("x")))});
  return {Reshaped(e, e.Cast(count, DataType::kInt64), {})};
}

Results FlattenByReshape(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("x");
  if (Rank(x) == 0) return {m.Flatten(x)};
  const Sizes sizes = m.SizesOf(x);
  const size_t first = AxisOf(x, e.Get("start_axis").as_int());
  const size_t end = AxisOf(x, e.Get("stop_axis").as_int()) + 1;
  const Sizes middle = {m.Product(Part(sizes, first, end))};
  return {m.Own(m.Reshape(x, Part(sizes, 0, first) + middle + Part(sizes, end)))};
}

// An axis of another size than 1 stays.
Results SqueezeByReshape(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("x");
  const Dims axes = KnownIntegers(e, "axis");
  const Sizes sizes = m.SizesOf(x);
  Sizes kept;
  for (size_t i = 0; i < sizes.size(); ++i) {
    const bool is_named =
        std::ranges::any_of(axes, [&](int64_t axis) { return AxisOf(x, axis) == i; });
    if (axes.empty() ? sizes[i].known != 1 : !is_named || sizes[i].known.value_or(1) != 1)
      kept.push_back(sizes[i]);
  }
  if (kept.size() != e.ResultType().dims().size()) return {};
  if (LeavesRankOpen({e.op(), e.specs()})) {
    e.Warn(axes.empty() ? "the result is right only if no open size is 1, since Paddle drops such "
                          "an axis too; fix the sizes with --input-shape"
                        : "the result is right only if each axis that it names has the size 1, "
                          "since Paddle keeps a larger one; fix the sizes with --input-shape");
  }
  return {m.Own(m.Reshape(x, kept))};
}

// `axis` counts among the axes of the result.
Sizes WithNewAxis(const Sizes& sizes, int64_t axis) {
  if (axis < 0) axis += std::ssize(sizes) + 1;
  if (axis < 0 || axis > std::ssize(sizes)) throw Error("its axis is out of range");
  return Part(sizes, 0, axis) + Sizes{{1}} + Part(sizes, axis);
}

Results UnsqueezeByReshape(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("x");
  Sizes sizes = m.SizesOf(x);
  for (const int64_t axis : KnownIntegers(e, "axis")) sizes = WithNewAxis(sizes, axis);
  return {m.Own(m.Reshape(x, sizes))};
}

Results TransposeFromFront(Rewriter& e) {
  const Value x = e.Input("x");
  Dims order = e.GetIntegers("perm");
  for (int64_t& axis : order) axis = static_cast<int64_t>(AxisOf(x, axis));
  if (std::ranges::is_sorted(order)) return {e.Emit("assign", {x})};
  return order == e.GetIntegers("perm") ? Results() : e.Again({x}, {{"perm", order}});
}

Results ExpandToOther(Rewriter& e) {
  Mover m(e);
  Sizes sizes;
  if (const Value y = e.Optional("y"); y.type()) {
    sizes = m.SizesOf(y);
  } else {
    for (const int64_t size : e.GetIntegers("target_shape")) {
      if (size < 0) return {};
      sizes.push_back({size});
    }
  }
  return {m.Own(m.Expand(e.Input("x"), sizes))};
}

// There is one count for each axis.
Results TileEachAxis(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("x");
  const Sizes sizes = m.SizesOf(x);
  const Sizes counts = m.Items("repeat_times");
  const size_t rank = std::max(sizes.size(), counts.size());
  if (rank == 0) return {m.Own(x)};
  if (sizes.size() == counts.size()) return {};
  return e.Again({m.Reshape(x, Sizes(rank - sizes.size(), {1}) + sizes),
                  m.ShapeOperand(Sizes(rank - counts.size(), {1}) + counts)});
}

Results BroadcastEach(Rewriter& e) {
  Mover m(e);
  Results items = e.Items(e.Optional("input"));
  Sizes sizes;
  for (const Value item : items) sizes = m.Broadcast(sizes, m.SizesOf(item));
  for (Value& item : items) item = m.Expand(item, sizes);
  return m.AsList(items);
}

Results MeshByExpand(Rewriter& e) {
  Mover m(e);
  Results items = e.Items(e.Optional("inputs"));
  Sizes sizes;
  for (const Value item : items) sizes.push_back(m.Product(m.SizesOf(item)));
  for (size_t i = 0; i < items.size(); ++i)
    items[i] = m.Expand(m.Along(items[i], i, items.size()), sizes);
  return m.AsList(items);
}

Results StackByConcat(Rewriter& e) {
  Mover m(e);
  Results items = e.Items(e.Optional("x"));
  const int64_t axis = e.Get("axis").as_int();
  for (Value& item : items) item = m.Reshape(item, WithNewAxis(m.SizesOf(item), axis));
  return {m.Join(items, AxisOf(e.op().result(0), axis))};
}

Results UnbindBySlices(Rewriter& e) {
  Mover m(e);
  const Value x = e.op().operand(0);
  const Sizes sizes = m.SizesOf(x);
  const size_t axis = AxisOf(x, e.Get("axis").as_int());
  const Type list = e.ResultType();
  Results items;
  for (int64_t i = 0; i < std::ssize(list.elements()); ++i)
    items.push_back(
        m.Reshape(m.Cut(x, axis, {i}, {1}), Part(sizes, 0, axis) + Part(sizes, axis + 1)));
  return m.AsList(items);
}

// A section of -1 takes what the others leave.
Results SplitBySlices(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("x");
  const size_t axis = AxisOf(x, KnownInteger(e, "axis"));
  const Type list = e.ResultType();
  const size_t count = list.elements().size();
  Integer rest = m.SizesOf(x)[axis];
  Sizes sections(count, m.Divide(rest, {static_cast<int64_t>(count)}));
  if (e.Optional("sections")) {
    sections = m.Items("sections", count);
    for (const Integer& section : sections) rest = m.Subtract(rest, m.Max(section, {0}));
    for (Integer& section : sections) section = m.IfLess(section, {0}, rest, section);
  }
  Results items;
  Integer first{0};
  for (const Integer& section : sections) {
    items.push_back(m.Cut(x, axis, first, section));
    first = m.Add(first, section);
  }
  return m.AsList(items);
}

}  // namespace

Patterns Shapes() {
  Root with_list = TakingIntegers();
  with_list.is_refused = true;
  constexpr std::string_view kAsReshape = "rewritten as reshape";
  constexpr std::string_view kAsExpand = "rewritten as expand";
  constexpr std::string_view kAsSlices = "rewritten as slices";
  return {
      {"joined-list", with_list, "its list of numbers is joined into one tensor",
       JoinListedIntegers},
      {"numel", Refused("numel"), "rewritten as a product of sizes", CountElements},
      {"flatten", Refused("flatten"), kAsReshape, FlattenByReshape},
      {"squeeze", Refused("squeeze"), kAsReshape, SqueezeByReshape},
      {"unsqueeze", Refused("unsqueeze"), kAsReshape, UnsqueezeByReshape},
      {"transpose", Refused("transpose"), "its axes are counted from the front",
       TransposeFromFront},
      {"expand-as", Refused("expand_as"), kAsExpand, ExpandToOther},
      {"tile-counts", Refused("tile"), "it gets a count for each axis", TileEachAxis},
      {"broadcast-tensors", Refused("broadcast_tensors"), kAsExpand, BroadcastEach},
      {"meshgrid", Refused("meshgrid"), kAsExpand, MeshByExpand},
      {"stack", Refused("stack"), "rewritten as reshape and concat", StackByConcat},
      {"unbind", Refused("unbind unstack"), kAsSlices, UnbindBySlices},
      {"split", Refused("split split_with_num"), kAsSlices, SplitBySlices},
  };
}

}  // namespace pir::transform::layout

// Ops that Paddle 2 has too, but that Paddle 3 uses in ways that it does not take.
#include <algorithm>
#include <cmath>

#include "ir/core/structure.h"
#include "transform/engine/algebra.h"
#include "transform/legacy/lower.h"

namespace pir::transform {
namespace {

// Every `step`th element from `start` to `end`.
Value Cut(Rewriter& e, Value x, int64_t axis, int64_t start, int64_t end, int64_t step) {
  return e.Emit("strided_slice", {x, e.Integers({start}), e.Integers({end}), e.Integers({step})},
                {{"axes", Dims{axis}}});
}

// Paddle 3 makes a constant by filling a tensor that it has just made for the purpose.
void MakeConstantDirectly(Rewriter& e) {
  // `to_static` gives a loop's unset variable a float32 placeholder, whatever its type.
  if (e.ResultType().is(TypeKind::kTensor)) e.Set("dtype", e.ResultType().dtype());
  const Value blank = e.Optional("output");
  if (e.specs().ConstantOf(blank) && blank.defining_op()->num_operands() == 0 &&
      blank.first_use()->next() == nullptr)
    e.Become("pd_op.assign_value", {});
}

// `paddle.jit.load` builds the gradient too, which wants a cache for each operand.
void SupplyCaches(Rewriter& e) {
  for (size_t i = 1; i < e.op().num_results(); ++i) {
    if (e.op().result(i).use_empty()) e.op().result(i).set_type(e.Optional("x").type());
  }
  e.Edited();
}

// oneDNN fails on a cast that changes nothing.
void CopyInsteadOfCast(Rewriter& e) {
  const Value x = e.Optional("x");
  if (x.type().is(TypeKind::kTensor) && e.Get("dtype") == Attribute::Of(e.context(), Dtype(x)) &&
      !e.spec().Writes(0))
    e.Become(structure::kCopy, {x});
}

// With fixed statistics there is nothing to synchronise, and only GPU builds have that op.
void DropSynchronisation(Rewriter& e) {
  if (e.Get("is_test").as_bool() && !e.Get("trainable_statistics").as_bool())
    e.Become("pd_op.batch_norm_", e.op().operands());
}

// Paddle's translator fills in the name that Python has for the mode. No legacy op knows it.
void RenameMode(Rewriter& e) {
  if (e.Get("mode").as_string() == "downscale_in_infer") e.Set("mode", "downgrade_in_infer");
}

// Paddle 3 takes the number of steps from `qmax`, and Paddle 2 from `bit_length`.
void CountBits(Rewriter& e) {
  const double bits = std::log2(e.Get("qmax").as_double() + 1) + 1;
  if (bits < 2 || bits != std::trunc(bits))
    throw Error("'qmax' is not that of a whole number of bits");
  if (bits != e.Get("bit_length").as_double()) e.Set("bit_length", bits);
}

void SupplyScaleAndBias(Rewriter& e) {
  const Value mean = e.Input("mean");
  if (!e.Optional("scale").type()) e.SetOperand("scale", FullLike(e, mean, 1, Dtype(mean)));
  if (!e.Optional("bias").type()) e.SetOperand("bias", FullLike(e, mean, 0, Dtype(mean)));
}

// The mask has one channel for each pair of offsets.
void SupplyMask(Rewriter& e) {
  if (e.Optional("mask").type()) return;
  const Value offset = e.Input("offset");
  if (Rank(offset) < 2) throw Error("'offset' has no channels");
  e.SetOperand("mask", FullLike(e, Cut(e, offset, 1, 0, INT32_MAX, 2), 1, Dtype(offset)));
}

// With one operand, its halves along the last axis take the place of two.
void SplitOperand(Rewriter& e) {
  if (e.Optional("y").type()) return;
  const Value x = e.Input("x");
  const int64_t size = Rank(x) > 0 ? x.type().dims().back() : kDynamic;
  if (size < 0) throw Error("its last size must be known");
  if (size % 2 != 0) throw Error("its last size must be even");
  e.SetOperand("x", Cut(e, x, Rank(x) - 1, 0, size / 2, 1));
  e.SetOperand("y", Cut(e, x, Rank(x) - 1, size / 2, size, 1));
}

// Only the gradient knows how Paddle 2 lays them out.
void WarnOfMedianPlaces(Rewriter& e) {
  if (e.op().num_results() < 2) return;
  const Value places = e.op().result(1);
  const auto is_gradient = [](const Use& use) { return use.owner()->name().ends_with("_grad"); };
  if (!std::all_of(places.uses().begin(), places.uses().end(), is_gradient))
    e.Warn(
        "its second result is a flat list that ends in undefined numbers, for any input; the "
        "medians are the same");
}

// Paddle 3 computes in the dtype of `y`, and a product in that of its result.
void MatchOperands(Rewriter& e) {
  const auto is_real = [](Value x) {
    return x.type().is(TypeKind::kTensor) && !IsComplex(Dtype(x));
  };
  const Value x = e.Optional("x");
  const Value y = e.Optional("y");
  if (!is_real(x) || !is_real(y) || Dtype(x) == Dtype(y) || e.spec().Writes(0)) return;
  const DataType dtype = e.spec().short_name() == "matmul" ? Dtype(e.op().result(0)) : Dtype(y);
  e.SetOperand("x", e.Cast(x, dtype));
  e.SetOperand("y", e.Cast(y, dtype));
}

// Paddle 2 reads a negative axis of these ops wrongly, or not at all.
void CountAxesFromFront(Rewriter& e) {
  if (!e.op().operand(0).type().is(TypeKind::kTensor)) return;
  const int64_t rank = Rank(e.op().operand(0));
  if (e.Optional("axis")) {
    const double axis = e.NumberIn(e.Optional("axis")).value_or(0);
    if (axis < 0)
      e.SetOperand("axis", e.Number(axis + static_cast<double>(rank), DataType::kInt32));
  } else if (const Attribute axis = e.op().attribute("axis"); axis.is_integer()) {
    if (axis.as_int() < 0) e.Set("axis", axis.as_int() + rank);
  } else {
    const std::string_view name = e.op().attribute("perm") ? "perm" : "axes";
    Dims axes = e.GetIntegers(name);
    for (int64_t& each : axes) each += each < 0 ? rank : 0;
    if (axes != e.GetIntegers(name)) e.Set(name, axes);
  }
}

// The legacy op has the dtype of its bounds. Paddle 3 gives them as float64, and casts them first.
Results MatchBounds(Rewriter& e) {
  using enum DataType;
  const DataType dtype = Dtype(e.op().result(0));
  const bool has_kernel =
      dtype == kInt32 || dtype == kInt64 || dtype == kFloat32 || dtype == kFloat64;
  const DataType inner = has_kernel ? dtype : kFloat64;
  for (size_t i = 0; i < e.op().num_operands(); ++i) {
    const Value bound = e.op().operand(i);
    if (Dtype(bound) == inner) continue;
    const auto number = e.NumberIn(bound);
    e.SetOperand(i, number ? e.Scalar(IsInteger(inner) ? std::trunc(*number) : *number, inner)
                           : e.Cast(bound, inner));
  }
  return has_kernel ? Results() : Results{e.Cast(e.Emit("arange", e.op().operands()), dtype)};
}

// Paddle 2's op counts each image's proposals, but does not mark them as sequences.
void MarkProposals(Rewriter& e) {
  const Value counts = e.op().result(2);
  counts.set_type(Type::Tensor(e.context(), DataType::kInt32, Dims{kDynamic}));
  Value offsets;
  for (const Value result : {e.op().result(0), e.op().result(1)}) {
    if (result.use_empty()) continue;
    e.Wrap(result, [&] {
      if (!offsets) {
        const Value zero = e.Scalar(0, DataType::kInt32);
        offsets = e.Emit("cumsum", {e.Emit("concat", {e.List({zero, counts}), zero}), zero});
      }
      return e.Emit("lod_reset", {result, offsets});
    });
  }
}

void MultiplyRows(Rewriter& e) {
  const auto is_matrix = [](Value x) {
    return x.type() && Rank(x) == 2 &&
           (Dtype(x) == DataType::kFloat32 || Dtype(x) == DataType::kFloat64);
  };
  if (std::ranges::all_of(e.op().operands(), is_matrix))
    e.Become("pd_op.legacy_matmul", e.op().operands());
}

// Whether no op from `first` up to the op can overwrite a tensor. It looks only a short way.
bool IsQuietSince(const Rewriter& e, const Operation* first) {
  constexpr int kReach = 64;
  for (int i = 0; i < kReach && first != nullptr && first != &e.op(); ++i, first = first->next()) {
    if (e.specs().WritesAny(*first) || first->num_regions() != 0) return false;
  }
  return first == &e.op();
}

// The op that makes `value`, if it has this name and as many operands.
Operation* MakerOf(Value value, std::string_view name, size_t operands) {
  Operation* const op = value.defining_op();
  return op != nullptr && !op->erased() && op->name() == name && op->num_operands() == operands
             ? op
             : nullptr;
}

// To stack them, Paddle 3 gives the items of a list rank 0. Lite can neither fill nor reshape so.
Value WithItsAxis(Rewriter& e, Value item) {
  if (!item.type() || Rank(item) != 0) return item;
  if (const auto number = e.NumberIn(item)) return e.Scalar(*number, Dtype(item));
  const Operation* const reshape = MakerOf(item, "pd_op.reshape", 2);
  const Value x = reshape != nullptr ? reshape->operand(0) : Value();
  return HasOneElement(x.type()) && Rank(x) == 1 && !e.specs().IsOverwritten(x) ? x : item;
}

void Unstack(Rewriter& e, size_t index) {
  Operation* const stack = MakerOf(e.op().operand(index), "pd_op.stack", 1);
  const Value list = stack != nullptr ? stack->operand(0) : Value();
  if (!list.type().is(TypeKind::kVector) || !IsQuietSince(e, stack) ||
      !std::ranges::all_of(list.type().elements(), HasOneElement))
    return;
  const Operation* const combine =
      MakerOf(list, structure::kCombine, list.type().elements().size());
  const Results before = combine != nullptr ? combine->operands() : Results();
  Results items = before;
  for (Value& item : items) item = WithItsAxis(e, item);
  e.SetOperand(index, items == before ? list : e.List(items));
  if (stack->use_empty()) stack->Erase();
  EraseIfUnusedConstant(e.specs(), list);
  for (const Value item : before) {
    Operation* const reshape = MakerOf(item, "pd_op.reshape", 2);
    if (reshape == nullptr || !reshape->use_empty()) continue;
    const Value shape = reshape->operand(1);
    reshape->Erase();
    EraseIfUnusedConstant(e.specs(), shape);
  }
}

}  // namespace

Pattern IdleCast() { return Editing("idle-cast", Ops("cast"), CopyInsteadOfCast); }

Pattern LikeOperands() {
  return Editing("like-operands",
                 Ops("add subtract multiply divide floor_divide remainder maximum minimum equal "
                     "not_equal less_than less_equal greater_than greater_equal matmul"),
                 MatchOperands);
}

Patterns Adjustments() {
  return {
      {"range-bounds", Ops("arange"), "", MatchBounds},
      Editing("direct-constant", Ops("assign_value"), MakeConstantDirectly),
      Editing("norm-weights", Ops("batch_norm"), SupplyScaleAndBias),
      IdleCast(),
      Editing("full-mask", Ops("deformable_conv"), SupplyMask),
      Editing("dropout-mode", Ops("dropout"), RenameMode),
      Editing("bits-of-steps", Ops("quantize_linear dequantize_linear"), CountBits),
      Editing("einsum-caches", Ops("einsum"), SupplyCaches),
      Editing("median-places", Ops("nanmedian"), WarnOfMedianPlaces),
      Editing("swiglu-halves", Ops("swiglu"), SplitOperand),
      Editing("axes-from-front",
              Ops("gather repeat_interleave repeat_interleave_with_tensor_index strided_slice "
                  "strided_slice_grad transpose"),
              CountAxesFromFront),
      Editing("local-norm", Ops("sync_batch_norm"), DropSynchronisation),
  };
}

Pattern UnstackLists(const LegacyForms& forms) {
  return Editing("unstack-list", TakingIntegers(), [&](Rewriter& e) {
    for (size_t i = 0; i < e.op().num_operands(); ++i) {
      if (forms.takes_list(e.op(), i)) Unstack(e, i);
    }
  });
}

Patterns SequenceKeepers() {
  return {Editing("mark-proposals", Ops("generate_proposals"), MarkProposals),
          Editing("multiply-rows", Ops("matmul"), MultiplyRows)};
}

}  // namespace pir::transform

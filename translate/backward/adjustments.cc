// Ops that Paddle 2 has too, but that Paddle 3 uses in ways that it does not take.
#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "translate/backward/lower.h"
#include "translate/backward/variables.h"
#include "transform/releases/algebra.h"
#include "transform/releases/constants.h"

namespace pir::backward {
namespace {

using transform::Expansion;
using transform::NumberIn;

// Every `step`th element from `start` to `end`, of which there are `count`.
Value Cut(Expansion& e, Value x, int64_t axis, int64_t start, int64_t end, int64_t step,
          int64_t count) {
  std::vector<int64_t> dims(x.type().dims().begin(), x.type().dims().end());
  dims[static_cast<size_t>(axis)] = count;
  const auto one = [&](int64_t item) { return e.Integers({&item, 1}); };
  return e.Emit("strided_slice", {x, one(start), one(end), one(step)},
                Type::Tensor(e.context(), x.type().dtype(), dims),
                {{"axes", Attribute::IntArray(e.context(), {&axis, 1})}});
}

// The same op under another name, or with other operands.
void Rebuild(Operation& op, std::string_view name, std::span<const Value> operands) {
  const Operation* const made =
      Builder::Before(op).Create(name, operands, op.result_types(), op.attributes());
  for (size_t i = 0; i < op.num_results(); ++i) op.result(i).ReplaceAllUsesWith(made->result(i));
  op.Erase();
}

// Paddle 3 makes a constant by filling a tensor that it has just made for the purpose.
void MakeConstantDirectly(Expansion& e, Operation& op) {
  // `to_static` gives a loop's unset variable a float32 placeholder, whatever its type.
  if (e.ResultType().is(TypeKind::kTensor))
    e.Set("dtype", Attribute::Of(e.context(), e.ResultType().dtype()));
  if (op.num_operands() == 0) return;
  const Operation* const blank = op.operand(0).defining_op();
  if (blank != nullptr && blank->name() == "pd_op.full" &&
      op.operand(0).first_use()->next() == nullptr)
    Rebuild(op, "pd_op.assign_value", {});
}

// `paddle.jit.load` builds the gradient too, which wants a cache for each operand.
void SupplyCaches(Expansion& e, Operation& op) {
  for (size_t i = 1; i < op.num_results(); ++i) {
    if (op.result(i).use_empty()) op.result(i).set_type(e.Optional("x").type());
  }
}

// oneDNN fails on a cast that changes nothing.
void CopyInsteadOfCast(Expansion& e, Operation& op) {
  if (op.operand(0).type().is(TypeKind::kTensor) &&
      e.Get("dtype") == Attribute::Of(e.context(), op.operand(0).type().dtype()) &&
      !op.name().ends_with('_'))
    Rebuild(op, "pd_op.assign", op.operands());
}

// With fixed statistics there is nothing to synchronise, and only GPU builds have that op.
void DropSynchronisation(Expansion& e, Operation& op) {
  if (e.Get("is_test").as_bool() && !e.Get("trainable_statistics").as_bool())
    Rebuild(op, "pd_op.batch_norm_", op.operands());
}

// Paddle's translator fills in the name that Python has for the mode. No legacy op knows it.
void RenameMode(Expansion& e, Operation& op) {
  if (e.Get("mode").as_string() == "downscale_in_infer")
    op.set_attribute("mode", Attribute::String(e.context(), "downgrade_in_infer"));
}

void SupplyScaleAndBias(Expansion& e, Operation& op) {
  const Value mean = e.Input("mean");
  if (!e.Optional("scale").type()) op.set_operand(3, e.FullLike(mean, 1, mean.type().dtype()));
  if (!e.Optional("bias").type()) op.set_operand(4, e.FullLike(mean, 0, mean.type().dtype()));
}

// The mask has one channel for each pair of offsets.
void SupplyMask(Expansion& e, Operation& op) {
  if (e.Optional("mask").type()) return;
  const Value offset = e.Input("offset");
  const auto dims = offset.type().dims();
  if (dims.size() < 2) throw Error("'offset' has no channels");
  const Value halved = Cut(e, offset, 1, 0, INT32_MAX, 2, dims[1] < 0 ? kDynamic : dims[1] / 2);
  op.set_operand(3, e.FullLike(halved, 1, offset.type().dtype()));
}

// With one operand, its halves along the last axis take the place of two.
void SplitOperand(Expansion& e, Operation& op) {
  if (e.Optional("y").type()) return;
  const Value x = e.Input("x");
  const auto dims = x.type().dims();
  if (dims.empty() || dims.back() < 0) throw Error("its last size must be known");
  const int64_t bounds[] = {0, dims.back() / 2, dims.back()};
  for (const size_t i : {0, 1})
    op.set_operand(i, Cut(e, x, std::ssize(dims) - 1, bounds[i], bounds[i + 1], 1, bounds[1]));
}

void CountAxisFromFront(Expansion& e, Operation& op) {
  const auto rank = static_cast<double>(e.Input("x").type().dims().size());
  if (const auto axis = NumberIn(e.Optional("axis")); axis && *axis < 0)
    op.set_operand(2, e.Number(*axis + rank, DataType::kInt32));
}

// Paddle 2 reads a negative axis of these ops wrongly, or not at all.
void CountAxesFromFront(Expansion& e, Operation& op) {
  if (!op.operand(0).type().is(TypeKind::kTensor)) return;
  const int64_t rank = transform::Rank(op.operand(0));
  if (const Attribute axis = op.attribute("axis"); axis.is_integer()) {
    if (axis.as_int() < 0) e.Set("axis", Attribute::Int64(e.context(), axis.as_int() + rank));
    return;
  }
  const std::string_view name = op.attribute("perm") ? "perm" : "axes";
  std::vector<int64_t> axes = e.GetIntegers(name);
  for (int64_t& axis : axes) axis += axis < 0 ? rank : 0;
  op.set_attribute(name, Attribute::IntArray(e.context(), axes));
}

// The legacy op has the dtype of its bounds. Paddle 3 gives them as float64, and casts them first.
void MatchBounds(Expansion& e, Operation& op) {
  const DataType dtype = e.ResultType().dtype();
  const bool has_kernel = dtype == DataType::kInt32 || dtype == DataType::kInt64 ||
                          dtype == DataType::kFloat32 || dtype == DataType::kFloat64;
  const DataType inner = has_kernel ? dtype : DataType::kFloat64;
  for (size_t i = 0; i < op.num_operands(); ++i) {
    const Value bound = op.operand(i);
    if (transform::Dtype(bound) == inner) continue;
    const auto number = NumberIn(bound);
    op.set_operand(
        i, number ? e.Scalar(inner <= DataType::kInt64 ? std::trunc(*number) : *number, inner)
                  : e.Cast(bound, inner));
  }
  if (inner == dtype) return;
  const Value wide = e.Emit("arange", {op.operand(0), op.operand(1), op.operand(2)},
                            e.WithDtype(e.ResultType(), inner));
  op.result(0).ReplaceAllUsesWith(e.Cast(wide, dtype));
  op.Erase();
}

// Paddle 2's op counts each image's proposals, but does not mark them as sequences.
void MarkProposals(Operation& op) {
  Context& context = op.context();
  Builder after = Builder::After(op);
  const int64_t unknown[] = {kDynamic};
  const int64_t one[] = {1};
  const Type counts = Type::Tensor(context, DataType::kInt32, unknown);
  op.result(2).set_type(counts);
  const Value zero = transform::MakeScalar(after, 0, DataType::kInt32, one);
  const Value list = after.Combine(std::vector<Value>{zero, op.result(2)});
  const Value joined = after.Create("pd_op.concat", {list, zero}, {counts})->result(0);
  const Value offsets = after.Create("pd_op.cumsum", {joined, zero}, {counts})->result(0);
  const AttributeSet attributes = AttributeSet::Get(
      context,
      {{"append", Attribute::Bool(context, false)}, {"target_lod", Attribute::Array(context, {})}});
  for (const Value result : {op.result(0), op.result(1)}) {
    if (result.use_empty()) continue;
    Operation* const marked =
        after.Create("pd_op.lod_reset", {Value(), offsets}, {result.type()}, attributes);
    result.ReplaceAllUsesWith(marked->result(0));
    marked->set_operand(0, result);
  }
}

constexpr Adjustment kAdjustments[] = {
    {"arange", MatchBounds},
    {"assign_value", MakeConstantDirectly},
    {"batch_norm", SupplyScaleAndBias},
    {"cast", CopyInsteadOfCast},
    {"deformable_conv", SupplyMask},
    {"dropout", RenameMode},
    {"einsum", SupplyCaches},
    {"gather", CountAxisFromFront},
    {"swiglu", SplitOperand},
    {"repeat_interleave repeat_interleave_with_tensor_index strided_slice strided_slice_grad "
     "transpose",
     CountAxesFromFront},
    {"sync_batch_norm", DropSynchronisation},
};

// Whether no op from `first` up to `last` can overwrite a tensor. It looks only a short way.
bool IsQuietBetween(const Operation* first, const Operation* last) {
  constexpr int kReach = 64;
  for (int i = 0; i < kReach && first != nullptr && first != last; ++i, first = first->next()) {
    if (first->name().ends_with('_') || first->num_regions() != 0) return false;
  }
  return first == last;
}

// To stack them, Paddle 3 gives the items of a list rank 0. Lite can neither fill nor reshape so.
Value WithItsAxis(Operation& reader, Value item) {
  const Operation* const maker = item.defining_op();
  if (maker == nullptr || !item.type() || !item.type().dims().empty()) return item;
  if (const auto number = NumberIn(item)) {
    constexpr int64_t kOne[] = {1};
    Builder builder = Builder::Before(reader);
    return transform::MakeScalar(builder, *number, item.type().dtype(), kOne);
  }
  const bool is_reshaped = maker->name() == "pd_op.reshape" && maker->num_operands() == 2 &&
                           HasOneElement(maker->operand(0).type()) &&
                           transform::Rank(maker->operand(0)) == 1 &&
                           !transform::IsOverwritten(maker->operand(0));
  return is_reshaped ? maker->operand(0) : item;
}

}  // namespace

std::span<const Adjustment> AllAdjustments() { return kAdjustments; }

void KeepSequences(Program& program, Plans& plans) {
  bool has_sequences = false;
  std::vector<Operation*> products;
  std::vector<Operation*> proposals;
  program.block()->Walk([&](Operation& op) {
    const OpSpec* const spec = plans.For(op).spec;
    has_sequences = has_sequences || (spec != nullptr && spec->family == "sequence") ||
                    op.name() == "pd_op.gru" || op.name() == "pd_op.lstm" ||
                    op.name().starts_with("legacy.sequence_");
    const auto is_matrix = [](Value value) {
      const Type type = value.type();
      return type && type.dims().size() == 2 &&
             (type.dtype() == DataType::kFloat32 || type.dtype() == DataType::kFloat64);
    };
    if (op.name() == "pd_op.matmul" && std::ranges::all_of(op.operands(), is_matrix))
      products.push_back(&op);
    if (op.name() == "pd_op.generate_proposals" && op.num_results() == 3) proposals.push_back(&op);
  });
  if (!has_sequences) return;
  for (Operation* const op : proposals) MarkProposals(*op);
  for (Operation* const op : products) Rebuild(*op, "pd_op.legacy_matmul", op->operands());
}

void InlineLayer(Operation& op) {
  Block& body = op.region(0).block();
  const std::vector<Value> yielded = Yielded(op, 0);
  if (yielded.size() != op.num_results() || !body.args().empty() || !body.kwargs().empty()) return;
  while (!body.empty() && body.first()->name() != "cf.yield")
    body.first()->MoveTo(*op.parent(), &op);
  for (size_t i = 0; i < yielded.size(); ++i) op.result(i).ReplaceAllUsesWith(yielded[i]);
  op.Erase();
}

void PassListsUnstacked(Operation& op, const Plan& plan) {
  for (size_t i = 0; i < std::min<size_t>(plan.operands.size(), op.num_operands()); ++i) {
    const Plan::Operand& operand = plan.operands[i];
    const bool takes_list = plan.spec->operands[i].kind == ValueKind::kInts &&
                            (!operand.list_slot.empty() || operand.tensor_slot.empty());
    Operation* const stack = op.operand(i).defining_op();
    if (!takes_list || stack == nullptr || stack->name() != "pd_op.stack") continue;
    const Value list = stack->operand(0);
    if (!list.type().is(TypeKind::kVector) || !IsQuietBetween(stack, &op) ||
        !std::ranges::all_of(list.type().elements(), HasOneElement))
      continue;
    std::vector<Value> items =
        list.defining_op() != nullptr && list.defining_op()->name() == "builtin.combine"
            ? list.defining_op()->operands()
            : std::vector<Value>();
    const std::vector<Value> before = items;
    std::ranges::transform(items, items.begin(), [&](Value item) { return WithItsAxis(op, item); });
    op.set_operand(i, items == before ? list : Builder::Before(op).Combine(items));
    if (stack->use_empty()) stack->Erase();
    transform::EraseIfUnusedConstant(list);
    for (const Value item : before) {
      Operation* const reshape = item.defining_op();
      if (reshape == nullptr || reshape->erased() || reshape->name() != "pd_op.reshape" ||
          !reshape->use_empty())
        continue;
      const Value shape = reshape->operand(1);
      reshape->Erase();
      transform::EraseIfUnusedConstant(shape);
    }
  }
}

}  // namespace pir::backward

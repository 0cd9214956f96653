#include "transform/runtimes/lowerings/scalars.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ir/base/strings.h"
#include "ir/core/structure.h"

namespace pir::transform {
namespace scalars {
namespace {

bool IsScalar(Type type) { return type.is(TypeKind::kTensor) && type.dims().empty(); }
bool HoldsScalar(Type type) {
  return IsScalar(type) ||
         (type.is(TypeKind::kVector) && std::ranges::any_of(type.elements(), IsScalar));
}
Type VectorOfOne(const Rewriter& e, Type like) {
  return Type::Tensor(e.context(), like.dtype(), Dims{1});
}

bool DropsOnlyAxis(const Operation& op) {
  return op.name() == "pd_op.reshape" && op.num_operands() > 0 && op.num_results() > 0 &&
         IsScalar(op.result(0).type()) && op.operand(0).type().is(TypeKind::kTensor) &&
         Rank(op.operand(0)) == 1 && HasOneElement(op.operand(0).type());
}

// The tensor itself, if `value` was put into a list and taken out again.
Value Unlisted(Value value) {
  const Operation* const taker = value.defining_op();
  const bool takes_one = taker != nullptr && taker->name() == structure::kSlice;
  if (taker == nullptr || (!takes_one && taker->name() != structure::kSplit)) return value;
  const Operation* const list = taker->operand(0).defining_op();
  if (list == nullptr || list->name() != structure::kCombine) return value;
  return list->operand(takes_one ? taker->attribute("index").as_int() : value.index());
}

bool IsPromised(Value value, const Profile& profile, const ProgramSpecs& specs) {
  const Operation* const maker = Unlisted(value).defining_op();
  if (maker == nullptr) return false;
  return maker->name() == structure::kCombine ? ReadsPromise(*maker, profile, specs)
                                              : IsPromise(*maker, profile, specs);
}

// Any other value stays as it is.
Value AsVectorOfOne(Rewriter& e, Value value) {
  if (!HoldsScalar(value.type())) return value;
  if (value.type().is(TypeKind::kVector)) {
    Results items = e.Items(value);
    for (Value& item : items) item = AsVectorOfOne(e, item);
    return e.List(items);
  }
  const Operation* const maker = Unlisted(value).defining_op();
  if (maker != nullptr && DropsOnlyAxis(*maker) &&
      (IsPromise(*maker, *e.goal().profile, e.specs()) || !e.specs().IsOverwritten(value)))
    return maker->operand(0);
  return Reshaped(e, value, {1});
}

// `x` has one element.
Value AsScalar(Rewriter& e, Value x) {
  if (Rank(x) != 1) x = Reshaped(e, x, {1});
  x.set_type(VectorOfOne(e, x.type()));
  return Reshaped(e, x, {});
}

bool SuffersFromRankZero(const Rewriter& e) {
  const Profile& profile = *e.goal().profile;
  if (ReadsPromise(e.op(), profile, e.specs())) return true;
  const std::vector<Condition> obstacles = profile.Obstacles({e.op(), e.specs()});
  return std::ranges::any_of(obstacles, [](const Condition& condition) {
    return std::ranges::any_of(condition,
                               [](const std::string& fact) { return fact.ends_with("rank=0"); });
  });
}

bool IsAmong(std::string_view name, std::string_view names) {
  return std::ranges::count(Split(names, " "), name) != 0;
}

// Whether the op treats [1] as it does rank 0, but for the rank of its result.
bool TakesVectorAlike(const Rewriter& e) {
  const Value index = e.Optional("index");
  return !IsScalar(index.type()) &&
         IsAmong(e.spec().type_rule.name,
                 "same copy scale rounding broadcast arithmetic add_n along expand tile arange "
                 "interpolate batch_size_like fixed reduce sum arg_reduce topk");
}

bool IsWritten(const Rewriter& e, Value value) {
  return std::any_of(value.uses().begin(), value.uses().end(),
                     [&](const Use& use) { return e.specs().IsWrite(use); });
}

bool HasScalarData(const Rewriter& e) {
  for (size_t i = 0; i < e.op().num_operands(); ++i) {
    if (!e.spec().operands[i].is_mutable_attribute() && HoldsScalar(e.op().operand(i).type()))
      return true;
  }
  return e.op().num_results() > 0 && HoldsScalar(e.ResultType());
}

// The op on `operands`, in a form whose results have an axis at least.
Results WithAxes(Rewriter& e, Results operands) {
  const std::string_view name = e.spec().short_name();
  const std::string_view rule = e.spec().type_rule.name;
  const Type type = e.ResultType();
  const bool gives_scalar = IsScalar(type);
  if (IsAmong(name, "reshape squeeze unsqueeze flatten transpose expand tile") &&
      HasOneElement(type)) {
    const Dims dims(std::max<size_t>(type.dims().size(), 1), 1);
    const bool is_ready = std::ranges::equal(operands[0].type().dims(), dims);
    return {is_ready ? operands[0] : Reshaped(e, operands[0], dims)};
  }
  if (name == "stack") return {e.Emit("concat", {operands[0], e.Scalar(0, DataType::kInt32)})};
  if (rule == "unstack") {
    Results items;
    for (int64_t i = 0; i < std::ssize(type.elements()); ++i)
      items.push_back(AsScalar(e, Span(e, operands[0], i, i + 1)));
    return {e.List(items)};
  }
  if (name == "slice") return e.Variant(name, operands, {{"decrease_axis", Dims{}}});
  if (name == "matmul" && gives_scalar)
    return {Reduce(e, "sum", e.Emit("multiply", operands), {0}, true)};
  if (IsAmong(name, "gather embedding one_hot")) {
    const Value result = e.Variant(name, operands)[0];
    if (gives_scalar) return {result};
    const Value axis = e.Optional("axis");
    const std::optional<double> place = axis ? e.NumberIn(axis) : 0;
    if (!place || !(std::abs(*place) < 0x1p31)) return {};
    return {e.Emit("squeeze", {result, e.Integers({static_cast<int64_t>(*place)})})};
  }
  if (rule == "create" && gives_scalar) {
    if (const auto shape = e.spec().FindOperand("shape")) operands[*shape] = e.Integers({1});
    return e.Variant(name, operands, {{"shape", Dims{1}}}, {VectorOfOne(e, type)});
  }
  if (!TakesVectorAlike(e) && name != "reshape" && name != "full_with_tensor") return {};
  if (!gives_scalar) return e.Again(operands);
  // Runtimes differ in what they make of no axes.
  const std::optional<size_t> axes = e.spec().FindOperand("axis");
  if (axes && e.spec().operands[*axes].kind == ValueKind::kInts) {
    Dims all(operands[0].type().dims().size());
    std::iota(all.begin(), all.end(), 0);
    operands[*axes] = e.Integers(all);
  }
  return e.Variant(name, operands, {{"keepdim", true}, {"keepdims", true}, {"keep_dim", true}});
}

Results ComputeOnVectors(Rewriter& e) {
  Operation& op = e.op();
  if (op.num_regions() != 0 || op.naming() != Naming::kNone || !SuffersFromRankZero(e)) return {};
  if (!HasScalarData(e)) {
    for (size_t i = 0; i < op.num_operands(); ++i) {
      if (HoldsScalar(op.operand(i).type())) e.SetOperand(i, AsVectorOfOne(e, op.operand(i)));
    }
    return {};
  }
  // A write would reach the promise, and not the vector.
  if (op.num_results() == 0 ||
      (IsScalar(e.ResultType()) && (e.specs().WritesAny(op) || IsWritten(e, op.result(0)))))
    return {};
  Results operands = op.operands();
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!e.spec().operands[i].is_mutable_attribute() ||
        IsPromised(operands[i], *e.goal().profile, e.specs()))
      operands[i] = AsVectorOfOne(e, operands[i]);
  }
  Results results = WithAxes(e, operands);
  for (size_t i = 0; i < results.size(); ++i) {
    if (!IsScalar(e.ResultType(i)) || (i > 0 && op.result(i).use_empty())) continue;
    if (!results[i].type() || Rank(results[i]) == 0) return {};
    results[i] = AsScalar(e, results[i]);
  }
  return results;
}

// The ops inside get promises for the arguments, and yield vectors.
void CarryVectorsIn(Rewriter& e, Block& body) {
  for (const Value argument : body.args()) {
    if (!IsScalar(argument.type())) continue;
    Rewriter first(*body.first(), e.goal(), e.specs(), e.ranges());
    argument.set_type(VectorOfOne(e, argument.type()));
    const Value scalar = Reshaped(first, argument, {});
    argument.ReplaceAllUsesWith(scalar);
    scalar.defining_op()->set_operand(0, argument);
  }
  if (structure::YieldOf(body) == nullptr) return;
  Rewriter last(*body.last(), e.goal(), e.specs(), e.ranges());
  for (size_t i = 0; i < body.last()->num_operands(); ++i)
    body.last()->set_operand(i, AsVectorOfOne(last, body.last()->operand(i)));
}

Results CarryVectors(Rewriter& e) {
  Operation& op = e.op();
  if (!SuffersFromRankZero(e)) return {};
  for (size_t i = 0; i < op.num_operands(); ++i) e.SetOperand(i, AsVectorOfOne(e, op.operand(i)));
  for (size_t i = 0; i < op.num_regions(); ++i) CarryVectorsIn(e, op.region(i).block());
  for (const Value result : op.results()) {
    if (!IsScalar(result.type())) continue;
    result.set_type(VectorOfOne(e, result.type()));
    e.Wrap(result, [&] { return Reshaped(e, result, {}); });
  }
  return {};
}

// For a reader that needs rank 0, such as an output.
Results KeepPromises(Rewriter& e) {
  Operation& op = e.op();
  for (size_t i = 0; i < op.num_operands(); ++i) {
    const Value promise = op.operand(i);
    if (!IsScalar(promise.type()) || !IsPromised(promise, *e.goal().profile, e.specs()) ||
        e.specs().Writes(op, i))
      continue;
    const Value vector = AsVectorOfOne(e, promise);
    const Value scalar = e.Emit("squeeze", {vector, e.Integers({0})});
    if (!e.goal().refuses(*scalar.defining_op())) {
      e.SetOperand(i, scalar);
    } else if (op.naming() == Naming::kFetch) {
      e.SetOperand(i, vector);
      op.result(0).set_type(vector.type());
      e.Warn("the runtime gives no tensor of rank 0, so this output has the shape [1]");
    }
  }
  return {};
}

}  // namespace
}  // namespace scalars

bool IsPromise(const Operation& op, const Profile& profile, const ProgramSpecs& specs) {
  return scalars::DropsOnlyAxis(op) && !profile.Takes({op, specs});
}

bool ReadsPromise(const Operation& op, const Profile& profile, const ProgramSpecs& specs) {
  for (size_t i = 0; i < op.num_operands(); ++i) {
    if (scalars::HoldsScalar(op.operand(i).type()) &&
        scalars::IsPromised(op.operand(i), profile, specs))
      return true;
  }
  for (size_t i = 0; i < op.num_regions(); ++i) {
    const Operation* const yield = structure::YieldOf(op.region(i).block());
    if (yield != nullptr && ReadsPromise(*yield, profile, specs)) return true;
  }
  return false;
}

Patterns ScalarLowerings() {
  constexpr std::string_view kChange = "given the shape [1] for rank 0";
  return {{"carry-vectors", Refused("if while select_input"), kChange, scalars::CarryVectors},
          {"vector-for-scalar", Refused(""), kChange, scalars::ComputeOnVectors},
          {"scalar-by-squeeze", Refused(""), "", scalars::KeepPromises}};
}

}  // namespace pir::transform

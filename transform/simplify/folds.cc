// What is known before the run becomes a constant, a weight, or the one side of a branch.
#include <algorithm>
#include <cmath>

#include "ir/core/structure.h"
#include "transform/simplify/patterns.h"

namespace pir::transform::simplify {
namespace {

// The op that holds a tensor in the program itself.
enum class Literal : uint8_t { kNone, kIntegers, kFull, kValues };

// Only numbers that every format and runtime keeps exactly.
Literal LiteralFor(const Tensor& tensor, int64_t most_elements) {
  using enum DataType;
  const DataType dtype = tensor.dtype();
  const bool is_real = dtype == kFloat32 || dtype == kFloat64;
  if ((!is_real && dtype != kBool && dtype != kInt32 && dtype != kInt64) || tensor.size() == 0 ||
      tensor.size() > std::max(kMostComputed, most_elements))
    return Literal::kNone;
  const std::vector<double> numbers = tensor.ToDoubles();
  const auto is_exact = [&](double x) {
    return is_real ? x == 0 || std::isnormal(static_cast<float>(x)) : std::abs(x) < 0x1p53;
  };
  if (!std::ranges::all_of(numbers, is_exact)) return Literal::kNone;
  const bool is_short = tensor.size() <= most_elements;
  if (is_short && dtype == kInt64 && tensor.shape().size() == 1) return Literal::kIntegers;
  const auto is_first = [&](double x) {
    return x == numbers[0] && std::signbit(x) == std::signbit(numbers[0]);
  };
  // Some readers of a .pdmodel take the value of a `full` as a float, and Lite fills no rank 0.
  const bool may_fill =
      std::ranges::all_of(numbers, is_first) && static_cast<float>(numbers[0]) == numbers[0];
  const bool may_list = is_short && dtype != kFloat64;
  if (may_fill && !(may_list && tensor.shape().empty())) return Literal::kFull;
  return may_list ? Literal::kValues : Literal::kNone;
}

Value EmitLiteral(Rewriter& e, const Tensor& tensor, Literal literal) {
  const std::vector<double> numbers = tensor.ToDoubles();
  if (literal == Literal::kIntegers) return e.Integers(Dims(numbers.begin(), numbers.end()));
  const Attribute place = Attribute::Of(e.context(), Place{});
  const DataType dtype = tensor.dtype();
  if (literal == Literal::kFull) {
    return e.Emit(
        "full", {},
        {{"shape", tensor.shape()}, {"value", numbers[0]}, {"dtype", dtype}, {"place", place}});
  }
  std::vector<Attribute> values;
  for (const double number : numbers) values.push_back(Attribute::Float64(e.context(), number));
  return e.Emit("assign_value", {},
                {{"shape", tensor.shape()},
                 {"values", Attribute::Array(e.context(), values)},
                 {"dtype", dtype},
                 {"place", place}});
}

bool MayFold(Sweep& sweep, const Operation& op) {
  const auto is_quantiser = [&](const Use& use) { return IsQuantiser(sweep.specs(), use.owner()); };
  for (const Value result : op.results()) {
    // Paddle keeps one tensor for a constant, from run to run.
    if (!sweep.sharing().IsSteady(result) && !result.use_empty()) return false;
    // An output keeps its type, and a constant can have no other than its own.
    if (sweep.sharing().IsNamed(result) &&
        (!CountOf(result.type()) || sweep.types().Of(result) != result.type()))
      return false;
    if (sweep.sharing().IsCrossing(result) ||
        std::any_of(result.uses().begin(), result.uses().end(), is_quantiser))
      return false;
  }
  return !sweep.options().may_fold || sweep.options().may_fold(op);
}

uint64_t BytesOf(Type type) {
  uint64_t bytes = static_cast<uint64_t>(CountOf(type).value_or(0)) * ByteSize(type.dtype());
  for (const Type part : type.elements()) bytes += part.is_shaped() ? BytesOf(part) : 0;
  return bytes;
}

// The constants that an op reads.
struct Sources {
  /// The first that is a weight, if any is.
  Value weight;
  /// The most bytes that new weights may take. A weight that other ops read too is not freed.
  uint64_t room = kMostGrowth;
};

// Nothing unless all are constant.
std::optional<Sources> SourcesOf(Sweep& sweep, const Operation& op) {
  Sources sources;
  const auto add = [&](Value value, bool is_own) {
    if (!sweep.IsConstant(value)) return false;
    if (!sweep.weights().IsWeight(value)) return true;
    if (!sources.weight) sources.weight = value;
    if (is_own && HasOneUse(value)) sources.room += BytesOf(value.type());
    return true;
  };
  for (size_t i = 0; i < op.num_operands(); ++i) {
    const Value operand = op.operand(i);
    if (!operand.type() || add(operand, true)) continue;
    const Operation* const list = sweep.MakerOf(operand, {structure::kCombine});
    if (list == nullptr) return std::nullopt;
    for (size_t j = 0; j < list->num_operands(); ++j) {
      if (!add(list->operand(j), HasOneUse(operand))) return std::nullopt;
    }
  }
  return sources;
}

std::span<const Tensor> TensorsOf(const semantics::Datum& datum) {
  return datum.items ? std::span<const Tensor>(*datum.items) : std::span(&datum.tensor, 1);
}

// The items of a list must have their declared types, which the ops that unpack it repeat.
bool Suits(Sweep& sweep, Value result, const semantics::Datum& datum) {
  const auto has_type = [](const Tensor& tensor, Type type) {
    return tensor && tensor.lod().empty() && type.is(TypeKind::kTensor) &&
           tensor.dtype() == type.dtype() && tensor.shape().size() == type.dims().size();
  };
  if (!datum.items) return has_type(datum.tensor, result.type()) && sweep.MayReplace(result);
  return result.type().is(TypeKind::kVector) &&
         std::ranges::equal(
             *datum.items, result.type().elements(), [&](const Tensor& x, Type type) {
               return has_type(x, type) && std::ranges::equal(x.shape(), type.dims());
             });
}

void FoldOp(Rewriter& e, Sweep& sweep) {
  const Operation& op = e.op();
  const OpSpec& spec = *e.specs().Of(op);
  if (op.num_operands() == 0 || spec.Aliases(0, 0) || spec.Has(Trait::kSequences)) return;
  const std::optional<Sources> sources = SourcesOf(sweep, op);
  if (!sources || !MayFold(sweep, op)) return;
  const uint64_t most_bytes = sources->weight ? sources->room : kMostComputed * sizeof(double);
  if (BytesOf(sweep.types().Of(op.result(0))) > most_bytes) return;
  const std::vector<semantics::Datum> data = sweep.Compute(op);

  // What comes from weights stays one. OpenVINO fails on a branch that reads a parameter.
  const auto literal_for = [&](const Tensor& tensor) {
    return sources->weight ? Literal::kNone : LiteralFor(tensor, sweep.options().most_elements);
  };
  const bool may_store =
      sources->weight || (sweep.weights().has_store() && op.parent()->parent_op() == nullptr);
  uint64_t stored = 0;
  for (const Value result : op.results()) {
    if (result.use_empty()) continue;
    if (!Suits(sweep, result, data[result.index()])) return;
    for (const Tensor& tensor : TensorsOf(data[result.index()])) {
      if (literal_for(tensor) != Literal::kNone) continue;
      stored += tensor.bytes().size();
      if (!may_store || stored > sources->room || tensor.size() == 0 ||
          ByteSize(tensor.dtype()) == 1 || sweep.sharing().IsNamed(result))
        return;
    }
  }
  Results successors(op.num_results());
  for (size_t i = 0; i < successors.size(); ++i) {
    if (op.result(i).use_empty()) continue;
    Results items;
    for (const Tensor& tensor : TensorsOf(data[i])) {
      const Literal literal = literal_for(tensor);
      items.push_back(literal != Literal::kNone ? EmitLiteral(e, tensor, literal)
                                                : sweep.weights().Add(tensor, sources->weight));
    }
    successors[i] = data[i].items ? e.List(items) : items[0];
  }
  sweep.Replace(e, successors);
}

// Such as one size of a shape, even if others are open.
void FoldSizes(Rewriter& e, Sweep& sweep) {
  const Value result = e.op().result(0);
  if (e.op().num_operands() == 0 || e.op().num_results() != 1 || !IsInteger(Dtype(result))) return;
  const std::optional<Dims> sizes = sweep.types().IntegersOf(result);
  if (!sizes || !sweep.MayReplace(result) || !MayFold(sweep, e.op())) return;
  const std::span<const int64_t> dims = sweep.types().DimsOf(result);
  const Tensor tensor = Tensor::Of(Dtype(result), {dims.begin(), dims.end()},
                                   std::vector<double>(sizes->begin(), sizes->end()));
  const Literal literal = LiteralFor(tensor, sweep.options().most_elements);
  if (literal != Literal::kNone) sweep.Replace(e, {EmitLiteral(e, tensor, literal)});
}

Results FoldLists(Rewriter& e, Sweep& sweep) {
  const std::span<const ValueSpec> fields = e.spec().operands;
  for (size_t i = 0; i < fields.size(); ++i) {
    const Value list = e.op().operand(i);
    if (fields[i].kind != ValueKind::kInts || !list.type().is(TypeKind::kVector)) continue;
    if (const std::optional<Dims> sizes = sweep.types().IntegersOf(list)) {
      sweep.SetOperand(e.op(), i, e.Integers(*sizes));
      e.Edited();
    }
  }
  return {};
}

// A reshape works one size out by itself, unless the tensor is empty.
void LeaveSizeOpen(Rewriter& e, Sweep& sweep) {
  const semantics::Elements* const known = sweep.types().ElementsOf(e.Optional("shape"));
  const auto is_open = [](double size) { return std::isnan(size); };
  const auto is_size = [&](double size) { return is_open(size) || (size >= 0 && size < 0x1p31); };
  if (known == nullptr || std::ranges::count_if(*known, is_open) != 1 ||
      !std::ranges::all_of(*known, is_size) || sweep.ranges().MayBeEmpty(e.Input("x")))
    return;
  Dims shape;
  for (const double size : *known)
    shape.push_back(is_open(size) ? kDynamic : static_cast<int64_t>(size));
  sweep.SetOperand(e.op(), 1, e.Integers(shape));
  e.Edited();
}

// Which way the op goes, if its first operand is a constant of one element.
std::optional<double> ChoiceOf(Sweep& sweep, const Operation& op) {
  if (op.num_operands() == 0 || !sweep.IsConstant(op.operand(0))) return std::nullopt;
  const Tensor choice = sweep.Read(op.operand(0));
  return choice.size() == 1 ? std::optional(choice.ToDoubles()[0]) : std::nullopt;
}

bool MayCopy(const Sweep& sweep, Value result, Value source) {
  return result.type().is(TypeKind::kTensor) && source.type().is(TypeKind::kTensor) &&
         sweep.sharing().IsSteady(result);
}

// The next sweep drops the copy, where it may.
Value CopyAs(Rewriter& e, Value result, Value source) {
  const Value copy = e.Emit("assign", {source});
  copy.set_type(result.type());
  return copy;
}

Results TakeBranch(Rewriter& e, Sweep& sweep) {
  Operation& op = e.op();
  const std::optional<double> choice = ChoiceOf(sweep, op);
  if (!choice || op.num_regions() != 2 || op.use_empty()) return {};
  Block& side = op.region(*choice != 0 ? 0 : 1).block();
  const Operation* const yield = structure::YieldOf(side);
  if (yield == nullptr || yield->num_operands() != op.num_results() || !side.args().empty())
    return {};
  for (const Value result : op.results()) {
    if (!result.use_empty() && !MayCopy(sweep, result, yield->operand(result.index()))) return {};
  }
  while (side.first() != yield) side.first()->MoveTo(*op.parent(), &op);
  Results successors;
  for (const Value result : op.results())
    successors.push_back(result.use_empty() ? Value()
                                            : CopyAs(e, result, yield->operand(result.index())));
  sweep.Replace(e, successors);
  return {};
}

void TakeInput(Rewriter& e, Sweep& sweep) {
  const Operation& op = e.op();
  const std::optional<double> choice = ChoiceOf(sweep, op);
  const bool is_valid = choice && *choice >= 0 && *choice + 1 < op.num_operands();
  if (!is_valid) return;
  const Value source = op.operand(1 + static_cast<size_t>(*choice));
  if (MayCopy(sweep, op.result(0), source)) sweep.Replace(e, {CopyAs(e, op.result(0), source)});
}

}  // namespace

Patterns Folds(Sweep& sweep) {
  constexpr std::string_view kBranch = "replaced by the side that is always taken";
  return {
      sweep.Rule("constant", {}, "computed ahead of the run", FoldOp),
      sweep.Rule("known-size", {}, "replaced by known sizes", FoldSizes),
      {"constant-shape", TakingIntegers(), "given constant sizes",
       [&sweep](Rewriter& e) { return FoldLists(e, sweep); }},
      sweep.Rule("constant-shape", Ops("reshape"), "", LeaveSizeOpen),
      {"known-branch", Ops("if"), kBranch, [&sweep](Rewriter& e) { return TakeBranch(e, sweep); }},
      sweep.Rule("known-branch", Ops("select_input"), kBranch, TakeInput),
  };
}

}  // namespace pir::transform::simplify

// Lowerings of any op to other dtypes and ranks.
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ir/base/strings.h"
#include "transform/runtimes/lowerings.h"
#include "transform/runtimes/profile.h"

namespace pir::transform {
namespace retyping {
namespace {

using enum DataType;

bool IsOneOf(std::string_view word, std::string_view words) {
  return std::ranges::count(Split(words, " "), word) != 0;
}

// Of a list, that of its first tensor.
DataType DtypeIn(Type type) {
  if (type.is(TypeKind::kVector) && !type.elements().empty()) return DtypeIn(type.elements()[0]);
  return type.is(TypeKind::kTensor) ? type.dtype() : kUndefined;
}

Type Retyped(Context& context, Type type, DataType dtype) {
  if (!type.is(TypeKind::kVector)) return Type::Tensor(context, dtype, type.dims());
  std::vector<Type> items;
  for (const Type item : type.elements()) items.push_back(Retyped(context, item, dtype));
  return Type::Vector(context, items);
}

Value Converted(Rewriter& e, Value value, DataType dtype) {
  if (value.type().is(TypeKind::kVector)) {
    Results items = e.Items(value);
    for (Value& item : items) item = Converted(e, item, dtype);
    return e.List(items);
  }
  // A cast that lost nothing is undone.
  const Operation* const maker = value.defining_op();
  const bool was_widened = (dtype == kInt32 && Dtype(value) == kInt64) ||
                           (dtype == kFloat32 && Dtype(value) == kFloat64);
  if (was_widened && maker != nullptr && maker->name() == "pd_op.cast" &&
      Dtype(maker->operand(0)) == dtype && !e.specs().IsOverwritten(value) &&
      !e.specs().IsOverwritten(maker->operand(0)))
    return maker->operand(0);
  return e.Cast(value, dtype);
}

// What an operand is for. Only the op's data can take any dtype.
enum class Role : uint8_t { kData, kPlaces, kChoice, kSetting };

Role RoleOf(const OpSpec& spec, const ValueSpec& field) {
  if (field.is_mutable_attribute()) return Role::kSetting;
  if (IsOneOf(field.name, "condition cond mask")) return Role::kChoice;
  const bool has_ids = field.name == "x" && IsOneOf(spec.type_rule.name, "embedding append");
  return has_ids || IsOneOf(field.name, "index indices ids label") ? Role::kPlaces : Role::kData;
}

// Whether the op's results are elements of its data, or follow from their order alone.
bool OnlyPicksElements(const OpSpec& spec) {
  return spec.Has(Trait::kMoves) ||
         IsOneOf(spec.short_name(),
                 "where full full_with_tensor assign_value expand_as roll tril triu pad pad3d "
                 "repeat_interleave take_along_axis index_sample set_value set_value_with_tensor "
                 "meshgrid shape equal not_equal less_than less_equal greater_than greater_equal "
                 "maximum minimum max min amax amin argmax argmin topk argsort nonzero unique "
                 "one_hot sum cumsum");
}

// Whether the op gives the same for whole numbers as for integers, once its result is cut to one.
bool WorksOnWholeNumbers(const Rewriter& e) {
  const auto is_whole = [&](std::string_view name) {
    const std::optional<double> number =
        e.Optional(name) ? e.NumberIn(e.Optional(name)) : e.Get(name).as_double();
    return number && *number == std::trunc(*number);
  };
  const std::string_view name = e.spec().short_name();
  if (name == "scale") return is_whole("scale") && is_whole("bias");
  return IsOneOf(name,
                 "add subtract multiply divide add_n abs sign square clip prod cumprod matmul "
                 "arange scatter scatter_nd_add index_add index_put put_along_axis");
}

bool HasLargeConstant(const Rewriter& e, DataType from, double limit) {
  const auto is_large = [&](Value value) {
    const auto numbers = Dtype(value) == from ? e.NumbersIn(value) : std::nullopt;
    return numbers && std::ranges::any_of(*numbers, [&](double x) { return std::abs(x) > limit; });
  };
  for (size_t i = 0; i < e.op().num_operands(); ++i) {
    if (e.spec().operands[i].kind != ValueKind::kInts && is_large(e.op().operand(i))) return true;
  }
  return is_large(e.op().result(0));
}

// The op on data of the dtype `to`, where it had `from`.
Results ComputeIn(Rewriter& e, DataType from, DataType to) {
  const Operation& op = e.op();
  const OpSpec& spec = e.spec();
  if (op.num_regions() != 0 || op.num_results() == 0 || op.naming() != Naming::kNone ||
      IsOneOf(spec.short_name(), "cast view_dtype"))
    return {};
  Results operands = op.operands();
  for (size_t i = 0; i < operands.size(); ++i) {
    if (RoleOf(spec, spec.operands[i]) == Role::kData && DtypeIn(operands[i].type()) == from)
      operands[i] = Converted(e, operands[i], to);
  }
  const bool finds_places = IsOneOf(spec.type_rule.name, "arg_reduce search");
  const bool has_fixed_dtype =
      finds_places || (!spec.type_rule.dtypes.empty() && FindDataType(spec.type_rule.dtypes[0]));
  const Attribute wanted = op.attribute("dtype");
  const bool names_dtype = wanted == Attribute::Of(e.context(), from) &&
                           (spec.short_name() != "unique") && (!finds_places || IsInteger(to));
  if (operands == op.operands() && !names_dtype) return {};
  std::vector<Type> types = op.result_types();
  for (size_t i = 0; i < types.size(); ++i) {
    const bool is_data = i == 0 ? names_dtype || !has_fixed_dtype : IsFloat(from);
    if (is_data && DtypeIn(types[i]) == from) types[i] = Retyped(e.context(), types[i], to);
  }
  // A sum of integers is int64, unless it names another dtype.
  const bool is_sum = spec.type_rule.name == "sum" && !IsFloat(DtypeIn(e.ResultType()));
  if (is_sum) types[0] = Retyped(e.context(), types[0], to);
  Results results = names_dtype || is_sum
                        ? e.Variant(spec.short_name(), operands, {{"dtype", to}}, types)
                        : e.Variant(spec.short_name(), operands, {}, types);
  for (size_t i = 0; i < results.size(); ++i) {
    if (types[i] != e.ResultType(i))
      results[i] = Converted(e, results[i], DtypeIn(e.ResultType(i)));
  }
  return results;
}

// Another dtype is no use against a missing op, or an attribute that the runtime misreads.
bool SuffersFromDtype(const Rewriter& e, DataType dtype) {
  const std::string end = std::string("dtype=").append(Name(dtype));
  const std::vector<Condition> obstacles = e.goal().profile->Obstacles({e.op(), e.specs()});
  return std::ranges::any_of(obstacles, [&](const Condition& condition) {
    return std::ranges::any_of(condition, [&](const std::string& x) { return x.ends_with(end); });
  });
}

Results ComputeFirstIn(Rewriter& e, std::initializer_list<DataType> dtypes, DataType to) {
  for (const DataType from : dtypes) {
    if (!SuffersFromDtype(e, from)) continue;
    if (Results results = ComputeIn(e, from, to); !results.empty()) return results;
  }
  return {};
}

Results InInt32(Rewriter& e) {
  if (e.op().num_results() == 0 || HasLargeConstant(e, kInt64, INT32_MAX)) return {};
  Results results = ComputeFirstIn(e, {kInt64, kInt16, kInt8, kUInt8}, kInt32);
  const bool takes_bits =
      OnlyPicksElements(e.spec()) || IsOneOf(e.spec().short_name(), "add multiply");
  return results.empty() && takes_bits ? ComputeFirstIn(e, {kBool}, kInt32) : results;
}

Results InInt64(Rewriter& e) { return ComputeFirstIn(e, {kInt32}, kInt64); }

Results WholeNumbersInFloat32(Rewriter& e) {
  constexpr double kLastExact = 1 << 24;
  if (OnlyPicksElements(e.spec())) {
    if (Results results = ComputeFirstIn(e, {kBool}, kFloat32); !results.empty()) return results;
  } else if (!WorksOnWholeNumbers(e)) {
    return {};
  }
  if (HasLargeConstant(e, kInt64, kLastExact) || HasLargeConstant(e, kInt32, kLastExact)) return {};
  return ComputeFirstIn(e, {kInt64, kInt32, kInt16, kInt8, kUInt8}, kFloat32);
}

bool GivesFloat64(const Operation& op) {
  const Block* top = op.parent();
  while (top->parent_op() != nullptr) top = top->parent_op()->parent();
  for (const Operation* last = top->last(); last != nullptr; last = last->prev()) {
    if (last->naming() == Naming::kFetch && Dtype(last->operand(0)) == kFloat64) return true;
  }
  return false;
}

Results FloatsInFloat32(Rewriter& e) {
  Results results = ComputeFirstIn(e, {kFloat16, kBFloat16}, kFloat32);
  if (!results.empty()) return results;
  results = ComputeFirstIn(e, {kFloat64}, kFloat32);
  if (!results.empty() && GivesFloat64(e.op()))
    e.Warn("it is computed in float32, so an output of float64 has only 7 right digits");
  return results;
}

// Indices, and sizes that are computed at run time.
Results PlacesIn(Rewriter& e, DataType from, DataType to) {
  if (e.op().num_regions() != 0 || !SuffersFromDtype(e, from)) return {};
  Results operands = e.op().operands();
  for (size_t i = 0; i < operands.size(); ++i) {
    const ValueSpec& field = e.spec().operands[i];
    const Role role = RoleOf(e.spec(), field);
    if ((role == Role::kPlaces || (role == Role::kSetting && !e.NumbersIn(operands[i]))) &&
        DtypeIn(operands[i].type()) == from)
      operands[i] = Converted(e, operands[i], to);
  }
  return operands == e.op().operands() ? Results() : e.Again(operands);
}

// A float32 is zero just where the number is, and holds any half or small integer.
Results CastThroughFloat32(Rewriter& e) {
  const Value x = e.Input("x");
  const DataType to = e.ResultType().dtype();
  const bool is_exact = ByteSize(Dtype(x)) <= 2 || (to == kBool && IsInteger(Dtype(x)));
  return is_exact && to != kFloat32 ? Results{e.Cast(e.Cast(x, kFloat32), to)} : Results();
}

Patterns Substitutes() {
  return {{"cast-through-float32", Refused("cast"), "rewritten as two casts", CastThroughFloat32},
          {"int32-indices", Refused(""), "given its indices as int32",
           [](Rewriter& e) { return PlacesIn(e, kInt64, kInt32); }},
          {"int64-indices", Refused(""), "given its indices as int64",
           [](Rewriter& e) { return PlacesIn(e, kInt32, kInt64); }},
          {"in-int64", Refused(""), "computed in int64", InInt64},
          {"in-int32", Refused(""), "computed in int32", InInt32},
          {"floats-in-float32", Refused(""), "computed in float32", FloatsInFloat32},
          {"integers-in-float32", Refused(""),
           "computed in float32, which holds integers up to 16,777,216", WholeNumbersInFloat32}};
}

}  // namespace
}  // namespace retyping

Patterns TypeLowerings() { return retyping::Substitutes(); }

}  // namespace pir::transform

// Dtypes for which a release has no kernel.
#include <algorithm>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "transform/releases/patterns.h"

namespace pir::transform {
namespace {

// These operands have a dtype of their own, whatever the op works on.
bool IsSelector(const ValueSpec& operand) {
  return operand.is_mutable_attribute() || operand.name == "condition" || operand.name == "mask" ||
         operand.name == "index" || operand.name == "indices" || operand.name == "scale_tensor";
}

// The dtype by which Paddle picks the kernel.
DataType KernelDtype(const Rewriter& e) {
  if (e.spec().FindAttribute("dtype") == nullptr || e.spec().FindAttribute("place") == nullptr) {
    for (size_t i = 0; i < e.spec().operands.size(); ++i) {
      const Type type = e.op().operand(i).type();
      if (IsSelector(e.spec().operands[i]) || !type) continue;
      return type.elements().empty() || !type.elements()[0] ? type.dtype()
                                                            : type.elements()[0].dtype();
    }
  }
  return e.op().num_results() > 0 ? Dtype(e.op().result(0)) : DataType::kUndefined;
}

Value Recast(Rewriter& e, Value value, DataType from, DataType to) {
  if (Retyped(e.context(), value.type(), from, to) == value.type()) return value;
  if (value.type().is(TypeKind::kTensor)) return e.Cast(value, to);
  Results items = e.Items(value);
  for (Value& item : items) item = Recast(e, item, from, to);
  return e.List(items);
}

Results ThroughWiderDtype(Rewriter& e) {
  const Release target = e.target();
  using enum DataType;
  const DataType narrow = KernelDtype(e);
  if (!e.spec().Lacks(narrow, target)) return {};
  const DataType exact = narrow < kInt32 ? kInt32 : narrow <= kInt64 ? kFloat64 : kFloat32;
  const DataType wide = e.spec().Lacks(exact, target) ? kFloat64 : exact;
  if (narrow >= kFloat32 || e.spec().Lacks(wide, target))
    throw Error(fmt::format("that release has no kernel for {}", Name(narrow)));
  return Widened(e, narrow, wide);
}

}  // namespace

Type Retyped(Context& context, Type type, DataType from, DataType to) {
  if (type.is(TypeKind::kTensor))
    return type.dtype() == from ? Type::Tensor(context, to, type.dims()) : type;
  if (!type.is(TypeKind::kVector)) return type;
  std::vector<Type> items;
  for (const Type item : type.elements()) items.push_back(Retyped(context, item, from, to));
  return Type::Vector(context, items);
}

Results Widened(Rewriter& e, DataType narrow, DataType wide) {
  Results operands = e.op().operands();
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!IsSelector(e.spec().operands[i])) operands[i] = Recast(e, operands[i], narrow, wide);
  }
  std::vector<Type> types = e.op().result_types();
  // A comparison gives bools whatever it takes.
  if (narrow != DataType::kBool || e.spec().FindAttribute("equal_nan") == nullptr) {
    for (Type& type : types) type = Retyped(e.context(), type, narrow, wide);
  }
  const Attribute dtype = e.op().attribute("dtype");
  const Setting setting = dtype == Attribute::Of(e.context(), narrow) ? Setting(wide) : dtype;
  Results results = e.Variant(e.spec().short_name(), operands, {{"dtype", setting}}, types);
  for (size_t i = 0; i < types.size(); ++i) {
    if (types[i] != e.ResultType(i) && (i == 0 || !e.op().result(i).use_empty()))
      results[i] = Recast(e, results[i], wide, narrow);
  }
  return results;
}

Pattern WiderDtype() {
  const auto lacks_some = [](std::string_view /*name*/, const OpSpec* spec) {
    return spec != nullptr && !spec->lacks.empty();
  };
  return {"wider-dtype",
          {.test = lacks_some},
          "computed in a wider dtype, for which the target has a kernel",
          ThroughWiderDtype};
}

}  // namespace pir::transform

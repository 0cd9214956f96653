#include "translate/forward/emitter.h"

#include <algorithm>
#include <cmath>

#include <absl/container/inlined_vector.h>

#include "ir/spec/op_spec.h"

namespace pir::forward {
namespace {

DataType DataTypeOf(Attribute number) {
  switch (number.kind()) {
    case AttrKind::kBool: return DataType::kBool;
    case AttrKind::kInt32: return DataType::kInt32;
    case AttrKind::kInt64: return DataType::kInt64;
    case AttrKind::kFloat32: return DataType::kFloat32;
    case AttrKind::kFloat64: return DataType::kFloat64;
    default: return DataType::kComplex128;
  }
}

// Paddle stores every constant as a float32. Here one that would lose digits keeps its width.
Attribute Narrowed(Context& context, Attribute number) {
  if (!number.is_real()) return number;
  const auto narrow = static_cast<float>(number.as_double());
  return narrow == number.as_double() || std::isnan(narrow) ? Attribute::Float32(context, narrow)
                                                            : number;
}

// In a target shape, 0 copies the input's size and -1 takes what is left, if that is known.
std::vector<int64_t> ReshapedDims(Dims input, Dims shape) {
  std::vector<int64_t> dims(shape.begin(), shape.end());
  std::vector<int64_t> unclaimed(input.begin(), input.end());
  uint64_t claimed = 1;
  for (size_t i = 0; i < dims.size(); ++i) {
    if (dims[i] == 0 && i < input.size()) {
      dims[i] = std::exchange(unclaimed[i], 1);
    } else if (dims[i] > 0) {
      claimed *= static_cast<uint64_t>(dims[i]);
    }
  }
  uint64_t total = 1;
  for (const int64_t size : unclaimed) {
    if (size < 0) return dims;
    total *= static_cast<uint64_t>(size);
  }
  if (std::count(shape.begin(), shape.end(), kDynamic) == 1 && claimed != 0) {
    dims[std::find(shape.begin(), shape.end(), kDynamic) - shape.begin()] =
        static_cast<int64_t>(total / claimed);
  }
  return dims;
}

}  // namespace

Operation* Emitter::Create(Builder& builder, std::string_view name, std::span<const Value> operands,
                           std::span<const Type> types, Attributes attributes) {
  absl::InlinedVector<NamedAttribute, 8> named;
  for (const auto& [key, value] : attributes) named.push_back({Symbol::Get(context_, key), value});
  const absl::InlinedVector<Attribute, 2> flags(types.size(), Attribute::Bool(context_, true));
  const NamedAttribute stop{Symbol::Get(context_, "stop_gradient"),
                            Attribute::Array(context_, flags)};
  named.insert(
      std::find_if(named.begin(), named.end(),
                   [&](const NamedAttribute& a) { return a.name.str() > stop.name.str(); }),
      stop);
  return builder.Create(name, operands, types, AttributeSet::Get(context_, named));
}

Value Emitter::Op(Builder& builder, std::string_view name, std::span<const Value> operands,
                  Type type, Attributes attributes) {
  return Create(builder, name, operands, std::span(&type, 1), attributes)->result(0);
}

Value Emitter::Full(Builder& builder, DataType dtype, Dims dims, Attribute value) {
  return Op(builder, "pd_op.full", {}, Type::Tensor(context_, dtype, dims),
            {{"dtype", Attribute::Of(context_, dtype)},
             {"place", Attribute::Of(context_, Place{Device::kCPU})},
             {"shape", Attribute::IntArray(context_, dims)},
             {"value", value}});
}

Value Emitter::MakeConstant(Builder& builder, Attribute value) {
  if (!value.is(AttrKind::kIntArray)) {
    constexpr int64_t kOne[] = {1};
    return Full(builder, DataTypeOf(value), kOne, Narrowed(context_, value));
  }
  std::vector<Attribute> items;
  for (const int64_t item : value.as_int_array()) items.push_back(Attribute::Int64(context_, item));
  const int64_t dims[] = {static_cast<int64_t>(items.size())};
  return Op(builder, "pd_op.full_int_array", {}, Type::Tensor(context_, DataType::kInt64, dims),
            {{"dtype", Attribute::Of(context_, DataType::kInt64)},
             {"place", Attribute::Of(context_, Place{Device::kCPU})},
             {"value", Attribute::Array(context_, items)}});
}

Value Emitter::Constant(Builder& builder, Attribute value) {
  if (const auto known = constants_.find(value.id()); known != constants_.end()) {
    const Made& made = known->second;
    return builder.Create(made.name, {}, std::span(&made.type, 1), made.attributes)->result(0);
  }
  const Value constant = MakeConstant(builder, value);
  constants_[value.id()] = {constant.defining_op()->op_name(), constant.defining_op()->attributes(),
                            constant.type()};
  return constant;
}

Value Emitter::Zeros(Builder& builder, DataType dtype, Dims dims) {
  return Full(builder, dtype, dims, Attribute::Float32(context_, 0));
}

Value Emitter::Data(Builder& builder, std::string_view name, DataType dtype, Dims dims) {
  return Op(builder, "pd_op.data", {}, Type::Tensor(context_, dtype, dims),
            {{"dtype", Attribute::Of(context_, dtype)},
             {"name", Attribute::String(context_, name)},
             {"place", Attribute::Of(context_, Place())},
             {"shape", Attribute::IntArray(context_, dims)}});
}

Value Emitter::CreateArray(Builder& builder, DataType dtype) {
  return Op(builder, "pd_op.create_array", {}, ArrayOf(dtype),
            {{"dtype", Attribute::Of(context_, dtype)}});
}

Value Emitter::Reshape(Builder& builder, Value x, Dims shape) {
  return WithXShape(builder, "pd_op.reshape", x, Ints(builder, shape),
                    ReshapedDims(x.type().dims(), shape));
}

bool Emitter::HasXShape(std::string_view op) const {
  const OpSpec* const spec = specs_.Find(op, release_);
  return spec != nullptr && spec->FindResult("xshape");
}

Value Emitter::WithXShape(Builder& builder, std::string_view name, Value x, Value argument,
                          Dims result) {
  absl::InlinedVector<Type, 2> types = {Type::Tensor(context_, x.type().dtype(), result)};
  if (HasXShape(name)) {
    std::vector<int64_t> dims(x.type().dims().begin(), x.type().dims().end());
    dims.insert(dims.begin(), 0);
    // The dtype means nothing. Paddle leaves it that of the last operand.
    types.push_back(Type::Tensor(context_, DataType::kInt64, dims));
  }
  const Value operands[] = {x, argument};
  return Create(builder, name, operands, types, {})->result(0);
}

}  // namespace pir::forward

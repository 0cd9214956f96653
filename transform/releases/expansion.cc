#include "transform/releases/expansion.h"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "transform/releases/constants.h"

namespace pir::transform {

Expansion::Expansion(Operation& op, Release source, Release target, const SpecTable& specs)
    : op_(op),
      before_(op.prev()),
      source_(source),
      target_(target),
      specs_(specs),
      spec_(*specs.Find(op.name(), source)),
      builder_(Builder::Before(op)) {
  if (op.num_operands() != spec_.operands.size() || op.num_results() != spec_.results.size()) {
    throw Error("its operands or results are not those of its own release");
  }
}

const OpSpec& Expansion::Need(std::string_view name, Release release) const {
  const OpSpec* const spec = specs_.Find(std::string("pd_op.").append(name), release);
  if (spec == nullptr) throw Error(fmt::format("its equivalent needs the op {}", name));
  return *spec;
}

std::string_view Expansion::plain_name() const {
  const std::string_view name = op_.name().substr(op_.name().find('.') + 1);
  return name.substr(0, name.size() - (name.ends_with('_') ? 1 : 0));
}

Value Expansion::Optional(std::string_view name) const {
  const std::optional<size_t> index = spec_.FindOperand(name);
  return index ? op_.operand(*index) : Value();
}

Value Expansion::Input(std::string_view name) const {
  const Value value = Optional(name);
  if (!value.type().is(TypeKind::kTensor)) throw Error(fmt::format("{} is no dense tensor", name));
  return value;
}

Attribute Expansion::Get(std::string_view name) const {
  if (const Attribute value = op_.attribute(name)) return value;
  const AttributeSpec* const spec = spec_.FindAttribute(name);
  if (spec == nullptr || !spec->fallback) throw Error(fmt::format("it lacks {}", name));
  return ParseLiteral(context(), spec->type, *spec->fallback);
}

std::vector<int64_t> Expansion::GetIntegers(std::string_view name) const {
  const auto values = Coerce(context(), Get(name), AttrType::kIntArray).as_int_array();
  return {values.begin(), values.end()};
}

Operation* Expansion::Create(const OpSpec& spec, std::span<const Value> operands,
                             std::span<const Type> types, Attributes attributes,
                             AttributeSet inherited) {
  const AttributeSet given = AttributeSet::Get(context(), attributes);
  std::vector<NamedAttribute> entries;
  const auto add = [&](std::string_view name, Attribute value) {
    entries.push_back({Symbol::Get(context(), name), value});
  };
  for (const AttributeSpec& field : spec.attributes) {
    Attribute value = given.Find(field.name);
    if (!value) value = inherited.Find(field.name);
    if (!value && field.fallback) value = ParseLiteral(context(), field.type, *field.fallback);
    if (value) add(field.name, Coerce(context(), value, field.type));
  }
  const Attribute flags = op_.attribute("stop_gradient");
  if (flags.is(AttrKind::kArray) && !flags.as_array().empty()) {
    add("stop_gradient", ResultFlags(context(), types.size(), flags.as_array()[0].as_bool()));
  }
  add("struct_name", mark_);
  return builder_.Create(spec.name, operands, types, AttributeSet::Get(context(), entries));
}

Operation* Expansion::EmitOp(std::string_view name, std::span<const Value> operands,
                             std::span<const Type> types, Attributes attributes,
                             AttributeSet inherited) {
  const OpSpec& spec = Need(name, source_);
  // Releases differ in the results that follow the first, such as XShape.
  std::vector<Type> all(types.begin(), types.end());
  all.resize(std::max(all.size(), spec.results.size()));
  return Create(spec, operands, all, attributes, inherited);
}

std::vector<Value> Expansion::Again(std::span<const Type> types) {
  return EmitOp(plain_name(), op_.operands(), types, {}, op_.attributes())->results();
}

void Expansion::SetOperand(std::string_view name, Value value) {
  const std::optional<size_t> index = spec_.FindOperand(name);
  if (!index) throw Error(fmt::format("it has no operand {}", name));
  replaced_.push_back(op_.operand(*index));
  op_.set_operand(*index, value);
  is_edited_ = true;
}

void Expansion::Set(std::string_view name, Attribute value) {
  const AttributeSpec* const field = spec_.FindAttribute(name);
  op_.set_attribute(name, field != nullptr ? Coerce(context(), value, field->type) : value);
  is_edited_ = true;
}

std::vector<Value> Expansion::RenameTo(std::string_view name) {
  const OpSpec& spec = Need(name, target_);
  std::vector<Type> types = op_.result_types();
  types.resize(spec.results.size());
  return parts_.finished.emplace_back(Create(spec, op_.operands(), types, {}, op_.attributes()))
      ->results();
}

Value Expansion::Map(std::string_view name, std::initializer_list<Value> operands, DataType dtype) {
  std::vector<int64_t> dims;
  for (const Value operand : operands) {
    const std::span<const int64_t> own = operand.type().dims();
    if (own.size() > dims.size()) dims.insert(dims.begin(), own.size() - dims.size(), 1);
    for (size_t i = 0; i < own.size(); ++i) {
      int64_t& size = dims[dims.size() - own.size() + i];
      if (size == 1 || (size == kDynamic && own[i] != 1)) size = own[i];
    }
  }
  if (dtype == DataType::kUndefined) dtype = std::rbegin(operands)->type().dtype();
  return Emit(name, operands, Type::Tensor(context(), dtype, dims));
}

Value Expansion::Reduce(std::string_view name, Value x, std::span<const int64_t> axes,
                        bool keepdim) {
  return Emit(name, {x, Integers(axes)}, Reduced(x.type(), axes, keepdim),
              {{"keepdim", Attribute::Bool(context(), keepdim)}});
}

Value Expansion::Cast(Value x, DataType dtype) {
  if (x.type().dtype() == dtype) return x;
  return Emit("cast", {x}, WithDtype(x.type(), dtype),
              {{"dtype", Attribute::Of(context(), dtype)}});
}

Value Expansion::Number(double number, DataType dtype) {
  // Unlike a mutable attribute, it must lie on the device of the ops that read it.
  const Value value = MakeScalar(builder_, number, dtype, {});
  value.defining_op()->set_attribute("place", Attribute::Of(context(), Place{}));
  return value;
}

Value Expansion::Scalar(double number, DataType dtype) {
  const int64_t dims[] = {1};
  return MakeScalar(builder_, number, dtype, dims);
}

std::vector<Value> Expansion::Items(Value list) {
  const Operation* const maker = list.defining_op();
  const bool is_combined = maker != nullptr && maker->name() == "builtin.combine";
  if (is_combined) return maker->operands();
  Operation* const split = builder_.Split(list);
  split->set_attribute("struct_name", mark_);
  return split->results();
}

Value Expansion::List(std::span<const Value> values) {
  const Value list = builder_.Combine(values);
  list.defining_op()->set_attribute("struct_name", mark_);
  return list;
}

Value Expansion::Integers(std::span<const int64_t> integers) {
  return MakeIntegers(builder_, integers);
}

Value Expansion::FullLike(Value x, double number, DataType dtype) {
  return Emit(
      "full_like", {x, Scalar(number, DataType::kFloat32)}, WithDtype(x.type(), dtype),
      {{"dtype", Attribute::Of(context(), dtype)}, {"place", Attribute::Of(context(), Place{})}});
}

Type Expansion::WithDtype(Type type, DataType dtype) const {
  return Type::Tensor(context(), dtype, type.dims());
}

Type Expansion::Reduced(Type type, std::span<const int64_t> axes, bool keepdim) const {
  const auto rank = static_cast<int64_t>(type.dims().size());
  std::vector<int64_t> dims;
  for (int64_t i = 0; i < rank; ++i) {
    const auto is_this = [&](int64_t axis) { return axis == i || axis == i - rank; };
    if (!axes.empty() && std::ranges::none_of(axes, is_this)) {
      dims.push_back(type.dims()[static_cast<size_t>(i)]);
    } else if (keepdim) {
      dims.push_back(1);
    }
  }
  return Type::Tensor(context(), type.dtype(), dims);
}

Parts Expansion::Commit(std::span<const Value> results) {
  std::vector<Value> values(results.begin(), results.end());
  values.resize(op_.num_results());
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] || op_.result(i).use_empty()) continue;
    throw Error(fmt::format("its result {} is used, and has no equivalent", i));
  }
  // A norm's in-place form writes its statistics, not its input.
  if (op_.name().ends_with('_') && !values.empty() && !spec_.FindResult("mean_out")) {
    values[0] = Emit("assign_out_", {values[0], op_.operand(0)}, ResultType());
  }
  for (size_t i = 0; i < values.size(); ++i) {
    if (!values[i] || op_.result(i).use_empty()) continue;
    // The readers keep the type that they had, which may know more sizes.
    const bool is_new = std::ranges::count(op_.operands(), values[i]) == 0;
    if (is_new && ResultType(i).is(TypeKind::kTensor))
      values[i].set_type(WithDtype(ResultType(i), values[i].type().dtype()));
    op_.result(i).ReplaceAllUsesWith(values[i]);
  }
  for (Operation* part = op_.prev(); part != before_; part = part->prev()) {
    if (std::ranges::count(parts_.finished, part) == 0) parts_.pending.push_back(part);
  }
  std::ranges::reverse(parts_.pending);
  op_.Erase();
  parts_.results = std::move(values);
  return std::move(parts_);
}

void Expansion::Tidy() {
  for (const Value value : replaced_) EraseIfUnusedConstant(value);
}

void Expansion::Abandon() {
  while (op_.prev() != before_ && op_.prev()->use_empty()) op_.prev()->Erase();
}

}  // namespace pir::transform

#include <pirkit/ir/builder.h>

#include <vector>

#include <fmt/format.h>

namespace pir {
namespace {

Builder NextTo(Operation& op, Operation* before) {
  if (op.parent() == nullptr) throw Error("the op is in no block", op.location());
  Builder builder(*op.parent(), before);
  builder.set_location(op.location());
  return builder;
}

}  // namespace

Builder Builder::Before(Operation& op) { return NextTo(op, &op); }
Builder Builder::After(Operation& op) { return NextTo(op, op.next()); }

Operation* Builder::Create(OpName name, std::span<const Value> operands,
                           std::span<const Type> result_types, AttributeSet attributes,
                           size_t num_regions) {
  Operation* const op = Operation::Create(name, operands, result_types, attributes, num_regions);
  op->set_location(location_);
  try {
    op->MoveTo(*block_, before_);
  } catch (const Error&) {
    op->MarkErased();  // Or its operands would keep a user that no block lists.
    throw;
  }
  return op;
}

Value Builder::Combine(std::span<const Value> values) {
  std::vector<Type> types;
  types.reserve(values.size());
  for (const Value value : values) types.push_back(value.type());
  const Type result[] = {Type::Vector(context(), types)};
  return Create("builtin.combine", values, result)->result(0);
}

Value Builder::Slice(Value vector, size_t index) {
  const std::span<const Type> elements = vector.type().elements();
  if (index >= elements.size()) {
    throw Error(fmt::format("the value is not a vector with an element {}", index), location_);
  }
  const Attribute position = Attribute::Int32(context(), static_cast<int32_t>(index));
  return Create("builtin.slice", {vector}, {elements[index]},
                AttributeSet::Get(context(), {{"index", position}}))
      ->result(0);
}

Operation* Builder::Split(Value vector) {
  if (!vector.type().is(TypeKind::kVector)) throw Error("the value is not a vector", location_);
  return Create("builtin.split", std::span(&vector, 1), vector.type().elements());
}

Operation* Builder::Clone(const Operation& op, ValueMap& map) {
  if (op.Holds(*block_)) throw Error("cannot clone an op into its own region", op.location());
  std::vector<Value> operands = op.operands();
  for (Value& operand : operands) {
    if (const auto found = map.find(operand); found != map.end()) operand = found->second;
  }
  std::vector<Type> types = op.result_types();
  for (Type& type : types) type = type.CopyTo(context());

  Operation* const copy =
      Create(op.name(), operands, types, op.attributes().CopyTo(context()), op.num_regions());
  copy->set_location(op.location());
  for (size_t i = 0; i < op.num_results(); ++i) map[op.result(i)] = copy->result(i);
  for (size_t i = 0; i < op.num_regions(); ++i) {
    Builder(copy->region(i).block()).CloneContents(op.region(i).block(), map);
  }
  return copy;
}

void Builder::CloneContents(const Block& source, ValueMap& map) {
  if (&source == block_) throw Error("cannot clone a block into itself");
  for (const auto arguments : {source.args(), source.kwargs()}) {
    for (const Value argument : arguments) {
      const Type type = argument.type().CopyTo(context());
      const std::optional<std::string_view> keyword = argument.keyword();
      const Value copy = keyword ? block_->AddKwarg(*keyword, type) : block_->AddArg(type);
      copy.set_attributes(argument.attributes().CopyTo(context()));
      map[argument] = copy;
    }
  }
  for (const Operation& op : source) Clone(op, map);
}

}  // namespace pir

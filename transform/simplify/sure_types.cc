#include "transform/simplify/sure_types.h"

#include <algorithm>
#include <cmath>

#include "semantics/types/propagation.h"

namespace pir::transform::simplify {

std::optional<int64_t> CountOf(Type type) {
  const semantics::Size count = semantics::Product(semantics::SizesOf(type.dims()));
  const bool is_known = count.known() && std::ranges::count(type.dims(), kDynamic) == 0;
  return is_known && type.is(TypeKind::kTensor) ? std::optional(count.value()) : std::nullopt;
}

SureTypes::Entry& SureTypes::At(Value value) {
  if (value.id() >= entries_.size()) entries_.resize(context_.value_count());
  return entries_[value.id()];
}

Type SureTypes::Of(Value value) {
  if (!value.type()) return {};
  if (!At(value).is_visited) {
    if (value.is_argument()) return Opened(value.type());
    Infer(*value.defining_op());
  }
  return At(value).type;
}

bool SureTypes::IsInferred(Value value) { return Of(value) && At(value).is_inferred; }

bool SureTypes::IsAsDeclared(Value value) {
  const Type sure = Of(value);
  const Type declared = value.type();
  return declared.is(TypeKind::kTensor) && sure.is(TypeKind::kTensor) &&
         sure.dtype() == declared.dtype() && sure.dims().size() == declared.dims().size();
}

const semantics::Elements* SureTypes::ElementsOf(Value value) {
  const auto found = Of(value) ? elements_.find(value.id()) : elements_.end();
  return found != elements_.end() ? &found->second : nullptr;
}

std::optional<std::vector<int64_t>> SureTypes::IntegersOf(Value value) {
  const semantics::Elements* const elements = ElementsOf(value);
  if (elements == nullptr) return std::nullopt;
  std::vector<int64_t> integers;
  for (const double element : *elements) {
    // Beyond this, a double may have lost digits.
    if (element != std::trunc(element) || std::abs(element) >= 0x1p53) return std::nullopt;
    integers.push_back(static_cast<int64_t>(element));
  }
  return integers;
}

void SureTypes::Forget(Value value) {
  At(value) = {};
  elements_.erase(value.id());
}

Type SureTypes::Opened(Type type) const {
  if (type.is_shaped())
    return semantics::WithShape(context_, type, semantics::Sizes(type.dims().size()));
  if (!type.is(TypeKind::kVector)) return type;
  std::vector<Type> parts;
  for (const Type part : type.elements()) parts.push_back(part.is_shaped() ? Opened(part) : part);
  return Type::Vector(context_, parts);
}

void SureTypes::Infer(const Operation& op) {
  const std::vector<Type> declared = op.result_types();
  for (size_t i = 0; i < declared.size(); ++i) At(op.result(i)).is_visited = true;
  std::vector<semantics::ResultType> found(declared.size());
  const OpSpec* const spec = specs_.Of(op);
  if (op.naming() != Naming::kNone && op.num_operands() == 0) {
    for (size_t i = 0; i < declared.size(); ++i) found[i].exact = declared[i];
  } else if (spec != nullptr && op.num_regions() == 0) {
    absl::InlinedVector<semantics::KnownOperand, 6> operands;
    for (size_t i = 0; i < op.num_operands(); ++i) operands.push_back({Of(op.operand(i))});
    // Only now does the table of elements keep still.
    for (size_t i = 0; i < op.num_operands(); ++i) {
      if (const auto* const elements = ElementsOf(op.operand(i))) operands[i].elements = *elements;
    }
    semantics::ApplyTypeRule(
        {{*spec, op.attributes(), specs_.release()}, operands, declared, &reads_}, found);
  }
  for (size_t i = 0; i < declared.size(); ++i) {
    if (declared[i]) Record(op.result(i), found[i]);
  }
}

void SureTypes::Record(Value result, semantics::ResultType& found) {
  const Type declared = result.type();
  if (found.dtype == DataType::kUndefined) found.dtype = declared.dtype();
  const Type type = semantics::ToType(context_, found);
  const bool is_inferred =
      type.is(declared.kind()) && std::ranges::count(type.elements(), Type()) == 0;
  // A write may give a tensor another shape.
  if (!is_inferred || !sharing_.IsSteady(result)) {
    At(result).type = Opened(is_inferred ? type : declared);
    return;
  }
  At(result) = {type, true, true};
  if (found.elements && found.elements->size() <= semantics::kMaxLength)
    elements_[result.id()] = *std::move(found.elements);
}

}  // namespace pir::transform::simplify

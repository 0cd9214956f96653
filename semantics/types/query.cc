#include "semantics/types/query.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace pir::semantics {

void Fail(std::string_view rule, std::string message) {
  throw Contradiction{rule, std::move(message)};
}

bool IsTensor(Type type) {
  return (type.is(TypeKind::kTensor) || type.is(TypeKind::kSelectedRows)) &&
         type.dims().size() <= kMaxLength;
}

TensorType TensorTypeOf(Type type) {
  return IsTensor(type) ? TensorType{type.dtype(), SizesOf(type.dims())} : TensorType{};
}

int64_t Known(Size size) {
  if (!size.known()) throw Undecided{};
  return size.value();
}

size_t Axis(Size axis, size_t rank) {
  const int64_t value = Known(axis);
  const auto count = static_cast<int64_t>(rank);
  if (value < -count || value >= count) {
    Fail("V314", fmt::format("axis {} is outside a shape of rank {}", value, rank));
  }
  return value < 0 ? value + count : value;
}

void RequireLength(std::string_view name, const Sizes& list,
                   std::initializer_list<size_t> lengths) {
  if (std::ranges::find(lengths, list.size()) != lengths.end()) return;
  std::string wanted;
  for (const size_t length : lengths) {
    wanted += (wanted.empty() ? "" : " or ") + std::to_string(length);
  }
  Fail("V316", fmt::format("{} is {}, but its length must be {}", name, Str(list), wanted));
}

void RequireAtLeast(std::string_view name, const Sizes& list, int64_t least) {
  for (const Size size : list) {
    if (size < least) {
      Fail("V317", fmt::format("{} holds {}, but the least allowed is {}", name, Str(size), least));
    }
  }
}

Sizes Broadcast(const Sizes& a, const Sizes& b) {
  Sizes shape = a.size() >= b.size() ? a : b;
  const Sizes& shorter = a.size() >= b.size() ? b : a;
  Size* size = shape.end() - shorter.size();
  for (const Size other : shorter) {
    if (*size == 1 || (!size->known() && other != 1)) {
      *size = other;
    } else if (other != 1 && other != *size) {
      Fail("V313", fmt::format("the shapes {} and {} do not broadcast", Str(a), Str(b)));
    }
    ++size;
  }
  return shape;
}

DataType CommonType(DataType a, DataType b) {
  if (a == b) return a;
  const bool promoted =
      (IsFloat(a) && IsFloat(b)) || (IsInteger(a) && IsInteger(b)) || IsComplex(a) || IsComplex(b);
  if (!promoted && a != DataType::kUndefined && b != DataType::kUndefined) {
    Fail("V311", fmt::format("the operands mix {} and {}", Name(a), Name(b)));
  }
  return DataType::kUndefined;
}

size_t Query::Operand(std::string_view name) const {
  const std::optional<size_t> index = spec().FindOperand(name);
  if (!index) throw Undecided{};
  return *index;
}

Type Query::TypeOf(size_t operand) const {
  return operand < num_operands() ? op_.operands[operand].type : Type();
}

Sizes Query::Shape(size_t operand) const {
  const Type type = TypeOf(operand);
  if (!IsTensor(type)) throw Undecided{};
  return SizesOf(type.dims());
}

Sizes Query::Shape(size_t operand, size_t least, size_t most) const {
  Sizes shape = Shape(operand);
  if (shape.size() >= least && shape.size() <= most) return shape;
  const std::string wanted = least == most        ? std::to_string(least)
                             : most == kMaxLength ? fmt::format("{} or more", least)
                                                  : fmt::format("{} to {}", least, most);
  Fail("V310", fmt::format("{} must have rank {}", Describe(operand), wanted));
}

Sizes Query::Indices(size_t operand, size_t least, size_t most) const {
  Sizes shape = Shape(operand, least, most);
  if (!IsInteger(Dtype(operand))) {
    Fail("V312",
         fmt::format("{} must hold integers, not {}", Describe(operand), Name(Dtype(operand))));
  }
  return shape;
}

bool Query::MayRead(Type vector) const {
  return vector.is(TypeKind::kVector) &&
         (op_.facts == nullptr || op_.facts->MayRead(vector.id(), vector.elements().size()));
}

std::vector<TensorType> Query::Tensors(Type vector) const {
  if (!MayRead(vector)) throw Undecided{};
  std::vector<TensorType> tensors;
  tensors.reserve(vector.elements().size());
  for (const Type type : vector.elements()) tensors.push_back(TensorTypeOf(type));
  return tensors;
}

std::vector<TensorType> Query::List(size_t operand) const {
  std::vector<TensorType> tensors = Tensors(TypeOf(operand));
  if (tensors.empty()) Fail("V316", Describe(operand) + " is an empty vector");
  for (const TensorType& tensor : tensors) {
    if (!tensor.shape) throw Undecided{};
  }
  return tensors;
}

std::optional<Elements> Query::ElementsOf(size_t operand) const {
  Type type = TypeOf(operand);
  if (!type) return std::nullopt;
  if (const auto known = op_.operands[operand].elements)
    return Elements(known->begin(), known->end());
  // A vector holds one number in each tensor, or all of them in its only one.
  if (type.elements().size() == 1) type = type.elements()[0];
  Size count;
  if (type.is(TypeKind::kVector)) count = std::ssize(type.elements());
  if (IsTensor(type)) count = Product(SizesOf(type.dims()));
  if (!(count <= int64_t{kMaxLength})) return std::nullopt;
  return Elements(count.value(), kUnknownElement);
}

std::string Query::Describe(size_t operand) const {
  std::string text = operand < spec().operands.size() ? std::string(spec().operands[operand].name)
                                                      : fmt::format("operand {}", operand);
  if (IsTensor(TypeOf(operand))) text += " " + Str(Shape(operand));
  return text;
}

bool Query::Has(std::string_view name) const {
  const std::optional<size_t> operand = spec().FindOperand(name);
  return operand ? static_cast<bool>(TypeOf(*operand)) : static_cast<bool>(OpView::attribute(name));
}

std::string_view Query::OneOf(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    if (Has(name)) return name;
  }
  throw Undecided{};
}

std::optional<Elements> Query::FindReals(std::string_view name) const {
  if (const std::optional<size_t> operand = spec().FindOperand(name)) return ElementsOf(*operand);
  const Attribute attribute = OpView::attribute(name);
  const auto real = [](Attribute item) {
    return item.is_real() ? item.as_double() : kUnknownElement;
  };
  if (attribute.is_real()) return Elements{real(attribute)};
  const size_t longest = op_.facts != nullptr ? kMaxLength : SIZE_MAX;
  Elements reals;
  if (attribute.is(AttrKind::kIntArray) && attribute.as_int_array().size() <= longest) {
    for (const int64_t item : attribute.as_int_array()) reals.push_back(static_cast<double>(item));
  } else if (attribute.is(AttrKind::kArray) && attribute.as_array().size() <= longest) {
    for (const Attribute item : attribute.as_array()) reals.push_back(real(item));
  } else {
    return std::nullopt;
  }
  return reals;
}

Elements Query::Reals(std::string_view name) const {
  std::optional<Elements> reals = FindReals(name);
  if (!reals) throw Undecided{};
  return *std::move(reals);
}

Sizes Query::Ints(std::string_view name) const {
  Sizes ints;
  for (const double real : Reals(name)) ints.push_back(Size::OfReal(real));
  return ints;
}

double Query::Real(std::string_view name) const {
  const std::optional<Elements> reals = FindReals(name);
  return reals && reals->size() == 1 ? reals->front() : kUnknownElement;
}

ResultType& Query::result(size_t index) {
  if (index >= results_.size()) throw Undecided{};
  return results_[index];
}

Type Query::Declared(size_t index) const {
  return op_.declared && index < op_.declared->size() ? (*op_.declared)[index] : Type();
}

size_t Query::ListLength(size_t index, Size count) const {
  if (!op_.declared && count >= 0 && count <= int64_t{kMaxLength}) return count.value();
  if (!MayRead(Declared(index))) throw Undecided{};
  const size_t declared = Declared(index).elements().size();
  if (count != static_cast<int64_t>(declared)) {
    Fail("V304", fmt::format("the result is declared with {} tensors, but the op makes {}",
                             declared, Str(count)));
  }
  return declared;
}

void Query::Set(size_t index, Sizes shape) {
  if (std::ranges::any_of(shape, [](Size size) { return size < 0; })) {
    Fail("V318", fmt::format("the result would have the shape {}", Str(shape)));
  }
  result(index).dtype = result().dtype;
  result(index).shape = std::move(shape);
}

void Query::SetList(size_t index, std::vector<Sizes> shapes) {
  std::vector<TensorType> list;
  list.reserve(shapes.size());
  for (Sizes& shape : shapes) list.push_back({result().dtype, std::move(shape)});
  result(index).list = std::move(list);
}

void Query::SetLike(size_t index, size_t operand) {
  const Type type = TypeOf(operand);
  if (type.is(TypeKind::kVector)) {
    result(index).list = Tensors(type);
  } else {
    static_cast<TensorType&>(result(index)) = TensorTypeOf(type);
  }
}

}  // namespace pir::semantics

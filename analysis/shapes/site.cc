#include "analysis/shapes/site.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace pir::shapes {

void Fail(std::string_view rule, std::string message) {
  throw Contradiction{rule, std::move(message)};
}

bool IsInteger(DataType dtype) { return dtype >= DataType::kUInt8 && dtype <= DataType::kInt64; }
bool IsFloat(DataType dtype) {
  return dtype >= DataType::kFloat8E4M3FN && dtype <= DataType::kFloat64;
}
bool IsComplex(DataType dtype) {
  return dtype == DataType::kComplex64 || dtype == DataType::kComplex128;
}

bool IsTensor(Type type) {
  return (type.is(TypeKind::kTensor) || type.is(TypeKind::kSelectedRows)) &&
         type.dims().size() <= kMaxLength;
}

Tensor TensorOf(Type type) {
  return IsTensor(type) ? Tensor{type.dtype(), SizesOf(type.dims())} : Tensor{};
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

size_t Site::Operand(std::string_view name) const {
  const std::optional<size_t> index = spec_.FindOperand(name);
  if (!index) throw Undecided{};
  return *index;
}

Type Site::TypeOf(size_t operand) const {
  return operand < op_.num_operands() ? facts_.type(op_.operand(operand)) : Type();
}

Sizes Site::Shape(size_t operand) const {
  const Type type = TypeOf(operand);
  if (!IsTensor(type)) throw Undecided{};
  return SizesOf(type.dims());
}

Sizes Site::Shape(size_t operand, size_t least, size_t most) const {
  Sizes shape = Shape(operand);
  if (shape.size() >= least && shape.size() <= most) return shape;
  const std::string wanted = least == most        ? std::to_string(least)
                             : most == kMaxLength ? fmt::format("{} or more", least)
                                                  : fmt::format("{} to {}", least, most);
  Fail("V310", fmt::format("{} must have rank {}", Describe(operand), wanted));
}

Sizes Site::Indices(size_t operand, size_t least, size_t most) const {
  Sizes shape = Shape(operand, least, most);
  if (!IsInteger(Dtype(operand))) {
    Fail("V312",
         fmt::format("{} must hold integers, not {}", Describe(operand), Name(Dtype(operand))));
  }
  return shape;
}

std::vector<Tensor> Site::Tensors(Type vector) const {
  if (!vector.is(TypeKind::kVector) || !facts_.MayRead(vector.id(), vector.elements().size())) {
    throw Undecided{};
  }
  std::vector<Tensor> tensors;
  tensors.reserve(vector.elements().size());
  for (const Type type : vector.elements()) tensors.push_back(TensorOf(type));
  return tensors;
}

std::vector<Tensor> Site::List(size_t operand) const {
  std::vector<Tensor> tensors = Tensors(TypeOf(operand));
  if (tensors.empty()) Fail("V316", Describe(operand) + " is an empty vector");
  for (const Tensor& tensor : tensors) {
    if (!tensor.shape) throw Undecided{};
  }
  return tensors;
}

std::optional<Elements> Site::ElementsOf(size_t operand) const {
  return operand < op_.num_operands() ? ElementsOf(op_.operand(operand)) : std::nullopt;
}

std::optional<Elements> Site::ElementsOf(Value value) const {
  if (const auto known = facts_.elements(value)) return Elements(known->begin(), known->end());
  Type type = facts_.type(value);
  if (!type) return std::nullopt;
  // A vector holds one number in each tensor, or all of them in its only one.
  if (type.elements().size() == 1) type = type.elements()[0];
  Size count;
  if (type.is(TypeKind::kVector)) count = std::ssize(type.elements());
  if (IsTensor(type)) count = Product(SizesOf(type.dims()));
  if (!(count <= int64_t{kMaxLength})) return std::nullopt;
  return Elements(count.value(), kUnknownElement);
}

std::string Site::Describe(size_t operand) const {
  std::string text = operand < spec_.operands.size() ? std::string(spec_.operands[operand].name)
                                                     : fmt::format("operand {}", operand);
  if (IsTensor(TypeOf(operand))) text += " " + Str(Shape(operand));
  return text;
}

bool Site::Has(std::string_view name) const {
  const std::optional<size_t> operand = spec_.FindOperand(name);
  return operand ? static_cast<bool>(TypeOf(*operand)) : static_cast<bool>(op_.attribute(name));
}

std::string_view Site::OneOf(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    if (Has(name)) return name;
  }
  throw Undecided{};
}

std::optional<Elements> Site::FindReals(std::string_view name) const {
  if (const std::optional<size_t> operand = spec_.FindOperand(name)) return ElementsOf(*operand);
  const Attribute attribute = op_.attribute(name);
  const auto real = [](Attribute item) {
    return item.is_real() ? item.as_double() : kUnknownElement;
  };
  if (attribute.is_real()) return Elements{real(attribute)};
  Elements reals;
  if (attribute.is(AttrKind::kIntArray) && attribute.as_int_array().size() <= kMaxLength) {
    for (const int64_t item : attribute.as_int_array()) reals.push_back(static_cast<double>(item));
  } else if (attribute.is(AttrKind::kArray) && attribute.as_array().size() <= kMaxLength) {
    for (const Attribute item : attribute.as_array()) reals.push_back(real(item));
  } else {
    return std::nullopt;
  }
  return reals;
}

Elements Site::Reals(std::string_view name) const {
  std::optional<Elements> reals = FindReals(name);
  if (!reals) throw Undecided{};
  return *std::move(reals);
}

Sizes Site::Ints(std::string_view name) const {
  Sizes ints;
  for (const double real : Reals(name)) ints.push_back(Size::OfReal(real));
  return ints;
}

double Site::Real(std::string_view name) const {
  const std::optional<Elements> reals = FindReals(name);
  return reals && reals->size() == 1 ? reals->front() : kUnknownElement;
}

bool Site::Flag(std::string_view name) const {
  const Attribute attribute = op_.attribute(name);
  return attribute.is_integer() && attribute.as_int() != 0;
}

std::string_view Site::Text(std::string_view name) const {
  const Attribute attribute = op_.attribute(name);
  return attribute.is(AttrKind::kString) ? attribute.as_string() : std::string_view();
}

size_t Site::ChannelAxis(size_t rank) const {
  const std::string_view format = Text(Has("data_format") ? "data_format" : "data_layout");
  return format.size() > 2 && format.ends_with('C') ? rank - 1 : 1;
}

Result& Site::result(size_t index) {
  if (index >= results_.size()) throw Undecided{};
  return results_[index];
}

size_t Site::DeclaredLength(size_t index) const {
  const Type type = index < op_.num_results() ? op_.result(index).type() : Type();
  if (!type.is(TypeKind::kVector) || !facts_.MayRead(type.id(), type.elements().size())) {
    throw Undecided{};
  }
  return type.elements().size();
}

void Site::Set(size_t index, Sizes shape) {
  if (std::ranges::any_of(shape, [](Size size) { return size < 0; })) {
    Fail("V318", fmt::format("the result would have the shape {}", Str(shape)));
  }
  result(index).dtype = result().dtype;
  result(index).shape = std::move(shape);
}

void Site::SetList(size_t index, std::vector<Sizes> shapes) {
  std::vector<Tensor> list;
  list.reserve(shapes.size());
  for (Sizes& shape : shapes) list.push_back({result().dtype, std::move(shape)});
  result(index).list = std::move(list);
}

void Site::SetLike(size_t index, size_t operand) {
  const Type type = TypeOf(operand);
  if (type.is(TypeKind::kVector)) {
    result(index).list = Tensors(type);
  } else {
    static_cast<Tensor&>(result(index)) = TensorOf(type);
  }
}

}  // namespace pir::shapes

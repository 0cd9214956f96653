#include "semantics/run/call.h"

#include <algorithm>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

namespace pir::semantics {
namespace {

template <typename T, typename Read>
Tensor ListOf(const Memory& memory, std::span<const Attribute> items, const Read& read) {
  const Array<T> list = memory.Unfilled<T>({std::ssize(items)});
  std::ranges::transform(items, list.begin(), read);
  return list.tensor();
}

Tensor NumbersIn(const Memory& memory, Attribute attribute) {
  if (attribute.is(AttrKind::kIntArray)) {
    const std::span<const int64_t> values = attribute.as_int_array();
    return {DataType::kInt64, {std::ssize(values)}, std::as_bytes(values)};
  }
  const auto items =
      attribute.is(AttrKind::kArray) ? attribute.as_array() : std::span(&attribute, 1);
  if (std::ranges::all_of(items, &Attribute::is_integer))
    return ListOf<int64_t>(memory, items, &Attribute::as_int);
  if (std::ranges::all_of(items, &Attribute::is_real))
    return ListOf<double>(memory, items, &Attribute::as_double);
  return ListOf<Complex>(memory, items, [](Attribute item) {
    return item.is_real() ? Complex(item.as_double()) : item.as_complex();
  });
}

template <typename T>
Tensor Joined(const Memory& memory, const std::vector<Tensor>& parts) {
  int64_t count = 0;
  for (const Tensor& part : parts) count += part.size();
  const Array<T> all = memory.Unfilled<T>({count});
  T* next = all.begin();
  for (const Tensor& part : parts) next = std::ranges::copy(memory.As<T>(part), next).out;
  return all.tensor();
}

template <typename T>
T Only(const std::vector<T>& numbers, std::string_view name) {
  if (numbers.size() != 1)
    throw Error(fmt::format("{} must be one number, but has {}", name, numbers.size()));
  return numbers[0];
}

}  // namespace

void ThrowWrongDtype(DataType dtype) { throw Error(fmt::format("it takes no {}", Name(dtype))); }

Datum* Call::Find(Field field) const {
  const std::optional<size_t> index = field.In(spec());
  Datum* const datum = index && *index < operands_.size() ? operands_[*index] : nullptr;
  return datum != nullptr && *datum ? datum : nullptr;
}

void Call::ThrowNot(Field field, std::string_view what) const {
  const size_t index = field.In(spec()).value_or(SIZE_MAX);
  const std::string_view name =
      index < spec().operands.size() ? spec().operands[index].name : field.name();
  throw Error(fmt::format("its operand '{}' is not {}", name, what));
}

bool Call::Has(Field field) const { return Find(field) != nullptr || attribute(field.name()); }

std::string_view Call::OneOf(std::initializer_list<std::string_view> names) const {
  const auto* const found =
      std::ranges::find_if(names, [&](std::string_view name) { return Has(name); });
  if (found == names.end()) throw Error(fmt::format("it lacks {}", *names.begin()));
  return *found;
}

const Datum& Call::Any(Field field) const {
  const Datum* const datum = Find(field);
  if (datum == nullptr) ThrowNot(field, "given");
  return *datum;
}

const Tensor& Call::Input(Field field) const {
  if (!Any(field).tensor) ThrowNot(field, "a tensor");
  return Any(field).tensor;
}

std::vector<Tensor>& Call::Items(Field field) const {
  Datum* const datum = Find(field);
  if (datum == nullptr || !datum->items) ThrowNot(field, "a list of tensors");
  return *datum->items;
}

Tensor Call::Setting(std::string_view name) const {
  const Datum* const datum = Find(name);
  if (datum == nullptr) return NumbersIn(*this, attribute(OneOf({name})));
  if (!datum->items) return datum->tensor.Reshaped({datum->tensor.size()});
  const bool is_whole = std::ranges::all_of(*datum->items, IsInteger, &Tensor::dtype);
  return is_whole ? Joined<int64_t>(*this, *datum->items) : Joined<double>(*this, *datum->items);
}

Dims Call::Ints(std::string_view name) const {
  const Array<const int64_t> numbers = As<int64_t>(Setting(name));
  return {numbers.begin(), numbers.end()};
}

std::vector<double> Call::Reals(std::string_view name) const {
  const Array<const double> numbers = As<double>(Setting(name));
  return {numbers.begin(), numbers.end()};
}

int64_t Call::Int(std::string_view name) const { return Only(Ints(name), name); }
double Call::Real(std::string_view name) const { return Only(Reals(name), name); }

DataType Call::Dtype(std::string_view name) const {
  const Attribute dtype = attribute(name);
  if (dtype.is_integer()) return DataTypeOfCode(dtype.as_int()).value_or(DataType::kUndefined);
  return dtype ? dtype.as_dtype() : DataType::kUndefined;
}

Dims Call::ResultShape(size_t index) const {
  const auto is_known = [](Size size) { return size.known(); };
  const std::optional<Sizes> none;
  const std::optional<Sizes>& sizes =
      index < results_.size() ? results_[index].inferred->shape : none;
  if (!sizes || !std::ranges::all_of(*sizes, is_known))
    throw Error(fmt::format("its operands and attributes give result {} no shape", index));
  Dims shape;
  for (const Size size : *sizes) shape.push_back(size.value());
  return shape;
}

DataType Call::ResultDtype(size_t index) const {
  if (index < results_.size() && results_[index].inferred->dtype != DataType::kUndefined)
    return results_[index].inferred->dtype;
  if (index > 0) return ResultDtype(0);
  return Any().items && !Items().empty() ? Items()[0].dtype() : Input().dtype();
}

void Call::Set(size_t index, Datum datum) {
  if (index < results_.size()) results_[index].datum = std::move(datum);
}

}  // namespace pir::semantics

#include <algorithm>
#include <functional>

#include <pirkit/ir/text.h>

#include "ir/base/strings.h"
#include "python/bindings/handles.h"

namespace pir::python {
namespace {

using namespace nb::literals;

constexpr std::string_view kKindNames[] = {
    "tensor", "selected_rows", "tensor_array", "sparse_coo", "sparse_csr", "element",
    "vector", "stack",         "inlet",        "outlet",     "opaque",
};

int Depth(Type type) {
  int depth = 0;
  for (const Type element : type.elements()) depth = std::max(depth, 1 + Depth(element));
  return depth;
}

TypeRef Tensor(const std::string& dtype, const std::vector<int64_t>& shape) {
  const std::optional<DataType> element = FindDataType(dtype);
  if (!element) throw nb::value_error(("no dtype is named " + Quote(dtype)).c_str());
  const Owner owner = NewDocument(Program());
  return {owner, Type::Tensor(owner->model.program.context(), *element, shape)};
}

TypeRef Vector(const std::vector<std::optional<TypeRef>>& elements) {
  const Owner owner = NewDocument(Program());
  Context& context = owner->model.program.context();
  std::vector<Type> types;
  for (const auto& element : elements)
    types.push_back(element ? element->type.CopyTo(context) : Type());
  const Type type = Type::Vector(context, types);
  if (Depth(type) > kMaxNesting) throw nb::value_error("the type is nested too deeply");
  return {owner, type};
}

}  // namespace

void BindTypes(nb::module_& module) {
  nb::class_<TypeRef>(module, "Type", "The type of a value. It may be used in any program.")
      .def_static("tensor", &Tensor, "dtype"_a, "shape"_a, "A dense tensor. -1 is a dynamic size.")
      .def_static("vector", &Vector, "elements"_a, "The type of a list of values.")
      .def_prop_ro(
          "kind",
          [](const TypeRef& self) { return kKindNames[static_cast<size_t>(self.type.kind())]; },
          "'tensor', 'vector', 'tensor_array', 'selected_rows' and so on.")
      .def_prop_ro(
          "dtype",
          [](const TypeRef& self) {
            const DataType dtype = self.type.dtype();
            return dtype == DataType::kUndefined ? std::nullopt : std::optional(Name(dtype));
          },
          "The type of the elements, such as 'float32'.")
      .def_prop_ro("shape",
                   [](const TypeRef& self) {
                     const auto dims = self.type.dims();
                     return self.type.is_shaped()
                                ? std::optional(std::vector(dims.begin(), dims.end()))
                                : std::nullopt;
                   })
      .def_prop_ro(
          "elements",
          [](const TypeRef& self) {
            std::vector<std::optional<TypeRef>> elements;
            for (const Type type : self.type.elements()) {
              elements.push_back(type ? std::optional<TypeRef>({self.owner, type}) : std::nullopt);
            }
            return elements;
          },
          "The types in a vector.")
      .def(
          "__eq__",
          [](const TypeRef& self, const TypeRef& other) {
            return ToExactString(self.type) == ToExactString(other.type);
          },
          nb::is_operator(), nb::sig("def __eq__(self, other: object, /) -> bool"))
      .def("__hash__",
           [](const TypeRef& self) { return std::hash<std::string>()(ToExactString(self.type)); })
      .def("__repr__", [](const TypeRef& self) { return ToString(self.type); });
}

}  // namespace pir::python

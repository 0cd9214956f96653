#include <nanobind/stl/map.h>
#include <pirkit/analysis/name_analysis.h>

#include "python/bindings/handles.h"

namespace pir::python {
namespace {

using namespace nb::literals;
namespace na = utils::name_analysis;
using MaybeValue = std::optional<ValueRef>;

template <auto Function>
auto OfValue(const MaybeValue& value) {
  return Function(Unwrap(value));
}

template <auto Function>
MaybeValue ByName(const ProgramRef& program, const std::string& name) {
  const Value value = Function(program.get(), name);
  return value ? MaybeValue({program.owner, value}) : std::nullopt;
}

template <auto Function>
std::map<std::string, ValueRef> All(const ProgramRef& program) {
  std::map<std::string, ValueRef> values;
  for (const auto& [name, value] : Function(program.get())) {
    if (value) values.emplace(name, ValueRef{program.owner, value});
  }
  return values;
}

}  // namespace

void BindNameAnalysis(nb::module_& module) {
  const auto value = "value"_a.none();
  module
      .def("get_value_input_name", &OfValue<na::GetValueInputName>, value,
           "The name of an argument, a parameter, a data op or a constant tensor.")
      .def("get_value_output_names", &OfValue<na::GetValueOutputNames>, value,
           "A name for each use by shadow_output or set_parameter, newest first.")
      .def("get_value_all_names", &OfValue<na::GetValueAllNames>, value,
           "The input name, then the output names.")
      .def("try_get_value_first_name", &OfValue<na::TryGetValueFirstName>, value)
      .def("get_value_first_name", &OfValue<na::GetValueFirstName>, value,
           "Raises Error if the value has no name.")
      .def("has_only_one_value_name", &OfValue<na::HasOnlyOneValueName>, value,
           "Whether the value has at most one distinct name.")
      .def("get_parameter_value_by_name", &ByName<na::GetParameterValueByName>, "program"_a,
           "name"_a)
      .def("get_output_value_by_name", &ByName<na::GetOutputValueByName>, "program"_a, "name"_a,
           "The operand of a shadow_output, or the result of a data, feed or fetch op.")
      .def("get_value_by_name_in_phi_kernel_program", &ByName<na::GetValueByNameInPhiKernelProgram>,
           "program"_a, "name"_a,
           "The operand of a shadow_output, or the result of a lowered data op.")
      .def("get_all_parameter_values", &All<na::GetAllParameterValues>, "program"_a)
      .def("get_all_named_values", &All<na::GetAllNamedValues>, "program"_a,
           "The values of the top block, each under its first name.")
      .def(
          "set_value_name",
          [](const ValueRef& target, const std::string& name) {
            na::SetValueName(target.get(), name);
          },
          "value"_a, "name"_a,
          "Sets the name of a parameter or data op, or that of a newest use by shadow_output.")
      .def(
          "rename_value",
          [](const MaybeValue& target, const std::string& new_name, const BlockRef& block) {
            return na::RenameValue(Unwrap(target), new_name, block.get());
          },
          value, "new_name"_a, "block"_a,
          "Sets the input name and every output name, and maps each old name to the new one.");
}

}  // namespace pir::python

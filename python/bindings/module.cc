// The module `pirkit._core`, and its errors.
#include <exception>

#include "ir/base/strings.h"
#include "ir/base/version.h"
#include "python/bindings/handles.h"

namespace pir::python {
namespace {

nb::dict PlaceFields(Location location) {
  nb::dict fields;
  switch (location.kind()) {
    case Location::Kind::kText:
      fields["line"] = location.line();
      if (location.column() != 0) fields["column"] = location.column();
      break;
    case Location::Kind::kLegacy:
      fields["block"] = location.block();
      fields["op"] = location.op();
      break;
    case Location::Kind::kByte: fields["offset"] = location.offset(); break;
    case Location::Kind::kUnknown: break;
  }
  return fields;
}

void RaiseInPython(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    const nb::object type = Record("Error");
    PyErr_SetObject(type.ptr(), type(ToPython(error.diagnostics())).ptr());
  }
}

}  // namespace

Release ReleaseNamed(const std::string& name) {
  if (const std::optional<Release> release = ReleaseOfVersion(name)) return *release;
  std::string message = "no release is named " + Quote(name) + "; choose from";
  for (const ReleaseInfo& info : AllReleases()) message += " " + Quote(info.name);
  throw nb::value_error(message.c_str());
}

nb::list ToPython(std::span<const Diagnostic> diagnostics) {
  const auto maybe = [](const std::string& text) {
    return text.empty() ? nb::none() : nb::cast(text);
  };
  const nb::object type = Record("Diagnostic");
  nb::list list;
  for (const Diagnostic& diagnostic : diagnostics) {
    list.append(type(diagnostic.ToString(), Name(diagnostic.severity), diagnostic.message,
                     maybe(diagnostic.file), maybe(diagnostic.rule),
                     nb::tuple(nb::cast(diagnostic.notes)), **PlaceFields(diagnostic.location)));
  }
  return list;
}

}  // namespace pir::python

NB_MODULE(_core, module) {
  // A program that is still referenced when the interpreter exits is no leak worth a warning.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(pir::python::RaiseInPython);
  module.def("version", [] { return PIRKIT_VERSION; });
  pir::python::BindTypes(module);
  pir::python::BindGraph(module);
  pir::python::BindProgram(module);
  pir::python::BindReports(module);
  pir::python::BindRunning(module);
  pir::python::BindNameAnalysis(module);
}

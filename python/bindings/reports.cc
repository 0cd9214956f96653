// What `pirkit info` and `pirkit ops` report, as records.
#include <pirkit/model/inspect.h>
#include <pirkit/translate/catalog.h>

#include "python/bindings/handles.h"

namespace pir::python {
namespace {

using namespace nb::literals;

template <typename Items, typename Make>
nb::list Listed(const Items& items, const Make& make) {
  nb::list list;
  for (const auto& item : items) list.append(make(item));
  return list;
}

template <typename Named>
nb::object TensorRecord(const Named& tensor) {
  return Record("TensorInfo")(tensor.name, Name(tensor.dtype), nb::tuple(nb::cast(tensor.dims)));
}

nb::object InfoRecord(const std::string& path, const LoadOptions& options,
                      const std::vector<std::string>& wanted) {
  const ModelInfo info = [&] {
    const nb::gil_scoped_release unlocked;
    return wanted.empty() ? Inspect(path, options) : Inspect(path, options, wanted);
  }();
  nb::dict ops;
  for (const auto& [name, count] : info.ops) ops[nb::cast(name)] = count;
  const auto record = [](const auto& support) {
    return Record("Support")(Name(support.level), support.reasons, support.warnings);
  };
  nb::dict releases;
  for (const Support& support : info.releases)
    releases[nb::cast(Describe(support.release).name)] = record(support);
  nb::dict runtimes;
  for (const RuntimeSupport& support : info.runtimes)
    runtimes[nb::cast(support.name)] = record(support);
  return Record("ModelInfo")(
      info.file.string(), Name(info.format), info.written_by,
      Listed(info.inputs, TensorRecord<Port>), Listed(info.outputs, TensorRecord<Port>),
      Listed(info.parameters, TensorRecord<Weight>), info.weights_file.string(), info.weight_bytes,
      ToPython(info.weight_faults), ops, releases, runtimes);
}

nb::object CatalogRecord(const std::string& name, const LoadOptions& options) {
  const Catalog catalog = LookUpOps(name, options.target, options.definitions);
  const auto field = [](const FieldInfo& each) {
    return Record("FieldInfo")(each.name, each.kind, each.optional, each.variadic, each.fallback);
  };
  const auto op = [&](const OpInfo& each) {
    return Record("OpInfo")(
        each.name, each.family,
        Listed(each.releases, [](Release release) { return Describe(release).name; }),
        Listed(each.operands, field), Listed(each.attributes, field), Listed(each.results, field),
        each.effects, each.type_rule, each.differences);
  };
  const auto rule = [](const RuleInfo& each) {
    return Record("RuleInfo")(each.type, each.op, each.text);
  };
  return Record("Catalog")(Listed(catalog.ops, op), Listed(catalog.rules, rule), catalog.upgrade);
}

}  // namespace

void BindReports(nb::module_& module) {
  module
      .def("info", &InfoRecord, "path"_a, "options"_a, "runtimes"_a,
           nb::sig("def info(path: str, options: LoadOptions, runtimes: "
                   "collections.abc.Sequence[str]) -> pirkit._records.ModelInfo"))
      .def("ops", &CatalogRecord, "name"_a, "options"_a,
           nb::sig("def ops(name: str, options: LoadOptions) -> pirkit._records.Catalog"));
}

}  // namespace pir::python

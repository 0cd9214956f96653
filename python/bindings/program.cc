// Programs, and all that reads, writes or checks a whole one.
#include <map>
#include <utility>
#include <variant>

#include <nanobind/stl/map.h>
#include <nanobind/stl/variant.h>
#include <pirkit/analysis/verifier.h>
#include <pirkit/ir/text.h>
#include <pirkit/model/convert.h>
#include <pirkit/model/diff.h>
#include <pirkit/model/edit.h>
#include <pirkit/model/graph.h>
#include <pirkit/model/simplify.h>
#include <pirkit/model/weights.h>

#include "model/edit.h"
#include "model/origin.h"
#include "python/bindings/handles.h"

namespace pir::python {
namespace {

using namespace nb::literals;
using Strings = std::vector<std::string>;
using Shapes = std::map<std::string, std::vector<std::variant<int64_t, std::string>>>;
using NameMap = std::map<std::string, std::string>;
using MaybeString = std::optional<std::string>;

std::optional<Release> MaybeRelease(const MaybeString& name) {
  return name ? std::optional(ReleaseNamed(*name)) : std::nullopt;
}

ProgramRef Own(Model model, Definitions definitions) {
  return {std::make_shared<Document>(Document{std::move(model), std::move(definitions)})};
}

Definitions LoadDefinitions(const Strings& files) {
  Definitions definitions;
  for (const std::string& file : files) definitions.Load(file);
  return definitions;
}

LoadOptions MakeLoadOptions(const MaybeString& target, bool keep_unknown, bool like_paddle,
                            const Strings& ops, const MaybeString& params) {
  return {MaybeRelease(target), keep_unknown, like_paddle, LoadDefinitions(ops),
          params.value_or("")};
}

std::vector<InputShape> ListShapes(const Shapes& shapes) {
  std::vector<InputShape> list;
  for (const auto& [name, sizes] : shapes) {
    list.push_back({name, {}});
    for (const auto& size : sizes) {
      const auto* const word = std::get_if<std::string>(&size);
      if (word != nullptr && *word != "any") throw nb::value_error("a size is an integer or 'any'");
      list.back().dims.push_back(word != nullptr ? kAnySize : std::get<int64_t>(size));
    }
  }
  return list;
}

std::vector<Renaming> ListRenamings(const NameMap& names) {
  std::vector<Renaming> renamings;
  for (const auto& [from, to] : names) renamings.push_back({from, to});
  return renamings;
}

// Lets Ctrl-C stop a long copy of weights.
void HeedInterrupt(uint64_t /*done*/, uint64_t /*total*/) {
  const nb::gil_scoped_acquire locked;
  if (PyErr_CheckSignals() != 0) nb::raise_python_error();
}

// Python's bytes never change, so a model can keep them without a copy.
model::SharedBytes Hold(const nb::bytes& data) {
  return {new std::string_view(data.c_str(), data.size()),
          [held = nb::handle(data).inc_ref()](const std::string_view* view) {
            delete view;
            const nb::gil_scoped_acquire locked;
            held.dec_ref();
          }};
}

// These three touch no existing program, so other threads may run meanwhile.
ProgramRef Load(const nb::object& source, LoadOptions options, bool legacy_only) {
  const bool is_path = !nb::isinstance<nb::bytes>(source);
  const std::string path = is_path ? nb::cast<std::string>(source) : "";
  const model::SharedBytes bytes = is_path ? nullptr : Hold(nb::borrow<nb::bytes>(source));
  // Listing the weights reads a legacy program a second time, and bytes have none beside them.
  options.find_weights = is_path || !options.params.empty();
  const nb::gil_scoped_release unlocked;
  Model model = is_path ? LoadModel(path, options) : model::LoadShared(bytes, options);
  if (legacy_only && model.format != Format::kLegacy) {
    throw Error("this is PIR already, not a legacy program; pirkit.load reads it", {}, path);
  }
  return Own(std::move(model), options.definitions);
}

ProgramRef ParseText(const std::string& text, const LoadOptions& options) {
  const nb::gil_scoped_release unlocked;
  Program program = Parse(text, {.specs = &options.definitions.specs(), .release = options.target});
  return {NewDocument(std::move(program), options.definitions)};
}

nb::list ConvertFile(const std::string& input, const std::string& output,
                     const LoadOptions& options, const Shapes& shapes, bool force, bool workarounds,
                     const Strings& inputs, const Strings& outputs, const NameMap& names,
                     bool check, bool simplify, const std::string& runtime) {
  std::vector<Diagnostic> notes;
  {
    const nb::gil_scoped_release unlocked;
    notes = Convert(input, output,
                    {options, ListShapes(shapes), force, HeedInterrupt, workarounds, inputs,
                     outputs, ListRenamings(names), check, simplify, runtime});
  }
  return ToPython(notes);
}

// A parameter map as it was at one time. Its names and lists lie in the program.
struct Variables {
  explicit Variables(const ProgramRef& program)
      : owner(program.owner), entries(owner->model.param_map.entries()) {}

  nb::dict First(std::optional<size_t> most) const {
    nb::dict map;
    for (const auto& [name, values] : entries) {
      if (map.size() == most) break;
      nb::list list;
      for (const Value value : values) list.append(ValueRef{owner, value});
      map[nb::cast(name)] = list;
    }
    return map;
  }

  Owner owner;
  std::vector<ParamMap::Entry> entries;
};

nb::dict ParamMapOf(const ProgramRef& self) { return Variables(self).First(std::nullopt); }

nb::list Names(const ProgramRef& self, const MaybeString& reference) {
  const nb::object named_value = Record("NamedValue");
  const NameTable table = NamesOf(self.owner->model);
  nb::list names;
  for (const NamedValue& entry : reference ? table.Find(*reference) : table.entries()) {
    const nb::object value = entry.value ? nb::cast(ValueRef{self.owner, entry.value}) : nb::none();
    names.append(named_value(entry.name, Name(entry.role), value));
  }
  return names;
}

nb::list RenameAll(const ProgramRef& self, const NameMap& names) {
  return ToPython(Rename(self.owner->model, ListRenamings(names)));
}

void SetShapes(const ProgramRef& self, const Shapes& shapes) {
  model::FixInputShapes(self.owner->model, ListShapes(shapes), self.owner->definitions.specs());
}

nb::list Save(const ProgramRef& self, const nb::object& path, const MaybeString& target,
              bool keep_unknown, bool force, bool workarounds, const MaybeString& runtime) {
  const auto file = nb::cast<std::string>(nb::module_::import_("os").attr("fsdecode")(path));
  return ToPython(SaveModel(self.owner->model, file,
                            {MaybeRelease(target), keep_unknown, force, self.owner->definitions,
                             HeedInterrupt, workarounds, runtime.value_or("")}));
}

std::string Draw(const ProgramRef& self, const std::string& format, const MaybeString& around,
                 size_t depth) {
  if (format != "dot" && format != "svg") throw nb::value_error("format must be 'dot' or 'svg'");
  return (format == "dot" ? DrawDot : DrawSvg)(self.owner->model, {around.value_or(""), depth});
}

void SaveDrawing(const ProgramRef& self, const nb::object& path, const MaybeString& around,
                 size_t depth) {
  const auto file = nb::cast<std::string>(nb::module_::import_("os").attr("fsdecode")(path));
  SaveGraph(self.owner->model, file, {around.value_or(""), depth});
}

nb::list WeightRecords(const ProgramRef& program) {
  nb::list list;
  for (const WeightInfo& weight : ListWeights(program.owner->model)) {
    list.append(Record("WeightInfo")(weight.name, Name(weight.dtype),
                                     nb::tuple(nb::cast(weight.dims)), weight.bytes));
  }
  return list;
}

nb::list ExportByName(const ProgramRef& program, const std::string& path) {
  return ToPython(ExportWeights(program.owner->model, path, {HeedInterrupt}));
}

ProgramRef Clone(const ProgramRef& self) {
  const Model& model = self.owner->model;
  return Own({model.program.Clone(),
              model.format,
              {},
              model.weights,
              model.notes,
              model.file,
              model.folder,
              model.origin},
             self.owner->definitions);
}

ModelDifference DiffPrograms(const ProgramRef& first, const ProgramRef& second, bool weights) {
  return Diff(first.owner->model, second.owner->model, {weights, "first", "second"});
}

MaybeString DiffAsText(const ProgramRef& first, const ProgramRef& second, bool weights) {
  const ModelDifference difference = DiffPrograms(first, second, weights);
  std::string text = difference.program ? difference.program->explanation : "";
  for (const WeightDifference& weight : difference.weights) text += weight.message + '\n';
  return text.empty() ? std::nullopt : MaybeString(text);
}

nb::object DiffAsRecord(const ProgramRef& first, const ProgramRef& second, bool weights) {
  const ModelDifference difference = DiffPrograms(first, second, weights);
  nb::dict messages;
  for (const auto& [name, message] : difference.weights) messages[nb::cast(name)] = message;
  const ProgramDifference program = difference.program.value_or(ProgramDifference());
  return Record("Difference")(difference.is_same(), difference.is_exact, program.message,
                              program.first.op, program.second.op, messages);
}

void DefineProgram(nb::module_& module) {
  nb::class_<ProgramRef>(module, "Program", "A program, with the weights that it was loaded with.")
      .def(
          "__init__",
          [](ProgramRef* self, const MaybeString& release) {
            new (self)
                ProgramRef{NewDocument(Program(MaybeRelease(release).value_or(kDefaultRelease)))};
          },
          "release"_a = nb::none())
      .def_prop_ro(
          "release", [](const ProgramRef& self) { return Describe(self.get().release()).name; },
          "The release of Paddle whose op definitions it follows, such as '3.3'.")
      .def_prop_ro(
          "notes", [](const ProgramRef& self) { return ToPython(self.owner->model.notes); },
          nb::sig("def notes(self) -> list[pirkit._records.Diagnostic]"),
          "The upgrades and corrections that made it, and any warnings.")
      .def("global_block",
           [](const ProgramRef& self) { return BlockRef{self.owner, self.get().block()}; })
      .def("param_map", &ParamMapOf, nb::sig("def param_map(self) -> dict[str, list[Value]]"),
           "The values of each legacy variable, oldest first. Empty unless it was translated.")
      .def("names", &Names, "reference"_a = nb::none(),
           nb::sig(
               "def names(self, reference: str | None = None) -> list[pirkit._records.NamedValue]"),
           "All named values, or those that `reference` means: 'x', 'output:x' or '%12'.")
      .def("rename", &RenameAll, "names"_a,
           nb::sig("def rename(self, names: collections.abc.Mapping[str, str]) -> "
                   "list[pirkit._records.Diagnostic]"),
           "Renames inputs, outputs and parameters all at once, with the weights. Returns notes.")
      .def(
          "extract",
          [](const ProgramRef& self, const Strings& inputs, const Strings& outputs) {
            return Own(Extract(self.owner->model, inputs, outputs), self.owner->definitions);
          },
          nb::kw_only(), "inputs"_a = nb::tuple(), "outputs"_a,
          "A new program that computes `outputs` from `inputs`, or from the inputs that it needs.")
      .def("set_input_shapes", &SetShapes, "shapes"_a,
           "Fixes the sizes of inputs, or frees them with 'any', and carries them forward.")
      .def("graph", &Draw, nb::kw_only(), "format"_a = "dot", "around"_a = nb::none(),
           "depth"_a = GraphOptions().depth,
           "A picture as 'dot' or 'svg', of the program or of `depth` ops around one value.")
      .def("save_graph", &SaveDrawing, "path"_a, nb::kw_only(), "around"_a = nb::none(),
           "depth"_a = GraphOptions().depth,
           nb::sig("def save_graph(self, path: str | os.PathLike[str], *, around: str | None = "
                   "None, depth: int = 3) -> None"),
           "Writes that picture as .dot or .svg, by the extension.")
      .def(
          "simplify", [](const ProgramRef& self) { return ToPython(Simplify(self.owner->model)); },
          nb::sig("def simplify(self) -> list[pirkit._records.Diagnostic]"),
          "Folds constants and batch norms, and drops needless ops. Returns what it did.")
      .def("clone", &Clone, "A copy with the same weights, and without the parameter map.")
      .def(
          "save", &Save, "path"_a, nb::kw_only(), "target"_a = nb::none(), "keep_unknown"_a = false,
          "force"_a = false, "workarounds"_a = true, "runtime"_a = nb::none(),
          nb::sig("def save(self, path: str | os.PathLike[str], *, target: str | None = None, "
                  "keep_unknown: bool = False, force: bool = False, workarounds: bool = True, "
                  "runtime: str | None = None) -> "
                  "list[pirkit._records.Diagnostic]"),
          "Writes .json, .pdmodel or .pir by the extension, and the weights beside. Returns notes.")
      .def(
          "exact_text", [](const ProgramRef& self) { return Print(self.get(), {.exact = true}); },
          "Text that reads back to an identical program.")
      .def("__repr__", [](const ProgramRef& self) { return Print(self.get()); });
}

}  // namespace

Owner NewDocument(Program program, Definitions definitions) {
  return Own({std::move(program)}, std::move(definitions)).owner;
}

void BindProgram(nb::module_& module) {
  DefineProgram(module);
  nb::class_<Variables>(module, "Variables")
      .def(nb::init<const ProgramRef&>(), "program"_a)
      .def("first", &Variables::First, "most"_a.none(),
           nb::sig("def first(self, most: int | None) -> dict[str, list[Value]]"));
  // pirkit/_loading.py gives these their public form.
  nb::class_<LoadOptions>(module, "LoadOptions")
      .def(nb::new_(&MakeLoadOptions), "target"_a.none(), "keep_unknown"_a, "like_paddle"_a,
           "ops"_a, "params"_a.none());
  module.def("load", &Load, "source"_a, "options"_a, "legacy_only"_a)
      .def("list_weights", &WeightRecords, "program"_a,
           nb::sig("def list_weights(program: Program) -> list[pirkit._records.WeightInfo]"))
      .def("export_weights", &ExportByName, "program"_a, "path"_a,
           nb::sig("def export_weights(program: Program, path: str) -> "
                   "list[pirkit._records.Diagnostic]"))
      .def("parse", &ParseText, "text"_a, "options"_a)
      .def(
          "convert", &ConvertFile, "source"_a, "output"_a, "options"_a, "shapes"_a, "force"_a,
          "workarounds"_a, "inputs"_a, "outputs"_a, "names"_a, "check"_a, "simplify"_a, "runtime"_a,
          nb::sig("def convert(source: str, output: str, options: LoadOptions, shapes: "
                  "collections.abc.Mapping[str, collections.abc.Sequence[int | str]], force: bool, "
                  "workarounds: bool, inputs: collections.abc.Sequence[str], outputs: "
                  "collections.abc.Sequence[str], names: collections.abc.Mapping[str, str], "
                  "check: bool, simplify: bool, runtime: str) -> list[pirkit._records.Diagnostic]"))
      .def(
          "verify",
          [](const ProgramRef& program, bool strict) {
            return ToPython(Verify(program.get(), {&program.owner->definitions.specs(), strict}));
          },
          "program"_a, nb::kw_only(), "strict"_a = false,
          nb::sig("def verify(program: Program, *, strict: bool = False) -> "
                  "list[pirkit._records.Diagnostic]"),
          "Every rule that the program breaks. `strict` reports warnings as errors.")
      .def("compare", &DiffAsRecord, "first"_a, "second"_a, nb::kw_only(), "weights"_a = false,
           nb::sig("def compare(first: Program, second: Program, *, weights: bool = False) -> "
                   "pirkit._records.Difference"),
           "What `diff` finds, as data.")
      .def("diff", &DiffAsText, "first"_a, "second"_a, nb::kw_only(), "weights"_a = false,
           "The first difference in structure, and with `weights` each one that differs; or None.");
}

}  // namespace pir::python

// The passes over the top block that come before and after the translation of its ops.
#include <pirkit/translate/translate.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "ir/base/memory.h"
#include "ir/core/storage.h"
#include "transform/releases/meaning.h"
#include "translate/forward/as_written.h"
#include "translate/forward/handlers.h"
#include "translate/forward/translator.h"
#include "translate/legacy/wire.h"
#include "translate/repair/repair.h"

namespace pir {
namespace forward {
namespace {

constexpr std::string_view kCalibrationNote = "calibration";

// The declaration of a variable of the top block that can have a value, or null.
const legacy::Var* DataVar(const legacy::Block& top, legacy::Name name) {
  const legacy::Var* const var = top.Find(name);
  return var != nullptr && HoldsData(var->kind) ? var : nullptr;
}

// Asks at once for the memory that the program will need at the least.
void Reserve(const legacy::Program& source, Context& context) {
  constexpr size_t kOpBytes = sizeof(Operation) + sizeof(Use) + sizeof(detail::ValueImpl);
  constexpr size_t kParameterBytes = 2 * sizeof(detail::Node);  // A name and a set of attributes.
  constexpr size_t kMapEntryBytes = 16;
  constexpr size_t kTypicalNodes = 400;  // Distinct names, types and attributes in a model.
  const auto vars = source.blocks[0].vars();
  const auto parameters =
      static_cast<size_t>(std::ranges::count(vars, true, &legacy::Var::persistable));
  size_t ops = parameters;
  for (const legacy::Block& block : source.blocks) ops += block.ops.size();
  detail::Storage& storage = detail::Storage::Of(context);
  storage.arena().Reserve((ops * kOpBytes) + (parameters * kParameterBytes) +
                          (vars.size() * kMapEntryBytes));
  storage.ReserveNodes(parameters + std::min(2 * ops, kTypicalNodes));
}

struct Input {
  const legacy::Var* var;
  Location first_reader;
};

// The variables of the top block that are read before they are written.
SideTable<Input> FindInputs(const legacy::Program& source) {
  const legacy::Block& top = source.blocks[0];
  std::vector<bool> seen(source.name_count());
  SideTable<Input> inputs;
  inputs.reserve(top.vars().size());
  for (const legacy::Op& op : top.ops) {
    for (const legacy::Slot& slot : op.inputs) {
      if (op.type == "transpose2_grad" && slot.name == "XShape") continue;
      for (const legacy::Name name : slot.args) {
        if (seen[name.id()]) continue;
        seen[name.id()] = true;
        if (const legacy::Var* var = DataVar(top, name)) inputs.push_back({var, op.location});
      }
    }
    for (const legacy::Slot& slot : op.outputs) {
      for (const legacy::Name name : slot.args) seen[name.id()] = true;
    }
  }
  return inputs;
}

// Such a variable is a parameter if it is persistable. Gives, by name, which are parameters.
std::vector<bool> DeclareInputs(Translator& translator) {
  constexpr size_t kLookAhead = 8;
  const SideTable<Input> inputs = FindInputs(translator.source());
  std::vector<bool> is_parameter(translator.source().name_count());
  for (size_t i = 0; i < inputs.size(); ++i) {
    // Each name is new, and in a large program its place in the table is far from the last one's.
    if (i + kLookAhead < inputs.size()) {
      detail::Storage::Of(translator.context())
          .Prefetch(detail::Family::kAttribute, static_cast<uint8_t>(AttrKind::kString),
                    inputs[i + kLookAhead].var->name.str());
    }
    const legacy::Var& var = *inputs[i].var;
    translator.SetLocation(inputs[i].first_reader);
    is_parameter[var.name.id()] = var.persistable;
    if (var.persistable) {
      translator.DefineParameter(var, translator.builder());
    } else {
      translator.EnsureDefined(var.name);
    }
  }
  return is_parameter;
}

// The last value of a persistable variable is stored, unless the variable is updated in place.
void StoreParameters(Translator& translator, std::vector<bool> done) {
  Context& context = translator.context();
  const legacy::Block& top = translator.source().blocks[0];
  for (auto op = top.ops.rbegin(); op != top.ops.rend(); ++op) {
    if (op->type == "data" || op->type == "feed") continue;
    bool is_marked = false;
    for (const legacy::Slot& slot : op->outputs) {
      for (const legacy::Name name : slot.args) {
        const legacy::Var* const var = done[name.id()] ? nullptr : DataVar(top, name);
        if (var == nullptr || !var->persistable || !translator.scope().Has(name)) continue;
        if (!std::exchange(is_marked, true)) translator.MarkInputs(*op);
        if (translator.IsMarkedInput(*op, name)) continue;
        done[name.id()] = true;
        translator.SetLocation(op->location);
        const Value value = translator.Read(name);
        if (value.defining_op() == nullptr) continue;
        const Attribute label = Attribute::String(context, name.str());
        Builder::After(*value.defining_op())
            .Create("builtin.set_parameter", {value}, {},
                    AttributeSet::Get(context, {{"parameter_name", label}}));
      }
    }
  }
}

// An op that defines a variable of the top block lists, for each result, its variable's two flags.
void SetFlags(Translator& translator, Block& top) {
  const legacy::Program& source = translator.source();
  SideTable<const legacy::Var*> var_of(translator.context().value_count());
  for (const auto& [name, value] : translator.scope().history()) {
    // Paddle applies what each block sees in turn, so the last block has the last word.
    const legacy::Var* var = source.FindVar(source.blocks.size() - 1, name);
    if (var == nullptr) var = source.blocks[0].Find(name);
    if (var != nullptr) var_of[value.id()] = var;
  }

  std::vector<const legacy::Var*> vars;
  for (Operation& op : top) {
    vars.clear();
    for (size_t i = 0; i < op.num_results(); ++i) vars.push_back(var_of[op.result(i).id()]);
    translator.flags().Set(op, vars);
  }
}

// Paddle 3 reads calibration from quantisation ops alone.
void NoteCalibration(const legacy::Program& source, std::vector<Diagnostic>& notes) {
  const auto is_calibration = [](const legacy::Attr& attr) {
    return attr.name == "out_threshold" || attr.name == "quantization_type";
  };
  for (const legacy::Op& op : source.blocks[0].ops) {
    if (std::ranges::none_of(op.attrs, is_calibration)) continue;
    notes.push_back({.severity = Severity::kNote,
                     .message = "PIR has no place for the calibration in out_threshold and like "
                                "attributes; results in floats stay the same, but an int8 engine "
                                "that reads them needs the .pdmodel",
                     .location = op.location,
                     .rule = std::string(kCalibrationNote)});
    return;
  }
}

// `replaced` leads from the values that remedies erased to those that stand for them.
ParamMap MapVariables(Translator& translator, const ValueMap& replaced) {
  const auto& history = translator.scope().history();
  // Threads the definitions of each variable, from its first to its last.
  constexpr uint32_t kEnd = ~uint32_t{0};
  SideTable<uint32_t> first(translator.source().name_count(), kEnd);
  SideTable<uint32_t> next(history.size());
  for (auto i = static_cast<uint32_t>(history.size()); i-- > 0;)
    next[i] = std::exchange(first[history[i].first.id()], i);

  ParamMap map;
  map.Reserve(std::min(first.size(), history.size()));
  std::vector<Value> values;
  for (size_t start = 0; start < history.size(); ++start) {
    const legacy::Name name = history[start].first;
    const legacy::Var* const var = translator.source().blocks[0].Find(name);
    if (first[name.id()] != start || (var != nullptr && var->synthetic)) continue;
    values.clear();
    for (size_t i = start; i != kEnd; i = next[i]) {
      Value value = history[i].second;
      if (!replaced.empty() && replaced.contains(value)) value = replaced.at(value);
      // A list may leave out several variables, which all go by one name.
      const bool repeats = translator.IsEmpty(name) && !values.empty() &&
                           values.back().defining_op() == value.defining_op();
      if (repeats) values.pop_back();
      if (!value.erased()) values.push_back(value);
    }
    map.Add(translator.context(), name.str(), values);
  }
  return map;
}

Translation TranslateProgram(std::string_view bytes, const TranslateOptions& options,
                             bool with_remedies) {
  legacy::Program source = legacy::Read(bytes);
  Translation translation{Program(options.target)};
  repair::Before(source, options, translation.notes);

  Reserve(source, translation.program.context());
  Translator translator(source, options, translation.program);
  if (!options.keep_unknown) RefuseUnknownOps(translator);
  if (source.blocks.size() > 1) FindBranchStacks(translator);
  std::vector<bool> is_parameter = DeclareInputs(translator);
  translator.TranslateOps();
  StoreParameters(translator, std::move(is_parameter));
  SetFlags(translator, *translation.program.block());
  ValueMap replaced;
  if (with_remedies) {
    transform::Log log;
    KeepMeaning(translation.program,
                {transform::kLegacyMeaning, options.target, options.definitions.specs()}, log,
                &replaced);
    for (Diagnostic& note : log.Report()) translation.notes.push_back(std::move(note));
    NoteCalibration(source, translation.notes);
  }
  translation.param_map = MapVariables(translator, replaced);
  return translation;
}

}  // namespace

Translation TranslateAsWritten(std::string_view bytes, const TranslateOptions& options) {
  return TranslateProgram(bytes, options, /*with_remedies=*/false);
}

bool IsAboutRemedy(const Diagnostic& note) {
  return note.rule != kCalibrationNote &&
         std::ranges::find(repair::All(), note.rule, &repair::Info::name) == repair::All().end();
}

}  // namespace forward

Translation Translate(std::string_view bytes, const TranslateOptions& options) {
  return forward::TranslateProgram(bytes, options, /*with_remedies=*/!options.like_paddle);
}

}  // namespace pir

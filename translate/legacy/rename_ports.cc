#include <algorithm>
#include <utility>

#include <pirkit/ir/diagnostic.h>

#include "ir/base/strings.h"
#include "translate/legacy/edits.h"
#include "translate/legacy/jit_outputs.h"
#include "translate/legacy/program.h"

namespace pir::legacy {
namespace {

const std::string& NameUnder(const NameMap& names, const std::string& name) {
  const auto found = names.find(name);
  return found != names.end() ? found->second : name;
}

// A variable goes by its name as an input or a parameter. It takes that of its output only if it
// is neither, and if that does not turn the op that writes it into a marker.
NameMap NewVariableNames(Document& document, const NewNames& names) {
  NameMap variables = names.inputs;
  variables.insert(names.parameters.begin(), names.parameters.end());
  NameSet computed;
  NameSet given;
  for (wire::Op& op : *document.top().mutable_ops()) {
    const bool is_input = op.type() == "feed" || op.type() == "data";
    ForEachName(op, [&](const std::string& name, bool is_written) {
      if (is_written && !is_input) computed.insert(name);
      if (!computed.contains(name)) given.insert(name);
    });
  }
  for (const wire::Op& op : document.top().ops()) {
    if (op.type() != "fetch") continue;
    const std::string& name = FirstInput(op);
    const std::string& output = NameUnder(names.outputs, name);
    if (output == name || given.contains(name) || document.Variable(name).persistable()) continue;
    if (IsMarkerName(name) || !IsMarkerName(output)) variables.emplace(name, output);
  }
  return variables;
}

// The gradient of a branch or a loop finds the gradients of its sub-block by their names.
void AddGradients(Document& document, NameMap& variables) {
  constexpr std::string_view kSuffix = "@GRAD";
  NameMap gradients;
  for (int index = 1; index < document.program().blocks_size(); ++index) {
    for (wire::Op& op : *document.program().mutable_blocks(index)->mutable_ops()) {
      ForEachName(op, [&](const std::string& name, bool /*is_written*/) {
        if (!name.ends_with(kSuffix)) return;
        const auto found = variables.find(name.substr(0, name.size() - kSuffix.size()));
        if (found != variables.end()) gradients[name] = found->second + std::string(kSuffix);
      });
    }
  }
  variables.merge(gradients);
}

void MakeRoom(Document& document, const NameSet& wanted, NameMap& variables) {
  const NameSet used = document.Names();
  NameSet taken = used;
  taken.insert(wanted.begin(), wanted.end());
  for (const std::string& name : wanted) {
    if (name == "feed" || name == "fetch" || name == kEmptyName) {
      throw Error("the legacy format reserves the name " + Quote(name));
    }
    if (used.contains(name) && !variables.contains(name)) variables[name] = FreshName(name, taken);
  }
}

void RenameLabel(wire::Op& op, const NameMap& names) {
  if (wire::Attribute* const label = FindAttribute(op, "name")) {
    label->set_text(std::string(NameUnder(names, label->text())));
  }
}

}  // namespace

void RenamePorts(Document& document, const NewNames& names) {
  const std::vector<int32_t> order = JitOutputOrder(document);
  NameMap variables = NewVariableNames(document, names);
  AddGradients(document, variables);
  NameSet wanted;
  for (const auto& [from, to] : variables) wanted.insert(to);
  std::vector<std::pair<wire::Op*, std::string>> fetches;
  for (wire::Op& op : *document.top().mutable_ops()) {
    if (op.type() == "data") RenameLabel(op, names.inputs);
    if (op.type() == "shadow_output") RenameLabel(op, names.outputs);
    if (op.type() != "fetch") continue;
    const std::string& output = NameUnder(names.outputs, FirstInput(op));
    if (output != FirstInput(op)) wanted.insert(output);
    fetches.emplace_back(&op, output);
  }
  MakeRoom(document, wanted, variables);
  document.Rename(variables);

  NameSet copied;
  auto& ops = *document.top().mutable_ops();
  for (const auto& [fetch, output] : fetches) {
    const std::string variable = FirstInput(*fetch);
    if (variable == output) continue;
    RenameIn(*fetch, {{variable, output}});
    if (!copied.insert(output).second) continue;
    document.DeclareLike(variable, output);
    *ops.Add() = MakeOutputCopy(document, variable, output);
    std::rotate(std::find(ops.pointer_begin(), ops.pointer_end(), fetch), ops.pointer_end() - 1,
                ops.pointer_end());
  }
  SetJitOutputOrder(document, order);
}

}  // namespace pir::legacy

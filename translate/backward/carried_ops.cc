// The ops that the translator carried through as `legacy.TYPE`, which list their own slots.
#include <algorithm>

#include <fmt/format.h>

#include "translate/backward/attributes.h"
#include "translate/backward/exporter.h"

namespace pir::backward {
namespace {

std::span<const Attribute> SlotNames(const Operation& op, std::string_view key, size_t count) {
  const Attribute names = op.attribute(key);
  if (!HasType(names, AttrType::kStrs) || names.as_array().size() != count)
    throw Error(fmt::format("'{}' must name {} slots", key, count));
  return names.as_array();
}

bool IsAddedByTranslator(std::string_view name) {
  return name == "input_slots" || name == "output_slots" || name == "stop_gradient" ||
         name == "persistable";
}

}  // namespace

void WriteCarried(Exporter& exporter, const Operation& op) {
  if (op.num_regions() != 0)
    throw Error("the names by which it and its sub-block share variables are lost");
  legacy::Program& out = exporter.out();
  const auto names = [&](Value value) { return exporter.NamesOf(exporter.variables().Of(value)); };
  const auto inputs = SlotNames(op, "input_slots", op.num_operands());
  const auto outputs = SlotNames(op, "output_slots", op.num_results());
  legacy::Op made = exporter.MakeOp(out.Keep(op.name().substr(kCarriedDialect.size())), {}, {});
  if (made.type.empty()) throw Error("it has no type");
  // The setters search their lists, which here may be of any length.
  const auto fill = [&](auto& slots, std::span<const Attribute> keys, const auto& values) {
    for (size_t i = 0; i < keys.size(); ++i) {
      const Names args = names(values[i]);
      slots.push_back({out.Keep(keys[i].as_string()), {args.begin(), args.end()}});
    }
    std::ranges::stable_sort(slots, {}, &legacy::Slot::name);
  };
  fill(made.inputs, inputs, op.operands());
  fill(made.outputs, outputs, op.results());
  for (const auto& [name, value] : op.attributes()) {
    if (IsAddedByTranslator(name.str())) continue;
    legacy::Op single;
    out.SetAttr(single, name.str(), Convert(exporter.context(), value));
    made.attrs.push_back(single.attrs[0]);
  }
  exporter.Append(std::move(made));
}

}  // namespace pir::backward

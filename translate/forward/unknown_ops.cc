#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "ir/base/strings.h"
#include "translate/forward/attributes.h"
#include "translate/forward/handlers.h"

namespace pir::forward {
namespace {

// What Paddle's Python adds to every op.
bool IsBookkeeping(std::string_view attribute) {
  return attribute == "op_role" || attribute == "op_role_var" || attribute == "op_namescope" ||
         attribute == "op_device" || attribute == "with_quant_attr" || attribute == "sub_block";
}

}  // namespace

void RefuseUnknownOps(Translator& translator) {
  struct Unknown {
    Location first;
    size_t count = 0;
  };
  std::map<std::string_view, Unknown> unknown;
  for (const legacy::Block& block : translator.source().blocks) {
    for (const legacy::Op& op : block.ops) {
      if (translator.PlansFor(op.type).empty())
        ++unknown.try_emplace(op.type, Unknown{op.location}).first->second.count;
    }
  }
  if (unknown.empty()) return;

  const TranslateOptions& options = translator.options();
  Diagnostic error{.message = fmt::format("{} unknown op type{}", unknown.size(),
                                          unknown.size() == 1 ? "" : "s")};
  for (const auto& [type, found] : unknown) {
    std::string line = fmt::format("{}: {} op{}, the first at {}", Quote(type), found.count,
                                   found.count == 1 ? "" : "s", found.first.ToString());
    if (!options.definitions.rules().Find(type).empty()) {
      line += fmt::format("; release {} lacks its PIR op", Describe(options.target).name);
    }
    error.notes.push_back(line);
  }
  error.notes.emplace_back("--keep-unknown carries such ops through, and --ops FILE defines them");
  throw Error({error});
}

void CarryThrough(Translator& translator, const legacy::Op& op) {
  Context& context = translator.context();
  std::vector<Value> operands;
  std::vector<Attribute> input_slots;
  for (const legacy::Slot& slot : op.inputs) {
    if (slot.args.empty()) continue;
    std::vector<Value> values;
    for (const legacy::Name name : slot.args) values.push_back(translator.Read(name));
    operands.push_back(values.size() == 1 ? values[0] : translator.builder().Combine(values));
    input_slots.push_back(Attribute::String(context, slot.name));
  }

  std::vector<Type> types;
  std::vector<Attribute> output_slots;
  for (const legacy::Slot& slot : op.outputs) {
    if (slot.args.empty()) continue;
    std::vector<Type> elements;
    for (const legacy::Name name : slot.args) elements.push_back(translator.TypeOf(name));
    types.push_back(elements.size() == 1 ? elements[0] : Type::Vector(context, elements));
    output_slots.push_back(Attribute::String(context, slot.name));
  }

  std::vector<NamedAttribute> attributes;
  for (const legacy::Attr& attr : op.attrs) {
    if (IsBookkeeping(attr.name)) continue;
    attributes.push_back({Symbol::Get(context, attr.name),
                          Convert(context, attr.Decode(), AttrType::kAny, attr.name)});
  }
  attributes.push_back(
      {Symbol::Get(context, "input_slots"), Attribute::Array(context, input_slots)});
  attributes.push_back(
      {Symbol::Get(context, "output_slots"), Attribute::Array(context, output_slots)});

  const bool has_block = op.FindAttr("sub_block") != nullptr;
  const Operation* const made =
      translator.builder().Create(fmt::format("legacy.{}", op.type), operands, types,
                                  AttributeSet::Get(context, attributes), has_block ? 1 : 0);
  if (has_block) {
    Block* const outer = std::exchange(translator.opaque_block, &made->region(0).block());
    translator.InBlock(translator.ClaimSubBlock(op), made->region(0).block(),
                       [&] { translator.TranslateOps(); });
    translator.opaque_block = outer;
  }

  size_t result = 0;
  for (const legacy::Slot& slot : op.outputs) {
    for (size_t i = 0; i < slot.args.size(); ++i) {
      translator.scope().Define(
          slot.args[i],
          {made->result(result), slot.args.size() == 1 ? -1 : static_cast<int32_t>(i)});
    }
    if (!slot.args.empty()) ++result;
  }
}

}  // namespace pir::forward

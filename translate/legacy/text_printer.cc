#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "ir/base/strings.h"
#include "translate/legacy/text.h"
#include "translate/legacy/text_words.h"

namespace pir::legacy {
namespace {

template <typename Range, typename Show>
std::string Join(const Range& items, std::string_view separator, const Show& show) {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    text += std::exchange(before, separator);
    text += show(item);
  }
  return text;
}

std::string ShowString(std::string_view text) {
  std::string out = "\"";
  while (!text.empty()) {
    const size_t length = Utf8Length(text);
    const auto byte = static_cast<unsigned char>(text[0]);
    if (byte == '"' || byte == '\\') {
      out += {'\\', text[0]};
    } else if (byte == '\n') {
      out += "\\n";
    } else if (length == 0 || byte < 0x20 || byte == 0x7F) {
      out += fmt::format("\\x{:02x}", byte);
    } else {
      out += text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return out + '"';
}

std::string ShowName(std::string_view name) {
  const bool bare = !name.empty() && std::all_of(name.begin(), name.end(), IsWordCharacter);
  return bare ? std::string(name) : ShowString(name);
}

// The shortest digits that read back, in a form that no integer has.
template <typename Real>
std::string ShowReal(Real real) {
  const std::string text = fmt::format("{}", real);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string ShowNumber(const Number& number, bool is_f32) {
  switch (number.kind) {
    case Number::Kind::kBool: return number.integer != 0 ? "true" : "false";
    case Number::Kind::kInteger: return std::to_string(number.integer);
    case Number::Kind::kComplex:
      return fmt::format("complex({},{})", ShowReal(number.real), ShowReal(number.imaginary));
    case Number::Kind::kReal: break;
  }
  return is_f32 ? ShowReal(static_cast<float>(number.real)) : ShowReal(number.real);
}

std::string ShowAttr(const Attr& attr) {
  AttrValue value = attr.Decode();
  const AttrWord& word = *std::find_if(std::begin(kAttrWords), std::end(kAttrWords), [&](auto& w) {
    return w.single == attr.kind || w.list == attr.kind;
  });
  // A value that the file omits decodes as an integer zero.
  if (attr.kind == AttrKind::kFloat || attr.kind == AttrKind::kDouble) {
    value.numbers[0].kind = Number::Kind::kReal;
  }
  const std::string items =
      IsText(attr.kind) ? Join(value.texts, ",", IsVariable(attr.kind) ? ShowName : ShowString)
                        : Join(value.numbers, ",", [&](const Number& number) {
                            return ShowNumber(number, word.single == AttrKind::kFloat);
                          });
  const bool implied = word.implied && (!items.empty() || attr.kind == AttrKind::kInts);
  const std::string head = fmt::format("{}={}", ShowName(attr.name), implied ? "" : word.word);
  if (IsList(attr.kind)) return fmt::format("{}[{}]", head, items);
  return implied ? head + items : fmt::format("{}({})", head, items);
}

std::string ShowSlot(const Slot& slot) {
  const std::string args = Join(slot.args, ",", [](Name name) { return ShowName(name.str()); });
  return ShowName(slot.name) + "=" + (slot.args.size() == 1 ? args : "[" + args + "]");
}

std::string ShowOp(const Op& op) {
  std::string text = fmt::format("{}({})", ShowName(op.type), Join(op.inputs, ", ", ShowSlot));
  if (!op.outputs.empty()) text += fmt::format(" -> ({})", Join(op.outputs, ", ", ShowSlot));
  if (!op.attrs.empty()) text += fmt::format(" {{{}}}", Join(op.attrs, ", ", ShowAttr));
  return text + '\n';
}

std::string ShowKind(VarKind kind) {
  for (const auto& [word, known] : kVarKindWords) {
    if (known == kind) return std::string(word);
  }
  return fmt::format("kind({})", static_cast<int>(kind));
}

// What follows the colon of a declaration.
std::string ShowDescription(const Var& var) {
  const bool has_tensor = var.dtype != DataType::kUndefined;
  std::string text = has_tensor && var.kind == VarKind::kTensor ? "" : " " + ShowKind(var.kind);
  if (has_tensor) {
    text += fmt::format(" {}[{}]", ShortName(var.dtype),
                        Join(var.dims, ",", [](int64_t size) { return std::to_string(size); }));
    if (var.lod_level != 0) text += fmt::format(" lod({})", var.lod_level);
  }
  for (const auto& [word, flag] : kVarFlagWords) {
    if (var.*flag) text += fmt::format(" {}", word);
  }
  return text;
}

// Neighbours with one description share a line.
void PrintVars(std::span<const Var> vars, std::string& out) {
  constexpr size_t kLongestNames = 60;
  for (size_t i = 0; i < vars.size();) {
    const std::string description = ShowDescription(vars[i]);
    std::string names = ShowName(vars[i++].name.str());
    while (i < vars.size() && names.size() < kLongestNames &&
           ShowDescription(vars[i]) == description) {
      names += ", " + ShowName(vars[i++].name.str());
    }
    out += fmt::format("var {}:{}\n", names, description);
  }
}

}  // namespace

std::string PrintText(const Program& program) {
  std::string out = program.version == 0 ? "" : fmt::format("version {}\n", program.version);
  for (size_t index = 0; index < program.blocks.size(); ++index) {
    const Block& block = program.blocks[index];
    const bool is_empty = block.vars().empty() && block.ops.empty();
    if (index > 0 || block.parent != -1 || block.forward != -1 || is_empty) {
      out += fmt::format("{}block {}", index > 0 ? "\n" : "", index);
      if (block.parent != -1) out += fmt::format(" parent {}", block.parent);
      if (block.forward != -1) out += fmt::format(" forward {}", block.forward);
      out += '\n';
    }
    PrintVars(block.vars(), out);
    for (const Op& op : block.ops) out += ShowOp(op);
  }
  return out;
}

}  // namespace pir::legacy

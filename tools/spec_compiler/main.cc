// Compiles the built-in op specs and rules into constant tables, at build time.
// Usage: pirkit-spec-compiler SPECS.cc RULES.cc FILE.yaml...
#include <cstdio>
#include <filesystem>
#include <map>
#include <string>

#include <fmt/format.h>

#include "ir/base/file.h"
#include "ir/base/json_writer.h"
#include "ir/spec/loader/load_specs.h"
#include "translate/spec/loader/load_rules.h"

namespace pir {
namespace {

// The YAML holds only printable text, for which JSON's escapes are also those of C++. The length is
// written out because working it out doubles the time that the tables take to compile.
std::string Source(std::string_view text) {
  std::string literal = "{";
  AppendJsonString(literal, text);
  return literal + fmt::format(", {}}}", text.size());
}

std::string Source(const std::optional<std::string_view>& text) {
  return text ? "std::string_view" + Source(*text) : "{}";
}

template <typename Enum>
std::string Source(std::string_view type, Enum value) {
  return fmt::format("{}{{{}}}", type, static_cast<int>(value));
}

std::string Source(const ValueSpec& value) {
  return fmt::format("{{{}, {}, {}, {}, {}, {}, {{{}}}}}", Source(value.name),
                     Source("ValueKind", value.kind), value.optional, value.variadic,
                     Source(value.fallback), value.written,
                     value.alias ? fmt::format("uint8_t{{{}}}", *value.alias) : "");
}

std::string Source(const AttributeSpec& attribute) {
  return fmt::format("{{{}, {}, {}, {}, {}, {}}}", Source(attribute.name),
                     Source("AttrType", attribute.type), attribute.optional,
                     Source(attribute.fallback), Source(attribute.choices), attribute.is_hint);
}

std::string Source(const ShapeStep& step) {
  return fmt::format("{{{}, {}}}", Source("ShapeStep::Kind", step.kind), Source(step.word));
}

std::string Source(const Synonyms& names) {
  return fmt::format("{{{}, {}}}", Source(names.older), Source(names.newer));
}

std::string Source(const Binding& binding) {
  return fmt::format("{{{}, {}}}", Source(binding.field), Source(binding.value));
}

std::string Source(const Condition& condition) {
  return fmt::format("{{{}, {}}}", Source("Condition::Kind", condition.kind),
                     Source(condition.names));
}

std::string Source(const During<Quirk>& quirk) {
  return fmt::format("{{{}, {{{}U}}}}", Source("Quirk", quirk.fact), quirk.releases.bits);
}

std::string Source(const During<DataType>& lack) {
  return fmt::format("{{{}, {{{}U}}}}", Source("DataType", lack.fact), lack.releases.bits);
}

// Names each distinct list once, however many entries have it.
class Lists {
 public:
  template <typename T>
  std::string Add(std::string_view type, std::span<const T> items) {
    if (items.empty()) return "{}";
    std::string body;
    for (const T& item : items) body += Source(item) + ", ";
    const auto [list, is_new] =
        names_.emplace(std::string(type) + body, fmt::format("kList{}", names_.size()));
    if (is_new) source_ += fmt::format("constexpr {} {}[] = {{{}}};\n", type, list->second, body);
    return list->second;
  }
  const std::string& source() const { return source_; }

 private:
  std::map<std::string, std::string> names_;
  std::string source_;
};

std::string Source(const TypeRule& rule, Lists& lists) {
  return fmt::format(
      "{{{}, {}, {}, {}}}", Source(rule.name), lists.Add("std::string_view", rule.arguments),
      lists.Add("std::string_view", rule.dtypes), lists.Add("ShapeStep", rule.steps));
}

std::string Source(const OpSpec& spec, Lists& lists) {
  return fmt::format(
      "{{{}, {}, {{{}U}}, {}, {}, {}, {}, {}, {{{}}}, {}, {{{}}}, {}, {}, {}}}", Source(spec.name),
      Source(spec.family), spec.releases.bits, lists.Add("ValueSpec", spec.operands),
      lists.Add("AttributeSpec", spec.attributes), lists.Add("ValueSpec", spec.results),
      spec.regions, Source(spec.type_rule, lists), spec.effects.bits, Source(spec.constant),
      spec.traits.bits, lists.Add("Synonyms", spec.renamed),
      lists.Add("During<Quirk>", spec.quirks), lists.Add("During<DataType>", spec.lacks));
}

std::string Source(const Rule& rule, Lists& lists) {
  std::string bindings;
  for (const BindingList& list : BindingLists())
    bindings += lists.Add("Binding", rule.*list.member) + ", ";
  return fmt::format("{{{}, {}, {}, {{{}U}}, {}, {}{}, {}, {}, {}}}", Source(rule.type),
                     Source(rule.family), Source(rule.op), rule.releases.bits,
                     lists.Add("Condition", rule.when), bindings, rule.plain_slots, rule.inplace,
                     Source("Handler", rule.handler), Source("Direction", rule.direction));
}

struct Table {
  std::string_view header;
  std::string_view entry_type;
  std::string_view type;
  std::string_view arguments;
};

template <typename T>
void WriteTable(const std::filesystem::path& path, const Table& table,
                const std::vector<T>& entries) {
  Lists lists;
  std::string rows;
  for (const T& entry : entries) rows += "    " + Source(entry, lists) + ",\n";
  const std::string source = fmt::format(
      "// Generated by pirkit-spec-compiler.\n#include \"{0}\"\n\nnamespace pir {{\nnamespace "
      "{{\n{1}"
      "constexpr {2} kEntries[] = {{\n{3}}};\nconstexpr {4} kTable({5}, nullptr);\n}}\n"
      "const {4}& {4}::Builtin() {{ return kTable; }}\n}}\n",
      table.header, lists.source(), table.entry_type, rows, table.type, table.arguments);
  WriteFile(path, source);
}

void Compile(std::span<char*> arguments) {
  if (arguments.size() < 4)
    throw Error("usage: pirkit-spec-compiler SPECS.cc RULES.cc FILE.yaml...");
  Arena arena;
  yaml::Document document;
  for (const char* const file : arguments.subspan(3)) document.Read(ReadFile(file), file, arena);
  const std::vector<OpSpec> specs = LoadSpecs(document.ops, nullptr, arena);
  const std::vector<Rule> rules =
      LoadRules(document.rules, {specs.data(), specs.size(), nullptr}, nullptr, arena);
  WriteTable(arguments[1],
             {"ir/spec/op_spec.h", "OpSpec", "SpecTable", "kEntries, std::size(kEntries)"}, specs);
  WriteTable(arguments[2], {"translate/spec/rule.h", "Rule", "RuleTable", "kEntries"}, rules);
}

}  // namespace
}  // namespace pir

int main(int argc, char** argv) {
  try {
    pir::Compile({argv, static_cast<size_t>(argc)});
  } catch (const pir::Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
  return 0;
}

// Name analysis: a program, and a script of calls and edits. docs/names.md defines the script.
#include <algorithm>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include <fmt/format.h>
#include <pirkit/analysis/name_analysis.h>
#include <pirkit/ir/text.h>

#include "conformance/kinds/kind.h"
#include "ir/base/strings.h"

namespace pir::conformance {
namespace {

namespace na = utils::name_analysis;

constexpr std::string_view kKeywordPrefix = "%kwarg_";

// A fault of the script rejects the case. An `Error` of a call is only that call's answer.
struct BadScript : Error {
  using Error::Error;
};

// The program, with the labels by which a script means its parts, and the rest of the current line.
class Script {
 public:
  explicit Script(Program program) { Adopt(std::move(program)); }

  Program& program() { return *program_; }

  void Adopt(Program program) {
    program_ = std::move(program);
    ops_.clear();
    labels_.clear();
    blocks_ = {program_->block()};
    arguments_ = 0;
    size_t results = 0;
    for (const Value argument : blocks_[0]->args()) Label(argument);
    blocks_[0]->Walk([&](Operation& op) {
      ops_.push_back(&op);
      for (const Value result : op.results()) labels_[result] = fmt::format("%{}", results++);
      for (size_t i = 0; i < op.num_regions(); ++i) {
        blocks_.push_back(&op.region(i).block());
        for (const Value argument : blocks_.back()->args()) Label(argument);
      }
    });
  }
  Value Label(Value argument) {
    labels_[argument] = fmt::format("%arg_{}", arguments_++);
    return argument;
  }

  void Start(std::string_view line) { rest_ = line; }
  void End() const {
    if (!rest_.empty()) throw BadScript("unexpected " + Quote(rest_));
  }

  // Each of these reads the next word.
  std::string_view Word() {
    const bool is_quoted = rest_.starts_with('"');
    const size_t end = std::min(rest_.find(is_quoted ? '"' : ' ', 1), rest_.size());
    const std::string_view word = rest_.substr(0, end + (is_quoted ? 1 : 0));
    rest_ = Trim(rest_.substr(word.size()));
    return word;
  }
  std::string String() {
    const std::string_view word = Word();
    if (word.size() < 2 || word.front() != '"' || word.back() != '"') Refuse("a string", word);
    return std::string(word.substr(1, word.size() - 2));
  }
  Value AnyValue() {
    const std::string_view word = Word();
    if (word == "null") return {};
    for (const auto& [value, label] : labels_) {
      if (label == word && !value.erased()) return value;
    }
    for (const Block* block : blocks_) {
      if (!word.starts_with(kKeywordPrefix)) break;
      if (const Value value = block->kwarg(word.substr(kKeywordPrefix.size()))) return value;
    }
    Refuse("a value", word);
  }
  Operation& Op() {
    Operation* const op = Numbered(Word(), "op", ops_);
    if (op->erased()) throw BadScript("the op has been erased");
    return *op;
  }
  Block* BlockOrNull() {
    const std::string_view word = Word();
    return word == "null" ? nullptr : Numbered(word, "block", blocks_);
  }
  Block& RealBlock() { return *Numbered(Word(), "block", blocks_); }

  std::string Show(Value value) const {
    if (!value) return "null";
    if (value.erased()) throw BadScript("the value has been erased");
    const std::optional<std::string_view> keyword = value.keyword();
    return keyword ? fmt::format("{}{}", kKeywordPrefix, *keyword) : labels_.at(value);
  }
  static std::string Show(bool truth) { return truth ? "true" : "false"; }
  static std::string Show(const std::string& name) { return '"' + name + '"'; }
  static std::string Show(const std::optional<std::string>& name) {
    return name ? Show(*name) : "none";
  }
  template <typename T>
  std::string Show(const std::vector<T>& items) const {
    std::string text;
    for (const T& item : items) text += (text.empty() ? "" : ", ") + Show(item);
    return '[' + text + ']';
  }
  template <typename T>
  std::string Show(const std::map<std::string, T>& items) const {
    std::string text;
    for (const auto& [key, item] : items)
      text += (text.empty() ? "" : ", ") + Show(key) + ": " + Show(item);
    return '{' + text + '}';
  }

 private:
  [[noreturn]] static void Refuse(std::string_view wanted, std::string_view word) {
    throw BadScript(fmt::format("expected {}, but got {}", wanted, Quote(word)));
  }
  template <typename T>
  static T* Numbered(std::string_view word, std::string_view prefix, const std::vector<T*>& items) {
    const auto number =
        word.starts_with(prefix) ? ParseNumber<size_t>(word.substr(prefix.size())) : std::nullopt;
    if (!number || *number >= items.size()) {
      Refuse(fmt::format("{}N with N below {}", prefix, items.size()), word);
    }
    return items[*number];
  }

  std::optional<Program> program_;
  std::vector<Operation*> ops_;
  std::vector<Block*> blocks_;
  std::unordered_map<Value, std::string> labels_;
  size_t arguments_ = 0;
  std::string_view rest_;
};

template <auto Function>
std::string OfValue(Script& script) {
  return script.Show(Function(script.AnyValue()));
}

template <auto Function>
std::string ByName(Script& script) {
  return script.Show(Function(script.program(), script.String()));
}

template <auto Function>
std::string All(Script& script) {
  const auto values = Function(script.program());
  return script.Show(std::map(values.begin(), values.end()));
}

std::string SetName(Script& script) {
  const Value value = script.AnyValue();
  na::SetValueName(value, script.String());
  return "ok";
}

std::string RenameValue(Script& script) {
  const Value value = script.AnyValue();
  const std::string name = script.String();
  return script.Show(na::RenameValue(value, name, script.BlockOrNull()));
}

std::string AddArg(Script& script) {
  return script.Show(script.Label(script.RealBlock().AddArg({})));
}

std::string AddKwarg(Script& script) {
  Block& block = script.RealBlock();
  return script.Show(block.AddKwarg(script.String(), {}));
}

std::string EraseArg(Script& script) {
  Block& block = script.RealBlock();
  block.EraseArg(script.AnyValue());
  return "ok";
}

std::string Kwargs(Script& script) {
  std::vector<std::string> keywords;
  for (const Value value : script.RealBlock().kwargs()) keywords.emplace_back(*value.keyword());
  std::ranges::sort(keywords);
  return script.Show(keywords);
}

std::string Mark(Script& script) {
  Context& context = script.program().context();
  script.AnyValue().set_attributes(
      AttributeSet::Get(context, {{"mark", Attribute::Bool(context, true)}}));
  return "ok";
}

std::string IsMarked(Script& script) {
  return Script::Show(static_cast<bool>(script.AnyValue().attributes().Find("mark")));
}

std::string Operands(Script& script) { return script.Show(script.Op().operands()); }

std::string SetOperand(Script& script) {
  Operation& op = script.Op();
  op.set_operand(0, script.AnyValue());
  return "ok";
}

std::string ReplaceAllUses(Script& script) {
  const Value from = script.AnyValue();
  from.ReplaceAllUsesWith(script.AnyValue());
  return "ok";
}

std::string MoveBefore(Script& script) {
  Operation& op = script.Op();
  Operation& before = script.Op();
  // Moving whole regions could nest them beyond any limit.
  if (op.num_regions() > 0) throw BadScript("an op with regions cannot be moved");
  op.MoveTo(*before.parent(), &before);
  return "ok";
}

std::string Erase(Script& script) {
  script.Op().Erase();
  return "ok";
}

std::string Clone(Script& script) {
  script.Adopt(script.program().Clone());
  return "ok";
}

struct Step {
  std::string_view name;
  std::string (*run)(Script&);
};

constexpr Step kSteps[] = {
    {"GetValueInputName", OfValue<na::GetValueInputName>},
    {"GetValueOutputNames", OfValue<na::GetValueOutputNames>},
    {"GetValueAllNames", OfValue<na::GetValueAllNames>},
    {"TryGetValueFirstName", OfValue<na::TryGetValueFirstName>},
    {"GetValueFirstName", OfValue<na::GetValueFirstName>},
    {"HasOnlyOneValueName", OfValue<na::HasOnlyOneValueName>},
    {"GetParameterValueByName", ByName<na::GetParameterValueByName>},
    {"GetOutputValueByName", ByName<na::GetOutputValueByName>},
    {"GetValueByNameInPhiKernelProgram", ByName<na::GetValueByNameInPhiKernelProgram>},
    {"GetAllParameterValues", All<na::GetAllParameterValues>},
    {"GetAllNamedValues", All<na::GetAllNamedValues>},
    {"SetValueName", SetName},
    {"RenameValue", RenameValue},
    {"add_arg", AddArg},
    {"add_kwarg", AddKwarg},
    {"erase_arg", EraseArg},
    {"kwargs", Kwargs},
    {"mark", Mark},
    {"is_marked", IsMarked},
    {"operands", Operands},
    {"set_operand", SetOperand},
    {"replace_all_uses", ReplaceAllUses},
    {"move_before", MoveBefore},
    {"erase", Erase},
    {"clone", Clone},
};

std::string RunLine(Script& script, std::string_view line) {
  script.Start(line);
  const std::string_view name = script.Word();
  const auto* const step = std::ranges::find(kSteps, name, &Step::name);
  if (step == std::end(kSteps)) throw BadScript("no step is named " + Quote(name));
  std::string result = "error";
  try {
    result = step->run(script);
  } catch (const BadScript&) {
    throw;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the result says so.
  }
  script.End();
  return fmt::format("{} -> {}\n", line, result);
}

Answer RunNames(const Request& request) {
  Script script(Parse(request.Input("program"), {.file = "program"}));
  std::string answers;
  for (const std::string_view line : Split(request.Input("script"), "\n")) {
    try {
      answers += RunLine(script, line);
    } catch (const BadScript& error) {
      throw Error(fmt::format("in {}: {}", Quote(line), error.diagnostics()[0].message), {},
                  "script");
    }
  }
  return {.outputs = {{"answers", answers}}};
}

}  // namespace

Kind NamesKind() {
  return {.name = "names",
          .inputs = {"program", "script"},
          .other_releases = OtherReleases::kSame,
          .run = RunNames};
}

}  // namespace pir::conformance

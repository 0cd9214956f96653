// Reads ops, blocks and programs.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <fmt/format.h>

#include <pirkit/ir/builder.h>
#include <pirkit/ir/text.h>

#include "ir/base/strings.h"
#include "ir/text/recognize.h"
#include "ir/text/scanner.h"
#include "ir/text/term_parser.h"
#include "ir/text/value_table.h"

namespace pir {
namespace text {
namespace {

constexpr size_t kMostFaults = 20;
constexpr size_t kMostRegions = std::numeric_limits<uint16_t>::max();
constexpr std::string_view kKeywordPrefix = "%kwarg_";

// An op is made before its regions are read, so their number is a guess. This holds the true
// numbers, by the op's offset, where the guess was wrong. The text is then read once more.
using RegionCounts = absl::flat_hash_map<size_t, size_t>;

// Where an op goes.
struct Scope {
  Block* block;
  // Owns the arguments that plain text introduces at their first use.
  Block* argument_owner;
  int depth;
};

// An op up to its regions.
struct Head {
  size_t start = 0;
  absl::InlinedVector<Mention, 4> results;
  OpName name;
  std::optional<std::string> kernel;  // The "relu" of "relu(phi_kernel)".
  absl::InlinedVector<Operand, 6> operands;
  AttributeSet attributes;
  absl::InlinedVector<Type, 4> types;
};

std::string Count(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

class Parser {
 public:
  Parser(std::string_view text, const Preamble& preamble, const SpecTable& specs,
         const LineMap& lines, RegionCounts& region_counts, std::vector<Fault>& faults)
      : text_(text),
        in_(text, preamble.style),
        program_(preamble.release),
        context_(program_.context()),
        specs_(specs),
        lines_(lines),
        region_counts_(region_counts),
        faults_(faults),
        values_(text.size(), faults) {
    in_.Seek(preamble.start);
  }

  Program Run() {
    const Scope top{program_.block(), program_.block(), 0};
    // Lines without the braces are an excerpt, which may use values that it does not define.
    const bool excerpt = plain() && in_.Peek() == '(';
    try {
      if (excerpt) {
        while (in_.Peek() == '(') Op(top);
      } else {
        if (in_.Peek() != '{') Unexpected("'{' to open the program");
        Braces(top);
      }
      if (excerpt && !in_.AtEnd()) Unexpected("an op");
      if (!in_.AtEnd()) {
        faults_.push_back({in_.Here(), "expected nothing after the program, found " + in_.Found()});
      }
    } catch (Fault& fault) {
      Recover(std::move(fault), top);
    }
    values_.Finish(excerpt ? program_.block() : nullptr);
    return std::move(program_);
  }

 private:
  bool plain() const { return in_.style() != Style::kExact; }

  [[noreturn]] void Unexpected(std::string_view wanted) {
    throw Fault{in_.Here(), fmt::format("expected {}, found {}", wanted, in_.Found())};
  }

  // Once an op has failed the structure is lost, so each later line that starts an op is read
  // only for the faults in it.
  void Recover(Fault fault, const Scope& top) {
    faults_.push_back(std::move(fault));
    for (size_t line = last_op_; line < text_.size() && faults_.size() <= kMostFaults;) {
      const size_t end = std::min(text_.find('\n', line), text_.size());
      const std::string_view content = Trim(text_.substr(line, end - line));
      if (line == last_op_ || !content.starts_with('(')) {
        if (line != last_op_ || !last_op_defined_) ExcuseDefinitions(content);
        line = end + 1;
        continue;
      }
      in_.Seek(line);
      try {
        Op(top);
        line = in_.Here();
      } catch (Fault& next) {
        faults_.push_back(std::move(next));
        line = last_op_;
      }
    }
  }

  void ExcuseDefinitions(std::string_view line) {
    Scanner names(line.substr(0, line.find_first_of(line.starts_with('^') ? "\n" : "=\"")));
    while (!names.AtEnd()) {
      const size_t start = names.Here();
      if (names.Take(1) == "%" && !names.Word().empty()) values_.Excuse(names.Since(start));
    }
  }

  Mention ValueName(std::string_view what) {
    const size_t start = in_.Here();
    const std::string_view rest = in_.Rest();
    if (!rest.starts_with('%')) in_.Expected(what);
    size_t end = 1;
    if (plain() && rest.starts_with(kKeywordPrefix)) {  // Paddle prints any keyword as it is.
      while (end < rest.size() &&
             std::string_view(",){\n").find(rest[end]) == std::string_view::npos &&
             !rest.substr(end).starts_with(" :") && !rest.substr(end).starts_with(" //")) {
        ++end;
      }
      end = Trim(rest.substr(0, end)).size();
    } else {
      while (end < rest.size() && IsWordChar(rest[end])) ++end;
    }
    if (end == 1) throw Fault{start, "expected a value's name after '%'"};
    return {in_.Take(end), start};
  }

  // Reads what follows an argument's name. `loop` is the `while` that the block is the body of.
  void Argument(const Mention& mention, Block& block, const Operation* loop = nullptr) {
    std::optional<std::string> keyword;
    if (!plain() && in_.Peek() == '"') {
      keyword = in_.String();
    } else if (plain() && mention.name.starts_with(kKeywordPrefix)) {
      keyword = mention.name.substr(kKeywordPrefix.size());
    }
    if (keyword && block.kwarg(*keyword)) {
      throw Fault{mention.offset, "the block already has the keyword " + Quote(*keyword)};
    }
    const Value value = keyword ? block.AddKwarg(*keyword, {}) : block.AddArg({});
    if (in_.Peek() == '{') value.set_attributes(ParseAttributes(in_, context_, nullptr));
    if (in_.Accept(':')) {
      value.set_type(ParseType(in_, context_));
      values_.Define(mention, value);
    } else if (plain()) {
      values_.DefineUntyped(mention, value, keyword ? nullptr : loop, block.args().size());
    } else {
      in_.Expected("':' and the argument's type");
    }
  }

  void Braces(const Scope& scope, const Operation* loop = nullptr) {
    CheckDepth(in_, scope.depth);
    const size_t open = in_.Here();
    in_.Expect("{", "to open the region");
    while (in_.Accept('^')) {
      if (plain() && in_.Accept("kw:")) {
        while (in_.Peek() == '%') {
          const Mention mention = ValueName("a keyword argument");
          if (!mention.name.starts_with(kKeywordPrefix)) {
            throw Fault{mention.offset, "a keyword argument is named '%kwarg_' and its keyword"};
          }
          Argument(mention, *scope.block);
        }
      } else if (loop == nullptr || in_.Peek() == '%') {
        do Argument(ValueName("an argument"), *scope.block, loop);
        while (in_.Accept(','));
      }
    }
    while (in_.Peek() == '(') Op(scope);
    if (in_.AtEnd()) throw Fault{open, "this '{' is never closed"};
    if (!in_.Accept('}')) Unexpected("an op or '}'");
  }

  Operand ParseOperand(const Scope& scope) {
    if (in_.Accept(kNullValue)) return {};
    const Mention mention = ValueName("an operand");
    // The first use of an argument shows its attributes, except in the 2.6 syntax.
    const bool may_be_new = in_.style() == Style::kPaddle2
                                ? mention.name.starts_with("%arg")
                                : plain() && in_.Peek() == '{' && !IsDigit(mention.name[1]);
    if (may_be_new && !values_.IsDefined(mention.name)) Argument(mention, *scope.argument_owner);
    return {mention};
  }

  void ParseOpName(Head& head) {
    const size_t start = in_.Here();
    std::string_view name;
    if (in_.Peek() == '"') {
      name = in_.String();
    } else if (plain() && (in_.Accept(kIf) || in_.Accept(kPyLayer))) {
      name = in_.Since(start);
    } else {
      in_.Expected("the op's name in double quotes");
    }
    if (plain() && name.empty()) throw Fault{start, "the op's name is empty"};
    std::string stored;
    if (const size_t open = name.rfind('(');
        plain() && name.ends_with(')') && open != std::string_view::npos) {
      const std::string_view kind = name.substr(open + 1, name.size() - open - 2);
      if (!IsKernelKind(kind)) throw Fault{start, "unknown kind of kernel " + Quote(kind)};
      head.kernel = name.substr(0, open);
      name = stored.append(kKernelDialect).append(kind);
    } else if (in_.style() == Style::kJune2023 && name.starts_with(kJuneOpDialect)) {
      name = stored.append(kOpDialect).append(name.substr(kJuneOpDialect.size()));
    }
    head.name = OpName::Get(context_, name);
    if (plain() && in_.Accept("[id:")) {  // Paddle adds this when it logs.
      in_.Integer<uint64_t>("an op's id");
      in_.Expect("]", "after the op's id");
    }
  }

  const OpSpec* FindSpec(std::string_view name) const {
    constexpr std::string_view kOneDnn = "onednn_op.";
    if (!name.starts_with(kOneDnn)) return specs_.Find(name, program_.release());
    return specs_.Find(std::string(kOpDialect).append(name.substr(kOneDnn.size())),
                       program_.release());
  }

  // A lowered op says in `op_name` whose attributes it has, so they are read twice.
  void KernelAttributes(Head& head, std::string_view kernel) {
    const size_t start = in_.Here();
    const Attribute origin = ParseAttributes(in_, context_, nullptr).Find("op_name");
    in_.Seek(start);
    head.attributes = ParseAttributes(
        in_, context_, origin.is(AttrKind::kString) ? FindSpec(origin.as_string()) : nullptr);
    const std::optional<std::string> stated = KernelName(head.attributes);
    if (!stated) throw Fault{start, "a kernel op needs the string attribute 'kernel_name'"};
    if (*stated != kernel) {
      throw Fault{start, fmt::format("the attributes name the kernel {}, not {}", Quote(*stated),
                                     Quote(kernel))};
    }
  }

  void Attributes(Head& head) {
    if (head.kernel) return KernelAttributes(head, *head.kernel);
    const std::string_view name = head.name.str();
    head.attributes = ParseAttributes(in_, context_, plain() ? FindSpec(name) : nullptr);
    if (!plain() || name != "builtin.constant") return;
    if (const Attribute value = head.attributes.Find("value"); value.is(AttrKind::kString)) {
      head.attributes = head.attributes.With(context_, "value",
                                             Attribute::TensorName(context_, value.as_string()));
    }
  }

  void OperandTypes(Head& head) {
    in_.Expect(":", "after the attributes");
    const size_t start = in_.Here();
    in_.Expect("(", "to open the operand types");
    size_t count = 0;
    in_.List(')', "the operand types", [&] {
      const size_t offset = in_.Here();
      const Type type = ParseType(in_, context_);
      if (count < head.operands.size()) {
        head.operands[count].type = type;
        head.operands[count].type_offset = offset;
      }
      ++count;
    });
    if (count != head.operands.size()) {
      throw Fault{start, fmt::format("the op has {} but {}", Count(head.operands.size(), "operand"),
                                     Count(count, "operand type"))};
    }
  }

  void ResultTypes(Head& head) {
    const size_t start = in_.Here();
    in_.Expect("->", "before the result types");
    if (!head.results.empty() ||
        (!in_.LineEnded() && (IsWordChar(in_.Peek()) || in_.Peek() == '<'))) {
      do head.types.push_back(ParseType(in_, context_));
      while (in_.Accept(','));
    }
    if (head.types.size() != head.results.size()) {
      throw Fault{start, fmt::format("the op has {} but {}", Count(head.results.size(), "result"),
                                     Count(head.types.size(), "result type"))};
    }
  }

  Operation& Create(const Head& head, const Scope& scope, size_t regions, bool typed = true) {
    Builder builder(*scope.block);
    builder.set_location(lines_.Locate(head.start));
    const absl::InlinedVector<Value, 6> unset(head.operands.size());
    Operation& op = *builder.Create(head.name, unset, head.types, head.attributes, regions);
    for (size_t i = 0; i < head.operands.size(); ++i) values_.Connect(op, i, head.operands[i]);
    for (size_t i = 0; i < head.results.size(); ++i) {
      if (typed) {
        values_.Define(head.results[i], op.result(i));
      } else {
        values_.DefineUntyped(head.results[i], op.result(i), &op, i + 1);
      }
    }
    last_op_defined_ = true;
    return op;
  }

  static Scope Inside(Operation& op, size_t region, const Scope& scope) {
    return {&op.region(region).block(), scope.argument_owner, scope.depth + 1};
  }

  void While(Head& head, const Scope& scope) {
    head.operands.push_back(ParseOperand(scope));
    in_.Expect(",", "after the condition");
    in_.Expect("inputs=", "after the condition");
    in_.List(')', "the inputs", [&] { head.operands.push_back(ParseOperand(scope)); });
    head.types.resize(head.results.size());
    Operation& op = Create(head, scope, 1, /*typed=*/false);
    Braces(Inside(op, 0, scope), &op);
  }

  // `if` and `pylayer`.
  void Branches(Head& head, const Scope& scope) {
    ResultTypes(head);
    const bool has_else = head.name.str() == kIf;
    Operation& op = Create(head, scope, has_else ? 2 : 1);
    Braces(Inside(op, 0, scope));
    if (!has_else) return;
    in_.Expect("else", "after the first branch");
    Braces(Inside(op, 1, scope));
  }

  void General(Head& head, const Scope& scope) {
    OperandTypes(head);
    ResultTypes(head);
    if (in_.Peek() != '{') {
      Create(head, scope, 0);
      return;
    }
    size_t guess = head.name.str() == kIf ? 2 : 1;
    if (const auto known = region_counts_.find(head.start); known != region_counts_.end()) {
      guess = known->second;
    }
    Operation& op = Create(head, scope, guess);
    size_t count = 0;
    for (; in_.Peek() == '{'; ++count) {
      if (count == kMostRegions) {
        throw Fault{in_.Here(), fmt::format("an op has at most {} regions", kMostRegions)};
      }
      Operation& owner = count < guess ? op : *Builder(*scope.block).Create("", {}, {}, {}, 1);
      Block* const block = &owner.region(count < guess ? count : 0).block();
      Braces({block, block, scope.depth + 1});
    }
    if (count != guess) region_counts_[head.start] = count;
  }

  void Op(const Scope& scope) {
    Head head;
    last_op_ = head.start = in_.Here();
    last_op_defined_ = false;
    in_.Take(1);
    in_.List(')', "the results", [&] { head.results.push_back(ValueName("a result")); });
    in_.Expect("=", "after the results");
    ParseOpName(head);
    const std::string_view name = head.name.str();
    in_.Expect("(", "to open the operands");
    if (plain() && name == kWhile && in_.Accept("cond=")) return While(head, scope);
    in_.List(')', "the operands", [&] { head.operands.push_back(ParseOperand(scope)); });
    const bool may_branch = plain() && (name == kIf || name == kPyLayer);
    if (!may_branch || in_.Peek() == '{') Attributes(head);
    if (may_branch && in_.Peek() != ':') return Branches(head, scope);
    General(head, scope);
  }

  std::string_view text_;
  Scanner in_;
  Program program_;
  Context& context_;
  const SpecTable& specs_;
  const LineMap& lines_;
  RegionCounts& region_counts_;
  std::vector<Fault>& faults_;
  ValueTable values_;
  size_t last_op_ = 0;  // Where the newest op starts.
  bool last_op_defined_ = false;
};

[[noreturn]] void Report(std::vector<Fault> faults, const LineMap& lines, const std::string& file) {
  // Undefined values are judged last, and cannot be once reading has stopped early.
  const bool stopped = faults.size() > kMostFaults;
  if (stopped) faults.resize(kMostFaults);
  std::ranges::stable_sort(faults, {}, &Fault::offset);
  std::vector<Diagnostic> diagnostics;
  diagnostics.reserve(faults.size() + 1);
  for (const Fault& fault : faults) diagnostics.push_back(lines.Explain(fault, file));
  if (stopped) {
    diagnostics.push_back({.severity = Severity::kNote,
                           .message = fmt::format("stopped after {} errors", kMostFaults),
                           .file = file});
  }
  throw Error(std::move(diagnostics));
}

}  // namespace
}  // namespace text

Program Parse(std::string_view text, const ParseOptions& options) {
  text = StripBom(text);
  const text::LineMap lines(text);
  text::Preamble preamble{};
  try {
    preamble = text::Recognize(text);
  } catch (text::Fault& fault) {
    text::Report({std::move(fault)}, lines, options.file);
  }
  if (options.release && preamble.style != text::Style::kExact) preamble.release = *options.release;
  const SpecTable& specs = options.specs != nullptr ? *options.specs : SpecTable::Builtin();
  text::RegionCounts region_counts;
  const auto read = [&] {
    std::vector<text::Fault> faults;
    Program program = text::Parser(text, preamble, specs, lines, region_counts, faults).Run();
    if (!faults.empty()) text::Report(std::move(faults), lines, options.file);
    return program;
  };
  Program program = read();
  return region_counts.empty() ? std::move(program) : read();
}

}  // namespace pir

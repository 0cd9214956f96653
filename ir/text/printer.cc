// Prints ops, blocks and programs.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <utility>

#include <pirkit/ir/text.h>

#include "ir/base/memory.h"
#include "ir/text/output.h"
#include "ir/text/syntax.h"
#include "ir/text/term_printer.h"

namespace pir {
namespace text {
namespace {

using Ranges = std::unordered_map<const Operation*, std::pair<size_t, size_t>>;

// Each slice of a vector shows the vector's type, so a small program can have a quadratic text.
constexpr size_t kLongPiece = 4096;
constexpr size_t kMostLongRepeats = size_t{256} << 20;

constexpr size_t kIndent = 4;
constexpr size_t kTypicalValueBytes = 256;

class Printer {
 public:
  Printer(const Program& program, const PrintOptions& options, Ranges* ranges)
      : program_(program),
        style_(options.exact
                   ? Style::kExact
                   : StyleOf(Describe(options.release.value_or(program.release())).syntax)),
        out_(size_t{program.context().value_count()} * kTypicalValueBytes),
        interned_(program.context().interned_count()),
        names_(program.context().value_count()),
        ranges_(ranges) {}

  std::string Run() {
    if (style_ == Style::kExact) {
      out_ << "pir exact ";
      out_.Number(kExactVersion);
      out_ << " release " << Describe(program_.release()).name << '\n';
    }
    Braces(*program_.block(), 0);
    out_ << '\n';
    return out_.Take();
  }

 private:
  // Where something was first printed. Later mentions copy it from there.
  struct Piece {
    size_t offset = 0;
    size_t length = 0;
  };

  void CountLongRepeat(size_t length) {
    long_repeats_ += length;
    if (long_repeats_ <= kMostLongRepeats) return;
    throw Error(
        "as text, the program repeats long types or attributes beyond the limit of 256 MiB; "
        "convert it to .json instead");
  }

  // Returns whether this was the first time.
  template <typename Write>
  bool Once(Piece& piece, const Write& write) {
    if (piece.length != 0) {
      if (piece.length > kLongPiece) CountLongRepeat(piece.length);
      out_.Repeat(piece.offset, piece.length);
      return false;
    }
    piece.offset = out_.size();
    write();
    piece.length = out_.size() - piece.offset;
    return true;
  }

  void TypeOf(Value value) {
    const Type type = value.type();
    if (!type) return PrintType(out_, type, style_);
    Once(interned_[type.id()], [&] { PrintType(out_, type, style_); });
  }

  bool IsHidden(std::string_view name) const {
    if (style_ == Style::kExact) return false;
    if (name == "op_callstack" || name == "sym_shape_str") return true;
    if (name == kPersistable) return style_ == Style::kJune2023 || style_ == Style::kPaddle2;
    return style_ == Style::kJune2023 && name == "stop_gradient";
  }

  void Entry(std::string_view name, Attribute value) {
    if (style_ == Style::kExact && (name.empty() || !std::ranges::all_of(name, IsWordChar))) {
      PrintQuoted(out_, name, style_);
    } else {
      out_ << name;
    }
    out_ << ':';
    Once(interned_[value.id()], [&] { PrintAttribute(out_, value, style_); });
  }

  void Entries(AttributeSet set) {
    const size_t start = out_.size();
    const auto add = [&](std::string_view name, Attribute value) {
      if (out_.size() != start) out_ << ',';
      Entry(name, value);
    };
    // Paddle 2.6 has another name for this one, which sorts earlier.
    Attribute renamed = style_ == Style::kPaddle2 ? set.Find(kPersistable) : Attribute();
    for (const auto& [symbol, value] : set) {
      const std::string_view name = symbol.str();
      if (renamed && name >= kPaddle2Persistable)
        add(kPaddle2Persistable, std::exchange(renamed, {}));
      if (!IsHidden(name)) add(name, value);
    }
  }

  void Attributes(AttributeSet set) {
    out_ << '{';
    if (set) Once(interned_[set.id()], [&] { Entries(set); });
    out_ << '}';
  }

  void NewName(Value value) {
    if (!value.is_argument()) {
      out_ << '%';
      out_.Number(results_++);
    } else if (const auto keyword = value.keyword(); keyword && style_ != Style::kExact) {
      out_ << "%kwarg_" << *keyword;
    } else {
      out_ << (style_ == Style::kPaddle2 ? "%arg" : "%arg_");
      out_.Number(arguments_++);
    }
  }

  // As in Paddle, a value is numbered when first seen, and an argument shows its attributes then.
  void Name(Value value) {
    if (!value) {
      out_ << kNullValue;
    } else if (names_[value.id()].length == 0 && value.erased()) {
      out_ << "<<ERASED VALUE>>";
    } else if (Once(names_[value.id()], [&] { NewName(value); }) && value.is_argument() &&
               style_ != Style::kPaddle2 && style_ != Style::kExact) {
      out_ << ' ';
      Attributes(value.attributes());
    }
  }

  template <void (Printer::*Write)(Value)>
  void Operands(const Operation& op, size_t first = 0) {
    for (size_t i = first; i < op.num_operands(); ++i) {
      if (i != first) out_ << ", ";
      (this->*Write)(op.operand(i));
    }
  }

  template <void (Printer::*Write)(Value)>
  void Results(const Operation& op) {
    for (size_t i = 0; i < op.num_results(); ++i) {
      if (i != 0) out_ << ", ";
      (this->*Write)(op.result(i));
    }
  }

  void StackResults(const Operation& op) {
    constexpr std::string_view kPrefixes[] = {"%stack_", "%inlet_", "%outlet_"};
    for (size_t i = 0; i < std::size(kPrefixes); ++i) {
      if (i != 0) out_ << ", ";
      Once(names_[op.result(i).id()], [&] { (out_ << kPrefixes[i]).Number(stacks_); });
    }
    ++stacks_;
  }

  void OpName(const Operation& op) {
    const std::string_view name = op.name();
    if (style_ != Style::kExact && name.starts_with(kKernelDialect)) {
      const std::string_view kind = name.substr(kKernelDialect.size());
      if (const auto kernel = KernelName(op.attributes()); kernel && IsKernelKind(kind)) {
        out_ << '"' << *kernel << '(' << kind << ")\"";
        return;
      }
    }
    Once(interned_[op.op_name().id()], [&] {
      if (style_ == Style::kJune2023 && name.starts_with(kOpDialect)) {
        out_ << '"' << kJuneOpDialect << name.substr(kOpDialect.size()) << '"';
      } else {
        PrintQuoted(out_, name, style_);
      }
    });
  }

  // Starts a line of a block at `depth`. The program's braces are at depth 0.
  void Line(size_t depth) {
    out_ << '\n';
    if (style_ == Style::kPaddle2) return out_.Spaces(depth == 0 ? 0 : depth == 1 ? 1 : 3);
    out_.Spaces((style_ == Style::kJune2023 && depth > 0 ? depth - 1 : depth) * kIndent);
  }
  // Starts a line that belongs to an op at `depth`. Paddle 2.6 indents all of these alike.
  void OwnLine(size_t depth) { Line(style_ == Style::kPaddle2 && depth > 1 ? 1 : depth); }

  void Body(const Block& block, size_t depth) {
    for (const Operation& op : block) {
      Line(depth + 1);
      Op(op, depth + 1);
    }
    OwnLine(depth);
    out_ << '}';
  }

  void Declare(Value argument, size_t depth) {
    Line(depth);
    out_ << '^';
    Name(argument);
    if (const auto keyword = argument.keyword()) PrintQuoted(out_ << ' ', *keyword, style_);
    out_ << ' ';
    Attributes(argument.attributes());
    out_ << " : ";
    TypeOf(argument);
  }

  void Braces(const Block& block, size_t depth) {
    out_ << '{';
    if (style_ == Style::kExact) {
      for (const Value argument : block.args()) Declare(argument, depth + 1);
      for (const Value argument : block.kwargs()) Declare(argument, depth + 1);
    } else if (!block.kwargs().empty()) {
      Line(depth + 1);
      out_ << "^kw:";
      for (const Value argument : block.kwargs()) {
        Line(depth + 2);
        Name(argument);
      }
    }
    Body(block, depth);
  }

  void Arguments(const Operation& op) {
    out_ << " (";
    Operands<&Printer::Name>(op);
    out_ << ')';
    if (style_ != Style::kJune2023) out_ << ' ';
  }

  void While(const Operation& op, size_t start, size_t depth) {
    OpName(op);
    out_ << (style_ == Style::kPaddle2 ? "(cond=" : " (cond=");
    Name(op.operand(0));
    out_ << ", inputs=";
    Operands<&Printer::Name>(op, 1);
    out_ << ')';
    Record(op, start);
    out_ << " { ";
    OwnLine(depth);
    out_ << '^';
    const Block& body = op.region(0).block();
    out_.Join(body.args(), ", ", [&](Value argument) { Name(argument); });
    Body(body, depth);
  }

  // `if` and `pylayer`.
  void Branches(const Operation& op, size_t start, size_t depth) {
    if (style_ == Style::kPaddle2) {
      out_ << op.name();
      Arguments(op);
    } else {
      OpName(op);
      Arguments(op);
      Attributes(op.attributes());
      out_ << ' ';
    }
    out_ << "-> ";
    Results<&Printer::TypeOf>(op);
    Record(op, start);
    for (size_t i = 0; i < op.num_regions(); ++i) {
      out_ << (i != 0 ? " else {" : style_ == Style::kPaddle2 ? "{" : " {");
      Body(op.region(i).block(), depth);
    }
  }

  void General(const Operation& op, size_t start, size_t depth) {
    OpName(op);
    Arguments(op);
    Attributes(op.attributes());
    out_ << " : (";
    Operands<&Printer::TypeOf>(op);
    out_ << ") ->";
    if (style_ != Style::kExact || op.num_results() != 0) out_ << ' ';
    Results<&Printer::TypeOf>(op);
    Record(op, start);
    for (size_t i = 0; i < op.num_regions(); ++i) {
      if (style_ == Style::kExact) {
        out_ << ' ';
      } else {
        OwnLine(depth);
      }
      Braces(op.region(i).block(), depth);
    }
    if (op.num_regions() != 0 && style_ != Style::kExact) out_ << '\n';
  }

  // An op that lacks the parts of its special form takes the general one.
  void Op(const Operation& op, size_t depth) {
    const size_t start = out_.size();
    const bool plain = style_ != Style::kExact;
    const std::string_view name = op.name();
    out_ << '(';
    if (plain && op.num_results() == 3 && name == "cf.stack_create") {
      StackResults(op);
    } else {
      Results<&Printer::Name>(op);
    }
    out_ << ") = ";
    const size_t regions = plain ? op.num_regions() : 0;
    if (regions == 1 && name == kWhile && op.num_operands() != 0) {
      While(op, start, depth);
    } else if ((regions == 2 && name == kIf) || (regions == 1 && name == kPyLayer)) {
      Branches(op, start, depth);
    } else {
      General(op, start, depth);
    }
  }

  void Record(const Operation& op, size_t start) {
    if (ranges_ != nullptr) ranges_->try_emplace(&op, start, out_.size() - start);
  }

  const Program& program_;
  Style style_;
  Output out_;
  SideTable<Piece> interned_;  // Types, attributes, their sets and op names, by id.
  SideTable<Piece> names_;     // Values, by id.
  Ranges* ranges_;
  size_t long_repeats_ = 0;
  uint32_t results_ = 0;
  uint32_t arguments_ = 0;
  uint32_t stacks_ = 0;
};

}  // namespace
}  // namespace text

std::string Print(const Program& program, const PrintOptions& options) {
  return text::Printer(program, options, nullptr).Run();
}

Listing::Listing(const Program& program, const PrintOptions& options) {
  text_ = text::Printer(program, options, &ranges_).Run();
}

std::string_view Listing::Line(const Operation& op) const {
  const auto found = ranges_.find(&op);
  if (found == ranges_.end()) return {};
  return std::string_view(text_).substr(found->second.first, found->second.second);
}

}  // namespace pir

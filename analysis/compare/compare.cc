// Walks two programs in step. Constants are left out of the walk, and paired where they are used.
#include <pirkit/analysis/compare.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include <pirkit/ir/text.h>

#include "ir/base/memory.h"
#include "ir/base/strings.h"
#include "ir/spec/op_spec.h"

namespace pir {
namespace {

bool IsConstant(const Operation* op) {
  if (op == nullptr || op->num_operands() != 0 || op->num_regions() != 0 ||
      op->num_results() != 1) {
    return false;
  }
  const OpSpec* const spec = SpecTable::Builtin().Find(op->name(), kDefaultRelease);
  return spec != nullptr && spec->Has(Effect::kConstant);
}

const Operation* SkipConstants(const Operation* op) {
  while (IsConstant(op)) op = op->next();
  return op;
}

// "A versus B", in plain text unless only exact text shows the difference.
template <typename Term>
std::string Versus(Term left, Term right) {
  constexpr size_t kLongest = 200;
  const bool plain = ToString(left) != ToString(right);
  const auto show = [&](Term term) {
    const std::string text = plain ? ToString(term) : ToExactString(term);
    return text.size() > kLongest ? Quote(text) : text;
  };
  return show(left) + " versus " + show(right);
}

// One of the two programs, with what is known so far about its counterparts in the other.
struct Side {
  explicit Side(const Program& program)
      : partners(program.context().value_count()), copies(program.context().interned_count()) {}

  SideTable<Value> partners;
  // For each type and attribute set, one more than the id of its copy in a third program, where
  // equal contents have equal ids.
  SideTable<uint32_t> copies;
  std::vector<const Operation*> constants;
};

class Comparer {
 public:
  Comparer(const Program& left, const Program& right) : left_(left), right_(right) {}

  std::optional<Difference> Run(const Block& left, const Block& right) {
    if (SameBlocks(left, right) && SameUnusedConstants()) return std::nullopt;
    return std::move(difference_);
  }

 private:
  template <typename Term>
  uint32_t Key(Side& side, Term term) {
    if (!term) return 0;
    uint32_t& copy = side.copies[term.id()];
    if (copy == 0) copy = term.CopyTo(common_.context()).id() + 1;
    return copy;
  }

  bool Differ(const Operation* left, const Operation* right, std::string message) {
    difference_ = {std::move(message), left, right};
    return false;
  }

  // Makes the values partners, unless one has another already.
  bool Pair(Value left, Value right) {
    if (!left || !right) return !left && !right;
    Value& of_left = left_.partners[left.id()];
    Value& of_right = right_.partners[right.id()];
    if (of_left || of_right) return of_left == right;
    of_left = right;
    of_right = left;
    return true;
  }

  // These three say how their arguments differ, or return an empty string.
  std::string AttributeDifference(AttributeSet left, AttributeSet right) {
    if (Key(left_, left) == Key(right_, right)) return {};
    auto l = left.begin();
    auto r = right.begin();
    Context& common = common_.context();
    for (; l != left.end() && r != right.end() && l->name.str() == r->name.str(); ++l, ++r) {
      if (l->value.CopyTo(common) == r->value.CopyTo(common)) continue;
      return fmt::format("attribute {} is {}", Quote(l->name.str()), Versus(l->value, r->value));
    }
    const bool first = r == right.end() || (l != left.end() && l->name.str() < r->name.str());
    return fmt::format("attribute {} is only in the {} program", Quote((first ? l : r)->name.str()),
                       first ? "first" : "second");
  }

  std::string DefinitionDifference(Value left, Value right) {
    if (Key(left_, left.type()) != Key(right_, right.type())) {
      return "the type is " + Versus(left.type(), right.type());
    }
    if (!Pair(left, right)) return "it has other uses ahead of its definition";
    return left.is_argument() ? AttributeDifference(left.attributes(), right.attributes()) : "";
  }

  std::string ArgumentDifference(const Block& left, const Block& right) {
    if (left.args().size() != right.args().size()) {
      return fmt::format("a block has {} versus {} arguments", left.args().size(),
                         right.args().size());
    }
    for (size_t i = 0; i < left.args().size(); ++i) {
      const std::string how = DefinitionDifference(left.args()[i], right.args()[i]);
      if (!how.empty()) return fmt::format("block argument {}: {}", i, how);
    }
    for (const Value argument : left.kwargs()) {
      const std::string_view keyword = argument.keyword().value_or("");
      const Value other = right.kwarg(keyword);
      const std::string how =
          other ? DefinitionDifference(argument, other) : "it is only in the first program";
      if (!how.empty()) return fmt::format("keyword argument {}: {}", Quote(keyword), how);
    }
    for (const Value argument : right.kwargs()) {
      const std::string_view keyword = argument.keyword().value_or("");
      if (left.kwarg(keyword)) continue;
      return fmt::format("keyword argument {}: it is only in the second program", Quote(keyword));
    }
    return {};
  }

  bool SameOperand(const Operation& left, const Operation& right, size_t index) {
    const Value l = left.operand(index);
    const Value r = right.operand(index);
    const bool constant = IsConstant(l.defining_op());
    if (constant != IsConstant(r.defining_op()) || !Pair(l, r)) {
      return Differ(&left, &right,
                    fmt::format("{}: operand {} is another value", left.name(), index));
    }
    if (!constant || SameOps(*l.defining_op(), *r.defining_op())) return true;
    difference_.message += fmt::format(" (the constant is operand {} of {})", index, left.name());
    return false;
  }

  bool SameOps(const Operation& left, const Operation& right) {
    const auto differ = [&](const std::string& how) {
      return Differ(&left, &right, fmt::format("{}: {}", left.name(), how));
    };
    const auto same_count = [&](uint32_t l, uint32_t r, std::string_view what) {
      return l == r || differ(fmt::format("it has {} versus {} {}", l, r, what));
    };
    if (left.name() != right.name()) {
      return Differ(&left, &right,
                    fmt::format("the op is {} versus {}", left.name(), right.name()));
    }
    if (!same_count(left.num_operands(), right.num_operands(), "operands") ||
        !same_count(left.num_results(), right.num_results(), "results") ||
        !same_count(left.num_regions(), right.num_regions(), "regions")) {
      return false;
    }
    for (size_t i = 0; i < left.num_operands(); ++i) {
      if (!SameOperand(left, right, i)) return false;
    }
    if (const std::string how = AttributeDifference(left.attributes(), right.attributes());
        !how.empty()) {
      return differ(how);
    }
    for (size_t i = 0; i < left.num_results(); ++i) {
      const std::string how = DefinitionDifference(left.result(i), right.result(i));
      if (!how.empty()) return differ(fmt::format("result {}: {}", i, how));
    }
    for (size_t i = 0; i < left.num_regions(); ++i) {
      if (!SameBlocks(left.region(i).block(), right.region(i).block())) return false;
    }
    return true;
  }

  bool OnlyOneHas(const Operation* left, const Operation* right) {
    return Differ(
        left, right,
        fmt::format("{} is only in the {} program", (left != nullptr ? left : right)->name(),
                    left != nullptr ? "first" : "second"));
  }

  bool SameBlocks(const Block& left, const Block& right) {
    if (std::string how = ArgumentDifference(left, right); !how.empty()) {
      return Differ(left.parent_op(), right.parent_op(), std::move(how));
    }
    const Operation* l = SkipConstants(left.first());
    const Operation* r = SkipConstants(right.first());
    for (; l != nullptr && r != nullptr;
         l = SkipConstants(l->next()), r = SkipConstants(r->next())) {
      if (!SameOps(*l, *r)) return false;
    }
    if (l != nullptr || r != nullptr) return OnlyOneHas(l, r);
    for (const auto& [side, block] : {std::pair(&left_, &left), std::pair(&right_, &right)}) {
      for (const Operation& op : *block) {
        if (IsConstant(&op) && op.use_empty()) side->constants.push_back(&op);
      }
    }
    return true;
  }

  // No use pairs these, so each program must have as many of each.
  bool SameUnusedConstants() {
    using Signature = std::tuple<std::string_view, uint32_t, uint32_t>;
    const auto signature = [&](Side& side, const Operation* op) {
      return Signature(op->name(), Key(side, op->attributes()), Key(side, op->result(0).type()));
    };
    absl::flat_hash_map<Signature, int64_t> surplus;
    for (const Operation* op : left_.constants) ++surplus[signature(left_, op)];
    for (const Operation* op : right_.constants) --surplus[signature(right_, op)];
    const auto first_extra = [&](Side& side, int sign) -> const Operation* {
      for (const Operation* op : side.constants) {
        if (surplus[signature(side, op)] * sign > 0) return op;
      }
      return nullptr;
    };
    const Operation* const left = first_extra(left_, 1);
    const Operation* const right = first_extra(right_, -1);
    if (left != nullptr && right != nullptr) return SameOps(*left, *right);
    return (left == nullptr && right == nullptr) || OnlyOneHas(left, right);
  }

  Program common_;
  Side left_;
  Side right_;
  Difference difference_;
};

void AppendContext(std::string& text, const Program& program, const Operation* op,
                   std::string_view name) {
  constexpr int kBefore = 2;
  if (op == nullptr) return;
  const std::string place = op->location().ToString();
  const bool is_line = op->location().kind() == Location::Kind::kText;
  text += fmt::format("{}{}{}:\n", name, place.empty() ? "" : is_line ? ":" : ": ", place);
  const Listing listing(program);
  const Operation* shown = op;
  for (int i = 0; i < kBefore && shown->prev() != nullptr; ++i) shown = shown->prev();
  const Operation* const end = op->next() != nullptr ? op->next()->next() : nullptr;
  for (; shown != end; shown = shown->next()) {
    text += fmt::format("{} {}\n", shown == op ? '>' : ' ', Trim(listing.Line(*shown)));
  }
}

}  // namespace

std::optional<Difference> Compare(const Program& left, const Program& right) {
  return Comparer(left, right).Run(*left.block(), *right.block());
}

std::string Explain(const Difference& difference, const Program& left, const Program& right,
                    std::string_view left_name, std::string_view right_name) {
  std::string text = difference.message + '\n';
  AppendContext(text, left, difference.left, left_name);
  AppendContext(text, right, difference.right, right_name);
  return text;
}

}  // namespace pir

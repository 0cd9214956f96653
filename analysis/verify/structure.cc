// Regions and their terminators, `if`, `while`, vectors and stacks.
#include <fmt/format.h>

#include "analysis/verify/checks.h"
#include "ir/core/structure.h"

namespace pir::verify {
namespace {

using structure::YieldOf;

void CheckCondition(const Operation& op, std::string_view what, Type type, Findings& findings) {
  if (!type.is(TypeKind::kTensor) || type.dtype() != DataType::kBool) {
    findings.Add("V109", op,
                 fmt::format("{} must be a tensor of bool, but is {}", what, Describe(type)));
  } else if (semantics::IsTensor(type) &&
             semantics::Product(semantics::SizesOf(type.dims())) != 1) {
    findings.Add("V307", op,
                 fmt::format("{} must have one element, but is {}", what, Describe(type)));
  }
}

// Whether a value of one type can stand for one of the other, sizes apart.
bool SameSort(Type a, Type b) {
  if (!a || !b) return !b;
  if (a.kind() != b.kind() && !(semantics::IsTensor(a) && semantics::IsTensor(b))) return false;
  if (a.is(TypeKind::kVector)) return a.elements().size() == b.elements().size();
  return a.dtype() == b.dtype() || a.dtype() == DataType::kUndefined ||
         b.dtype() == DataType::kUndefined;
}

struct End {
  std::string_view what;
  size_t index;
  Type type;
};

// A value passes from `source` to `target`. `rule` is broken if their sorts differ.
void CheckFlow(std::string_view rule, const Operation& op, End source, End target,
               Findings& findings) {
  if (source.type == target.type) return;
  if (SameSort(source.type, target.type)) {
    if (!semantics::IsTensor(source.type) || !semantics::IsTensor(target.type) ||
        !semantics::Conflict(semantics::SizesOf(source.type.dims()),
                             semantics::SizesOf(target.type.dims()))) {
      return;
    }
    rule = "V306";
  }
  findings.Add(
      rule, op,
      fmt::format("{} {} is {}, but {} {} is {}", source.what, source.index, Describe(source.type),
                  target.what, target.index, Describe(target.type)));
}

// The region's yield, if it has one with `count` operands.
const Operation* CheckYield(const Operation& op, size_t region, size_t count, Findings& findings) {
  const Block& block = op.region(region).block();
  const Operation* yield = YieldOf(block);
  if (yield == nullptr) {
    // Paddle leaves the yield out where there is nothing to give.
    if (count > 0)
      findings.Add("V103", op, fmt::format("region {} does not end in cf.yield", region));
    return nullptr;
  }
  if (yield->num_operands() == count) return yield;
  findings.Add("V107", op,
               fmt::format("region {} yields {}, but must yield {}", region,
                           Count(yield->num_operands(), "value"), count));
  return nullptr;
}

bool CheckArguments(const Operation& op, size_t region, size_t count, Findings& findings) {
  const std::span<const Value> args = op.region(region).block().args();
  for (const Value arg : args) CheckDeclaredType(op, arg, findings);
  if (args.size() == count) return true;
  findings.Add("V106", op,
               fmt::format("region {} has {}, but must have {}", region,
                           Count(args.size(), "argument"), count));
  return false;
}

// An op whose regions take nothing and each yield its results.
void CheckBranches(const Operation& op, size_t regions, Findings& findings) {
  for (size_t region = 0; region < regions; ++region) {
    CheckArguments(op, region, 0, findings);
    const Operation* yield = CheckYield(op, region, op.num_results(), findings);
    for (size_t i = 0; yield != nullptr && i < op.num_results(); ++i) {
      if (structure::IsFiller(op, region, yield->operand(i))) continue;
      CheckFlow(
          "V110", op,
          {region == 0 ? "yielded value" : "the false branch's value", i, yield->operand(i).type()},
          {"result", i, op.result(i).type()}, findings);
    }
  }
}

void CheckIf(const Operation& op, Syntax syntax, Findings& findings) {
  CheckCondition(op, "the condition", op.operand(0).type(), findings);
  // Paddle 2 leaves the false branch of a legacy `conditional_block` empty.
  const bool one_sided =
      syntax != Syntax::kPaddle3 && op.num_regions() == 2 && op.region(1).block().empty();
  CheckBranches(op, one_sided ? 1 : op.num_regions(), findings);
}

void CheckWhile(const Operation& op, Findings& findings) {
  CheckCondition(op, "the condition", op.operand(0).type(), findings);
  const size_t carried = op.num_operands() - 1;
  const bool has_results = op.num_results() == carried;
  if (!has_results) {
    findings.Add("V108", op,
                 fmt::format("it carries {}, but has {}", Count(carried, "value"),
                             Count(op.num_results(), "result")));
  }
  const bool has_args = CheckArguments(op, 0, carried, findings);
  const Operation* yield = CheckYield(op, 0, carried + 1, findings);
  if (yield != nullptr)
    CheckCondition(op, "the yielded condition", yield->operand(0).type(), findings);
  for (size_t i = 0; has_args && i < carried; ++i) {
    const End arg = {"argument", i, op.region(0).block().args()[i].type()};
    CheckFlow("V111", op, {"operand", i + 1, op.operand(i + 1).type()}, arg, findings);
    if (yield != nullptr)
      CheckFlow("V111", op, {"yielded value", i + 1, yield->operand(i + 1).type()}, arg, findings);
    if (has_results) CheckFlow("V111", op, arg, {"result", i, op.result(i).type()}, findings);
  }
}

void CheckSlice(const Operation& op, Findings& findings) {
  const Type vector = op.operand(0).type();
  const Attribute index = op.attribute("index");
  if (index.is_integer() &&
      (index.as_int() < 0 || index.as_int() >= std::ssize(vector.elements()))) {
    findings.Add("V112", op,
                 fmt::format("index {} is outside {}", index.as_int(), Describe(vector)));
  }
}

void CheckParts(const Operation& op, Type vector, size_t count, std::string_view noun,
                Findings& findings) {
  if (vector && vector.elements().size() == count) return;
  findings.Add("V113", op, fmt::format("it has {} for {}", Count(count, noun), Describe(vector)));
}

void CheckEnd(const Operation& op, Value end, TypeKind kind, std::string_view name,
              Findings& findings) {
  if (end.type().is(kind)) return;
  findings.Add("V114", op,
               fmt::format("it needs a cf.{} where it has {}", name, Describe(end.type())));
}

void CheckStackOp(const Operation& op, Findings& findings) {
  const std::string_view name = op.name();
  if (name == structure::kStackCreate && op.num_results() == 3) {
    CheckEnd(op, op.result(0), TypeKind::kStack, "stack", findings);
    CheckEnd(op, op.result(1), TypeKind::kInlet, "inlet", findings);
    CheckEnd(op, op.result(2), TypeKind::kOutlet, "outlet", findings);
  }
  if (op.num_operands() == 0) return;
  if (name == structure::kPush) CheckEnd(op, op.operand(0), TypeKind::kInlet, "inlet", findings);
  if (name == structure::kPop) CheckEnd(op, op.operand(0), TypeKind::kOutlet, "outlet", findings);
  if (name == structure::kHasElements)
    CheckEnd(op, op.operand(0), TypeKind::kStack, "stack", findings);
}

}  // namespace

void CheckStructure(const Operation& op, Release release, Findings& findings) {
  const std::string_view name = op.name();
  if (name.starts_with("cf.")) return CheckStackOp(op, findings);
  if (name == structure::kCombine && op.num_results() == 1) {
    return CheckParts(op, op.result(0).type(), op.num_operands(), "operand", findings);
  }
  if (name == structure::kLayer) return CheckBranches(op, op.num_regions(), findings);
  // The counts are tested again because a user's specs may redefine any op.
  if (op.num_operands() == 0) return;
  if (name == structure::kIf) return CheckIf(op, pir::Describe(release).syntax, findings);
  if (name == structure::kWhile && op.num_regions() == 1) return CheckWhile(op, findings);
  if (name == structure::kSlice) return CheckSlice(op, findings);
  if (name == structure::kSplit)
    CheckParts(op, op.operand(0).type(), op.num_results(), "result", findings);
}

}  // namespace pir::verify

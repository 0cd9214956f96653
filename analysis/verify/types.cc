// Declared types against inferred ones.
#include <algorithm>

#include <fmt/format.h>

#include "analysis/verify/checks.h"

namespace pir::verify {
namespace {

// The most dimensions that a tensor has in Paddle.
constexpr size_t kMaxRank = 9;

// The rule that `declared` breaks and what the op gives instead, or nothing if they agree.
std::optional<semantics::Contradiction> Compare(Type declared,
                                                const semantics::TensorType& inferred) {
  if (declared.is(TypeKind::kVector) && inferred.shape) return {{"V304", "a tensor"}};
  if (!semantics::IsTensor(declared)) return std::nullopt;
  if (inferred.dtype != DataType::kUndefined && inferred.dtype != declared.dtype()) {
    return {{"V301", std::string(Name(inferred.dtype))}};
  }
  if (!inferred.shape ||
      !semantics::Conflict(*inferred.shape, semantics::SizesOf(declared.dims()))) {
    return std::nullopt;
  }
  return {{inferred.shape->size() != declared.dims().size() ? "V302" : "V303",
           "the shape " + semantics::Str(*inferred.shape)}};
}

void CheckResult(const Operation& op, size_t index, const semantics::ResultType& inferred,
                 Findings& findings) {
  const Value value = op.result(index);
  const Type declared = value.type();
  if (!declared) return;
  // Legacy programs declare a side result that inference does not produce without any shape.
  if (index > 0 && value.use_empty() && declared.is_shaped() && declared.dims().empty()) return;
  const auto report = [&](std::string_view where, Type type,
                          const semantics::Contradiction& fault) {
    findings.Add(fault.rule, op,
                 fmt::format("{}result {} is declared as {}, but the op gives {}", where, index,
                             Describe(type), fault.message));
  };
  if (!inferred.list) {
    if (const auto fault = Compare(declared, inferred)) report("", declared, *fault);
    return;
  }
  const std::span<const Type> parts = declared.elements();
  if (!declared.is(TypeKind::kVector) || parts.size() != inferred.list->size()) {
    return report("", declared, {"V304", fmt::format("a vector of {}", inferred.list->size())});
  }
  for (size_t i = 0; i < parts.size(); ++i) {
    if (const auto fault = Compare(parts[i], (*inferred.list)[i])) {
      return report(fmt::format("tensor {} of ", i), parts[i], *fault);
    }
  }
}

// Whether the operands that stand for attributes can hold their values.
bool CheckMutableAttributes(const Operation& op, const OpSpec& spec, Findings& findings) {
  const size_t before = findings.size();
  for (size_t i = 0; i < spec.operands.size() && i < op.num_operands(); ++i) {
    const ValueSpec& operand = spec.operands[i];
    const Type type = op.operand(i).type();
    if (!operand.is_mutable_attribute() || !semantics::IsTensor(type)) continue;
    if (operand.kind == ValueKind::kInts && !IsInteger(type.dtype())) {
      findings.Add("V312", op,
                   fmt::format("{} must hold integers, but is {}", operand.name, Describe(type)));
    } else if (operand.kind == ValueKind::kScalar &&
               semantics::Product(semantics::SizesOf(type.dims())) != 1) {
      findings.Add(
          "V307", op,
          fmt::format("{} must have one element, but is {}", operand.name, Describe(type)));
    }
  }
  return findings.size() == before;
}

}  // namespace

void CheckDeclaredType(const Operation& op, Value value, Findings& findings) {
  if (!value.type()) return;
  const std::span<const int64_t> dims = value.type().dims();
  const std::string_view noun = value.is_argument() ? "argument" : "result";
  if (dims.size() > kMaxRank) {
    findings.Add("V115", op,
                 fmt::format("{} {} has rank {}, but the most is {}", noun, value.index(),
                             dims.size(), kMaxRank));
  } else if (std::ranges::any_of(dims, [](int64_t dim) { return dim < kDynamic; })) {
    findings.Add("V305", op,
                 fmt::format("{} {} is declared as {}, with a size below -1", noun, value.index(),
                             Describe(value.type())));
  }
}

void CheckTypes(const Operation& op, const OpSpec& spec, semantics::Inference& inference,
                Findings& findings) {
  if (!CheckMutableAttributes(op, spec, findings) || spec.type_rule.name.empty()) return;
  if (const auto fault = inference.Infer(op)) return findings.Add(fault->rule, op, fault->message);
  for (size_t i = 0; i < op.num_results(); ++i)
    CheckResult(op, i, inference.results()[i], findings);
}

}  // namespace pir::verify

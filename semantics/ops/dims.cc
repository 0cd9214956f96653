// The type rule `dims`, whose arguments spell the shapes out: `x[...,m,n] -> [...,min(m,n)]`.
#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include "ir/base/strings.h"
#include "semantics/family.h"

namespace pir::semantics::dims {
namespace {

using enum ShapeStep::Kind;
using Steps = std::span<const ShapeStep>;

struct Bindings {
  absl::flat_hash_map<std::string_view, Size> sizes;
  /// What `...` stands for: the broadcast of all that it matched.
  Sizes rest;
};

Size NumberOf(std::string_view word) {
  return word == "?" ? Size() : Size(ParseNumber<int64_t>(word).value_or(0));
}

// An absent operand binds nothing.
void Match(const Query& op, std::string_view name, Steps steps, Bindings& bound) {
  if (!op.Has(name)) return;
  const size_t operand = op.Operand(name);
  const size_t fixed = steps.size() - std::ranges::count(steps, kRest, &ShapeStep::kind);
  const Sizes shape = op.Shape(operand, fixed, fixed < steps.size() ? kMaxLength : fixed);
  size_t axis = 0;
  for (const ShapeStep& step : steps) {
    if (step.kind == kRest) {
      const size_t first = std::exchange(axis, axis + shape.size() - fixed);
      bound.rest = Broadcast(bound.rest, Part(shape, first, axis));
      continue;
    }
    const Size wanted = step.kind == kNumber ? NumberOf(step.word) : bound.sizes[step.word];
    if (wanted != shape[axis])
      Fail("V324", fmt::format("axis {} of {} must have the size {}", axis, op.Describe(operand),
                               Str(wanted)));
    if (step.kind == kName) bound.sizes[step.word] = wanted.Or(shape[axis]);
    ++axis;
  }
}

Size Apply(std::string_view operation, Size a, Size b) {
  if (operation == "+") return a + b;
  if (operation == "-") return a - b;
  if (operation == "*") return a * b;
  if (operation == "/") return a / b;
  return operation == "min" ? Min(a, b) : Max(a, b);
}

Sizes Evaluate(const Query& op, Steps steps, const Bindings& bound) {
  Sizes shape;
  for (const ShapeStep& step : steps) {
    if (step.kind == kRest) {
      shape = Concat(shape, bound.rest);
    } else if (step.kind == kApply) {
      const Size second = shape.back();
      shape.pop_back();
      shape.back() = Apply(step.word, shape.back(), second);
    } else if (step.kind == kNumber) {
      shape.push_back(NumberOf(step.word));
    } else {
      const auto size = bound.sizes.find(step.word);
      shape.push_back(size != bound.sizes.end() ? size->second : op.Int(step.word));
    }
  }
  return shape;
}

void SpelledOut(Query& op) {
  const Steps steps = op.spec().type_rule.steps;
  const auto starts_shape = [](const ShapeStep& step) { return step.kind <= kSkip; };
  Bindings bound;
  size_t result = 0;
  for (auto head = steps.begin(); head != steps.end();) {
    const auto end = std::find_if(head + 1, steps.end(), starts_shape);
    if (head->kind == kMatch) Match(op, head->word, {head + 1, end}, bound);
    if (head->kind == kGive) op.Set(result, Evaluate(op, {head + 1, end}, bound));
    if (head->kind != kMatch) ++result;
    head = end;
  }
}

constexpr TypeFunction kTypeRules[] = {{"dims", SpelledOut}};

}  // namespace

Family GetFamily() { return {kTypeRules, {}}; }

}  // namespace pir::semantics::dims

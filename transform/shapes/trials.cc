#include "transform/shapes/trials.h"

#include <algorithm>

#include "semantics/types/propagation.h"

namespace pir::transform::shapes {
namespace {

using semantics::IsTensor;

std::vector<Type> TensorsOf(Type type) {
  if (type.is(TypeKind::kVector)) return {type.elements().begin(), type.elements().end()};
  return IsTensor(type) ? std::vector{type} : std::vector<Type>();
}

Type Inferred(Context& context, Type declared, const semantics::TensorType& found,
              bool as_declared) {
  if (!IsTensor(declared)) return declared;
  const Sizes own = semantics::SizesOf(declared.dims());
  Sizes shape = found.shape.value_or(Sizes(own.size()));
  for (size_t i = 0; as_declared && shape.size() == own.size() && i < own.size(); ++i) {
    shape[i] = shape[i].Or(own[i]);
  }
  return semantics::WithShape(context, declared, shape);
}

Type InferredResult(Context& context, Type declared, const semantics::ResultType& found,
                    bool as_declared) {
  if (!declared.is(TypeKind::kVector)) return Inferred(context, declared, found, as_declared);
  std::vector<Type> parts = TensorsOf(declared);
  const bool is_listed = found.list && found.list->size() == parts.size();
  for (size_t i = 0; i < parts.size(); ++i) {
    parts[i] = Inferred(context, parts[i], is_listed ? (*found.list)[i] : semantics::TensorType(),
                        as_declared);
  }
  return Type::Vector(context, parts);
}

}  // namespace

bool Extent::known() const { return std::ranges::all_of(trials, &Size::known); }

bool Extent::is_freed() const {
  return std::any_of(trials.begin() + kAllFreed, trials.end(),
                     [&](Size size) { return size != old(); });
}

std::optional<int64_t> Extent::MultipleOf(const Extent& part) const {
  const Size times = old() / part.old();
  for (size_t i = 0; i < trials.size(); ++i) {
    if (!(part.trials[i] * times == trials[i])) return std::nullopt;
  }
  return times.value();
}

bool HasFreedAxis(const Shape& shape) {
  return std::ranges::any_of(shape, &Extent::is_freed, &Axis::size);
}

Trials::Trials(const Program& program, const SpecTable& specs, size_t count)
    : context_(program.context()) {
  for (size_t i = 0; i < count; ++i) inferences_.emplace_back(program, specs);
}

std::vector<semantics::KnownOperand> Trials::OperandsOf(const Operation& op, size_t trial) {
  const semantics::Facts& facts = inferences_[trial].facts();
  std::vector<semantics::KnownOperand> operands;
  for (const Value value : op.operands()) {
    operands.push_back({facts.type(value), facts.elements(value)});
  }
  return operands;
}

std::optional<semantics::Contradiction> Trials::InferWith(
    const Operation& op, size_t trial, const std::vector<Override>& overrides,
    std::vector<semantics::ResultType>& results) {
  std::vector<semantics::KnownOperand> operands = OperandsOf(op, trial);
  std::deque<semantics::Elements> lists;
  for (const auto& [operand, items] : overrides) {
    const auto own = operands[operand].elements;
    semantics::Elements& list = lists.emplace_back(items.size(), semantics::kUnknownElement);
    for (size_t i = 0; i < items.size(); ++i) {
      if (items[i]) {
        list[i] = static_cast<double>(items[i]->trials[trial].value());
      } else if (own && i < own->size()) {
        list[i] = (*own)[i];
      }
    }
    operands[operand].elements = std::span<const double>(list);
  }
  const std::vector<Type> declared = op.result_types();
  auto failure = semantics::ApplyTypeRule(
      {{*specs().Of(op), op.attributes(), specs().release()}, operands, declared}, results);
  for (const Value result : op.results()) inferences_[trial].facts().set_elements(result, {});
  return failure;
}

std::optional<std::string> Trials::Infer(const Operation& op, bool as_declared,
                                         const std::vector<Override>& overrides) {
  std::optional<std::string> first;
  std::vector<semantics::ResultType> own;
  for (size_t trial = 0; trial < count(); ++trial) {
    semantics::Inference& inference = inferences_[trial];
    const auto failure =
        overrides.empty() ? inference.Infer(op) : InferWith(op, trial, overrides, own);
    if (failure && !first) first = failure->message;
    const std::span<const semantics::ResultType> results =
        overrides.empty() ? inference.results() : own;
    for (size_t i = 0; i < op.num_results(); ++i) {
      const Value result = op.result(i);
      inference.facts().set_type(result,
                                 InferredResult(context_, result.type(), results[i], as_declared));
    }
  }
  return first;
}

std::vector<Shape> Trials::ShapesOf(Value value) {
  std::vector<Shape> shapes;
  for (size_t trial = 0; trial < count(); ++trial) {
    const std::vector<Type> tensors = TensorsOf(inferences_[trial].facts().type(value));
    shapes.resize(tensors.size());
    for (size_t i = 0; i < tensors.size(); ++i) {
      if (!IsTensor(tensors[i])) continue;
      const std::span<const int64_t> dims = tensors[i].dims();
      if (trial == kOld) shapes[i].resize(dims.size(), {Constant({})});
      for (size_t axis = 0; dims.size() == shapes[i].size() && axis < dims.size(); ++axis) {
        shapes[i][axis].size.trials[trial] = Size::OfDim(dims[axis]);
      }
    }
  }
  return shapes;
}

void Trials::SetShapes(Value value, const std::vector<Shape>& shapes) {
  for (size_t trial = 0; trial < count(); ++trial) {
    semantics::ResultType found;
    found.list.emplace();
    for (const Shape& shape : shapes) {
      Sizes sizes;
      for (const Axis& axis : shape) sizes.push_back(axis.size.trials[trial]);
      found.list->push_back({.shape = sizes});
      found.shape = sizes;
    }
    semantics::Facts& facts = inferences_[trial].facts();
    facts.set_type(value, InferredResult(context_, value.type(), found, false));
    facts.set_elements(value, {});
  }
}

std::vector<Extent> Trials::Setting(const Operation& op, std::string_view name) try {
  std::vector<Extent> items;
  std::vector<semantics::ResultType> unused;
  for (size_t trial = 0; trial < count(); ++trial) {
    const std::vector<semantics::KnownOperand> operands = OperandsOf(op, trial);
    const semantics::Description description{{*specs().Of(op), op.attributes(), specs().release()},
                                             operands};
    const semantics::Query query(description, unused);
    if (!query.Has(name)) return {};
    const Sizes integers = query.Ints(name);
    if (trial == kOld) items.resize(integers.size(), Constant({}));
    if (integers.size() != items.size()) return {};
    for (size_t i = 0; i < items.size(); ++i) items[i].trials[trial] = integers[i];
  }
  return items;
} catch (const semantics::Undecided&) {
  return {};
}

}  // namespace pir::transform::shapes

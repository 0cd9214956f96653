#include "semantics/types/propagation.h"

#include <algorithm>

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include "ir/core/structure.h"

namespace pir::semantics {
namespace {

// Whether to replace a declared rank that would stop the sizes. Scalars that are declared as [1]
// stay, and so does what enters or leaves a region, since other declarations rest on those.
bool HasFalseRank(Value result, const TensorType& inferred) {
  return IsTensor(result.type()) && inferred.shape && !inferred.shape->empty() &&
         inferred.shape->size() != result.type().dims().size() &&
         std::ranges::none_of(result.uses(), [](const Use& use) {
           return use.owner()->num_regions() > 0 || use.owner()->name() == structure::kYield;
         });
}

class Propagator {
 public:
  Propagator(const Program& program, const SpecTable& specs, const InputTypes& inputs)
      : context_(program.context()),
        inference_(program, specs),
        facts_(inference_.facts()),
        inputs_(inputs),
        budget_(kPasses * int64_t{context_.value_count()}) {
    FindOverwritten(*program.block(), 0);
    Visit(*program.block());
  }

  Propagation Finish() && { return {std::move(facts_), std::move(failures_)}; }

 private:
  Type type(Value value) const { return facts_.type(value); }

  // Loops are visited until their types settle. Nests of them get this many passes in all.
  static constexpr int64_t kPasses = 32;

  // A value that a region overwrites may have another shape afterwards.
  void FindOverwritten(const Block& block, int depth) {
    if (depth > kMaxNesting)
      throw Error(fmt::format("regions nest more than {} deep", kMaxNesting));
    for (const Operation& op : block) {
      const OpSpec* const spec = inference_.specs().Of(op);
      for (size_t i = 1; spec != nullptr && i < op.num_operands(); ++i) {
        // An op that updates its first operand keeps that shape.
        if (spec->UpdatedBy(0) == i && op.operand(i) && op.operand(i).block() != &block)
          overwritten_.insert(op.operand(i).id());
      }
      for (size_t i = 0; i < op.num_regions(); ++i)
        FindOverwritten(op.region(i).block(), depth + 1);
    }
  }

  void Set(Value value, Type type) {
    facts_.set_type(value, overwritten_.contains(value.id()) ? value.type() : type);
  }

  // Inferred sizes win, since no runtime reads those that an intermediate declares.
  Type Refined(Type declared, const TensorType& inferred) const {
    if (!IsTensor(declared) || !inferred.shape ||
        inferred.shape->size() != declared.dims().size()) {
      return declared;
    }
    Sizes shape = SizesOf(declared.dims());
    for (size_t i = 0; i < shape.size(); ++i) shape[i] = (*inferred.shape)[i].Or(shape[i]);
    return WithShape(context_, declared, shape);
  }

  Type Refined(Type declared, const ResultType& inferred) const {
    if (!declared) return declared;
    if (inferred.exact) return inferred.exact;
    if (!inferred.list) return Refined(declared, static_cast<const TensorType&>(inferred));
    const std::span<const Type> parts = declared.elements();
    if (parts.empty() || parts.size() != inferred.list->size()) return declared;
    std::vector<Type> types;
    for (size_t i = 0; i < parts.size(); ++i)
      types.push_back(Refined(parts[i], (*inferred.list)[i]));
    return Type::Vector(context_, types);
  }

  // The type of `target` when it holds `source`.
  Type Holding(Value target, Value source) const {
    return Refined(target.type(), TensorTypeOf(type(source)));
  }

  // The sizes on which two refinements of one declared type agree.
  Type Joined(Type a, Type b) const {
    if (a == b || !IsTensor(a) || !IsTensor(b) || a.dims().size() != b.dims().size()) return a;
    Sizes shape = SizesOf(a.dims());
    for (size_t i = 0; i < shape.size(); ++i) {
      if (a.dims()[i] != b.dims()[i]) shape[i] = {};
    }
    return WithShape(context_, a, shape);
  }

  void Visit(const Block& block) {
    for (const Operation& op : block) {
      budget_ -= 1 + int64_t{op.num_operands()} + op.num_results();
      if (const auto input = inputs_.find(&op); input != inputs_.end()) {
        facts_.set_type(op.result(0), input->second);
      } else if (op.name() == structure::kWhile && op.num_regions() == 1) {
        VisitLoop(op);
      } else if (op.num_regions() > 0) {
        for (size_t i = 0; i < op.num_regions(); ++i) Visit(op.region(i).block());
        if (op.name() == structure::kIf && op.num_regions() == 2) JoinBranches(op);
      } else {
        VisitPlain(op);
      }
    }
  }

  // `select_input` picks the result of a branch only if that was taken, and so never a filler.
  std::optional<Contradiction> Infer(const Operation& op) {
    if (op.name() != structure::kSelectInput) return inference_.Infer(op);
    std::vector<std::pair<Value, Type>> saved;
    for (const Value input : op.operands()) {
      if (input && when_taken_.contains(input.id())) saved.emplace_back(input, type(input));
    }
    for (const auto& entry : saved) facts_.set_type(entry.first, when_taken_[entry.first.id()]);
    std::optional<Contradiction> failure = inference_.Infer(op);
    for (const auto& [input, usual] : saved) facts_.set_type(input, usual);
    return failure;
  }

  void VisitPlain(const Operation& op) {
    std::optional<Contradiction> failure = Infer(op);
    if (failure && op.parent()->parent_op() == nullptr)
      failures_.emplace_back(&op, *std::move(failure));
    if (op.name() == structure::kCombine && op.num_results() == 1) {
      // Paddle loads a vector only if its type is exactly that of its parts.
      std::vector<Type> types;
      for (const Value part : op.operands()) types.push_back(type(part));
      // Vectors of vectors would grow deeper, and twice as long, with each op.
      if (std::ranges::any_of(types, [](Type part) { return part.is(TypeKind::kVector); })) return;
      return Set(op.result(0), Type::Vector(context_, types));
    }
    for (size_t i = 0; i < op.num_results(); ++i) {
      const Value result = op.result(i);
      const ResultType& inferred = inference_.results()[i];
      Set(result, HasFalseRank(result, inferred)
                      ? WithShape(context_, result.type(), *inferred.shape)
                      : Refined(result.type(), inferred));
    }
  }

  void JoinBranches(const Operation& op) {
    const Operation* on_true = structure::YieldOf(op.region(0).block());
    const Operation* on_false = structure::YieldOf(op.region(1).block());
    for (const Operation* yield : {on_true, on_false}) {
      if (yield == nullptr || yield->num_operands() != op.num_results()) return;
    }
    for (size_t i = 0; i < op.num_results(); ++i) {
      const Value result = op.result(i);
      const Type first = Holding(result, on_true->operand(i));
      const Value other = on_false->operand(i);
      Set(result, Joined(first, Holding(result, other)));
      if (structure::IsFiller(op, 1, other) && !overwritten_.contains(result.id()))
        when_taken_[result.id()] = first;
    }
  }

  // Supposes that the carried values keep their first shapes, and drops each size that a turn
  // changes.
  void VisitLoop(const Operation& op) {
    const Block& body = op.region(0).block();
    const Operation* yield = structure::YieldOf(body);
    const std::span<const Value> args = body.args();
    if (yield == nullptr || op.num_results() != args.size() ||
        op.num_operands() != args.size() + 1 || yield->num_operands() != args.size() + 1) {
      return Visit(body);
    }
    for (size_t i = 0; i < args.size(); ++i) Set(args[i], Holding(args[i], op.operand(i + 1)));
    for (bool settled = false; !settled;) {
      const bool last_pass = budget_ < 0;
      for (const Value arg : args) {
        if (last_pass) Set(arg, Joined(type(arg), arg.type()));
      }
      Visit(body);
      if (last_pass) break;
      settled = true;
      for (size_t i = 0; i < args.size(); ++i) {
        const Type before = type(args[i]);
        Set(args[i], Joined(before, Holding(args[i], yield->operand(i + 1))));
        settled = settled && type(args[i]) == before;
      }
    }
    for (size_t i = 0; i < args.size(); ++i) {
      const Value result = op.result(i);
      Set(result, result.type() == args[i].type() ? type(args[i]) : Holding(result, args[i]));
    }
  }

  Context& context_;
  Inference inference_;
  Facts& facts_;
  const InputTypes& inputs_;
  int64_t budget_;
  absl::flat_hash_set<uint32_t> overwritten_;
  absl::flat_hash_map<uint32_t, Type> when_taken_;
  std::vector<std::pair<const Operation*, Contradiction>> failures_;
};

}  // namespace

Type WithShape(Context& context, Type type, const Sizes& shape) {
  absl::InlinedVector<int64_t, 6> dims;
  for (const Size size : shape) dims.push_back(size.known() ? size.value() : kDynamic);
  if (std::ranges::equal(dims, type.dims())) return type;
  TensorDesc desc = type.desc();
  desc.dims = dims;
  return Type::Shaped(context, desc);
}

Propagation Propagate(const Program& program, const SpecTable& specs, const InputTypes& inputs) {
  return Propagator(program, specs, inputs).Finish();
}

}  // namespace pir::semantics

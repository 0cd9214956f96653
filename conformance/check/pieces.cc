#include "conformance/check/pieces.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <pirkit/ir/builder.h>

#include "analysis/extract/liveness.h"

namespace pir::conformance {
namespace {

bool IsInput(const Operation& op) {
  return (op.naming() == Naming::kData || op.naming() == Naming::kFeed) && !model::GivesWeight(op);
}

bool IsOutput(const Operation& op) {
  return op.naming() == Naming::kFetch || op.naming() == Naming::kShadowOutput;
}

bool Unpacks(const Operation& op) {
  return op.name() == "builtin.split" || op.name() == "builtin.slice";
}

Value AddInput(Builder& builder, const std::string& name, Type declared, const Tensor& feed) {
  Context& context = builder.context();
  // A fault may show only while sizes are open, so the declared ones stay.
  const auto fits = [](int64_t wanted, int64_t size) { return wanted < 0 || wanted == size; };
  const std::span<const int64_t> dims =
      std::ranges::equal(declared.dims(), feed.shape(), fits) ? declared.dims() : feed.shape();
  const AttributeSet attributes =
      AttributeSet::Get(context, {{"name", Attribute::String(context, name)},
                                  {"shape", Attribute::IntArray(context, dims)},
                                  {"dtype", Attribute::Of(context, feed.dtype())},
                                  {"place", Attribute::Of(context, Place())}});
  return builder.Create("pd_op.data", {}, {Type::Tensor(context, feed.dtype(), dims)}, attributes)
      ->result(0);
}

void AddOutput(Builder& builder, Value value, size_t column) {
  Context& context = builder.context();
  const AttributeSet attributes = AttributeSet::Get(
      context, {{"name", Attribute::String(context, fmt::format("out{}", column))},
                {"col", Attribute::Int32(context, static_cast<int32_t>(column))}});
  builder.Create("pd_op.fetch", {value}, {value.type()}, attributes);
}

}  // namespace

Cutter::Cutter(const model::Session& session, std::span<const Tensor> inputs)
    : program_(session.model().program), specs_(program_, session.specs().table()) {
  std::vector<Liveness::Demand> demands;
  for (const Operation& op : *program_.block()) {
    if (IsOutput(op) && op.num_operands() == 1) demands.push_back({op.operand(0), &op});
  }
  needed_ = Liveness(program_, specs_, {}, demands).ops();
  for (const Operation* const op : needed_) {
    positions_.emplace(op, positions_.size());
    has_draws_ |= IsDrawn(*op);
    const bool is_plumbing = IsInput(*op) || IsOutput(*op) || model::GivesWeight(*op) ||
                             specs_.Has(*op, Effect::kConstant) ||
                             op->name().starts_with("builtin.");
    if (!is_plumbing && !IsDrawn(*op)) steps_.push_back(op);
  }
  Record(session, inputs);
}

void Cutter::Record(const model::Session& session, std::span<const Tensor> inputs) {
  const auto source = [&](Value value) {
    const std::string_view name =
        (value.is_argument() ? value.keyword() : value.defining_op()->given_name()).value_or("");
    const size_t column =
        std::ranges::find(session.inputs(), name, &model::Input::name) - session.inputs().begin();
    const auto weight = session.weights().find(name);
    if (column == inputs.size() && weight == session.weights().end())
      throw Error(fmt::format("nothing gives {}", name));
    return tensors_[value] = column < inputs.size() ? inputs[column] : weight->second;
  };
  const auto keep = [&](const Operation& op, std::span<const semantics::Datum> results) {
    for (size_t i = 0; i < results.size(); ++i) {
      if (results[i].tensor && op.parent() == program_.block())
        tensors_[op.result(i)] = results[i].tensor;
    }
  };
  const RunOptions& options = session.options();
  semantics::Interpreter(
      program_, specs_.table(),
      {.seed = options.seed,
       .threads = std::max(options.threads, 1),
       .max_memory = options.max_memory,
       .max_steps = options.max_steps,
       .is_needed = [&](const Operation& op) { return positions_.contains(&op); }})
      .Run(source, {}, keep);
}

bool Cutter::IsDrawn(const Operation& op) const {
  const auto draws = [&](const Operation& any) {
    const Attribute is_test = any.attribute("is_test");
    return specs_.Has(any, Effect::kRandom) && (!is_test.is_integer() || is_test.as_int() == 0);
  };
  bool is_drawn = draws(op);
  for (size_t i = 0; i < op.num_regions(); ++i) {
    op.region(i).block().Walk([&](const Operation& inner) { is_drawn |= draws(inner); });
  }
  return is_drawn;
}

std::vector<Value> Cutter::ReadBy(const Operation& op) const {
  std::vector<Value> values = op.operands();
  for (size_t i = 0; i < op.num_regions(); ++i) {
    op.region(i).block().Walk([&](const Operation& inner) {
      std::ranges::copy(inner.operands(), std::back_inserter(values));
    });
  }
  std::erase_if(values, [&](Value value) { return !value || value.block() != program_.block(); });
  return values;
}

const Operation* Cutter::TopOf(const Operation* op) const {
  while (op->parent() != program_.block()) op = op->parent()->parent_op();
  return op;
}

Ops Cutter::AncestorsOfLast(const Ops& ops) const {
  OpSet reached = {ops.back()};
  for (const Operation* const op : needed_ | std::views::reverse) {
    if (!reached.contains(op)) continue;
    for (const Value value : ReadBy(*op)) reached.insert(value.defining_op());
  }
  Ops ancestors = ops;
  std::erase_if(ancestors, [&](const Operation* op) { return !reached.contains(op); });
  return ancestors;
}

size_t Cutter::WeightBytes(const Operation& op) const {
  size_t bytes = 0;
  for (const Operation* const helper : WithHelpers({&op})) {
    if (model::GivesWeight(*helper) && tensors_.contains(helper->result(0)))
      bytes += tensors_.at(helper->result(0)).bytes().size();
  }
  return bytes;
}

// Adds what no feed can stand for: constants, weights, and the making and unpacking of lists.
Cutter::OpSet Cutter::WithHelpers(const Ops& ops) const {
  OpSet all;
  Ops pending;
  const auto add = [&](const Operation* op) {
    if (positions_.contains(op) && all.insert(op).second) pending.push_back(op);
  };
  std::ranges::for_each(ops, add);
  while (!pending.empty()) {
    const Operation* const op = pending.back();
    pending.pop_back();
    for (const Value value : ReadBy(*op)) {
      const Operation* const maker = value.defining_op();
      if (maker == nullptr) continue;
      if (!tensors_.contains(value) || model::GivesWeight(*maker) ||
          specs_.Has(*maker, Effect::kConstant))
        add(maker);
      if (!value.type().is(TypeKind::kTensorArray)) continue;
      for (const Use& use : value.uses()) {
        const auto position = positions_.find(TopOf(use.owner()));
        if (position != positions_.end() && position->second < positions_.at(op) &&
            specs_.IsWrite(use))
          add(position->first);
      }
    }
    for (const Value result : op->results()) {
      for (const Use& use : result.uses()) {
        if (Unpacks(*use.owner())) add(use.owner());
      }
    }
  }
  return all;
}

Piece Cutter::Cut(const Ops& ops, bool shows_all, const TensorsByValue& other_feeds) const {
  const OpSet inside = WithHelpers(ops);
  const auto is_read_outside = [&](const Use& use) {
    const Operation* const reader = TopOf(use.owner());
    return IsOutput(*reader) || (positions_.contains(reader) && !inside.contains(reader));
  };
  Piece piece{{.program = Program(program_.release())}};
  Builder builder(*piece.model.program.block());
  ValueMap copies;
  for (const Operation* const op : needed_) {
    if (!inside.contains(op)) continue;
    for (const Value value : ReadBy(*op)) {
      if (copies.contains(value)) continue;
      const TensorsByValue& source = other_feeds.contains(value) ? other_feeds : tensors_;
      if (!source.contains(value))
        throw Error(fmt::format("{} reads a value that no feed can stand for", op->name()));
      const std::string name = fmt::format("x{}", piece.feeds.size());
      copies[value] = AddInput(builder, name, value.type(), source.at(value));
      const model::Input input[] = {{name, copies[value], true}};
      std::ranges::move(model::FeedsOf(input, {&source.at(value), 1}),
                        std::back_inserter(piece.feeds));
    }
    builder.Clone(*op, copies);
    const Operation* const step = Unpacks(*op) ? op->operand(0).defining_op() : op;
    if (shows_all ? std::ranges::count(ops, step) == 0 : step != ops.back()) continue;
    for (const Value result : op->results()) {
      if (tensors_.contains(result) && std::ranges::any_of(result.uses(), is_read_outside))
        piece.shown.push_back(result);
    }
  }
  for (size_t column = 0; column < piece.shown.size(); ++column)
    AddOutput(builder, copies[piece.shown[column]], column);
  return piece;
}

}  // namespace pir::conformance

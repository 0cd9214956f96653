#include "transform/engine/rewriter.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/core/structure.h"

namespace pir::transform {
namespace {

Attribute ToAttribute(Context& context, const Setting& setting) {
  if (const auto* const flag = std::get_if<bool>(&setting)) return Attribute::Bool(context, *flag);
  if (const auto* const whole = std::get_if<int64_t>(&setting))
    return Attribute::Int64(context, *whole);
  if (const auto* const real = std::get_if<double>(&setting))
    return Attribute::Float64(context, *real);
  if (const auto* const text = std::get_if<std::string_view>(&setting))
    return Attribute::String(context, *text);
  if (const auto* const dtype = std::get_if<DataType>(&setting))
    return Attribute::Of(context, *dtype);
  if (const auto* const list = std::get_if<Dims>(&setting))
    return Attribute::IntArray(context, *list);
  return std::get<Attribute>(setting);
}

}  // namespace

const OpSpec& Rewriter::spec() const {
  const OpSpec* const own = specs_.Of(op_);
  if (own == nullptr || op_.num_operands() != own->operands.size() ||
      op_.num_results() != own->results.size())
    throw Error("its operands or results are not those of its own release");
  return *own;
}

const OpSpec& Rewriter::Need(std::string_view name, Release release) const {
  const OpSpec* const needed = goal_.specs.Find(std::string("pd_op.").append(name), release);
  if (needed == nullptr) throw Error(fmt::format("its equivalent needs the op {}", name));
  return *needed;
}

Value Rewriter::Optional(std::string_view name) const {
  const std::optional<size_t> index = spec().FindOperand(name);
  return index ? op_.operand(*index) : Value();
}

Value Rewriter::Input(std::string_view name) const {
  const Value value = Optional(name);
  if (!value.type().is(TypeKind::kTensor)) throw Error(fmt::format("{} is no dense tensor", name));
  return value;
}

Attribute Rewriter::Get(std::string_view name) const {
  if (const Attribute value = op_.attribute(name)) return value;
  const AttributeSpec* const field = spec().FindAttribute(name);
  if (field == nullptr || !field->fallback) throw Error(fmt::format("it lacks {}", name));
  return ParseLiteral(context(), field->type, *field->fallback);
}

Dims Rewriter::GetIntegers(std::string_view name) const {
  const auto values = Coerce(context(), Get(name), AttrType::kIntArray).as_int_array();
  return {values.begin(), values.end()};
}

std::optional<double> Rewriter::NumberIn(Value value) const {
  const auto numbers = NumbersIn(value);
  if (!numbers || numbers->size() != 1 || !HasOneElement(value.type())) return std::nullopt;
  return numbers->front();
}

AttributeSet Rewriter::AttributesFor(const OpSpec& spec, Settings settings,
                                     AttributeSet inherited) const {
  for (const auto& [name, setting] : settings)
    inherited = inherited.With(context(), name, ToAttribute(context(), setting));
  inherited = WithDefaults(context(), spec, inherited);
  std::vector<NamedAttribute> entries = {{Symbol::Get(context(), "struct_name"), mark_}};
  for (const AttributeSpec& field : spec.attributes) {
    if (const Attribute value = inherited.Find(field.name))
      entries.push_back({Symbol::Get(context(), field.name), Coerce(context(), value, field.type)});
  }
  const Attribute flags = op_.attribute("stop_gradient");
  if (flags.is(AttrKind::kArray) && !flags.as_array().empty())
    entries.push_back({Symbol::Get(context(), "stop_gradient"),
                       ResultFlags(context(), spec.results.size(), flags.as_array()[0].as_bool())});
  return AttributeSet::Get(context(), entries);
}

std::vector<semantics::ResultType> Rewriter::Infer(const OpSpec& spec, const Results& operands,
                                                   AttributeSet attributes) {
  std::vector<semantics::KnownOperand> known;
  for (const Value operand : operands) {
    known.push_back({operand.type()});
    auto numbers = NumbersIn(operand);
    if (numbers &&
        semantics::Product(semantics::SizesOf(operand.type().dims())) == std::ssize(*numbers))
      elements_.try_emplace(operand.id(), *std::move(numbers));
    if (operand && elements_.contains(operand.id()))
      known.back().elements = elements_[operand.id()];
  }
  std::vector<semantics::ResultType> inferred;
  semantics::ApplyTypeRule({{spec, attributes, specs_.release()}, known}, inferred);
  return inferred;
}

// Legacy programs may declare types that contradict each other, and still run. So where the type
// rule gives up, a result is taken to be like the old op's, or else like the first operand.
Results Rewriter::Create(const OpSpec& spec, const Results& operands, AttributeSet attributes,
                         std::vector<Type> types, bool is_variant) {
  std::vector<semantics::ResultType> inferred =
      types.empty() ? Infer(spec, operands, attributes) : std::vector<semantics::ResultType>();
  for (semantics::ResultType& result : inferred) {
    const size_t i = types.size();
    const Type like = is_variant && i < op_.num_results() ? ResultType(i)
                      : i == 0 && !operands.empty()       ? operands[0].type()
                                                          : Type();
    if (like && result.dtype == DataType::kUndefined) result.dtype = like.dtype();
    if (!result.shape) result.shape = semantics::TensorTypeOf(like).shape;
    const Type type = is_variant && i > 0 ? Type() : semantics::ToType(context(), result);
    types.push_back(type ? type : like);
  }
  // Releases differ in the results that follow the first, such as XShape.
  types.resize(spec.results.size());
  Operation* const op =
      built_.emplace_back(builder_.Create(spec.name, operands, types, attributes));
  if (!inferred.empty() && inferred[0].elements)
    elements_[op->result(0).id()].assign(inferred[0].elements->begin(),
                                         inferred[0].elements->end());
  return op->results();
}

Results Rewriter::EmitAll(std::string_view name, const Results& operands, Settings settings) {
  const OpSpec& wanted = Need(name, specs_.release());
  return Create(wanted, operands, AttributesFor(wanted, settings, {}), {}, false);
}

Results Rewriter::Variant(std::string_view name, const Results& operands, Settings settings,
                          std::vector<Type> types) {
  const OpSpec& wanted = Need(name, specs_.release());
  return Create(wanted, operands, AttributesFor(wanted, settings, op_.attributes()),
                std::move(types), true);
}

Results Rewriter::RenameTo(std::string_view name) {
  const OpSpec& wanted = Need(name, goal_.target);
  Results results = Create(wanted, op_.operands(), AttributesFor(wanted, {}, op_.attributes()),
                           op_.result_types(), true);
  finished_ = built_.back();
  return results;
}

Value Rewriter::Number(double number, DataType dtype) {
  // Unlike a mutable attribute, it must lie on the device of the ops that read it.
  const Value value = Built(MakeScalar(builder_, number, dtype, {}));
  value.defining_op()->set_attribute("place", Attribute::Of(context(), Place{}));
  return value;
}

Results Rewriter::Items(Value list) {
  const Operation* const maker = list.defining_op();
  if (maker != nullptr && maker->name() == structure::kCombine) return maker->operands();
  built_.emplace_back(builder_.Split(list))->set_attribute("struct_name", mark_);
  return built_.back()->results();
}

Value Rewriter::List(const Results& values) {
  const Value list = Built(builder_.Combine(values));
  list.defining_op()->set_attribute("struct_name", mark_);
  return list;
}

void Rewriter::Edited(std::string note) {
  is_edited_ = true;
  note_ = std::move(note);
}

void Rewriter::SetOperand(size_t index, Value value) {
  dropped_.push_back(op_.operand(index));
  op_.set_operand(index, value);
  Edited();
}

void Rewriter::SetOperand(std::string_view name, Value value) {
  const std::optional<size_t> index = spec().FindOperand(name);
  if (!index) throw Error(fmt::format("it has no operand {}", name));
  SetOperand(*index, value);
}

void Rewriter::Set(std::string_view name, const Setting& value) {
  const AttributeSpec* const field = spec().FindAttribute(name);
  op_.set_attribute(name, Coerce(context(), ToAttribute(context(), value),
                                 field != nullptr ? field->type : AttrType::kAny));
  Edited();
}

Operation* Rewriter::Become(std::string_view name, const Results& operands) {
  Operation* const made = builder_.Create(name, operands, op_.result_types(), op_.attributes());
  for (size_t i = 0; i < op_.num_results(); ++i) op_.result(i).ReplaceAllUsesWith(made->result(i));
  dropped_ = op_.operands();
  op_.Erase();
  Edited();
  return made;
}

void Rewriter::Wrap(Value result, absl::FunctionRef<Value()> wrap) {
  if (!std::exchange(is_after_, true)) builder_ = Builder::After(op_);
  std::vector<std::pair<Operation*, size_t>> readers;
  for (const Use& use : result.uses()) readers.emplace_back(use.owner(), use.index());
  const Value wrapped = wrap();
  for (const auto& [reader, index] : readers) reader->set_operand(index, wrapped);
  Edited();
}

Results Rewriter::HandOver(Results results) {
  results.resize(op_.num_results());
  for (size_t i = 0; i < results.size(); ++i) {
    if (!results[i] && !op_.result(i).use_empty())
      throw Error(fmt::format("its result {} is used, and has no equivalent", i));
  }
  const Results operands = op_.operands();
  for (size_t i = 0; i < results.size(); ++i) {
    if (!results[i]) continue;
    const std::optional<size_t> written = spec().UpdatedBy(i);
    if (written && operands[*written] && results[i].type() && specs_.Writes(op_, *written)) {
      results[i] = Emit("assign_out_", {results[i], operands[*written]});
      results[i].set_type(ResultType(i));
    }
    if (op_.result(i).use_empty()) continue;
    // The readers keep the sizes that they had, which may be more.
    if (std::ranges::count(operands, results[i]) == 0 && ResultType(i).is(TypeKind::kTensor))
      results[i].set_type(Type::Tensor(context(), results[i].type().dtype(), ResultType(i).dims()));
    op_.result(i).ReplaceAllUsesWith(results[i]);
  }
  return results;
}

Results Rewriter::Replace(Results results) {
  results = HandOver(std::move(results));
  for (size_t i = 0; i < op_.num_operands(); ++i) {
    if (spec().operands[i].is_mutable_attribute()) dropped_.push_back(op_.operand(i));
  }
  op_.Erase();
  return results;
}

void Rewriter::EraseUnusedConstants() {
  for (const Value value : dropped_) EraseIfUnusedConstant(specs_, value);
}

void Rewriter::Abandon() {
  for (; !built_.empty() && built_.back()->use_empty(); built_.pop_back()) built_.back()->Erase();
}

}  // namespace pir::transform

// Makes an op follow another release's definition of it.
#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pirkit/ir/builder.h>
#include <pirkit/ir/text.h>

#include "transform/engine/constants.h"
#include "transform/releases/patterns.h"

namespace pir::transform {
namespace {

constexpr std::string_view kXShape = "xshape";

bool HaveSameNames(std::span<const ValueSpec> a, std::span<const ValueSpec> b) {
  return std::ranges::equal(a, b, {}, &ValueSpec::name, &ValueSpec::name);
}

class Conformer {
 public:
  Conformer(Rewriter& e, const OpSpec& from, const OpSpec& to,
            absl::flat_hash_map<uint32_t, bool>& overwritten)
      : op_(e.op()),
        specs_(e.specs()),
        from_(from),
        to_(to),
        overwritten_(overwritten),
        context_(e.context()),
        attributes_(op_.attributes()) {}

  // Gives a phrase for each change. If it throws, the op is as it was.
  std::vector<std::string> Run() && {
    const bool keeps_values =
        HaveSameNames(from_.operands, to_.operands) && HaveSameNames(from_.results, to_.results);
    if (!keeps_values && (op_.num_operands() != from_.operands.size() ||
                          op_.num_results() != from_.results.size() || op_.num_regions() > 0)) {
      throw Error("its operands or results are not those of its own release");
    }
    for (const AttributeSpec& old : from_.attributes) DropIfGone(old);
    for (const AttributeSpec& wanted : to_.attributes) ConformAttribute(wanted);
    if (keeps_values) {
      op_.set_attributes(attributes_);
    } else {
      Rebuild();
    }
    return std::move(changes_);
  }

 private:
  // The field of `fields` that is `name`, or else one that was renamed to it or from it. `others`
  // are the fields that `name` is among.
  template <typename Field>
  std::optional<size_t> Counterpart(std::string_view name, std::span<const Field> fields,
                                    std::span<const Field> others) const {
    auto match = std::ranges::find(fields, name, &Field::name);
    for (const auto& [older, newer] : to_.renamed) {
      const std::string_view other = name == older ? newer : name == newer ? older : "";
      if (match == fields.end() && std::ranges::count(others, other, &Field::name) == 0)
        match = std::ranges::find(fields, other, &Field::name);
    }
    if (match == fields.end()) return std::nullopt;
    return static_cast<size_t>(match - fields.begin());
  }

  // Any number of ops may share a constant, so each is looked at once.
  Attribute ConstantOf(Value value) {
    const Attribute held = specs_.ConstantOf(value);
    if (!held || (!held.is(AttrKind::kArray) && !HasOneElement(value.type()))) return {};
    const auto [entry, is_new] = overwritten_.try_emplace(value.id());
    if (is_new)
      entry->second = std::any_of(value.uses().begin(), value.uses().end(),
                                  [&](const Use& use) { return specs_.IsWrite(use); });
    return entry->second ? Attribute() : held;
  }

  void Set(std::string_view name, Attribute value) {
    attributes_ = attributes_.With(context_, name, value);
  }

  Attribute Convert(std::string_view name, Attribute value, AttrType type) const {
    try {
      return Coerce(context_, value, type);
    } catch (const Error& error) {
      throw Error(fmt::format("in {}, {}", name, error.diagnostics()[0].message));
    }
  }

  void DropIfGone(const AttributeSpec& old) {
    const Attribute value = op_.attribute(old.name);
    if (!value || to_.FindAttribute(old.name) != nullptr) return;
    Set(old.name, {});
    if (Counterpart(old.name, to_.attributes, from_.attributes) || to_.FindOperand(old.name))
      return;
    const bool is_default = old.fallback && Convert(old.name, value, old.type) ==
                                                ParseLiteral(context_, old.type, *old.fallback);
    if (!is_default && !old.is_hint && value != ResultDtype(old)) {
      throw Error(fmt::format("there is no equivalent of {}={}", old.name, ToString(value)));
    }
    changes_.push_back(fmt::format("dropped {}", old.name));
  }

  // What a dtype attribute must be if it only repeats the result's.
  Attribute ResultDtype(const AttributeSpec& attribute) const {
    if (attribute.type != AttrType::kDataType || op_.num_results() == 0) return {};
    return Attribute::Of(context_, op_.result(0).type().dtype());
  }

  void ConformAttribute(const AttributeSpec& wanted) {
    const std::string_view name = wanted.name;
    Attribute value = op_.attribute(name);
    if (const auto old = Counterpart(name, from_.attributes, to_.attributes); old && !value) {
      value = op_.attribute(from_.attributes[*old].name);
      if (value)
        changes_.push_back(fmt::format("renamed {} to {}", from_.attributes[*old].name, name));
    }
    if (const auto index = from_.FindOperand(name); index && !to_.FindOperand(name)) {
      value = ConstantOf(op_.operand(*index));
      if (!value) {
        throw Error(fmt::format("{} must be a constant, but is computed", name));
      }
      if (value.is_real() && wanted.type == AttrType::kIntArray) {
        value = Attribute::Array(context_, {&value, 1});
      }
      changes_.push_back(fmt::format("made {} an attribute", name));
      return Set(name, Convert(name, value, wanted.type));
    }
    if (!value) {
      if (wanted.optional) return;
      value = wanted.fallback ? ParseLiteral(context_, wanted.type, *wanted.fallback)
                              : ResultDtype(wanted);
      if (!value) throw Error(fmt::format("the attribute {} is needed, and has no default", name));
      changes_.push_back(fmt::format("added {}", name));
    }
    const Attribute converted = Convert(name, value, wanted.type);
    if (converted != value) changes_.push_back(fmt::format("made {} {}", name, Name(wanted.type)));
    Set(name, converted);
  }

  // Where an operand comes from: a value, a constant that is still to be made, or nothing.
  struct Source {
    Value value;
    Attribute constant;
  };

  Source FindOperand(const ValueSpec& wanted) {
    const std::string_view name = wanted.name;
    if (const auto index = Counterpart(name, from_.operands, to_.operands)) {
      return {op_.operand(*index)};
    }
    if (const Value value = AcrossForwardOp(name)) {
      changes_.push_back(fmt::format("passed {}", name));
      return {value};
    }
    if (wanted.is_mutable_attribute()) {
      const AttrType type = wanted.kind == ValueKind::kInts ? AttrType::kIntArray : AttrType::kF64;
      Attribute constant = op_.attribute(name);
      if (!constant && wanted.fallback) constant = ParseLiteral(context_, type, *wanted.fallback);
      if (constant) {
        changes_.push_back(fmt::format("made {} an operand", name));
        return {.constant = Convert(name, constant, type)};
      }
    }
    if (!wanted.optional) throw Error(fmt::format("the operand {} is needed", name));
    changes_.push_back(fmt::format("added {}", name));
    return {};
  }

  // An old gradient reads the XShape of its forward op, and a new one that op's input.
  Value AcrossForwardOp(std::string_view name) const {
    const std::optional<size_t> input = from_.FindOperand("x");
    const std::optional<size_t> xshape = from_.FindOperand(kXShape);
    if (name == "x" && xshape) {
      const Operation* const forward = op_.operand(*xshape).defining_op();
      return forward != nullptr && forward->num_operands() > 0 ? forward->operand(0) : Value();
    }
    if (name != kXShape || !input) return {};
    const std::string_view forward_name = from_.name.substr(0, from_.name.rfind("_grad"));
    for (const Use& use : op_.operand(*input).uses()) {
      const Operation& user = *use.owner();
      const bool is_forward =
          user.name() == forward_name || user.name() == std::string(forward_name) + '_';
      if (is_forward && use.index() == 0 && user.num_results() == 2) return user.result(1);
    }
    return {};
  }

  void CheckDroppedValues() {
    for (size_t i = 0; i < from_.operands.size(); ++i) {
      const std::string_view name = from_.operands[i].name;
      const bool is_kept = Counterpart(name, to_.operands, from_.operands) ||
                           to_.FindAttribute(name) != nullptr || name == kXShape ||
                           (name == "x" && to_.FindOperand(kXShape));
      if (is_kept) continue;
      if (op_.operand(i))
        throw Error(fmt::format("there is no equivalent of the operand {}", name));
      changes_.push_back(fmt::format("dropped {}", name));
    }
    for (size_t i = 0; i < from_.results.size(); ++i) {
      const std::string_view name = from_.results[i].name;
      if (Counterpart(name, to_.results, from_.results)) continue;
      if (!op_.result(i).use_empty()) {
        throw Error(fmt::format("there is no equivalent of the result {}, which is used", name));
      }
      changes_.push_back(fmt::format("dropped {}", name));
    }
  }

  Type TypeOfNewResult(std::string_view name) {
    changes_.push_back(fmt::format("added {}", name));
    const Type input = op_.num_operands() > 0 ? op_.operand(0).type() : Type();
    if (name != kXShape || !input.is_shaped()) return {};
    std::vector<int64_t> dims = {0};
    dims.insert(dims.end(), input.dims().begin(), input.dims().end());
    return Type::Tensor(context_, input.dtype(), dims);
  }

  // These attributes hold a flag for each result. A new result takes the first one's.
  void RearrangeFlags(std::string_view name, std::span<const std::optional<size_t>> origins) {
    const Attribute old = op_.attribute(name);
    if (!old.is(AttrKind::kArray) || old.as_array().size() != op_.num_results()) return;
    if (old.as_array().empty()) return Set(name, {});
    std::vector<Attribute> flags;
    for (const std::optional<size_t> origin : origins) {
      flags.push_back(old.as_array()[origin.value_or(0)]);
    }
    Set(name, Attribute::Array(context_, flags));
  }

  Value Materialize(Builder& builder, const Source& source, std::string_view name) const {
    if (!source.constant) return source.value;
    if (source.constant.is(AttrKind::kIntArray)) {
      return MakeIntegers(builder, source.constant.as_int_array());
    }
    const int64_t dims[] = {1};
    const DataType dtype = op_.attribute(name).is_integer() ? DataType::kInt64 : DataType::kFloat32;
    return MakeScalar(builder, source.constant.as_double(), dtype, dims);
  }

  void Rebuild() {
    CheckDroppedValues();
    std::vector<Source> sources;
    for (const ValueSpec& wanted : to_.operands) sources.push_back(FindOperand(wanted));
    std::vector<std::optional<size_t>> origins;
    std::vector<Type> types;
    for (const ValueSpec& wanted : to_.results) {
      const auto origin =
          origins.emplace_back(Counterpart(wanted.name, from_.results, to_.results));
      types.push_back(origin ? op_.result(*origin).type() : TypeOfNewResult(wanted.name));
    }
    for (const std::string_view name : {"persistable", "stop_gradient"}) {
      RearrangeFlags(name, origins);
    }

    Builder builder = Builder::Before(op_);
    std::vector<Value> operands;
    for (size_t i = 0; i < sources.size(); ++i) {
      operands.push_back(Materialize(builder, sources[i], to_.operands[i].name));
    }
    const Operation* const rebuilt = builder.Create(op_.op_name(), operands, types, attributes_);
    for (size_t i = 0; i < origins.size(); ++i) {
      if (origins[i]) op_.result(*origins[i]).ReplaceAllUsesWith(rebuilt->result(i));
    }
    const std::vector<Value> before = op_.operands();
    op_.Erase();
    for (const Value value : before) EraseIfUnusedConstant(specs_, value);
  }

  Operation& op_;
  const ProgramSpecs& specs_;
  const OpSpec& from_;
  const OpSpec& to_;
  absl::flat_hash_map<uint32_t, bool>& overwritten_;
  Context& context_;
  AttributeSet attributes_;
  std::vector<std::string> changes_;
};

}  // namespace

void Conform(Rewriter& e, const OpSpec& from, const OpSpec& to,
             absl::flat_hash_map<uint32_t, bool>& overwritten) {
  const std::vector<std::string> changes = Conformer(e, from, to, overwritten).Run();
  if (!changes.empty()) e.Edited(fmt::format("{}", fmt::join(changes, ", ")));
}

}  // namespace pir::transform

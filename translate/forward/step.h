// The translation of one legacy op by its rule.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include <absl/container/inlined_vector.h>

#include "translate/forward/translator.h"

namespace pir::forward {

/// `Create` alone translates a regular op. A handler first supplies what the rule cannot.
class Step {
 public:
  Step(Translator& translator, const legacy::Op& op, Plan& plan)
      : translator_(translator), op_(op), plan_(plan) {}

  Translator& translator() const { return translator_; }
  const legacy::Op& op() const { return op_; }
  const OpSpec& spec() const { return *plan_.spec; }
  Context& context() const { return translator_.context(); }
  Builder& builder() const { return translator_.builder(); }
  Emitter& emit() const { return translator_.emit(); }

  /// The value of an input slot's only variable. Throws unless that is a dense tensor.
  Value Tensor(std::string_view slot) const;
  /// A vector of the values of `names`.
  Value Combine(std::span<const legacy::Name> names) const;
  /// Gives the variable of an output slot a further value.
  void Redefine(std::string_view slot, Value value) const {
    translator_.scope().Define(op_.OnlyOutput(slot), {value});
  }

  /// Slices out each input that is part of a vector, in the order of the slots.
  void SliceInputs() const;
  /// Reads the operands that remain by the rule, or those ahead of `name`.
  void ReadOperands(std::string_view name = {});
  /// The name of the next operand; empty after the last.
  std::string_view NextOperand() const;
  void AddOperand(Value value) { operands_.push_back(value); }
  void SetAttribute(std::string_view name, Attribute value) { given_.emplace_back(name, value); }
  /// Replaces the declared type of the first result.
  void SetResultType(Type type) { first_type_ = type; }

  /// Makes the op, with all that was not supplied read by the rule, and defines its outputs.
  Operation* Create();

 private:
  Value ReadOperand(OperandPlan& operand);
  Value ReadVariables(const ValueSpec& spec, std::span<const legacy::Name> names);
  Value ReadVariableAttribute(const ValueSpec& spec, const legacy::Attr& attr);
  const legacy::Attr* FindAttr(const AttributeSource& source) const;
  Attribute ReadAttribute(AttributeSource& source, const legacy::Attr* attr);
  AttributeSet ReadAttributes();
  OpName ChooseName() const;
  Type ResultType(const ValueSpec& spec, std::span<const legacy::Name> names) const;

  Translator& translator_;
  const legacy::Op& op_;
  Plan& plan_;
  absl::InlinedVector<Value, 8> operands_;
  absl::InlinedVector<std::pair<std::string_view, Attribute>, 2> given_;
  std::optional<Type> first_type_;
};

}  // namespace pir::forward

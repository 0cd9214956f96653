// Elementwise formulas, written as formulas. Each operation builds one op.
#pragma once

#include <string_view>

#include "transform/engine/algebra.h"

namespace pir::transform {

class Term {
 public:
  Term(Rewriter& e, Value value) : e_(&e), value_(value) {}

  Value value() const { return value_; }
  /// The op of that name on this term, or on both.
  Term Apply(std::string_view op) const { return {*e_, e_->Emit(op, {value_})}; }
  Term Apply(std::string_view op, Term other) const {
    return {*e_, e_->Emit(op, {value_, other.value_})};
  }
  Term Apply(std::string_view op, double number) const {
    return Apply(op, Term(*e_, e_->Number(number, Dtype(value_))));
  }
  /// 1 where the comparison `op` holds, and else 0, in this term's dtype.
  template <typename Other>
  Term Mask(std::string_view op, Other other) const {
    return Apply(op, other).As(Dtype(value_));
  }
  Term As(DataType dtype) const { return {*e_, e_->Cast(value_, dtype)}; }
  Term Affine(double factor, double bias) const { return {*e_, Scaled(*e_, value_, factor, bias)}; }
  Term Clip(double low, double high) const {
    const auto bound = [&](double number) { return e_->Scalar(number, DataType::kFloat32); };
    return {*e_, e_->Emit("clip", {value_, bound(low), bound(high)})};
  }

  // C++ leaves open which operand it computes first. So that every compiler builds the ops in one
  // order, at most one operand of an operator may build any.
  Term operator+(Term other) const { return Apply("add", other); }
  Term operator-(Term other) const { return Apply("subtract", other); }
  Term operator*(Term other) const { return Apply("multiply", other); }
  Term operator/(Term other) const { return Apply("divide", other); }
  Term operator+(double number) const { return Affine(1, number); }
  Term operator-(double number) const { return Affine(1, -number); }
  Term operator*(double number) const { return Affine(number, 0); }
  Term operator-() const { return Affine(-1, 0); }

 private:
  Rewriter* e_;
  Value value_;
};

/// Throws for complex numbers, on which no formula here holds.
Term Operand(Rewriter& e, std::string_view name);
inline double NumberOf(const Rewriter& e, std::string_view attribute) {
  return e.Get(attribute).as_double();
}

/// A lowering of an op on floats, from its operand `x`.
Pattern Formula(std::string_view name, Root root, std::string_view change,
                Term (*formula)(Rewriter& e, Term x));

Patterns ActivationLowerings();
Patterns FunctionLowerings();
Patterns OperatorLowerings();
Patterns ReductionLowerings();
Patterns ProductLowerings();

}  // namespace pir::transform

// Tensors and sizes as C++ expressions, so that a layer's lowering reads like its formula.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <absl/functional/function_ref.h>
#include <pirkit/ir/diagnostic.h>

#include "transform/engine/algebra.h"

namespace pir::transform::layers {

class Length;
using Lengths = std::vector<Length>;

/// A tensor of rank 1 or more. Arithmetic on constant vectors is done at once, and leaves no op.
/// Axes may count from the end.
class Term {
 public:
  Term(Rewriter& e, Value value) : e_(&e), value_(value) {}

  Rewriter& rewriter() const { return *e_; }
  Value value() const { return value_; }
  DataType dtype() const { return Dtype(value_); }
  int64_t rank() const { return Rank(value_); }
  Length Size(int64_t axis) const;
  Lengths Sizes() const;

  /// An op with this as its only operand.
  Term Apply(std::string_view op, Settings settings = {}) const;
  /// An elementwise op of two operands.
  Term With(std::string_view op, const Term& other) const;
  Term As(DataType dtype) const;
  Term Floor() const;
  /// 1 where it is less than `other`, and else 0.
  Term Below(const Term& other) const;
  Term AtLeast(const Term& least) const { return With("maximum", least); }
  Term AtMost(const Term& most) const { return With("minimum", most); }
  Term AtLeast(double least) const { return AtLeast(Like(least)); }
  Term AtMost(double most) const { return AtMost(Like(most)); }
  /// Constants, or a size, with its dtype.
  Term Like(double number) const;
  Term Like(const Length& length) const;

  /// `sum`, `mean`, `max` or `min` over one axis.
  Term Reduced(std::string_view op, int64_t axis, bool keeps_axis = false) const;
  Term Times(const Term& matrix, bool is_transposed = false) const;

  /// A size of 0 keeps that of the same axis, and one size may be -1.
  Term Reshape(const Lengths& sizes) const;
  /// Puts `sizes` in the place of one axis.
  Term Split(int64_t axis, const Lengths& sizes) const;
  /// A vector, shaped to lie along that axis of a tensor of rank `rank`.
  Term Along(int64_t axis, int64_t rank) const;
  Term Transpose(const Dims& order) const;
  Term Slice(int64_t axis, const Length& start, const Length& end) const;
  /// The slices at `places`, a vector of whole numbers of any dtype.
  Term Take(int64_t axis, const Term& places) const;
  /// With zeros.
  Term Pad(int64_t axis, int64_t before, int64_t after) const;

 private:
  Rewriter* e_;
  Value value_;
};
using Terms = std::vector<Term>;

inline Term operator+(const Term& x, const Term& y) { return x.With("add", y); }
inline Term operator-(const Term& x, const Term& y) { return x.With("subtract", y); }
inline Term operator*(const Term& x, const Term& y) { return x.With("multiply", y); }
inline Term operator/(const Term& x, const Term& y) { return x.With("divide", y); }
inline Term operator+(const Term& x, double y) { return y == 0 ? x : x + x.Like(y); }
inline Term operator-(const Term& x, double y) { return x + -y; }
inline Term operator*(const Term& x, double y) { return y == 1 ? x : x * x.Like(y); }
inline Term operator/(const Term& x, double y) { return y == 1 ? x : x / x.Like(y); }
inline Term operator-(double x, const Term& y) { return y.Like(x) - y; }

/// A size that is known now, or else computed at run time.
class Length {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): shapes are written as lists of numbers.
  Length(int64_t known) : known_(known) {}
  /// From a tensor of one element.
  explicit Length(const Term& size);

  bool is_known() const { return e_ == nullptr; }
  /// Throws if it is not known.
  int64_t known() const;
  bool Is(int64_t size) const { return is_known() && known_ == size; }
  /// A vector of one element.
  Term AsTerm(Rewriter& e, DataType dtype) const;

  friend Length operator+(const Length& x, const Length& y);
  friend Length operator-(const Length& x, const Length& y);
  friend Length operator*(const Length& x, const Length& y);
  /// Of sizes that are not negative, rounded down.
  friend Length operator/(const Length& x, const Length& y);

 private:
  Length Computed(std::string_view op, const Length& other) const;

  int64_t known_ = 0;
  Rewriter* e_ = nullptr;
  Value value_;
};

inline Term InputOf(Rewriter& e, std::string_view name) { return {e, e.Input(name)}; }
inline bool IsGiven(const Rewriter& e, std::string_view name) { return !!e.Optional(name).type(); }
/// The tensors in a list.
Terms ItemsOf(Rewriter& e, Value list);
/// The sizes in an operand that is a vector, or a list of tensors.
Lengths LengthsIn(Rewriter& e, std::string_view name);
std::vector<double> RealsOf(const Rewriter& e, std::string_view attribute);

Term Vector(Rewriter& e, const std::vector<double>& numbers, DataType dtype);
/// 0, 1 and so on, below `count`.
Term Counting(Rewriter& e, const Length& count, DataType dtype = DataType::kFloat32);
Term Concat(const Terms& parts, int64_t axis);

/// The two indices of each cell of a table, row by row.
struct Cells {
  Term row;
  Term column;
};
Cells CellsOf(Rewriter& e, const Length& rows, const Length& columns);

/// Runs `step` on `values` while `condition` holds. It gives the next condition and then the next
/// values, whose shapes must stay.
Terms Repeat(const Term& condition, const Terms& values,
             absl::FunctionRef<Terms(const Terms&)> step);

/// C++ leaves open which operand of a formula it computes first. This puts the ops that `build`
/// makes in the order of their operands, so that every compiler gives the same model.
Results InFixedOrder(Rewriter& e, absl::FunctionRef<Results(Rewriter&)> build);

}  // namespace pir::transform::layers

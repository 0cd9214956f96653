// One op as a type rule sees it. The accessors throw, so that a rule reads as plain arithmetic:
// `Undecided` if the op does not say enough, and `Contradiction` if it cannot run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/base/dtypes.h"
#include "ir/spec/op_view.h"
#include "semantics/types/facts.h"
#include "semantics/types/size.h"

namespace pir::semantics {

struct Undecided {};

struct Contradiction {
  std::string_view rule;
  std::string message;
};

[[noreturn]] void Fail(std::string_view rule, std::string message);

/// What is known of a tensor's type.
struct TensorType {
  DataType dtype = DataType::kUndefined;
  std::optional<Sizes> shape = {};
};

/// What a rule has found out about one result.
struct ResultType : TensorType {
  /// Set if the result is a vector.
  std::optional<std::vector<TensorType>> list = {};
  std::optional<Elements> elements = {};
  /// Set if the result must have exactly this type.
  Type exact = {};
};

/// Whether `type` is a dense tensor or SelectedRows of a rank that inference follows.
bool IsTensor(Type type);
/// Nothing is known of a type that is no tensor.
TensorType TensorTypeOf(Type type);

/// The value of `size`, which the rule cannot do without.
int64_t Known(Size size);
/// The dimension that `axis` names among `rank`, counting from the end if it is negative.
size_t Axis(Size axis, size_t rank);
/// Requires that `list` has one of `lengths`.
void RequireLength(std::string_view name, const Sizes& list, std::initializer_list<size_t> lengths);
/// Requires that each of `list` is at least `least`.
void RequireAtLeast(std::string_view name, const Sizes& list, int64_t least);
/// The shape to which both broadcast.
Sizes Broadcast(const Sizes& a, const Sizes& b);
/// The element type of an op that needs `a` and `b` alike; undefined if Paddle promotes one.
DataType CommonType(DataType a, DataType b);

/// An operand's type, and its elements if they are known and few.
struct KnownOperand {
  Type type = {};
  std::optional<std::span<const double>> elements = {};
};

/// All that a type rule may know of an op, which need not exist yet.
struct Description {
  OpView view;
  std::span<const KnownOperand> operands;
  /// The result types, if the op exists. They settle only what Paddle leaves to the declaration.
  std::optional<std::span<const Type>> declared = {};
  /// Bounds the work for a whole program. Without it, lists of any length are read.
  Facts* facts = nullptr;
};

class Query : public OpView {
 public:
  Query(const Description& op, std::vector<ResultType>& results)
      : OpView(op.view), op_(op), results_(results) {}

  /// The words after the rule's name in the YAML.
  std::span<const std::string_view> arguments() const { return spec().type_rule.arguments; }
  size_t num_operands() const { return op_.operands.size(); }
  size_t num_results() const { return results_.size(); }

  // Operands, by position.

  size_t Operand(std::string_view name) const;
  /// Null if the operand is absent.
  Type TypeOf(size_t operand) const;
  DataType Dtype(size_t operand) const { return TypeOf(operand).dtype(); }
  Sizes Shape(size_t operand) const;
  /// Requires a rank from `least` to `most`.
  Sizes Shape(size_t operand, size_t least, size_t most = kMaxLength) const;
  /// The shape of an operand that must hold integers.
  Sizes Indices(size_t operand, size_t least = 0, size_t most = kMaxLength) const;
  /// The tensors of a vector that is not empty. Each has a shape.
  std::vector<TensorType> List(size_t operand) const;
  /// Nothing unless their number is known and small.
  std::optional<Elements> ElementsOf(size_t operand) const;
  /// "x [2, 3]", for messages.
  std::string Describe(size_t operand) const;

  // Settings, by name. One may be an attribute in one release and an operand in another.

  using OpView::Has;
  bool Has(std::string_view name) const;
  /// The first of `names` that the op has.
  std::string_view OneOf(std::initializer_list<std::string_view> names) const;
  Elements Reals(std::string_view name) const;
  Sizes Ints(std::string_view name) const;
  /// Unknown unless the setting is one known number.
  double Real(std::string_view name) const;
  Size Int(std::string_view name) const { return Size::OfReal(Real(name)); }

  // Results. The first starts with the element type of the first operand.

  ResultType& result(size_t index = 0);
  /// Null if the op does not exist yet.
  Type Declared(size_t index) const;
  /// How many tensors a result holds: as declared, which `count` must not contradict.
  size_t ListLength(size_t index, Size count) const;
  /// Gives a result `shape`, and the first result's element type.
  void Set(size_t index, Sizes shape);
  void Set(Sizes shape) { Set(0, std::move(shape)); }
  /// Makes a result a vector of tensors with the first result's element type.
  void SetList(size_t index, std::vector<Sizes> shapes);
  /// Gives a result the type of an operand, be it a tensor or a vector.
  void SetLike(size_t index, size_t operand);

 private:
  std::vector<TensorType> Tensors(Type vector) const;
  bool MayRead(Type vector) const;
  std::optional<Elements> FindReals(std::string_view name) const;

  const Description& op_;
  std::vector<ResultType>& results_;
};

}  // namespace pir::semantics

// One op as a rule family sees it. The accessors throw, so that a family reads as plain arithmetic:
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

#include <pirkit/ir/operation.h>

#include "analysis/shapes/facts.h"
#include "analysis/shapes/size.h"
#include "ir/spec/op_spec.h"

namespace pir::shapes {

struct Undecided {};

struct Contradiction {
  std::string_view rule;
  std::string message;
};

[[noreturn]] void Fail(std::string_view rule, std::string message);

/// What is known of a tensor's type.
struct Tensor {
  DataType dtype = DataType::kUndefined;
  std::optional<Sizes> shape = {};
};

/// What a family has found out about one result.
struct Result : Tensor {
  /// Set if the result is a vector.
  std::optional<std::vector<Tensor>> list = {};
  std::optional<Elements> elements = {};
  /// Set if the result must have exactly this type.
  Type exact = {};
};

bool IsInteger(DataType dtype);
bool IsFloat(DataType dtype);
bool IsComplex(DataType dtype);
/// Whether `type` is a dense tensor or SelectedRows of a rank that inference follows.
bool IsTensor(Type type);
/// Nothing is known of a type that is no tensor.
Tensor TensorOf(Type type);

/// The value of `size`, which the family cannot do without.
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

class Site {
 public:
  Site(const Operation& op, const OpSpec& spec, std::span<const std::string_view> arguments,
       Facts& facts, std::vector<Result>& results)
      : op_(op), spec_(spec), arguments_(arguments), facts_(facts), results_(results) {}

  const Operation& op() const { return op_; }
  const OpSpec& spec() const { return spec_; }
  /// The words after the family's name in the YAML.
  std::span<const std::string_view> arguments() const { return arguments_; }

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
  std::vector<Tensor> List(size_t operand) const;
  /// Nothing unless their number is known and small.
  std::optional<Elements> ElementsOf(size_t operand) const;
  std::optional<Elements> ElementsOf(Value value) const;
  /// "x [2, 3]", for messages.
  std::string Describe(size_t operand) const;

  // Settings, by name. One may be an attribute in one release and an operand in another.

  bool Has(std::string_view name) const;
  /// The first of `names` that the op has.
  std::string_view OneOf(std::initializer_list<std::string_view> names) const;
  Elements Reals(std::string_view name) const;
  Sizes Ints(std::string_view name) const;
  /// Unknown unless the setting is one known number.
  double Real(std::string_view name) const;
  Size Int(std::string_view name) const { return Size::OfReal(Real(name)); }
  /// False if absent.
  bool Flag(std::string_view name) const;
  /// Empty if absent.
  std::string_view Text(std::string_view name) const;
  /// Where `data_format` puts the channels of a tensor of `rank`, which is at least 2.
  size_t ChannelAxis(size_t rank) const;

  // Results. The first starts with the element type of the first operand.

  Result& result(size_t index = 0);
  /// How many tensors a result is declared to hold.
  size_t DeclaredLength(size_t index) const;
  /// Gives a result `shape`, and the first result's element type.
  void Set(size_t index, Sizes shape);
  void Set(Sizes shape) { Set(0, std::move(shape)); }
  /// Makes a result a vector of tensors with the first result's element type.
  void SetList(size_t index, std::vector<Sizes> shapes);
  /// Gives a result the type of an operand, be it a tensor or a vector.
  void SetLike(size_t index, size_t operand);

 private:
  std::vector<Tensor> Tensors(Type vector) const;
  std::optional<Elements> FindReals(std::string_view name) const;

  const Operation& op_;
  const OpSpec& spec_;
  std::span<const std::string_view> arguments_;
  Facts& facts_;
  std::vector<Result>& results_;
};

}  // namespace pir::shapes

// One op as a kernel sees it. Whatever is wrong with it is thrown as an `Error`, to which the
// interpreter adds the op's name.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <span>
#include <string_view>
#include <vector>

#include "ir/base/dtypes.h"
#include "ir/spec/op_view.h"
#include "semantics/tensor/memory.h"
#include "semantics/types/query.h"

namespace pir::semantics {

/// What a value holds while a program runs: a tensor, a vector or a tensor array, or nothing.
struct Datum {
  Tensor tensor = {};
  std::optional<std::vector<Tensor>> items = {};

  explicit operator bool() const { return tensor || items; }
};

/// What lasts from one op to the next.
struct Machine {
  Memory memory;
  std::mt19937_64 random;
  int threads = 1;
};

/// Names an operand: by its name in the spec, or by its position.
class Field {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Field(const char* name) : name_(name) {}
  Field(std::string_view name) : name_(name) {}
  Field(int position) : position_(position) {}
  Field(size_t position) : position_(position) {}
  // NOLINTEND(google-explicit-constructor)

  std::string_view name() const { return name_; }
  std::optional<size_t> In(const OpSpec& spec) const {
    return name_.empty() ? position_ : spec.FindOperand(name_);
  }

 private:
  std::string_view name_;
  size_t position_ = 0;
};

/// Its attributes include the spec's defaults. The op's type rule has accepted its operands.
class Call : public OpView, public Memory {
 public:
  struct Result {
    /// What the type rule gives.
    const ResultType* inferred;
    Type declared;
    bool is_used;
    Datum datum = {};
  };

  Call(const OpView& view, Machine& machine, std::span<Datum* const> operands,
       std::span<Result> results)
      : OpView(view),
        Memory(machine.memory),
        machine_(machine),
        operands_(operands),
        results_(results) {}

  Machine& machine() const { return machine_; }

  // Operands.

  size_t num_operands() const { return operands_.size(); }
  using OpView::Has;
  /// Whether the op has this operand, or this attribute.
  bool Has(Field field) const;
  /// The first of `names` that the op has.
  std::string_view OneOf(std::initializer_list<std::string_view> names) const;
  const Tensor& Input(Field field = 0) const;
  /// The tensors of a vector or an array. Only a kernel whose spec writes it may change them.
  std::vector<Tensor>& Items(Field field = 0) const;
  const Datum& Any(Field field = 0) const;
  using Memory::As;
  template <typename T>
  Array<const T> As(Field field) const {
    return As<T>(Input(field));
  }

  // Settings, by name. One may be an attribute in one release and an operand in another.

  /// Its numbers as a list: int64, float64 or complex128 from an attribute, and else as they are.
  Tensor Setting(std::string_view name) const;
  Dims Ints(std::string_view name) const;
  std::vector<double> Reals(std::string_view name) const;
  /// These two need one number.
  int64_t Int(std::string_view name) const;
  double Real(std::string_view name) const;
  /// Of a dtype attribute, or of one that holds a dtype's number. Undefined if absent.
  DataType Dtype(std::string_view name) const;

  // Results. One that the op lacks in its release may be set all the same.

  size_t num_results() const { return results_.size(); }
  bool IsUsed(size_t index) const { return index < results_.size() && results_[index].is_used; }
  /// These two are the type rule's answer. Where it gives no dtype, it is the first result's, or
  /// else the first operand's.
  Dims ResultShape(size_t index = 0) const;
  DataType ResultDtype(size_t index = 0) const;
  /// For what Paddle leaves to the declaration, such as the length of a vector.
  Type Declared(size_t index) const {
    return index < results_.size() ? results_[index].declared : Type();
  }

  void Set(size_t index, Datum datum);
  void Set(size_t index, Tensor tensor) { Set(index, Datum{std::move(tensor)}); }
  void Set(size_t index, std::vector<Tensor> items) {
    Set(index, Datum{.items = std::move(items)});
  }
  /// Converts the elements to the result's dtype.
  template <typename T>
  void Set(size_t index, const Array<T>& array) {
    if (index < results_.size()) Set(index, Cast(array.tensor(), ResultDtype(index)));
  }
  template <typename Value>
  void Set(Value&& value) {
    Set(0, std::forward<Value>(value));
  }

 private:
  Datum* Find(Field field) const;
  [[noreturn]] void ThrowNot(Field field, std::string_view what) const;

  Machine& machine_;
  std::span<Datum* const> operands_;
  std::span<Result> results_;
};

/// The kinds of numbers for which a kernel has a meaning.
enum Numbers : uint8_t {
  kIntegers = 1,
  kFloats = 2,
  kComplexes = 4,
  kReals = kIntegers | kFloats,
  kAllNumbers = kReals | kComplexes
};

[[noreturn]] void ThrowWrongDtype(DataType dtype);

/// Calls `compute(T())` with the type in which `dtype` is computed: int64_t for bools and integers,
/// float up to float32, double, or Complex. Each kind compiles it again, so a kernel for which
/// speed does not matter simply computes in double.
template <Numbers kKinds, typename Compute>
void WithNumbers(DataType dtype, const Compute& compute) {
  if constexpr ((kKinds & kIntegers) != 0) {
    if (dtype == DataType::kBool || IsInteger(dtype)) return compute(int64_t{});
  }
  if constexpr ((kKinds & kFloats) != 0) {
    if (dtype == DataType::kFloat64) return compute(double{});
    if (IsFloat(dtype)) return compute(float{});
  }
  if constexpr ((kKinds & kComplexes) != 0) {
    if (IsComplex(dtype)) return compute(Complex{});
  }
  ThrowWrongDtype(dtype);
}

}  // namespace pir::semantics

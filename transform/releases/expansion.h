// What a rewrite builds its ops with.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <pirkit/ir/builder.h>

#include "ir/spec/op_spec.h"

namespace pir::transform {

/// The ops that a rewrite made.
struct Parts {
  /// Of the program's own release, and so still to be moved.
  std::vector<Operation*> pending;
  /// Of the target already.
  std::vector<Operation*> finished;
  /// What stands for each result of the old op, or null.
  std::vector<Value> results;
};

/// Reads one op by the names of its spec, and inserts ops ahead of it. Op names lack "pd_op.".
/// Readers throw if the op lacks what its spec promises.
class Expansion {
 public:
  using Attributes = std::initializer_list<std::pair<std::string_view, Attribute>>;

  Expansion(Operation& op, Release source, Release target, const SpecTable& specs);

  Context& context() const { return op_.context(); }
  const Operation& op() const { return op_; }
  const OpSpec& spec() const { return spec_; }
  /// The release that is to run the result.
  Release target() const { return target_; }
  /// The spec of an op, named with its dialect, or null.
  const OpSpec* Find(std::string_view name) const { return specs_.Find(name, source_); }
  /// Without the dialect, and without the mark of an in-place form.
  std::string_view plain_name() const;
  /// A dense tensor.
  Value Input(std::string_view name) const;
  /// Of any type, or null.
  Value Optional(std::string_view name) const;
  /// The op's attribute, or the spec's default.
  Attribute Get(std::string_view name) const;
  std::vector<int64_t> GetIntegers(std::string_view name) const;
  Type ResultType(size_t index = 0) const { return op_.result(index).type(); }

  /// Attributes are coerced to the spec's types. The rest come from `inherited` or its defaults.
  Operation* EmitOp(std::string_view name, std::span<const Value> operands,
                    std::span<const Type> types, Attributes attributes,
                    AttributeSet inherited = {});
  Value Emit(std::string_view name, std::initializer_list<Value> operands, Type type,
             Attributes attributes = {}, AttributeSet inherited = {}) {
    return EmitOp(name, operands, {&type, 1}, attributes, inherited)->result(0);
  }
  /// The plain form of the op once more, with its operands as they are now.
  std::vector<Value> Again() { return Again(op_.result_types()); }
  std::vector<Value> Again(std::span<const Type> types);
  /// The same op under the name that the target has for it.
  std::vector<Value> RenameTo(std::string_view name);

  /// An elementwise op. Its type is that of the operands broadcast, with `dtype` if one is given.
  Value Map(std::string_view name, std::initializer_list<Value> operands,
            DataType dtype = DataType::kUndefined);
  /// `sum`, `mean`, `max` or `min`. No axes stand for all.
  Value Reduce(std::string_view name, Value x, std::span<const int64_t> axes, bool keepdim);
  Value Cast(Value x, DataType dtype);
  /// A tensor of rank 0.
  Value Number(double number, DataType dtype);
  /// A constant for a mutable attribute.
  Value Scalar(double number, DataType dtype);
  Value List(std::span<const Value> values);
  std::vector<Value> Items(Value list);
  Value Integers(std::span<const int64_t> integers);
  Value FullLike(Value x, double number, DataType dtype);

  Type WithDtype(Type type, DataType dtype) const;
  Type Reduced(Type type, std::span<const int64_t> axes, bool keepdim) const;

  /// Gives the ops made from now on this `struct_name`, which Paddle keeps and never reads.
  /// Returns the one before.
  Attribute Mark(Attribute mark) { return std::exchange(mark_, mark); }

  /// These two change the op itself.
  void SetOperand(std::string_view name, Value value);
  void Set(std::string_view name, Attribute value);
  bool is_edited() const { return is_edited_; }
  /// Says on which inputs the op's results will differ.
  void Warn(std::string cause) { warning_ = std::move(cause); }
  const std::string& warning() const { return warning_; }

  /// Puts `results` in the place of the op's, and erases it.
  Parts Commit(std::span<const Value> results);
  /// Erases the constants that the op no longer reads. It comes last.
  void Tidy();
  /// Erases what was made.
  void Abandon();

 private:
  Operation* Create(const OpSpec& spec, std::span<const Value> operands,
                    std::span<const Type> types, Attributes attributes, AttributeSet inherited);
  const OpSpec& Need(std::string_view name, Release release) const;

  Operation& op_;
  const Operation* const before_;
  Release source_;
  Release target_;
  const SpecTable& specs_;
  const OpSpec& spec_;
  Builder builder_;
  Parts parts_;
  std::vector<Value> replaced_;
  Attribute mark_ = op_.attribute("struct_name");
  bool is_edited_ = false;
  std::string warning_;
};

}  // namespace pir::transform

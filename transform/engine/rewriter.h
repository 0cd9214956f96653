// What a pattern reads its op with, and builds new ones with.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>
#include <pirkit/ir/builder.h>

#include "semantics/types/apply.h"
#include "transform/engine/constants.h"
#include "transform/engine/pattern.h"
#include "transform/engine/ranges.h"

namespace pir::transform {

using Dims = std::vector<int64_t>;

/// An attribute's value, which takes the type that the spec gives it.
using Setting = std::variant<Attribute, bool, int64_t, double, std::string_view, DataType, Dims>;
using Settings = std::initializer_list<std::pair<std::string_view, Setting>>;

/// Reads one op by the names of its spec, and inserts ops ahead of it. Op names lack "pd_op.".
/// Readers throw if the op lacks what its spec promises.
class Rewriter {
 public:
  Rewriter(Operation& op, const Goal& goal, const ProgramSpecs& specs, const Ranges& ranges)
      : op_(op), goal_(goal), specs_(specs), ranges_(ranges), builder_(Builder::Before(op)) {}

  Context& context() const { return op_.context(); }
  Operation& op() const { return op_; }
  const OpSpec& spec() const;
  const ProgramSpecs& specs() const { return specs_; }
  const Ranges& ranges() const { return ranges_; }
  const Goal& goal() const { return goal_; }
  /// The release that is to run the result.
  Release target() const { return goal_.target; }

  /// A dense tensor.
  Value Input(std::string_view name) const;
  /// Of any type, or null.
  Value Optional(std::string_view name) const;
  /// The op's attribute, or the spec's default.
  Attribute Get(std::string_view name) const;
  Dims GetIntegers(std::string_view name) const;
  Type ResultType(size_t index = 0) const { return op_.result(index).type(); }
  std::optional<std::vector<double>> NumbersIn(Value value) const {
    return transform::NumbersIn(specs_, value);
  }
  /// The same for a constant of one element.
  std::optional<double> NumberIn(Value value) const;

  /// A new op, whose result types its type rule gives. Other attributes take their defaults.
  Results EmitAll(std::string_view name, const Results& operands, Settings settings = {});
  Value Emit(std::string_view name, const Results& operands, Settings settings = {}) {
    return EmitAll(name, operands, settings).at(0);
  }
  /// Likewise, with the op's attributes. It has `types` if they are given, and else the op's own
  /// where its type rule says nothing.
  Results Variant(std::string_view name, const Results& operands, Settings settings = {},
                  std::vector<Type> types = {});
  /// The plain form of the op once more, with the same result types unless others are given.
  Results Again(const Results& operands, Settings settings = {}) {
    return Variant(spec().short_name(), operands, settings, op_.result_types());
  }
  Results Again() { return Again(op_.operands()); }
  /// The same op under the name that the target has for it.
  Results RenameTo(std::string_view name);

  Value Cast(Value x, DataType dtype) {
    return x.type().dtype() == dtype ? x : Emit("cast", {x}, {{"dtype", dtype}});
  }
  /// A tensor of rank 0.
  Value Number(double number, DataType dtype);
  /// Constants for a mutable attribute.
  Value Scalar(double number, DataType dtype) {
    return Built(MakeScalar(builder_, number, dtype, Dims{1}));
  }
  Value Integers(const Dims& integers) { return Built(MakeIntegers(builder_, integers)); }
  Value List(const Results& values);
  Results Items(Value list);

  /// Gives the ops made from now on this `struct_name`, which Paddle keeps and never reads.
  /// Returns the one before.
  Attribute Mark(Attribute mark) { return std::exchange(mark_, mark); }

  // These change the op itself.
  void SetOperand(size_t index, Value value);
  void SetOperand(std::string_view name, Value value);
  void Set(std::string_view name, const Setting& value);
  /// Replaces it by one with another full name and operands, and all else the same.
  Operation* Become(std::string_view name, const Results& operands);
  /// Hands the readers of a result what `wrap` builds after the op.
  void Wrap(Value result, absl::FunctionRef<Value()> wrap);
  /// Says that it was changed in another way, and perhaps how.
  void Edited(std::string note = {});
  /// Says on which inputs its results will differ.
  void Warn(std::string cause) { warning_ = std::move(cause); }

 private:
  friend class Driver;
  friend class Search;

  const OpSpec& Need(std::string_view name, Release release) const;
  AttributeSet AttributesFor(const OpSpec& spec, Settings settings, AttributeSet inherited) const;
  std::vector<semantics::ResultType> Infer(const OpSpec& spec, const Results& operands,
                                           AttributeSet attributes);
  Results Create(const OpSpec& spec, const Results& operands, AttributeSet attributes,
                 std::vector<Type> types, bool is_variant);
  Value Built(Value value) { return built_.emplace_back(value.defining_op())->result(0); }

  /// Puts `results` in the place of the op's, and returns what stands for each.
  Results HandOver(Results results);
  /// Likewise, and erases the op.
  Results Replace(Results results);
  /// Those that the op no longer reads.
  void EraseUnusedConstants();
  /// Erases what was built.
  void Abandon();

  Operation& op_;
  const Goal& goal_;
  const ProgramSpecs& specs_;
  const Ranges& ranges_;
  Builder builder_;
  std::vector<Operation*> built_;
  const Operation* finished_ = nullptr;
  /// The known elements of new values, by their number.
  absl::flat_hash_map<uint32_t, std::vector<double>> elements_;
  Results dropped_;
  Attribute mark_ = op_.attribute("struct_name");
  bool is_edited_ = false;
  bool is_after_ = false;
  std::string note_;
  std::string warning_;
};

}  // namespace pir::transform

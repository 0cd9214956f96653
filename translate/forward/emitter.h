// The ops that translation adds around a legacy op's own: constants, reshapes and the like.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <pirkit/ir/builder.h>
#include <pirkit/ir/spec_table.h>

namespace pir::forward {

using Dims = std::span<const int64_t>;

/// Paddle makes these ops with its builder, which infers their types and marks every result
/// `stop_gradient`. Each function adds its ops at `builder`, and gives the last one's result.
class Emitter {
 public:
  using Attributes = std::initializer_list<std::pair<std::string_view, Attribute>>;

  Emitter(Context& context, const SpecTable& specs, Release release)
      : context_(context), specs_(specs), release_(release) {}

  Value Op(Builder& builder, std::string_view name, std::span<const Value> operands, Type type,
           Attributes attributes = {});
  Value Op(Builder& builder, std::string_view name, std::initializer_list<Value> operands,
           Type type, Attributes attributes = {}) {
    return Op(builder, name, std::span(operands), type, attributes);
  }

  /// The operand for a mutable attribute: `full` for a number, `full_int_array` for an IntArray.
  Value Constant(Builder& builder, Attribute value);
  Value Ints(Builder& builder, Dims values) {
    return Constant(builder, Attribute::IntArray(context_, values));
  }
  Value Zeros(Builder& builder, DataType dtype, Dims dims);
  Value Data(Builder& builder, std::string_view name, DataType dtype, Dims dims);
  Value CreateArray(Builder& builder, DataType dtype);
  Value Reshape(Builder& builder, Value x, Dims shape);
  /// For the ops that also gave the shape of `x` as a second result, until Paddle 3.
  Value WithXShape(Builder& builder, std::string_view name, Value x, Value argument, Dims result);

  bool Has(std::string_view op) const { return specs_.Find(op, release_) != nullptr; }
  bool HasXShape(std::string_view op) const;
  /// The type of every tensor array of `dtype`, whatever shape its variable declares.
  Type ArrayOf(DataType dtype) const {
    return Type::Shaped(context_, {.kind = TypeKind::kTensorArray, .dtype = dtype});
  }

 private:
  Operation* Create(Builder& builder, std::string_view name, std::span<const Value> operands,
                    std::span<const Type> types, Attributes attributes);
  Value Full(Builder& builder, DataType dtype, Dims dims, Attribute value);
  Value MakeConstant(Builder& builder, Attribute value);

  struct Made {
    OpName name;
    AttributeSet attributes;
    Type type;
  };

  Context& context_;
  const SpecTable& specs_;
  Release release_;
  /// By the id of the value. A model has thousands of constants, but few distinct ones.
  absl::flat_hash_map<uint32_t, Made> constants_;
};

}  // namespace pir::forward

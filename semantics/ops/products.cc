// Matrix products.
#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include "ir/base/strings.h"
#include "semantics/family.h"

namespace pir::semantics::products {
namespace {

Sizes MatrixProduct(const Query& op, size_t left, size_t right) {
  Sizes x = op.Shape(left, 1);
  Sizes y = op.Shape(right, 1);
  const bool x_is_vector = x.size() == 1;
  const bool y_is_vector = y.size() == 1;
  if (x_is_vector) {
    x.insert(x.begin(), 1);
  } else if (op.Flag("transpose_x")) {
    std::swap(x.back(), x[x.size() - 2]);
  }
  if (y_is_vector) {
    y.push_back(1);
  } else if (op.Flag("transpose_y") || op.Flag("transpose_weight")) {
    std::swap(y.back(), y[y.size() - 2]);
  }
  if (x.back() != y[y.size() - 2]) {
    Fail("V319",
         fmt::format("{} and {} cannot be multiplied: {} columns meet {} rows", op.Describe(left),
                     op.Describe(right), Str(x.back()), Str(y[y.size() - 2])));
  }
  Sizes shape = Broadcast(Part(x, 0, x.size() - 2), Part(y, 0, y.size() - 2));
  if (!x_is_vector) shape.push_back(x[x.size() - 2]);
  if (!y_is_vector) shape.push_back(y.back());
  return shape;
}

void Matmul(Query& op) {
  const size_t left = op.arguments().empty() ? 0 : op.Operand(op.arguments()[0]);
  const DataType dtype = op.Dtype(left);
  // Paddle converts one of two unlike operands, and sums products of bytes in a wider type.
  op.result().dtype =
      dtype == op.Dtype(left + 1) && ByteSize(dtype) > 1 ? dtype : DataType::kUndefined;
  op.Set(MatrixProduct(op, left, left + 1));
}

// For an equation that spells out its result and each operand's axes.
void Einsum(Query& op) {
  constexpr size_t kLongest = 4 * kMaxLength;
  const std::string_view equation = op.Text("equation").substr(0, kLongest);
  const size_t arrow = equation.find("->");
  if (arrow == equation.npos || equation.size() == kLongest ||
      equation.find_first_of(". ") != equation.npos)
    return;
  const std::vector<std::string_view> terms = Split(equation.substr(0, arrow), ",");
  const std::vector<TensorType> operands = op.List(0);
  if (terms.size() != operands.size()) return;
  absl::flat_hash_map<char, Size> sizes;
  for (size_t i = 0; i < terms.size(); ++i) {
    const Sizes& shape = *operands[i].shape;
    if (shape.size() != terms[i].size()) {
      Fail("V310", fmt::format("the shape {} does not suit {}", Str(shape), Quote(terms[i])));
    }
    for (size_t j = 0; j < shape.size(); ++j) {
      Size& size = sizes.try_emplace(terms[i][j], 1).first->second;
      size = Broadcast({size}, {shape[j]})[0];
    }
  }
  Sizes shape;
  for (const char label : equation.substr(arrow + 2)) shape.push_back(sizes[label]);
  op.Set(shape);
}

constexpr TypeFunction kTypeRules[] = {
    {"matmul", Matmul},
    {"einsum", Einsum},
};

}  // namespace

Family GetFamily() { return {kTypeRules, {}}; }

}  // namespace pir::semantics::products

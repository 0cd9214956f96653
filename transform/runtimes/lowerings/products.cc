// Products of vectors, matrices and tensors, in terms of the plainest matmul.
#include <algorithm>
#include <numeric>
#include <string>

#include "transform/runtimes/lowerings.h"
#include "transform/runtimes/lowerings/term.h"

namespace pir::transform {
namespace products {
namespace {

Value WithAxes(Rewriter& e, Value x, const Dims& axes) {
  return axes.empty() ? x : e.Emit("unsqueeze", {x, e.Integers(axes)});
}

Value WithoutAxes(Rewriter& e, Value x, const Dims& axes) {
  return axes.empty() ? x : e.Emit("squeeze", {x, e.Integers(axes)});
}

Value Permuted(Rewriter& e, Value x, const Dims& order) {
  return std::ranges::is_sorted(order) ? x : e.Emit("transpose", {x}, {{"perm", order}});
}

Value Matmul(Rewriter& e, Value x, Value y) { return e.Emit("matmul", {x, y}); }

// Matrices on both sides, and no flags.
Results PlainMatmul(Rewriter& e) {
  if (Dtype(e.Input("x")) != Dtype(e.Input("y"))) return {};
  const auto matrix = [&](std::string_view name, std::string_view flag, int64_t new_axis) {
    const Value operand = e.Input(name);
    if (Rank(operand) == 0) throw Error("it has rank 0");
    if (Rank(operand) == 1) return WithAxes(e, operand, {new_axis});
    Dims order(Rank(operand));
    std::iota(order.begin(), order.end(), 0);
    if (e.Get(flag).as_bool()) std::swap(order.back(), order[order.size() - 2]);
    return Permuted(e, operand, order);
  };
  const Value product =
      e.Emit("matmul", {matrix("x", "transpose_x", 0), matrix("y", "transpose_y", 1)});
  Dims added;
  if (Rank(e.Input("x")) == 1) added.push_back(Rank(product) - 2);
  if (Rank(e.Input("y")) == 1) added.push_back(Rank(product) - 1);
  return {WithoutAxes(e, product, added)};
}

// Each operand gains the other's leading sizes, by adding zeros of that shape.
Results MatmulOfLikeStacks(Rewriter& e) {
  const Value x = e.Input("x");
  const Value y = e.Input("y");
  if (!IsObstacle(e, "form=stretched-stacks")) return {};
  const auto stretched = [&](Value own, Value other) {
    const Value corner =
        e.Emit("slice", {other, e.Integers({0, 0}), e.Integers({1, 1})},
               {{"axes", Dims{Rank(other) - 2, Rank(other) - 1}}, {"infer_flags", Dims{1, 1}}});
    return e.Emit("add", {own, FullLike(e, corner, 0, Dtype(own))});
  };
  return e.Again({stretched(x, y), stretched(y, x)});
}

Results Addmm(Rewriter& e) {
  const Term product = Term(e, Matmul(e, e.Input("x"), e.Input("y"))) * NumberOf(e, "alpha");
  return {(product + Operand(e, "input") * NumberOf(e, "beta")).value()};
}

Results Chain(Rewriter& e) {
  const Results factors = e.Items(e.Optional("x"));
  Value product = factors.at(0);
  for (size_t i = 1; i < factors.size(); ++i) product = Matmul(e, product, factors[i]);
  return {product};
}

Value Merged(Rewriter& e, Value x, int64_t first, int64_t last) {
  return first == last ? x : e.Emit("flatten", {x}, {{"start_axis", first}, {"stop_axis", last}});
}

Results FlatMatmul(Rewriter& e) {
  const Value x = e.Input("x");
  const Value y = e.Input("y");
  const int64_t inner = e.Get("y_num_col_dims").as_int();
  if (inner != Rank(y) - 1) return {};
  return {e.Emit("matmul", {Merged(e, x, e.Get("x_num_col_dims").as_int(), Rank(x) - 1),
                            Merged(e, y, 0, inner - 1)})};
}

Results Cross(Rewriter& e) {
  constexpr int64_t kFirstOfThree = 9;
  const Value x = e.Input("x");
  const auto dims = x.type().dims();
  const int64_t given = e.Get("axis").as_int();
  const auto axis = static_cast<int64_t>(
      AxisOf(x, given == kFirstOfThree ? std::ranges::find(dims, 3) - dims.begin() : given));
  const auto turned = [&](Value vectors, int64_t shift) {
    return e.Emit("roll", {vectors, e.Integers({shift})}, {{"axis", Dims{axis}}});
  };
  const Value first = e.Emit("multiply", {x, turned(e.Input("y"), -1)});
  const Value second = e.Emit("multiply", {turned(x, -1), e.Input("y")});
  return {turned(e.Emit("subtract", {first, second}), -1)};
}

// A tensor of an einsum, with a letter for each axis.
struct Labelled {
  Value value;
  std::string labels;

  bool Has(char label) const { return labels.find(label) != std::string::npos; }
};

// The axes of "..." get digits, which count from the last.
std::string Spelt(std::string_view labels, int64_t rank) {
  std::string spelt(labels);
  if (const size_t dots = spelt.find("..."); dots != std::string::npos) {
    const int64_t count = std::max<int64_t>(rank - (std::ssize(spelt) - 3), 0);
    spelt.replace(dots, 3, std::string_view("876543210").substr(9 - std::min<int64_t>(count, 9)));
  }
  std::string sorted = spelt;
  std::ranges::sort(sorted);
  if (std::ssize(spelt) != rank || std::ranges::adjacent_find(sorted) != sorted.end())
    throw Error("it takes a diagonal");
  return spelt;
}

// With just the axes of `wanted`, in that order. Others are summed, and missing ones have size 1.
Value Arranged(Rewriter& e, Labelled tensor, const std::string& wanted) {
  Dims summed;
  for (size_t axis = tensor.labels.size(); axis-- > 0;) {
    if (wanted.find(tensor.labels[axis]) != std::string::npos) continue;
    summed.insert(summed.begin(), static_cast<int64_t>(axis));
    tensor.labels.erase(axis, 1);
  }
  if (!summed.empty()) tensor.value = Reduce(e, "sum", tensor.value, summed, false);
  Dims order;
  Dims missing;
  for (size_t axis = 0; axis < wanted.size(); ++axis) {
    const bool is_there = tensor.Has(wanted[axis]);
    (is_there ? order : missing)
        .push_back(static_cast<int64_t>(is_there ? tensor.labels.find(wanted[axis]) : axis));
  }
  return WithAxes(e, Permuted(e, tensor.value, order), missing);
}

// The labels that only one side has are broadcast, but for the last, which is a side of the matrix.
Labelled Contracted(Rewriter& e, const Labelled& x, const Labelled& y, const std::string& needed) {
  std::string stacks;
  std::string rows;
  std::string columns;
  std::string inner;
  const auto is_needed = [&](char label) { return needed.find(label) != std::string::npos; };
  for (const char label : x.labels) {
    if (is_needed(label)) (y.Has(label) ? stacks : rows) += label;
    if (!is_needed(label) && y.Has(label)) inner += label;
  }
  for (const char label : y.labels) {
    if (is_needed(label) && !x.Has(label)) columns += label;
  }
  if (inner.empty()) {
    const std::string all = stacks + rows + columns;
    return {e.Emit("multiply", {Arranged(e, x, all), Arranged(e, y, all)}), all};
  }
  for (const char label : inner) {
    if ((x.value.type().dims()[x.labels.find(label)] == 1) !=
        (y.value.type().dims()[y.labels.find(label)] == 1))
      throw Error("it broadcasts along a sum");
  }
  if (rows.empty()) rows = "<";
  if (columns.empty()) columns = ">";
  stacks += rows.substr(0, rows.size() - 1) + columns.substr(0, columns.size() - 1);
  const int64_t first = std::ssize(stacks);
  const int64_t count = std::ssize(inner);
  const Value left =
      Merged(e, Arranged(e, x, stacks + rows.back() + inner), first + 1, first + count);
  const Value right =
      Merged(e, Arranged(e, y, stacks + inner + columns.back()), first, first + count - 1);
  Labelled product{Matmul(e, left, right), stacks + rows.back() + columns.back()};
  Dims added;
  if (rows == "<") added.push_back(first);
  if (columns == ">") added.push_back(first + 1);
  std::erase_if(product.labels, [](char label) { return label == '<' || label == '>'; });
  return {WithoutAxes(e, product.value, added), product.labels};
}

Results Einsum(Rewriter& e) {
  std::string equation(e.Get("equation").as_string());
  std::erase(equation, ' ');
  const size_t arrow = equation.find("->");
  if (arrow == std::string::npos) return {};
  const std::string result = Spelt(equation.substr(arrow + 2), std::ssize(e.ResultType().dims()));
  std::vector<Labelled> factors;
  size_t start = 0;
  for (const Value operand : e.Items(e.Optional("x"))) {
    if (start > arrow) return {};
    const size_t end = std::min(equation.find(',', start), arrow);
    factors.push_back({operand, Spelt(equation.substr(start, end - start), Rank(operand))});
    start = end + 1;
  }
  if (factors.empty()) return {};
  Labelled product = factors[0];
  for (size_t i = 1; i < factors.size(); ++i) {
    std::string needed = result;
    for (size_t later = i + 1; later < factors.size(); ++later) needed += factors[later].labels;
    product = Contracted(e, product, factors[i], needed);
  }
  return {Arranged(e, product, result)};
}

Patterns All() {
  constexpr std::string_view kAsMatmul = "rewritten with matmul";
  return {
      {"like-stacks", Refused("matmul"), "given stacks of one shape", MatmulOfLikeStacks},
      {"plain-matmul", Refused("matmul"), "rewritten for plain matrices", PlainMatmul},
      {"as-matmul", Refused("bmm mv"), kAsMatmul,
       [](Rewriter& e) { return e.EmitAll("matmul", e.op().operands()); }},
      {"scaled-matmul", Refused("legacy_matmul"), kAsMatmul,
       [](Rewriter& e) {
         const Value product = e.Variant("matmul", e.op().operands())[0];
         const double factor = NumberOf(e, "alpha");
         return Results{factor == 1 ? product : Scaled(e, product, factor)};
       }},
      {"addmm", Refused("addmm"), kAsMatmul, Addmm},
      {"matrix-chain", Refused("multi_dot"), kAsMatmul, Chain},
      {"flat-matmul", Refused("matmul_with_flatten"), kAsMatmul, FlatMatmul},
      {"einsum", Refused("einsum"), "rewritten as transpose, matmul and sum", Einsum},
      {"dot", Refused("dot"), "rewritten as multiply and sum",
       [](Rewriter& e) {
         const Value products = e.Emit("multiply", e.op().operands());
         return Results{
             e.Cast(Reduce(e, "sum", products, {Rank(products) - 1}, false), Dtype(products))};
       }},
      {"cross", Refused("cross"), "rewritten as roll and multiply", Cross},
      {"trace", Refused("trace"), "rewritten as diagonal and sum",
       [](Rewriter& e) {
         // With its axes the other way round, a release may take the other diagonal.
         const auto axis = [&](const char* name) {
           return AxisOf(e.Input("x"), e.Get(name).as_int());
         };
         if (e.Get("offset").as_int() != 0 && axis("axis1") > axis("axis2")) return Results();
         const Value diagonal = e.Variant("diagonal", {e.Input("x")})[0];
         return Results{
             e.Cast(Reduce(e, "sum", diagonal, {Rank(diagonal) - 1}, false), Dtype(diagonal))};
       }},
  };
}

}  // namespace
}  // namespace products

Patterns ProductLowerings() { return products::All(); }

}  // namespace pir::transform

// Sums of products, as an equation such as "bij,bjk->bik" spells them.
#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/strings.h"
#include "semantics/family.h"
#include "semantics/kernels/matrix.h"

namespace pir::semantics::einsum {
namespace {

// The axes for which "..." stands have the last few of these labels.
constexpr std::string_view kUnnamed = "0123456789";
constexpr std::string_view kEllipsis = "...";

// A label for each axis.
struct Equation {
  std::vector<std::string> operands;
  std::string result;
};

bool Holds(std::string_view labels, char label) {
  return labels.find(label) != std::string_view::npos;
}

std::string SpellOut(std::string_view term, size_t unnamed) {
  std::string labels(term);
  if (const size_t at = labels.find(kEllipsis); at != std::string::npos)
    labels.replace(at, kEllipsis.size(), kUnnamed.substr(kUnnamed.size() - unnamed));
  return labels;
}

// Nothing if the text is no equation for that many operands. The ranks are not checked.
std::optional<Equation> Parse(std::string_view text, const std::vector<size_t>& ranks) {
  const size_t arrow = text.find("->");
  if (arrow == std::string_view::npos || text.size() > 4 * kMaxLength ||
      text.find_first_of(kUnnamed) != std::string_view::npos)
    return std::nullopt;
  Equation equation;
  size_t most_unnamed = 0;
  std::string_view rest = text.substr(0, arrow);
  if (std::ranges::count(rest, ',') + 1 != std::ssize(ranks)) return std::nullopt;
  for (const size_t rank : ranks) {
    const std::string_view term = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(term.size() + 1, rest.size()));
    const size_t unnamed =
        std::min(rank - std::min(SpellOut(term, 0).size(), rank), kUnnamed.size());
    most_unnamed = std::max(most_unnamed, unnamed);
    equation.operands.push_back(SpellOut(term, unnamed));
  }
  equation.result = SpellOut(text.substr(arrow + 2), most_unnamed);
  const auto is_spelled = [](const std::string& labels) {
    return std::ranges::all_of(labels, [](unsigned char c) { return std::isalnum(c) != 0; });
  };
  if (!is_spelled(equation.result) || !std::ranges::all_of(equation.operands, is_spelled))
    return std::nullopt;
  return equation;
}

void Einsum(Query& op) {
  const std::vector<TensorType> operands = op.List(0);
  std::vector<size_t> ranks;
  for (const TensorType& operand : operands) ranks.push_back(operand.shape->size());
  const std::optional<Equation> equation = Parse(op.Text("equation"), ranks);
  if (!equation) return;
  std::array<std::optional<Size>, 256> sizes;
  for (size_t i = 0; i < operands.size(); ++i) {
    const Sizes& shape = *operands[i].shape;
    const std::string& labels = equation->operands[i];
    if (shape.size() != labels.size())
      Fail("V310", fmt::format("the shape {} does not suit {}", Str(shape), Quote(labels)));
    for (size_t j = 0; j < shape.size(); ++j) {
      std::optional<Size>& size = sizes[static_cast<unsigned char>(labels[j])];
      size = Broadcast({size.value_or(1)}, {shape[j]})[0];
    }
  }
  Sizes shape;
  for (const unsigned char label : equation->result) shape.push_back(sizes[label].value_or(Size()));
  op.Set(shape);
}

struct Term {
  Tensor tensor;
  std::string labels;
};

class Summer {
 public:
  Summer(const Call& op, const std::vector<Term>& terms) : op_(op) {
    sizes_.fill(1);
    for (const Term& term : terms) {
      for (size_t i = 0; i < term.labels.size(); ++i) {
        if (const int64_t size = term.tensor.shape()[i]; size != 1)
          sizes_[static_cast<unsigned char>(term.labels[i])] = size;
      }
    }
  }

  // The product of both, summed over the labels that are not `kept`.
  Term Contract(const Term& a, const Term& b, std::string_view kept) const {
    std::string batch;
    std::string rows;
    std::string inner;
    std::string columns;
    for (const char label : a.labels + b.labels) {
      std::string& role = !Holds(kept, label)       ? inner
                          : !Holds(b.labels, label) ? rows
                          : Holds(a.labels, label)  ? batch
                                                    : columns;
      if (!Holds(role, label)) role += label;
    }
    Term product{{}, batch + rows + columns};
    WithNumbers<kAllNumbers>(op_.ResultDtype(), [&]<typename T>(T) {
      product.tensor = MatrixProduct(op_, op_.As<T>(Matrices(a, batch, rows, inner)),
                                     op_.As<T>(Matrices(b, batch, inner, columns)))
                           .tensor();
    });
    product.tensor = product.tensor.Reshaped(ShapeOf(product.labels));
    return product;
  }

  // The same for one term.
  Term Sum(const Term& term, std::string_view kept) const {
    if (std::ranges::all_of(term.labels, [&](char label) { return Holds(kept, label); }))
      return term;
    return Contract(term, {op_.New<double>({}, 1).tensor(), ""}, kept);
  }

  // With an axis for each of `labels`. It takes the diagonal of axes with the same label, and
  // repeats itself along one that it lacks.
  Tensor Arranged(const Term& term, std::string_view labels) const {
    return op_.Strided(term.tensor, ShapeOf(labels),
                       StepsAlong(term.tensor.shape(), term.labels, labels));
  }

  // For `labels` of which some occur twice: the term on their diagonal, and 0 elsewhere.
  Tensor OnDiagonal(const Term& term, std::string_view labels) const {
    const Array<Complex> result = op_.New<Complex>(ShapeOf(labels));
    const Array<const Complex> values = op_.As<Complex>(Arranged(term, labels));
    ForEachPosition(result.shape(), [&](const Dims& at) {
      for (size_t i = 0; i < labels.size(); ++i) {
        if (at[i] != at[labels.find(labels[i])]) return;
      }
      result.at(at) = values.at(at);
    });
    return result.tensor();
  }

 private:
  Dims ShapeOf(std::string_view labels) const {
    Dims shape;
    for (const unsigned char label : labels) shape.push_back(sizes_[label]);
    return shape;
  }

  static Dims StepsAlong(const Dims& shape, std::string_view own, std::string_view labels) {
    const Dims strides = StridesOf(shape);
    Dims steps(labels.size(), 0);
    for (size_t i = 0; i < own.size(); ++i) {
      if (shape[i] != 1) steps[labels.find(own[i])] += strides[i];
    }
    return steps;
  }

  Tensor Matrices(const Term& term, const std::string& batch, const std::string& rows,
                  const std::string& columns) const {
    return Arranged(term, batch + rows + columns)
        .Reshaped({Count(ShapeOf(batch)), Count(ShapeOf(rows)), Count(ShapeOf(columns))});
  }

  const Call& op_;
  std::array<int64_t, 256> sizes_ = {};
};

void RunEinsum(Call& op) {
  const std::vector<Tensor>& operands = op.Items();
  std::vector<size_t> ranks;
  for (const Tensor& operand : operands) ranks.push_back(operand.shape().size());
  const std::optional<Equation> equation = Parse(op.Text("equation"), ranks);
  if (!equation)
    throw Error(fmt::format("{} is no equation for {} operands", Quote(op.Text("equation")),
                            operands.size()));
  const Dims shape = op.ResultShape();
  std::vector<Term> terms;
  for (size_t i = 0; i < operands.size(); ++i)
    terms.push_back({operands[i], equation->operands[i]});

  const Summer summer(op, terms);
  const std::string& result = equation->result;
  Term total = terms[0];
  for (size_t i = 1; i < terms.size(); ++i) {
    std::string kept = result;
    for (size_t later = i + 1; later < terms.size(); ++later) kept += terms[later].labels;
    total = summer.Contract(summer.Sum(total, kept + terms[i].labels),
                            summer.Sum(terms[i], kept + total.labels), kept);
  }
  total = summer.Sum(total, result);
  const bool repeats = std::ranges::any_of(
      result, [&](char label) { return std::ranges::count(result, label) > 1; });
  op.Set(op.Cast(repeats ? summer.OnDiagonal(total, result) : summer.Arranged(total, result),
                 op.ResultDtype())
             .Reshaped(shape));
  // The other results serve the gradient alone, but exports unpack them.
  for (const size_t i : {1, 2})
    op.Set(i, std::vector<Tensor>(op.Declared(i) ? op.Declared(i).elements().size() : 0));
}

constexpr TypeFunction kTypeRules[] = {{"einsum", Einsum}};
constexpr Kernel kKernels[] = {{"einsum", RunEinsum}};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::einsum

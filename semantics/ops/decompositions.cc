// QR, eigenvalues and singular values, and what follows from them: ranks and least squares.
#include <algorithm>
#include <cmath>

#include "semantics/family.h"
#include "semantics/kernels/bands.h"
#include "semantics/kernels/schur.h"

namespace pir::semantics::decompositions {
namespace {

using enum DataType;

// The shape of the first operand.
struct Stack {
  explicit Stack(const Query& op)
      : batch(op.Shape(0, 2)),
        rows(batch[batch.size() - 2]),
        columns(batch.back()),
        least(Min(rows, columns)) {
    batch = Part(batch, 0, batch.size() - 2);
  }

  Sizes Of(const Sizes& each) const { return Concat(batch, each); }

  Sizes batch;
  Size rows;
  Size columns;
  Size least;
};

void InferQr(Query& op) {
  const Stack x(op);
  const Size inner = op.Text("mode") == "complete" ? x.rows : x.least;
  if (op.Text("mode") != "r") op.Set(0, x.Of({x.rows, inner}));
  op.Set(1, x.Of({inner, x.columns}));
}

void InferSvd(Query& op) {
  const Stack x(op);
  const bool is_full = op.Flag("full_matrices");
  op.Set(0, x.Of({x.rows, is_full ? x.rows : x.least}));
  op.Set(1, x.Of({x.least}));
  op.Set(2, x.Of({is_full ? x.columns : x.least, x.columns}));
}

// Its other operands are tolerances, which broadcast with the batch.
void InferRank(Query& op) {
  op.result().dtype = op.Has(Quirk::kInt32Result) ? kInt32 : kInt64;
  Sizes shape = Stack(op).batch;
  for (size_t i = 1; i < op.num_operands(); ++i) {
    if (op.TypeOf(i)) shape = Broadcast(shape, op.Shape(i));
  }
  op.Set(shape);
}

// Makes `values` the `index`th of the lists in `all`.
template <typename T>
void StoreList(const Array<T>& all, int64_t index, const std::vector<T>& values) {
  for (int64_t i = 0; i < std::ssize(values); ++i) all[index * std::ssize(values) + i] = values[i];
}

void Qr(Call& op) {
  const Matrices x(op, op.Input());
  const bool has_q = op.Text("mode") != "r";
  const Matrices q(op, has_q ? op.ResultShape(0) : Dims{0, 0});
  const Matrices r(op, op.ResultShape(1));
  for (int64_t i = 0; i < std::max(x.count(), q.count()); ++i) {
    q.Store(i, FactorQr(op, x[i], q.columns()));
    r.Store(i, x[i]);
  }
  op.Set(0, has_q ? q.all() : q.all().Reshaped({0}));
  op.Set(1, r.all());
}

void SetEigenpairs(Call& op, absl::FunctionRef<Eigenpairs(const Dense&)> solve) {
  const Matrices x(op, op.Input());
  const Array<Complex> values = op.New<Complex>(op.ResultShape());
  for (int64_t i = 0; i < x.count(); ++i) {
    const Eigenpairs pairs = solve(x[i]);
    StoreList(values, i, pairs.values);
    x.Store(i, pairs.vectors);
  }
  op.Set(0, values);
  op.Set(1, x.all());
}

void Eig(Call& op) {
  SetEigenpairs(op, [&](const Dense& a) { return GeneralEigenpairs(op, a); });
}

// Paddle factors the transpose, which has the same values in another order.
void EigenValues(Call& op) {
  SetEigenpairs(op,
                [&](const Dense& a) { return GeneralEigenpairs(op, Conjugated(Adjoint(op, a))); });
}

void Eigh(Call& op) {
  const bool reads_upper = op.Text(op.OneOf({"UPLO", "uplo"})).starts_with('U');
  SetEigenpairs(op, [&](const Dense& a) {
    return HermitianEigenpairs(op, a, reads_upper ? Triangle::kUpper : Triangle::kLower);
  });
}

void SvdFactors(Call& op) {
  const Matrices x(op, op.Input());
  const Matrices u(op, op.ResultShape(0));
  const Array<double> values = op.New<double>(op.ResultShape(1));
  const Matrices vh(op, op.ResultShape(2));
  for (int64_t i = 0; i < x.count(); ++i) {
    const Svd svd = SingularValues(op, x[i], op.Flag("full_matrices"));
    u.Store(i, svd.u);
    StoreList(values, i, svd.values);
    vh.Store(i, Adjoint(op, svd.v));
  }
  op.Set(0, u.all());
  op.Set(1, values);
  op.Set(2, vh.all());
}

void SvdValues(Call& op) {
  const Matrices x(op, op.Input());
  const Array<double> values = op.New<double>(op.ResultShape());
  for (int64_t i = 0; i < x.count(); ++i) StoreList(values, i, SingularValues(op, x[i]).values);
  op.Set(values);
}

// Counts the singular values above an absolute tolerance, and above one relative to the largest.
void MatrixRank(Call& op) {
  const Array<int64_t> ranks = op.New<int64_t>(op.ResultShape());
  const Matrices x(op, op.Input(), ranks.shape());
  const auto for_each = [&](std::string_view name) {
    return op.As<double>(op.Broadcasted(
        op.attribute(name) ? op.Setting(name).Reshaped({}) : op.Input(name), ranks.shape()));
  };
  const auto absolute = for_each(op.OneOf({"tol", "atol_tensor", "atol"}));
  const double usual = EpsilonOf(op.Input().dtype()) * std::max(x.rows(), x.columns());
  const auto relative = op.Has("rtol") ? for_each("rtol") : Array<const double>();
  for (int64_t i = 0; i < x.count(); ++i) {
    std::vector<double> sizes;
    if (op.Flag("hermitian")) {
      RequireSameCount({x.rows()}, {x.columns()});
      for (const Complex value : HermitianEigenpairs(op, x[i], Triangle::kLower).values)
        sizes.push_back(std::abs(value));
    } else {
      sizes = SingularValues(op, x[i]).values;
    }
    const bool is_usual = op.Has("use_default_tol") ? op.Flag("use_default_tol") : absolute[i] == 0;
    const double fraction = op.Has("rtol") ? relative[i] : is_usual ? usual : 0;
    const double tolerance =
        std::max(is_usual && op.Has("tol") ? 0 : absolute[i], fraction * std::ranges::max(sizes));
    ranks[i] = std::ranges::count_if(sizes, [&](double size) { return size > tolerance; });
  }
  op.Set(ranks);
}

// The shortest of the best solutions. The driver says which of the other results have elements.
void LeastSquares(Call& op) {
  const std::string_view driver = op.Text("driver");
  const Matrices solutions(op, op.ResultShape());
  const Dims batch = Matrices::BatchOf(op.ResultShape());
  const Matrices a(op, op.Input("x"), batch);
  const Matrices b(op, op.Input("y"), batch);
  const auto lists_of = [&](int64_t length) {
    Dims shape = batch;
    shape.push_back(length);
    return op.New<double>(shape);
  };
  const Array<double> residuals = lists_of(b.columns());
  const Array<double> values = lists_of(std::min(a.rows(), a.columns()));
  const Array<int64_t> ranks = op.New<int64_t>(batch);
  const double cutoff = driver == "gels"       ? 0
                        : op.Real("rcond") < 0 ? EpsilonOf(op.ResultDtype())
                                               : op.Real("rcond");
  bool has_residuals = a.rows() > a.columns() && driver != "gelsy";
  for (int64_t i = 0; i < a.count(); ++i) {
    const Svd svd = SingularValues(op, a[i]);
    ranks[i] = std::ranges::count_if(svd.values,
                                     [&](double value) { return value > cutoff * svd.values[0]; });
    const Dense weights = Times(op, Adjoint(op, svd.u), b[i]);
    ForEachPosition(weights.shape(), [&](const Dims& at) {
      weights.at(at) *= at[0] < ranks[i] ? 1 / svd.values[at[0]] : 0;
    });
    solutions.Store(i, Times(op, svd.v, weights));
    const Dense reached = Times(op, a[i], solutions[i]);
    ForEachPosition(reached.shape(), [&](const Dims& at) {
      residuals[i * b.columns() + at[1]] += std::norm(reached.at(at) - b[i].at(at));
    });
    StoreList(values, i, svd.values);
    has_residuals = has_residuals && ranks[i] == a.columns();
  }
  op.Set(0, solutions.all());
  op.Set(1, has_residuals ? residuals : op.New<double>({0}));
  op.Set(2, driver != "gels" ? ranks : op.New<int64_t>({0}));
  op.Set(3, driver == "gelsd" || driver == "gelss" ? values : op.New<double>({0}));
}

constexpr TypeFunction kTypeRules[] = {
    {"matrix_rank", InferRank}, {"qr", InferQr}, {"svd", InferSvd}};

constexpr Kernel kKernels[] = {
    {"eig", Eig},
    {"eigvals", EigenValues},
    {"eigh eigvalsh", Eigh},
    {"lstsq", LeastSquares},
    {"matrix_rank matrix_rank_atol_rtol matrix_rank_tol", MatrixRank},
    {"qr", Qr},
    {"svd", SvdFactors},
    {"svdvals", SvdValues},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::decompositions

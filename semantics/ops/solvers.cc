// Linear systems, inverses, determinants and other functions of square matrices.
#include <algorithm>
#include <cmath>

#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/factors.h"

namespace pir::semantics::solvers {
namespace {

using enum Triangle;

// A right side that has the shape of x without its last axis is a batch of vectors.
void InferSolve(Query& op) {
  const Sizes x = op.Shape(0, 2);
  const Sizes y = op.Shape(1, 1);
  const Sizes batch = Part(x, 0, x.size() - 2);
  const Sizes rows = Part(x, 0, x.size() - 1);
  if (y.size() == 1 || std::ranges::equal(y, rows)) return op.Set(Concat(batch, Sizes{y.back()}));
  if (!Conflict(y, rows)) return;
  op.Set(Concat(Broadcast(batch, Part(y, 0, y.size() - 2)), Part(y, y.size() - 2)));
}

void InferLu(Query& op) {
  const Sizes x = op.Shape(0, 2);
  const Sizes batch = Part(x, 0, x.size() - 2);
  op.Set(0, x);
  op.Set(1, Concat(batch, Sizes{Min(x.back(), x[batch.size()])}));
  op.Set(2, batch.empty() && op.Has(Quirk::kStatusOfRankOne) ? Sizes{1} : batch);
}

// What is not asked for has no known shape.
void InferLuUnpack(Query& op) {
  const Sizes x = op.Shape(0, 2);
  const Sizes batch = Part(x, 0, x.size() - 2);
  const Size rows = x[batch.size()];
  const Size inner = Min(rows, x.back());
  if (op.Flag("unpack_pivots")) op.Set(0, Concat(batch, Sizes{rows, rows}));
  if (!op.Flag("unpack_ludata")) return;
  op.Set(1, Concat(batch, Sizes{rows, inner}));
  op.Set(2, Concat(batch, Sizes{inner, x.back()}));
}

void InferTrace(Query& op) {
  const Sizes x = op.Shape(0, 2);
  const size_t first = Axis(op.Int("axis1"), x.size());
  const size_t second = Axis(op.Int("axis2"), x.size());
  if (first == second) Fail("V315", "axis1 and axis2 name the same axis");
  Sizes shape;
  for (size_t i = 0; i < x.size(); ++i) {
    if (i != first && i != second) shape.push_back(x[i]);
  }
  op.Set(shape);
}

void SolveFactored(const Dense& lu, const Dims& pivots, const Dense& b) {
  for (int64_t i = 0; i < std::ssize(pivots); ++i) SwapRows(b, i, pivots[i]);
  Substitute(lu, kLower, b, true);
  Substitute(lu, kUpper, b);
}

// Replaces `b` by the solution, and `a` by its factors.
void SolveInPlace(const Dense& a, const Dense& b) {
  if (a.dim(0) != a.dim(1) || a.dim(0) != b.dim(0))
    throw Error("it needs square matrices, and right sides with as many rows");
  const Dims pivots = FactorLu(a);
  for (int64_t i = 0; i < a.dim(0); ++i) {
    if (a(i, i) == 0.0) throw Error("a matrix is singular");
  }
  SolveFactored(a, pivots, b);
}

Dense Inverted(const Call& op, const Dense& a) {
  const Dense inverse = Identity(op, a.dim(0), a.dim(0));
  SolveInPlace(a, inverse);
  return inverse;
}

// The first result holds what `change` makes of each matrix.
void MapMatrices(Call& op, absl::FunctionRef<Dense(const Dense&)> change) {
  const Matrices x(op, op.Input());
  if (x.rows() != x.columns()) throw Error("it needs square matrices");
  for (int64_t i = 0; i < x.count(); ++i) x.Store(i, change(x[i]));
  op.Set(x.all());
}

void Inverse(Call& op) {
  MapMatrices(op, [&](const Dense& a) { return Inverted(op, a); });
}

void MatrixPower(Call& op) {
  const int64_t exponent = op.Int("n");
  MapMatrices(op, [&](const Dense& a) {
    Dense square = exponent < 0 ? Inverted(op, a) : a;
    std::optional<Dense> power;
    for (int64_t rest = exponent; rest != 0; rest /= 2) {
      if (rest % 2 != 0) power = power ? Times(op, *power, square) : square;
      square = Times(op, square, square);
    }
    return power ? *power : Identity(op, a.dim(0), a.dim(0));
  });
}

// Reads only the triangle that it gives.
void Cholesky(Call& op) {
  MapMatrices(op, [&](const Dense& given) {
    const Dense u = op.Flag("upper") ? given : Adjoint(op, given);
    ClearBelowDiagonal(u);
    for (int64_t row = 0; row < u.dim(0); ++row) {
      for (int64_t column = row; column < u.dim(1); ++column) {
        Complex rest = u(row, column);
        for (int64_t k = 0; k < row; ++k) rest -= std::conj(u(k, row)) * u(k, column);
        if (column == row && rest.real() <= 0) throw Error("a matrix is not positive definite");
        u(row, column) = column == row ? std::sqrt(rest.real()) : rest / u(row, row);
      }
    }
    return op.Flag("upper") ? u : Adjoint(op, u);
  });
}

// The first result holds the right sides, once `solve` has changed each in place.
void SolveEach(Call& op, const Tensor& systems, const Tensor& sides,
               absl::FunctionRef<void(const Dense& a, const Dense& b, int64_t index)> solve) {
  const Dims batch =
      BroadcastShape(Matrices::BatchOf(systems.shape()), Matrices::BatchOf(sides.shape()));
  const Matrices a(op, systems, batch);
  const Matrices b(op, sides, batch);
  for (int64_t i = 0; i < b.count(); ++i) solve(a[i], b[i], i);
  op.Set(b.all().Reshaped(op.ResultShape()));
}

void Solve(Call& op) {
  const Dims& x = op.Input("x").shape();
  Dims y = op.Input("y").shape();
  if (y.size() == 1 || y == Dims(x.begin(), x.end() - 1)) y.push_back(1);
  SolveEach(op, op.Input("x"), op.Input("y").Reshaped(y),
            [](const Dense& a, const Dense& b, int64_t) { SolveInPlace(a, b); });
}

void TriangularSolve(Call& op) {
  const bool transposes = op.Flag("transpose");
  SolveEach(op, op.Input("x"), op.Input("y"), [&](const Dense& a, const Dense& b, int64_t) {
    Substitute(transposes ? Conjugated(Adjoint(op, a)) : a,
               op.Flag("upper") != transposes ? kUpper : kLower, b, op.Flag("unitriangular"));
  });
}

void CholeskySolve(Call& op) {
  SolveEach(op, op.Input("y"), op.Input("x"), [&](const Dense& factor, const Dense& b, int64_t) {
    const Dense lower = op.Flag("upper") ? Adjoint(op, factor) : factor;
    Substitute(lower, kLower, b);
    Substitute(Adjoint(op, lower), kUpper, b);
  });
}

// Paddle counts pivots from 1.
Dims PivotsAt(const Array<const int64_t>& all, int64_t index) {
  Dims pivots;
  for (int64_t i = 0; i < all.dim(-1); ++i) pivots.push_back(all[index * all.dim(-1) + i] - 1);
  return pivots;
}

void LuSolve(Call& op) {
  Dims shape = op.ResultShape();
  shape.pop_back();
  const auto all_pivots = op.As<int64_t>(op.Broadcasted(op.Input("pivots"), shape));
  const std::string_view form = op.Text("trans");
  if (form != "N" && form != "T" && form != "C") throw Error("trans must be N, T or C");
  SolveEach(op, op.Input("lu"), op.Input("b"), [&](const Dense& lu, const Dense& b, int64_t index) {
    const Dims pivots = PivotsAt(all_pivots, index);
    if (form == "N") return SolveFactored(lu, pivots, b);
    const Dense mirrored = form == "C" ? Adjoint(op, lu) : Conjugated(Adjoint(op, lu));
    Substitute(mirrored, kLower, b);
    Substitute(mirrored, kUpper, b, true);
    for (int64_t i = std::ssize(pivots) - 1; i >= 0; --i) SwapRows(b, i, pivots[i]);
  });
}

// The status is the number of the first pivot that is zero, or else 0.
void Lu(Call& op) {
  if (!op.Flag("pivot")) throw Error("it cannot factor without pivots");
  const Matrices x(op, op.Input());
  const Array<int64_t> pivots = op.New<int64_t>(op.ResultShape(1));
  const Array<int64_t> status = op.New<int64_t>(op.ResultShape(2));
  for (int64_t i = 0; i < x.count(); ++i) {
    const Dims rows = FactorLu(x[i]);
    for (int64_t step = std::ssize(rows) - 1; step >= 0; --step) {
      pivots[i * std::ssize(rows) + step] = rows[step] + 1;
      if (x[i](step, step) == 0.0) status[i] = step + 1;
    }
  }
  op.Set(0, x.all());
  op.Set(1, pivots);
  op.Set(2, status);
}

Array<Complex> Permutations(const Call& op) {
  const Matrices p(op, op.ResultShape(0));
  for (int64_t i = 0; i < p.count(); ++i) {
    p.Store(i, Identity(op, p.rows(), p.rows()));
    const Dims pivots = PivotsAt(op.As<int64_t>(1), i);
    for (int64_t k = std::ssize(pivots) - 1; k >= 0; --k) SwapRows(p[i], k, pivots[k]);
  }
  return p.all();
}

// What is not asked for gets no value.
void LuUnpack(Call& op) {
  if (op.Flag("unpack_pivots")) op.Set(0, Permutations(op));
  if (!op.Flag("unpack_ludata")) return;
  const Matrices lu(op, op.Input());
  const Matrices l(op, op.ResultShape(1));
  const Matrices u(op, op.ResultShape(2));
  for (int64_t i = 0; i < lu.count(); ++i) {
    ForEachPosition(lu[i].shape(),
                    [&](const Dims& at) { (at[0] > at[1] ? l : u)[i].at(at) = lu[i].at(at); });
    for (int64_t k = 0; k < l.columns(); ++k) l[i](k, k) = 1;
  }
  op.Set(1, l.all());
  op.Set(2, u.all());
}

// The phase of each determinant, and then the log of the size of each.
Array<Complex> SignsAndLogs(const Call& op) {
  const Matrices x(op, op.Input());
  const Array<Complex> out = op.New<Complex>({2, Count(Matrices::BatchOf(op.Input().shape()))});
  for (int64_t i = 0; i < out.dim(1); ++i) {
    const Dense a = x[i];
    const Dims pivots = FactorLu(a);
    out(0, i) = 1;
    for (int64_t k = 0; k < a.dim(0); ++k) {
      const double size = std::abs(a(k, k));
      out(0, i) *= a(k, k) / (pivots[k] == k ? size : -size);
      out(1, i) += std::log(size);
    }
    // A determinant of 0 or NaN has no phase.
    if (std::isnan(out(0, i).real())) out(0, i) = 0;
  }
  return out;
}

void Det(Call& op) {
  const Array<Complex> parts = SignsAndLogs(op);
  const Array<Complex> out = op.New<Complex>(op.ResultShape());
  for (int64_t i = 0; i < out.size(); ++i) out[i] = parts(0, i) * std::exp(parts(1, i).real());
  op.Set(out);
}

void StackedSlogdet(Call& op) { op.Set(SignsAndLogs(op).Reshaped(op.ResultShape())); }

void Slogdet(Call& op) {
  const Array<Complex> parts = SignsAndLogs(op);
  const Dims shape = op.ResultShape();
  for (const int i : {0, 1})
    op.Set(i, op.Cast(op.Strided(parts.tensor(), shape, StridesOf(shape), i * parts.dim(1)),
                      op.ResultDtype(i)));
}

void Trace(Call& op) {
  const Dims& shape = op.Input().shape();
  auto row_axis = static_cast<int64_t>(AxisAmong(op.Int("axis1"), shape.size()));
  auto column_axis = static_cast<int64_t>(AxisAmong(op.Int("axis2"), shape.size()));
  if (op.Has(Quirk::kUnorderedAxes) && row_axis > column_axis) std::swap(row_axis, column_axis);
  Dims order;
  for (int64_t axis = 0; axis < std::ssize(shape); ++axis) {
    if (axis != row_axis && axis != column_axis) order.push_back(axis);
  }
  order.insert(order.end(), {row_axis, column_axis});
  const int64_t offset = op.Int("offset");
  WithNumbers<kAllNumbers>(op.ResultDtype(), [&]<typename T>(T) {
    const Array<T> out = op.New<T>(op.ResultShape());
    const auto x = op.As<T>(op.Transposed(op.Input(), order))
                       .Reshaped({out.size(), shape[row_axis], shape[column_axis]});
    for (int64_t i = 0; i < out.size(); ++i) {
      for (int64_t row = std::max<int64_t>(-offset, 0); row < x.dim(1) && row + offset < x.dim(2);
           ++row)
        out[i] += x(i, row, row + offset);
    }
    op.Set(out);
  });
}

void Cross(Call& op) {
  constexpr int64_t kFirstOfSizeThree = 9;
  const Dims& shape = op.Input().shape();
  const int64_t axis = op.Int("axis") == kFirstOfSizeThree
                           ? std::ranges::find(shape, 3) - shape.begin()
                           : op.Int("axis");
  if (axis >= std::ssize(shape) || shape != op.Input(1).shape() || AroundAxis(shape, axis)[1] != 3)
    throw Error("it needs operands of one shape, with the size 3 along the axis");
  WithNumbers<kAllNumbers>(op.ResultDtype(), [&]<typename T>(T) {
    const auto x = op.As<T>(0).Reshaped(AroundAxis(shape, axis));
    const auto y = op.As<T>(1).Reshaped(x.shape());
    const Array<T> out = op.New<T>(x.shape());
    ForEachPosition(x.shape(), [&](const Dims& at) {
      const auto term = [&](int i, int j) {
        return x(at[0], (at[1] + i) % 3, at[2]) * y(at[0], (at[1] + j) % 3, at[2]);
      };
      out.at(at) = term(1, 2) - term(2, 1);
    });
    op.Set(out.Reshaped(shape));
  });
}

constexpr TypeFunction kTypeRules[] = {
    {"lu", InferLu}, {"lu_unpack", InferLuUnpack}, {"solve", InferSolve}, {"trace", InferTrace}};

constexpr Kernel kKernels[] = {
    {"cholesky", Cholesky},
    {"cholesky_solve", CholeskySolve},
    {"cross", Cross},
    {"det", Det},
    {"inverse", Inverse},
    {"lu", Lu},
    {"lu_solve", LuSolve},
    {"lu_unpack", LuUnpack},
    {"matrix_power", MatrixPower},
    {"slogdet", StackedSlogdet},
    {"slogdet_v2", Slogdet},
    {"solve", Solve},
    {"trace", Trace},
    {"triangular_solve", TriangularSolve},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::solvers

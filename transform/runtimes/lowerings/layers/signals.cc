// Lowerings of frames and Fourier transforms. An op that takes complex numbers and gives real ones
// is computed from real and imaginary parts, which leaves the complex ops before it unused.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>

#include "transform/runtimes/lowerings/layers/topics.h"
#include "transform/runtimes/use.h"

namespace pir::transform::layers {
namespace {

// The frames of the last axis, as [..., sample, frame].
Term Framed(const Term& x, int64_t length, int64_t hop) {
  const Length count = ((x.Size(-1) - length) / hop) + 1;
  Rewriter& e = x.rewriter();
  const Term samples = Counting(e, length).Along(0, 2);
  const Term places = samples + (Counting(e, count) * static_cast<double>(hop)).Along(1, 2);
  return x.Take(-1, places.Reshape({-1})).Split(-1, {length, count});
}

Results Frame(Rewriter& e) {
  const Term x = InputOf(e, "x");
  const int64_t length = e.Get("frame_length").as_int();
  const int64_t hop = e.Get("hop_length").as_int();
  if (e.Get("axis").as_int() != 0) return {Framed(x, length, hop).value()};
  const Length count = ((x.Size(0) - length) / hop) + 1;
  const auto [frame, sample] = CellsOf(e, count, length);
  return {x.Take(0, (frame * static_cast<double>(hop)) + sample).Split(0, {count, length}).value()};
}

struct Parts {
  Term real;
  /// None for a real number.
  std::optional<Term> imaginary = {};

  Term Imaginary() const { return imaginary ? *imaginary : real * 0; }
  Parts Each(absl::FunctionRef<Term(const Term&)> change) const {
    return {change(real), imaginary ? std::optional(change(*imaginary)) : std::nullopt};
  }
};

// `times` is any product of real tensors.
Parts Product(const Parts& x, const Parts& y,
              absl::FunctionRef<Term(const Term&, const Term&)> times) {
  if (!x.imaginary) return y.Each([&](const Term& part) { return times(x.real, part); });
  if (!y.imaginary) return x.Each([&](const Term& part) { return times(part, y.real); });
  return {times(x.real, y.real) - times(*x.imaginary, *y.imaginary),
          times(x.real, *y.imaginary) + times(*x.imaginary, y.real)};
}

struct Transform {
  /// Of the whole signal, and of the result.
  Length length;
  Length kept;
  bool is_forward;
  /// "forward" and "backward" name the direction that divides by the length.
  std::string_view normalization;
};

// The discrete transform along one axis, as a product with a matrix.
Parts Transformed(const Parts& x, int64_t axis, const Transform& transform) {
  // Beyond this, float32 no longer holds the product of two indices.
  constexpr int64_t kLongest = 4096;
  const Term& like = x.real;
  Rewriter& e = like.rewriter();
  if (transform.length.is_known() && transform.length.known() > kLongest)
    throw Error("its matrix would be too large");
  const Term length = like.Like(transform.length);
  const Term steps = Counting(e, like.Size(axis), like.dtype()).Along(0, 2) *
                     Counting(e, transform.kept, like.dtype()).Along(1, 2);
  const Term turn = like.Like((transform.is_forward ? -2 : 2) * std::numbers::pi) / length;
  const Term angle = (steps - (((steps + 0.5) / length).Floor() * length)) * turn;
  Parts matrix = {angle.Apply("cos"), angle.Apply("sin")};
  const bool is_orthonormal = transform.normalization == "ortho";
  if (is_orthonormal || (transform.normalization == "forward") == transform.is_forward) {
    const Term divisor = is_orthonormal ? length.Apply("sqrt") : length;
    matrix = matrix.Each([&](const Term& part) { return part / divisor; });
  }
  Dims order(like.rank());
  std::iota(order.begin(), order.end(), 0);
  std::swap(order[AxisOf(like.value(), axis)], order.back());
  const auto swap = [&](const Term& part) {
    return std::ranges::is_sorted(order) ? part : part.Transpose(order);
  };
  const auto times = [](const Term& rows, const Term& columns) {
    return rows.rank() > 1 ? rows.Times(columns) : rows.Along(1, 2).Times(columns).Reshape({-1});
  };
  return Product(x.Each(swap), matrix, times).Each(swap);
}

int64_t IntegerOf(const OpUse& use, std::string_view name) {
  const Attribute value = use.op().attribute(name);
  if (!value.is_integer()) throw Error("it lacks an attribute");
  return value.as_int();
}

Parts Spectrum(const OpUse& use, Parts x) {
  const std::vector<double> axes = use.Numbers("axes").value_or(std::vector<double>());
  for (size_t i = axes.size(); i-- > 0;) {
    const auto axis = static_cast<int64_t>(axes[i]);
    const Length length = x.real.Size(axis);
    const bool is_halved = i + 1 == axes.size() && use.Flag("onesided");
    x = Transformed(x, axis,
                    {length, is_halved ? (length / 2) + 1 : length, use.Flag("forward"),
                     use.Text("normalization")});
  }
  return x;
}

Parts ShortTimeSpectrum(const OpUse& use, const Term& x) {
  const int64_t length = IntegerOf(use, "n_fft");
  const Term window = Term(x.rewriter(), use.Operand("window")).Along(1, 3);
  return Transformed({Framed(x, length, IntegerOf(use, "hop_length")) * window}, 1,
                     {length, use.Flag("onesided") ? (length / 2) + 1 : length, true,
                      use.Flag("normalized") ? "ortho" : "backward"});
}

// `budget` bounds the ops that are followed, since two paths may meet.
Parts PartsOf(Rewriter& e, Value value, int& budget) {
  if (!IsComplex(Dtype(value))) return {Term(e, value)};
  const Operation* const maker = value.defining_op();
  if (maker == nullptr || maker->num_operands() == 0 || value != maker->result(0) ||
      e.specs().IsOverwritten(value) || --budget < 0)
    throw Error("its complex operand has no equivalent");
  const OpUse use(*maker, e.specs());
  const std::string_view name = use.name();
  const Parts x = PartsOf(e, maker->operand(0), budget);
  if (name == "fft_r2c" || name == "fft_c2c") return Spectrum(use, x);
  if (name == "stft") return ShortTimeSpectrum(use, x.real);
  if (name == "conj") return {x.real, x.Imaginary() * -1};
  if (name == "cast") {
    const bool is_wide = Dtype(value) == DataType::kComplex128;
    return x.Each([&](const Term& part) {
      return part.As(is_wide ? DataType::kFloat64 : DataType::kFloat32);
    });
  }
  if (name == "as_complex") {
    Lengths sizes(x.real.rank() - 1, 0);
    return {x.real.Slice(-1, 0, 1).Reshape(sizes), x.real.Slice(-1, 1, 2).Reshape(sizes)};
  }
  if (name == "complex" || name == "add" || name == "subtract" || name == "multiply") {
    const Parts y = PartsOf(e, maker->operand(1), budget);
    if (name == "complex") return {x.real + (y.real * 0), y.real + (x.real * 0)};
    if (name == "multiply")
      return Product(x, y, [](const Term& a, const Term& b) { return a * b; });
    return {x.real.With(name, y.real), x.Imaginary().With(name, y.Imaginary())};
  }
  if (!e.specs().Of(*maker) || !e.specs().Of(*maker)->Has(Trait::kMoves))
    throw Error("its complex operand has no equivalent");
  return x.Each([&](const Term& part) {
    Results operands = maker->operands();
    operands[0] = part.value();
    std::vector<Type> types = maker->result_types();
    types[0] = Type::Tensor(e.context(), part.dtype(), types[0].dims());
    Builder builder = Builder::Before(e.op());
    return Term(e,
                builder.Create(maker->op_name(), operands, types, maker->attributes())->result(0));
  });
}

Parts InputParts(Rewriter& e) {
  int budget = 64;
  if (!IsComplex(Dtype(e.Input("x")))) throw Error("its operand is real");
  return PartsOf(e, e.Input("x"), budget);
}

Results FromParts(Rewriter& e) {
  const std::string_view name = e.spec().short_name();
  const Parts x = InputParts(e);
  const Term imaginary = x.Imaginary();
  if (name == "real" || name == "imag")
    return {(name == "real" ? x.real : imaginary).Apply("assign").value()};
  if (name == "abs") return {((x.real * x.real) + (imaginary * imaginary)).Apply("sqrt").value()};
  Lengths sizes(imaginary.rank(), 0);
  sizes.emplace_back(1);
  return {Concat({x.real.Reshape(sizes), imaginary.Reshape(sizes)}, -1).value()};
}

// The last axis holds half of a spectrum, in which most frequencies stand for two.
Results SignalOfHalfSpectrum(Rewriter& e) {
  Parts x = InputParts(e);
  const Dims axes = e.GetIntegers("axes");
  const bool is_forward = e.Get("forward").as_bool();
  const std::string_view normalization = e.Get("normalization").as_string();
  if (axes.empty()) return {};
  for (size_t i = 0; i + 1 < axes.size(); ++i) {
    const Length length = x.real.Size(axes[i]);
    x = Transformed(x, axes[i], {length, length, is_forward, normalization});
  }
  const auto axis = static_cast<int64_t>(AxisOf(x.real.value(), axes.back()));
  const int64_t given = e.Get("last_dim_size").as_int();
  const Length length = given > 0 ? given : (x.real.Size(axis) - 1) * 2;
  const Term frequency = Counting(e, x.real.Size(axis), x.real.dtype());
  const Term room = frequency.Like(length) - (frequency * 2);
  const Term count = (room + 1).AtLeast(0).AtMost(frequency.AtMost(1) + 1);
  x = x.Each([&](const Term& part) { return part * count.Along(axis, part.rank()); });
  return {Transformed(x, axis, {length, length, is_forward, normalization}).real.value()};
}

}  // namespace

Patterns SignalLowerings() {
  return {
      {"frame", Refused("frame"), "rewritten as gather", Frame},
      {"complex-parts", Refused("abs real imag as_real"),
       "computed from real and imaginary parts, with matmul for a Fourier transform", FromParts},
      {"half-spectrum", Refused("fft_c2r"), "rewritten as matmul", SignalOfHalfSpectrum},
  };
}

}  // namespace pir::transform::layers

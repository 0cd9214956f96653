// The type rules of ops whose results are shaped like their operands, and ops that convert or
// choose elements.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <vector>

#include "semantics/family.h"
#include "semantics/kernels/elementwise.h"
#include "semantics/kernels/scalars.h"

namespace pir::semantics::elementwise {
namespace {

void Same(Query& op) {
  if (op.arguments().empty()) op.SetLike(0, 0);
  for (size_t i = 0; i < op.arguments().size(); ++i) {
    const std::string_view name = op.arguments()[i];
    if (name == "_") {
      op.result(i) = {};
    } else {
      op.SetLike(i, op.Operand(name));
    }
  }
}

// Each result `NAME_grad` is like the operand `NAME`.
void Gradient(Query& op) {
  constexpr std::string_view kSuffix = "_grad";
  op.result() = {};
  for (size_t i = 0; i < op.spec().results.size(); ++i) {
    std::string_view name = op.spec().results[i].name;
    if (!name.ends_with(kSuffix)) continue;
    name.remove_suffix(kSuffix.size());
    if (const std::optional<size_t> operand = op.spec().FindOperand(name)) op.SetLike(i, *operand);
  }
}

void Copy(Query& op) {
  op.SetLike(0, 0);
  op.result().elements = op.ElementsOf(0);
}

// An op that works along one axis and keeps the shape.
void Along(Query& op) {
  Sizes shape = op.Shape(0);
  if (op.Flag("flatten")) shape = {Product(shape)};
  for (size_t i = 0; i < op.num_results(); ++i) op.Set(i, shape);
  Axis(op.Int(op.OneOf({"axis", "dim"})), std::max<size_t>(shape.size(), 1));
}

void Broadcasting(Query& op) {
  op.result().dtype = DataType::kUndefined;
  Sizes shape = op.arguments().empty() ? Broadcast(op.Shape(0), op.Shape(1)) : Sizes();
  for (const std::string_view name : op.arguments()) {
    shape = Broadcast(shape, op.Shape(op.Operand(name)));
  }
  if (op.Dtype(0) == op.Dtype(1)) op.result().dtype = op.Dtype(0);
  op.Set(shape);
}

float TruncatedToBFloat(float x) {
  return std::bit_cast<float>(std::bit_cast<uint32_t>(x) & 0xFFFF0000U);
}

void Cast(Call& op) {
  const DataType dtype = op.Dtype("dtype");
  if (dtype == DataType::kFloat16 && op.Has(Quirk::kTruncatesHalf))
    return Map<float>(op, dtype, &TruncatedToHalf);
  if (dtype == DataType::kBFloat16 && op.Has(Quirk::kTruncatesBFloat))
    return Map<float>(op, dtype, &TruncatedToBFloat);
  op.Set(op.Cast(op.Input(), dtype));
}

void Choose(Call& op, const Tensor& condition, const Tensor& if_true, const Tensor& if_false) {
  const Dims shape = op.ResultShape();
  const Array<const bool> chosen = op.As<bool>(op.Broadcasted(condition, shape));
  WithNumbers<kAllNumbers>(op.ResultDtype(), [&]<typename T>(T /*sample*/) {
    const Array<const T> x = op.As<T>(op.Broadcasted(if_true, shape));
    const Array<const T> y = op.As<T>(op.Broadcasted(if_false, shape));
    const Array<T> out = op.Unfilled<T>(shape);
    for (int64_t i = 0; i < out.size(); ++i) out[i] = chosen[i] ? x[i] : y[i];
    op.Set(out);
  });
}

void MakeComplex(Call& op) {
  op.Set(Zip<Complex>(op, RealsOf(op, 0), RealsOf(op, 1),
                      [](double real, double imaginary) { return Complex(real, imaginary); }));
}

void Conjugate(Call& op) {
  if (!IsComplex(op.Input().dtype())) return op.Set(op.Input());
  MapComplexes(op, [](Complex x) { return std::conj(x); });
}

constexpr TypeFunction kTypeRules[] = {
    {"same", Same},   {"gradient", Gradient},      {"copy", Copy},
    {"along", Along}, {"broadcast", Broadcasting},
};

constexpr Kernel kKernels[] = {
    {"cast", Cast},
    {"where", [](Call& op) { Choose(op, op.Input("condition"), op.Input("x"), op.Input("y")); }},
    {"masked_fill",
     [](Call& op) { Choose(op, op.Input("mask"), op.Input("value"), op.Input("x")); }},
    {"complex", MakeComplex},
    {"conj", Conjugate},
    {"real", [](Call& op) { op.Set(op.Cast(op.Input(), op.ResultDtype())); }},
    {"imag", [](Call& op) { MapComplexes(op, [](Complex x) { return Complex(x.imag()); }); }},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::elementwise

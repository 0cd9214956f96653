// Ops whose results are shaped like their operands, and reductions.
#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "semantics/family.h"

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
    if (const std::optional<size_t> operand = op.spec().FindOperand(name))
      op.SetLike(i, *operand);
  }
}

void Copy(Query& op) {
  op.SetLike(0, 0);
  op.result().elements = op.ElementsOf(0);
}

void Scale(Query& op) {
  Copy(op);
  if (!op.result().elements) return;
  const double scale = op.Real("scale");
  const double bias = op.Real("bias");
  // Releases differ in how they scale an integer by a fraction.
  const bool exact =
      IsFloat(op.Dtype(0)) || (scale == std::trunc(scale) && bias == std::trunc(bias));
  const bool after = op.Flag("bias_after_scale");
  for (double& x : *op.result().elements) {
    x = !exact ? kUnknownElement : after ? x * scale + bias : (x + bias) * scale;
  }
}

void Rounding(Query& op) {
  Copy(op);
  if (!op.result().elements) return;
  const bool up = !op.arguments().empty() && op.arguments()[0] == "up";
  for (double& x : *op.result().elements) x = up ? std::ceil(x) : std::floor(x);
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

double Apply(std::string_view operation, double x, double y) {
  if (std::isnan(x) || std::isnan(y)) return kUnknownElement;
  if (operation == "add") return x + y;
  if (operation == "subtract") return x - y;
  if (operation == "multiply") return x * y;
  if (operation == "maximum") return std::max(x, y);
  if (operation == "minimum") return std::min(x, y);
  // Releases differ in how they round a negative quotient.
  if (x < 0 || y <= 0) return kUnknownElement;
  if (operation == "divide") return x / y;
  if (operation == "floor_divide") return std::floor(x / y);
  return operation == "remainder" ? std::fmod(x, y) : kUnknownElement;
}

void Arithmetic(Query& op) {
  op.result().dtype = CommonType(op.Dtype(0), op.Dtype(1));
  const Sizes shape = Broadcast(op.Shape(0), op.Shape(1));
  op.Set(shape);
  if (op.arguments().empty() || shape.size() > 1) return;
  const std::optional<Elements> x = op.ElementsOf(0);
  const std::optional<Elements> y = op.ElementsOf(1);
  if (!x || !y || x->empty() || y->empty()) return;
  Elements& out = op.result().elements.emplace();
  for (size_t i = 0; i < std::max(x->size(), y->size()); ++i) {
    out.push_back(Apply(op.arguments()[0], (*x)[i % x->size()], (*y)[i % y->size()]));
  }
}

Sizes Reduced(const Sizes& shape, const Sizes& axes, bool keep) {
  if (std::ranges::any_of(axes, [](Size axis) { return !axis.known(); })) {
    if (!keep && axes.size() > shape.size()) throw Undecided{};
    return Sizes(keep ? shape.size() : shape.size() - axes.size());
  }
  std::vector<bool> reduced(std::max<size_t>(shape.size(), 1), axes.empty());
  for (const Size axis : axes) reduced[Axis(axis, reduced.size())] = true;
  Sizes out;
  for (size_t i = 0; i < shape.size(); ++i) {
    if (keep || !reduced[i]) out.push_back(reduced[i] ? 1 : shape[i]);
  }
  return out;
}

void Reduce(Query& op) {
  const bool all = op.Flag("reduce_all") || op.Flag("flatten") || op.Flag("asvector");
  const bool keep = op.Flag("keepdim") || op.Flag("keep_dim") || op.Flag("keepdims");
  const Sizes axes = all ? Sizes() : op.Ints(op.OneOf({"axis", "dims"}));
  const Sizes shape = Reduced(op.Shape(0), axes, keep);
  for (size_t i = 0; i < op.num_results(); ++i) op.Set(i, shape);

  if (op.arguments().empty() || !(Product(shape) == 1)) return;
  const std::optional<Elements> all_elements = op.ElementsOf(0);
  if (!all_elements || all_elements->empty()) return;
  double total = all_elements->front();
  for (size_t i = 1; i < all_elements->size(); ++i)
    total = Apply(op.arguments()[0], total, (*all_elements)[i]);
  op.result().elements = Elements{total};
}

void Sum(Query& op) {
  DataType& dtype = op.result().dtype;
  if (dtype == DataType::kBool || dtype == DataType::kInt32) {
    dtype = DataType::kInt64;
  } else if (IsInteger(dtype) && dtype != DataType::kInt64) {
    dtype = DataType::kUndefined;
  }
  Reduce(op);
}

void ArgReduce(Query& op) {
  op.result().dtype = DataType::kInt64;
  Reduce(op);
}

void TopK(Query& op) {
  Sizes shape = op.Shape(0);
  if (!shape.empty()) {
    Size& size = shape[Axis(op.Int("axis"), shape.size())];
    const Size k = op.Int("k");
    RequireAtLeast("k", {k}, 0);
    if (k > size) Fail("V326", fmt::format("k is {}, but the axis has {}", Str(k), Str(size)));
    size = k;
  }
  op.Set(0, shape);
  op.Set(1, shape);
}

constexpr TypeFunction kTypeRules[] = {
    {"same", Same},
    {"gradient", Gradient},
    {"copy", Copy},
    {"scale", Scale},
    {"rounding", Rounding},
    {"along", Along},
    {"broadcast", Broadcasting},
    {"arithmetic", Arithmetic},
    {"reduce", Reduce},
    {"sum", Sum},
    {"arg_reduce", ArgReduce},
    {"topk", TopK},
};

}  // namespace

Family GetFamily() { return {kTypeRules, {}}; }

}  // namespace pir::semantics::elementwise

// Ops whose results are shaped like their operands, and reductions.
#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "analysis/shapes/family.h"

namespace pir::shapes {
namespace {

void Same(Site& site) {
  if (site.arguments().empty()) site.SetLike(0, 0);
  for (size_t i = 0; i < site.arguments().size(); ++i) {
    const std::string_view name = site.arguments()[i];
    if (name == "_") {
      site.result(i) = {};
    } else {
      site.SetLike(i, site.Operand(name));
    }
  }
}

// Each result `NAME_grad` is like the operand `NAME`.
void Gradient(Site& site) {
  constexpr std::string_view kSuffix = "_grad";
  site.result() = {};
  for (size_t i = 0; i < site.spec().results.size(); ++i) {
    std::string_view name = site.spec().results[i].name;
    if (!name.ends_with(kSuffix)) continue;
    name.remove_suffix(kSuffix.size());
    if (const std::optional<size_t> operand = site.spec().FindOperand(name))
      site.SetLike(i, *operand);
  }
}

void Copy(Site& site) {
  site.SetLike(0, 0);
  site.result().elements = site.ElementsOf(0);
}

void Scale(Site& site) {
  Copy(site);
  if (!site.result().elements) return;
  const double scale = site.Real("scale");
  const double bias = site.Real("bias");
  // Releases differ in how they scale an integer by a fraction.
  const bool exact =
      IsFloat(site.Dtype(0)) || (scale == std::trunc(scale) && bias == std::trunc(bias));
  const bool after = site.Flag("bias_after_scale");
  for (double& x : *site.result().elements) {
    x = !exact ? kUnknownElement : after ? x * scale + bias : (x + bias) * scale;
  }
}

void Rounding(Site& site) {
  Copy(site);
  if (!site.result().elements) return;
  const bool up = !site.arguments().empty() && site.arguments()[0] == "up";
  for (double& x : *site.result().elements) x = up ? std::ceil(x) : std::floor(x);
}

// An op that works along one axis and keeps the shape.
void Along(Site& site) {
  Sizes shape = site.Shape(0);
  if (site.Flag("flatten")) shape = {Product(shape)};
  for (size_t i = 0; i < site.op().num_results(); ++i) site.Set(i, shape);
  Axis(site.Int(site.OneOf({"axis", "dim"})), std::max<size_t>(shape.size(), 1));
}

void Broadcasting(Site& site) {
  site.result().dtype = DataType::kUndefined;
  Sizes shape = site.arguments().empty() ? Broadcast(site.Shape(0), site.Shape(1)) : Sizes();
  for (const std::string_view name : site.arguments()) {
    shape = Broadcast(shape, site.Shape(site.Operand(name)));
  }
  if (site.Dtype(0) == site.Dtype(1)) site.result().dtype = site.Dtype(0);
  site.Set(shape);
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

void Arithmetic(Site& site) {
  site.result().dtype = CommonType(site.Dtype(0), site.Dtype(1));
  const Sizes shape = Broadcast(site.Shape(0), site.Shape(1));
  site.Set(shape);
  if (site.arguments().empty() || shape.size() > 1) return;
  const std::optional<Elements> x = site.ElementsOf(0);
  const std::optional<Elements> y = site.ElementsOf(1);
  if (!x || !y || x->empty() || y->empty()) return;
  Elements& out = site.result().elements.emplace();
  for (size_t i = 0; i < std::max(x->size(), y->size()); ++i) {
    out.push_back(Apply(site.arguments()[0], (*x)[i % x->size()], (*y)[i % y->size()]));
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

void Reduce(Site& site) {
  const bool all = site.Flag("reduce_all") || site.Flag("flatten") || site.Flag("asvector");
  const bool keep = site.Flag("keepdim") || site.Flag("keep_dim") || site.Flag("keepdims");
  const Sizes axes = all ? Sizes() : site.Ints(site.OneOf({"axis", "dims"}));
  const Sizes shape = Reduced(site.Shape(0), axes, keep);
  for (size_t i = 0; i < site.op().num_results(); ++i) site.Set(i, shape);

  if (site.arguments().empty() || !(Product(shape) == 1)) return;
  const std::optional<Elements> all_elements = site.ElementsOf(0);
  if (!all_elements || all_elements->empty()) return;
  double total = all_elements->front();
  for (size_t i = 1; i < all_elements->size(); ++i)
    total = Apply(site.arguments()[0], total, (*all_elements)[i]);
  site.result().elements = Elements{total};
}

void Sum(Site& site) {
  DataType& dtype = site.result().dtype;
  if (dtype == DataType::kBool || dtype == DataType::kInt32) {
    dtype = DataType::kInt64;
  } else if (IsInteger(dtype) && dtype != DataType::kInt64) {
    dtype = DataType::kUndefined;
  }
  Reduce(site);
}

void ArgReduce(Site& site) {
  site.result().dtype = DataType::kInt64;
  Reduce(site);
}

void TopK(Site& site) {
  Sizes shape = site.Shape(0);
  if (!shape.empty()) {
    Size& size = shape[Axis(site.Int("axis"), shape.size())];
    const Size k = site.Int("k");
    RequireAtLeast("k", {k}, 0);
    if (k > size) Fail("V326", fmt::format("k is {}, but the axis has {}", Str(k), Str(size)));
    size = k;
  }
  site.Set(0, shape);
  site.Set(1, shape);
}

constexpr Family kElementwiseFamilies[] = {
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

std::span<const Family> ElementwiseFamilies() { return kElementwiseFamilies; }

}  // namespace pir::shapes

// Ops that add a border to a tensor.
#include "transform/runtimes/lowerings/layout/groups.h"
#include "transform/runtimes/lowerings/layout/mover.h"

namespace pir::transform::layout {
namespace {

struct Border {
  size_t axis;
  Integer before;
  Integer after;
};

// `filler` has one element.
Value WithFiller(Mover& m, Value x, const Border& border, Value filler) {
  Results pieces;
  Sizes sizes = m.SizesOf(x);
  const auto add = [&](Integer width) {
    sizes[border.axis] = width;
    if (width.known != 0) pieces.push_back(m.Expand(filler, sizes));
  };
  add(border.before);
  pieces.push_back(x);
  add(border.after);
  return m.Join(pieces, border.axis);
}

// A negative width cuts elements off.
Value Padded(Mover& m, Value x, const Border& border, std::string_view mode, Value filler) {
  const auto& [axis, before, after] = border;
  if (before.known == 0 && after.known == 0) return x;
  if (mode == "constant" && before.known >= 0 && after.known >= 0)
    return WithFiller(m, x, border, filler);
  const Integer size = m.SizesOf(x)[axis];
  const Integer last = m.Add(size, {-1});
  const Integer count = m.Add(size, m.Add(before, after));
  Value positions = m.Range(count, m.Negate(before));
  const auto clamped = [&](Value each, Integer most) {
    return m.Apply("minimum", m.Apply("maximum", each, Integer{0}), most);
  };
  const auto mirrored = [&](Value each, Integer edge) {
    const Value negated = m.Apply("multiply", each, Integer{-1});
    return m.Apply("add", negated, m.Multiply(edge, {2}));
  };
  if (mode == "constant") {
    x = WithFiller(m, x, {axis, {1}, {1}}, filler);
    positions = m.Apply("add", positions, Integer{1});
    positions = clamped(positions, m.Add(size, {1}));
  } else if (mode == "replicate") {
    positions = clamped(positions, last);
  } else if (mode == "reflect") {
    positions = m.Apply("maximum", positions, mirrored(positions, {0}));
    positions = m.Apply("minimum", positions, mirrored(positions, last));
  } else {
    positions = m.Apply("remainder", positions, size);
  }
  return m.Take(x, axis, positions);
}

Results PadEachAxis(Rewriter& e) {
  Mover m(e);
  Value x = e.Input("x");
  const Dims widths = e.GetIntegers("paddings");
  if (std::ssize(widths) != 2 * Rank(x)) return {};
  const Value given = e.Input("pad_value");
  const auto number = e.NumberIn(given);
  const Value filler = number ? m.Filled({{1}}, *number, Dtype(x)) : e.Cast(given, Dtype(x));
  for (size_t i = 0; i < widths.size(); i += 2)
    x = Padded(m, x, {i / 2, {widths[i]}, {widths[i + 1]}}, "constant", filler);
  return {m.Own(x)};
}

// The widths start at the last of the three axes.
Results PadVolume(Rewriter& e) {
  Mover m(e);
  Value x = e.Input("x");
  if (Rank(x) != 5) return {};
  const Sizes widths = m.Items("paddings", 6);
  const Value filler = m.Filled({{1}}, e.Get("pad_value").as_double(), Dtype(x));
  const size_t last = e.Get("data_format").as_string() == "NDHWC" ? 3 : 4;
  for (size_t i = 0; i < widths.size(); i += 2)
    x = Padded(m, x, {last - (i / 2), widths[i], widths[i + 1]}, e.Get("mode").as_string(), filler);
  return {m.Own(x)};
}

}  // namespace

Patterns Pads() {
  constexpr std::string_view kByAxis = "rewritten as concat or gather for each axis";
  return {{"pad-by-axis", Refused("pad"), kByAxis, PadEachAxis},
          {"pad3d-by-axis", Refused("pad3d"), kByAxis, PadVolume}};
}

}  // namespace pir::transform::layout

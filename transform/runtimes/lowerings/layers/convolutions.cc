// Lowerings of convolutions, and of their halves `unfold` and `fold`.
#include <algorithm>

#include "transform/runtimes/lowerings.h"
#include "transform/runtimes/lowerings/layers/topics.h"

namespace pir::transform::layers {
namespace {

bool PadsToSame(const Rewriter& e) { return e.Get("padding_algorithm").as_string() == "SAME"; }

// Paddle ignores the dilations of SAME padding.
int64_t DilationOf(const Rewriter& e, int64_t axis) {
  return PadsToSame(e) ? 1 : IntegerAt(e, "dilations", axis);
}

// The paddings before and after each spatial axis from `first` on.
Dims ExplicitPaddings(Rewriter& e, int64_t first = 0) {
  const Term filter = InputOf(e, "filter");
  Dims paddings;
  for (int64_t axis = first; axis < filter.rank() - 2; ++axis) {
    const Margins margins = PaddingOf(e, axis, filter.Size(axis + 2).known());
    paddings.insert(paddings.end(), {margins.before, margins.after});
  }
  return paddings;
}

Results WithoutIdleDilations(Rewriter& e) {
  const Dims ones(e.GetIntegers("dilations").size(), 1);
  if (!PadsToSame(e) || e.GetIntegers("dilations") == ones) return {};
  return e.Again(e.op().operands(), {{"dilations", ones}});
}

Results WithExplicitPaddings(Rewriter& e) {
  if (!PadsToSame(e)) return {};
  return e.Again(e.op().operands(), {{"paddings", ExplicitPaddings(e)},
                                     {"padding_algorithm", "EXPLICIT"},
                                     {"dilations", Dims(e.GetIntegers("dilations").size(), 1)}});
}

// The result's size along a spatial axis of a transposed convolution.
Length SpreadSize(Rewriter& e, int64_t axis) {
  const Dims listed = e.op().attribute("output_size") ? e.GetIntegers("output_size") : Dims();
  const Lengths given = IsGiven(e, "output_size") ? LengthsIn(e, "output_size")
                                                  : Lengths(listed.begin(), listed.end());
  if (axis < std::ssize(given)) return given[axis];
  const int64_t window = InputOf(e, "filter").Size(axis + 2).known();
  const Margins margins = PaddingOf(e, axis, window);
  const int64_t extra =
      e.GetIntegers("output_padding").empty() ? 0 : IntegerAt(e, "output_padding", axis);
  return ((Images(e).Size(axis + 2) - 1) * IntegerAt(e, "strides", axis)) +
         (((window - 1) * DilationOf(e, axis)) + 1 - margins.before - margins.after + extra);
}

// Cuts `size` elements from `start` on out of an axis. Up to `beyond` may lie past its end.
Term Cropped(const Term& x, int64_t axis, int64_t start, const Length& size, int64_t beyond) {
  if (size.is_known() && x.Size(axis).is_known()) {
    const int64_t missing = start + size.known() - x.Size(axis).known();
    if (start == 0 && missing >= 0) return x.Pad(axis, 0, missing);
    beyond = std::max<int64_t>(missing, 0);
  }
  return x.Pad(axis, 0, beyond).Slice(axis, start, size + start);
}

// Without any padding, a transposed convolution gives every pixel that an input reaches.
Results SpreadAndCrop(Rewriter& e) {
  if (PadsToSame(e)) return {};
  Term y(e, e.Variant("conv2d_transpose", {Images(e).value(), e.Input("filter"), e.Integers({})},
                      {{"paddings", Dims{0, 0}}, {"output_padding", Dims()}})[0]);
  const Dims paddings = ExplicitPaddings(e);
  if (paddings.size() != 4) throw Error("its filter must have rank 4");
  const Dims extra = e.GetIntegers("output_padding");
  const bool is_sized = !LengthsIn(e, "output_size").empty();
  for (const int64_t axis : {0, 1}) {
    const int64_t most = is_sized        ? IntegerAt(e, "strides", axis) - 1
                         : extra.empty() ? 0
                                         : IntegerAt(e, "output_padding", axis);
    y = Cropped(y, axis + 2, paddings[2 * axis], SpreadSize(e, axis),
                std::max<int64_t>(most - paddings[(2 * axis) + 1], 0));
  }
  return {y.value()};
}

Dims WithoutDepth(const Dims& values) {
  return values.empty() ? values : Dims(values.begin() + 1, values.end());
}

// Each plane of the result is an image of its own, whose channels hold the planes that it reads.
Results ConvolvePlanes(Rewriter& e) {
  const bool spreads = e.spec().short_name() == "conv3d_transpose";
  const Term x = Images(e);
  const Term filter = InputOf(e, "filter");
  const int64_t taps = filter.Size(2).known();
  const int64_t stride = IntegerAt(e, "strides", 0);
  const int64_t dilation = DilationOf(e, 0);
  const Margins margins = PaddingOf(e, 0, taps);
  const Length depth =
      spreads ? SpreadSize(e, 0)
              : ((x.Size(2) + (margins.before + margins.after - ((taps - 1) * dilation) - 1)) /
                 stride) +
                    1;
  const auto [plane, tap] = CellsOf(e, depth, taps);
  const auto step = static_cast<double>(stride);
  const Term shift = (tap * static_cast<double>(dilation)) - static_cast<double>(margins.before);
  // The planes count from 1, between two of zeros.
  Term source = (plane * step) + shift + 1;
  if (spreads) {
    const Term place = plane - shift;
    const Term whole = ((place + 0.5) / step).Floor();
    source = (whole + 1) * (1 - (whole * step).Below(place));
  }
  const Term planes = x.Pad(2, 1, 1).Take(2, source.AtLeast(0).AtMost(tap.Like(x.Size(2) + 1)));
  const Term images = planes.Reshape({0, 0, depth, x.Size(3) * taps, x.Size(4)})
                          .Transpose({0, 2, 1, 3, 4})
                          .Reshape({-1, x.Size(1) * taps, x.Size(3), x.Size(4)});
  const Lengths sizes = filter.Sizes();
  const Term flat = spreads ? filter.Transpose({0, 2, 1, 3, 4})
                                  .Reshape({sizes[0] * taps, sizes[1], sizes[3], sizes[4]})
                            : filter.Reshape({sizes[0], sizes[1] * taps, sizes[3], sizes[4]});
  Results operands = {images.value(), flat.value()};
  if (spreads) operands.push_back(e.Integers(WithoutDepth(e.GetIntegers("output_size"))));
  const Dims extra = spreads ? WithoutDepth(e.GetIntegers("output_padding")) : Dims();
  const Term y(e, e.Variant(spreads ? "conv2d_transpose" : "conv2d", operands,
                            {{"strides", WithoutDepth(e.GetIntegers("strides"))},
                             {"paddings", ExplicitPaddings(e, 1)},
                             {"padding_algorithm", "EXPLICIT"},
                             {"dilations", Dims{DilationOf(e, 1), DilationOf(e, 2)}},
                             {"output_padding", extra},
                             {"data_format", "NCHW"}})[0]);
  return {y.Split(0, {-1, depth}).Transpose({0, 2, 1, 3, 4}).value()};
}

// `grid_sample` reads the moved taps, and a convolution of 1 by 1 weighs them.
Results SampleAndConvolve(Rewriter& e) {
  const Term x = Images(e);
  const Term filter = InputOf(e, "filter");
  const Term offset = InputOf(e, "offset");
  const int64_t sets = e.Get("deformable_groups").as_int();
  const Length taps = filter.Size(2) * filter.Size(3);
  const Length height = offset.Size(2);
  const Length width = offset.Size(3);
  const Term moves = offset.Reshape({-1, taps * 2, height, width});
  const Cells window = CellsOf(e, filter.Size(2), filter.Size(3));
  const auto coordinate = [&](int64_t axis, const Term& tap) {
    const auto setting = [&](std::string_view name) {
      return static_cast<double>(IntegerAt(e, name, axis));
    };
    const Term start = (tap.As(x.dtype()) * setting("dilations")) - setting("paddings");
    const Term place = Counting(e, offset.Size(axis + 2), x.dtype()) * setting("strides");
    const Term pixel = moves.Take(1, (Counting(e, taps) * 2) + static_cast<double>(axis)) +
                       start.Along(1, 4) + place.Along(axis + 2, 4);
    return ((((pixel * 2) + 1) / x.Like(x.Size(axis + 2))) - 1).Reshape({0, taps, -1, 1});
  };
  const Term grid = Concat({coordinate(1, window.column), coordinate(0, window.row)}, 3);
  const Term parts = x.Reshape({-1, x.Size(1) / sets, x.Size(2), x.Size(3)});
  Term columns(e, e.Emit("grid_sample", {parts.value(), grid.value()}, {{"align_corners", false}}));
  if (IsGiven(e, "mask"))
    columns = columns * InputOf(e, "mask").Reshape({-1, 1, taps, height * width});
  return {e.Emit("conv2d",
                 {columns.Reshape({-1, x.Size(1) * taps, height, width}).value(),
                  filter.Reshape({0, -1, 1, 1}).value()},
                 {{"groups", e.Get("groups")}})};
}

// How many places the window of `unfold` or `fold` has. Their paddings are top, left, bottom,
// right.
Length PatchCount(const Rewriter& e, int64_t axis, const Length& size) {
  const int64_t span = (IntegerAt(e, "kernel_sizes", axis) - 1) * IntegerAt(e, "dilations", axis);
  const int64_t padding = IntegerAt(e, "paddings", axis) + IntegerAt(e, "paddings", axis + 2);
  return ((size + (padding - span - 1)) / IntegerAt(e, "strides", axis)) + 1;
}

Results Unfold(Rewriter& e) {
  const Term x = Images(e);
  Term patches = x;
  Lengths sizes = {-1};
  for (const int64_t axis : {0, 1}) {
    const int64_t taps = IntegerAt(e, "kernel_sizes", axis);
    const Length places = PatchCount(e, axis, x.Size(axis + 2));
    const auto [tap, place] = CellsOf(e, taps, places);
    patches =
        patches.Pad(axis + 2, IntegerAt(e, "paddings", axis), IntegerAt(e, "paddings", axis + 2))
            .Take(axis + 2, (tap * tap.Like(Length(IntegerAt(e, "dilations", axis)))) +
                                (place * tap.Like(Length(IntegerAt(e, "strides", axis)))));
    sizes.insert(sizes.end(), {taps, places});
  }
  return {patches.Reshape(sizes)
              .Transpose({0, 1, 3, 2, 4})
              .Reshape({-1, x.Size(1) * sizes[1] * sizes[3], sizes[2] * sizes[4]})
              .value()};
}

// Each channel of `x` is one tap of a window, and is added where that tap lies.
Term AddPatches(const Term& x, const Dims& window, const Dims& strides, const Dims& dilations) {
  Rewriter& e = x.rewriter();
  const Length taps = Length(window[0]) * window[1];
  const auto [row, column] = CellsOf(e, taps, taps);
  const Term identity = (1 - row.Below(column) - column.Below(row)).As(x.dtype());
  const Term filter = identity.Reshape({taps, 1, window[0], window[1]});
  return {e, e.Emit("conv2d_transpose", {x.value(), filter.value(), e.Integers({})},
                    {{"strides", strides}, {"dilations", dilations}})};
}

Results Fold(Rewriter& e) {
  if (!HoldsFloats(e.Input("x"))) return {};
  const Term x = InputOf(e, "x");
  const Dims size = {IntegerAt(e, "output_sizes", 0), IntegerAt(e, "output_sizes", 1)};
  const Dims window = {IntegerAt(e, "kernel_sizes", 0), IntegerAt(e, "kernel_sizes", 1)};
  const Length taps = Length(window[0]) * window[1];
  Term y = AddPatches(x.Reshape({-1, taps, PatchCount(e, 0, size[0]), PatchCount(e, 1, size[1])}),
                      window, e.GetIntegers("strides"), e.GetIntegers("dilations"));
  for (const int64_t axis : {0, 1})
    y = Cropped(y, axis + 2, IntegerAt(e, "paddings", axis), size[axis], 0);
  return {y.Reshape({-1, x.Size(1) / taps, size[0], size[1]}).value()};
}

Results OverlapAdd(Rewriter& e) {
  if (!HoldsFloats(e.Input("x"))) return {};
  Term x = InputOf(e, "x");
  Lengths sizes = x.Sizes();
  if (x.rank() < 2) return {};
  const bool leads = e.Get("axis").as_int() == 0;
  if (leads) x = x.Reshape({0, 0, -1}).Transpose({2, 1, 0});
  const int64_t window = x.Size(-2).known();
  const int64_t hop = e.Get("hop_length").as_int();
  const Term y = AddPatches(x.Reshape({-1, window, 1, x.Size(-1)}), {1, window}, {1, hop}, {1, 1});
  sizes.erase(leads ? sizes.begin() : sizes.end() - 1);
  (leads ? sizes.front() : sizes.back()) = y.Size(3);
  return {(leads ? y.Transpose({3, 1, 2, 0}) : y).Reshape(sizes).value()};
}

// A fusion pass takes any vector that is added to a convolution for its bias.
Results AddAsRow(Rewriter& e) {
  if (!IsObstacle(e, "form=row-after-conv")) return {};
  return e.Again({e.Input("x"), InputOf(e, "y").Along(3, 4).value()});
}

}  // namespace

Patterns ConvolutionLowerings() {
  return {
      {"idle-dilations", Refused("conv2d conv3d depthwise_conv2d"),
       "rewritten without the dilations, which SAME padding ignores", WithoutIdleDilations},
      {"explicit-padding",
       Refused("conv2d conv3d depthwise_conv2d conv2d_transpose conv3d_transpose "
               "depthwise_conv2d_transpose"),
       "rewritten with explicit paddings", WithExplicitPaddings},
      {"grouped-transpose", Refused("depthwise_conv2d_transpose"), "rewritten as conv2d_transpose",
       [](Rewriter& e) {
         return e.Variant("conv2d_transpose", e.op().operands(), {}, e.op().result_types());
       }},
      {"conv-by-planes", Refused("conv3d conv3d_transpose"),
       "rewritten as gather and a convolution of planes", ConvolvePlanes},
      {"cropped-transpose", Refused("conv2d_transpose"),
       "rewritten without padding, and cut to size", SpreadAndCrop},
      {"deformable-conv", Refused("deformable_conv"), "rewritten as grid_sample and conv2d",
       SampleAndConvolve},
      {"unfold", Refused("unfold"), "rewritten as pad and gather", Unfold},
      {"fold-patches", Refused("fold"), "rewritten as conv2d_transpose", Fold},
      {"overlap-add", Refused("overlap_add"), "rewritten as conv2d_transpose", OverlapAdd},
      {"row-after-conv", Refused("add"), "its vector is reshaped, to tell it from a bias",
       AddAsRow},
  };
}

}  // namespace pir::transform::layers

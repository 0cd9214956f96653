// Lowerings of the ops of detectors. A box is its left, top, right and bottom, along the last axis.
#include <algorithm>
#include <cmath>

#include "transform/runtimes/lowerings/layers/topics.h"

namespace pir::transform::layers {
namespace {

Term TopLeft(const Term& boxes) { return boxes.Slice(-1, 0, 2); }
Term BottomRight(const Term& boxes) { return boxes.Slice(-1, 2, 4); }

Term Pair(const Term& like, const Length& x, const Length& y) {
  return Concat({like.Like(x), like.Like(y)}, 0);
}

// The column and the row of each pixel of images, as [pixel, 2].
Term PixelsOf(const Term& images) {
  const auto [row, column] = CellsOf(images.rewriter(), images.Size(2), images.Size(3));
  return Concat({column.Along(0, 2), row.Along(0, 2)}, 1).As(images.dtype());
}

// The width and the height of each box that `prior_box` puts on a pixel, one after the other.
std::vector<double> PriorExtents(const Rewriter& e) {
  std::vector<double> ratios = {1};
  for (const double ratio : RealsOf(e, "aspect_ratios")) {
    if (std::ranges::any_of(ratios, [&](double seen) { return std::abs(seen - ratio) < 1e-6; }))
      continue;
    ratios.push_back(ratio);
    if (e.Get("flip").as_bool() && ratio != 0) ratios.push_back(1 / ratio);
  }
  const std::vector<double> least = RealsOf(e, "min_sizes");
  const std::vector<double> most = RealsOf(e, "max_sizes");
  const bool is_second = e.Get("min_max_aspect_ratios_order").as_bool();
  std::vector<double> extents;
  for (size_t i = 0; i < least.size(); ++i) {
    for (const double ratio : ratios)
      extents.insert(extents.end(), {least[i] * std::sqrt(ratio), least[i] / std::sqrt(ratio)});
    if (i < most.size()) {
      extents.insert(extents.end() - (is_second ? 2 * (std::ssize(ratios) - 1) : 0), 2,
                     std::sqrt(least[i] * most[i]));
    }
  }
  return extents;
}

Results PriorBoxes(Rewriter& e) {
  const Term map = InputOf(e, "input");
  const Term image = InputOf(e, "image");
  const Term size = Pair(map, image.Size(3), image.Size(2));
  const std::vector<double> given = {e.Get("step_w").as_double(), e.Get("step_h").as_double()};
  const Term step = given[0] == 0 || given[1] == 0 ? size / Pair(map, map.Size(3), map.Size(2))
                                                   : Vector(e, given, map.dtype());
  const Term centres = ((PixelsOf(map) + e.Get("offset").as_double()) * step).Reshape({0, 1, 2});
  const Term halves = (Vector(e, PriorExtents(e), map.dtype()) / 2).Reshape({1, -1, 2});
  Term boxes = Concat({(centres - halves) / size, (centres + halves) / size}, 2)
                   .Reshape({map.Size(2), map.Size(3), halves.Size(1), 4});
  if (e.Get("clip").as_bool()) boxes = boxes.AtLeast(0).AtMost(1);
  return {boxes.value(), ((boxes * 0) + Vector(e, RealsOf(e, "variances"), map.dtype())).value()};
}

Results CodeBoxes(Rewriter& e) {
  const bool decodes = e.Get("code_type").as_string() == "decode_center_size";
  const bool is_by_row = decodes && e.Get("axis").as_int() == 1;
  const Lengths shape = is_by_row ? Lengths{-1, 1, 4} : Lengths{1, -1, 4};
  const double pixel = e.Get("box_normalized").as_bool() ? 0 : 1;
  const Term priors = InputOf(e, "prior_box").Reshape(shape);
  const Term extent = BottomRight(priors) - TopLeft(priors) + pixel;
  const Term centre = TopLeft(priors) + (extent / 2);
  const std::vector<double> listed = RealsOf(e, "variance");
  const Term variances =
      IsGiven(e, "prior_box_var")
          ? InputOf(e, "prior_box_var").Reshape(shape)
          : Vector(e, listed.empty() ? std::vector{1.0} : listed, priors.dtype());
  if (decodes) {
    const Term deltas = InputOf(e, "target_box") * variances;
    const Term middle = centre + (TopLeft(deltas) * extent);
    const Term half = BottomRight(deltas).Apply("exp") * extent / 2;
    return {Concat({middle - half, middle + half - pixel}, 2).value()};
  }
  const Term targets = InputOf(e, "target_box").Reshape({-1, 1, 4});
  const Term shift = (((TopLeft(targets) + BottomRight(targets)) / 2) - centre) / extent;
  const Term growth = (BottomRight(targets) - TopLeft(targets) + pixel) / extent;
  return {(Concat({shift, growth.Apply("abs").Apply("log")}, 2) / variances).value()};
}

// Tensors are [image, anchor, pixel, entry] here. The entries are a box, a confidence and classes.
Results YoloBoxes(Rewriter& e) {
  const Term x = InputOf(e, "x");
  const Term anchors = Vector(e, RealsOf(e, "anchors"), x.dtype());
  const int64_t count = anchors.Size(0).known() / 2;
  const int64_t classes = e.Get("class_num").as_int();
  const bool weighs_iou = e.Get("iou_aware").as_bool();
  const Term head = (weighs_iou ? x.Slice(1, count, count * (classes + 6)) : x)
                        .Reshape({0, count, classes + 5, -1})
                        .Transpose({0, 1, 3, 2});
  const Term chances = head.Apply("sigmoid");
  Term confidence = chances.Slice(3, 4, 5);
  if (weighs_iou) {
    const double factor = e.Get("iou_aware_factor").as_double();
    const Term iou = x.Slice(1, 0, count).Reshape({0, count, -1, 1}).Apply("sigmoid");
    confidence = confidence.Apply("pow", {{"y", 1 - factor}}) * iou.Apply("pow", {{"y", factor}});
  }
  const Term is_kept = 1 - confidence.Below(x.Like(e.Get("conf_thresh").as_double()));
  const Term size =
      InputOf(e, "img_size").As(x.dtype()).Take(1, Vector(e, {1, 0}, DataType::kInt32));
  const Term limit = size.Reshape({0, 1, 1, 2});
  const Term cell = limit / Pair(x, x.Size(3), x.Size(2));
  const Term centre =
      ((TopLeft(chances) - 0.5) * e.Get("scale_x_y").as_double()) + (PixelsOf(x) + 0.5);
  const Term half = BottomRight(head).Apply("exp") *
                    (anchors / (2 * e.Get("downsample_ratio").as_double())).Reshape({1, -1, 1, 2});
  Term low = (centre - half) * cell;
  Term high = (centre + half) * cell;
  if (e.Get("clip_bbox").as_bool()) {
    low = low.AtLeast(0);
    high = high.AtMost(limit - 1);
  }
  const Term scores = chances.Slice(3, 5, classes + 5) * (confidence * is_kept);
  return {(Concat({low, high}, 3) * is_kept).Reshape({0, -1, 4}).value(),
          scores.Reshape({0, -1, classes}).value()};
}

// An unaligned box lies half a pixel further on, and is at least one pixel wide.
Results AlignBoxes(Rewriter& e) {
  if (e.Get("aligned").as_bool()) return {};
  const Term boxes = (InputOf(e, "boxes") * e.Get("spatial_scale").as_double()) + 0.5;
  const Term aligned = Concat({TopLeft(boxes), BottomRight(boxes).AtLeast(TopLeft(boxes) + 1)}, 1);
  return e.Again({e.Input("x"), aligned.value(), e.Optional("boxes_num")},
                 {{"aligned", true}, {"spatial_scale", 1.0}});
}

// Each box is cut out of all images, as the channels of one. Then it picks its own.
Results AlignInOneImage(Rewriter& e) {
  const Term x = InputOf(e, "x");
  if (x.Size(0).Is(1) || !IsGiven(e, "boxes_num")) return {};
  const Term boxes = InputOf(e, "boxes");
  const Term all(e, e.Variant("roi_align", {x.Reshape({1, -1, 0, 0}).value(), boxes.value(),
                                            boxes.Size(0).AsTerm(e, DataType::kInt32).value()})[0]);
  const Value counts = InputOf(e, "boxes_num").As(DataType::kFloat32).value();
  const Term ends(e, e.Emit("cumsum", {counts, e.Scalar(0, DataType::kInt32)}));
  const Term box = Counting(e, boxes.Size(0));
  const Term image = ends.Along(1, 2).Below((box + 0.5).Along(0, 2)).Reduced("sum", 1);
  return {all.Reshape({-1, x.Size(1), all.Size(2), all.Size(3)})
              .Take(0, (box * box.Like(x.Size(0))) + image)
              .value()};
}

}  // namespace

Patterns BoxLowerings() {
  return {
      {"prior-box", Refused("prior_box"), "rewritten as arithmetic", PriorBoxes},
      {"box-coder", Refused("box_coder"), "rewritten as arithmetic", CodeBoxes},
      {"yolo-box", Refused("yolo_box"), "rewritten as arithmetic", YoloBoxes},
      {"aligned-boxes", Refused("roi_align"), "rewritten with aligned boxes", AlignBoxes},
      {"boxes-in-one-image", Refused("roi_align"), "rewritten for a batch of one image",
       AlignInOneImage},
  };
}

}  // namespace pir::transform::layers

// Lowerings of non-maximum suppression, from a table of the overlaps of all pairs of boxes.
#include <algorithm>

#include "transform/runtimes/lowerings/layers/topics.h"

namespace pir::transform::layers {
namespace {

// The intersection over the union of each box with each earlier one, and 0 for the other pairs.
// `boxes` is [set, box, 4], and the result [set, earlier, later].
Term EarlierOverlaps(const Term& boxes, double pixel) {
  const auto down = [&](int64_t edge) { return boxes.Slice(2, edge, edge + 1); };
  const auto across = [&](int64_t edge) { return down(edge).Transpose({0, 2, 1}); };
  const auto common = [&](int64_t axis) {
    const Term span = down(axis + 2).AtMost(across(axis + 2)) - down(axis).AtLeast(across(axis));
    return (span + pixel) * (1 - span.Below(span.Like(0.0)));
  };
  const Term area = (down(2) - down(0) + pixel) * (down(3) - down(1) + pixel);
  const Term shared = common(0) * common(1);
  constexpr double kLeastArea = 1e-30;
  const Term either = (area + area.Transpose({0, 2, 1}) - shared).AtLeast(kLeastArea);
  const Term order = Counting(boxes.rewriter(), boxes.Size(1), boxes.dtype());
  return shared / either * order.Along(1, 3).Below(order.Along(2, 3));
}

// `is_open` is [set, 1, box], and 1 for each box that may stay. It does if no earlier one that
// stays covers it. Each round settles at least one more box.
Term Survivors(const Term& overlaps, double threshold, const Term& is_open) {
  if (threshold < 0) throw Error("its threshold is negative");
  const Term covers = overlaps.Like(threshold).Below(overlaps);
  const Term half = covers.Like(0.5);
  return Repeat(half.Like(0.0).With("less_than", half), {is_open}, [&](const Terms& now) {
    const Term stays = now[0].Times(covers).Below(half) * is_open;
    const Term change = (stays - now[0]).Reshape({1, -1});
    return Terms{half.With("less_than", (change * change).Reduced("sum", 1)), stays};
  })[0];
}

// The places of the ones among ones and zeros.
Term PlacesOfOnes(const Term& flags) {
  return flags.Like(0.5).With("less_than", flags.Reshape({-1})).Apply("nonzero").Reshape({-1});
}

Results Suppress(Rewriter& e) {
  const Term boxes = InputOf(e, "x");
  const Term all = (Counting(e, boxes.Size(0), boxes.dtype()).AtMost(0) + 1).Along(2, 3);
  const Term overlaps = EarlierOverlaps(boxes.Reshape({1, -1, 4}), 0);
  return {PlacesOfOnes(Survivors(overlaps, e.Get("threshold").as_double(), all)).value()};
}

// The largest of each row of a matrix, and their columns as float32.
struct Best {
  Term values;
  Term columns;
};

// A negative limit stands for none.
Best BestOf(const Term& rows, int64_t limit) {
  Rewriter& e = rows.rewriter();
  const int64_t size = rows.Size(1).known();
  const int64_t count = limit < 0 ? size : std::min(limit, size);
  const Results best =
      e.EmitAll("topk", {rows.value(), e.Scalar(static_cast<double>(count), DataType::kInt32)},
                {{"axis", int64_t{1}}});
  return {Term(e, best[0]), Term(e, best[1]).As(DataType::kFloat32)};
}

// The share of its score that each box keeps under Matrix NMS, as [set, box].
Term Decay(Rewriter& e, const Term& overlaps) {
  const Term covered = overlaps.Reduced("max", 1, true).Transpose({0, 2, 1});
  constexpr double kLeastRest = 1e-30;
  const Term shares =
      e.Get("use_gaussian").as_bool()
          ? (((covered * covered) - (overlaps * overlaps)) * e.Get("gaussian_sigma").as_double())
                .Apply("exp")
          : (1 - overlaps).AtLeast(kLeastRest) / (1 - covered).AtLeast(kLeastRest);
  return shares.Reduced("min", 1).AtMost(1);
}

// The best boxes of each class of each image are a set. A box that drops out gets the lowest score.
Results Detect(Rewriter& e) {
  constexpr double kDropped = -1e30;
  // Each table of overlaps takes four bytes for a pair.
  constexpr int64_t kMostPairs = 1 << 24;
  const bool decays = e.spec().short_name() == "matrix_nms";
  const Term scores = InputOf(e, "scores");
  if (scores.rank() != 3 || (!decays && e.Get("nms_eta").as_double() < 1)) return {};
  const Length images = scores.Size(0);
  const Length classes = scores.Size(1);
  const Best best = BestOf(scores.Reshape({-1, scores.Size(2)}), e.Get("nms_top_k").as_int());
  const Length count = best.values.Size(1);
  if ((classes * count * count).known() > kMostPairs) return {};
  const auto [image, label] = CellsOf(e, images, classes);
  const Term indices =
      (best.columns + (image * image.Like(scores.Size(2))).Along(0, 2)).Reshape({-1});
  const Term boxes = InputOf(e, "bboxes").Reshape({-1, 4}).Take(0, indices);
  const Term overlaps =
      EarlierOverlaps(boxes.Reshape({-1, count, 4}), e.Get("normalized").as_bool() ? 0 : 1);
  const auto exceeds = [&](const Term& x, std::string_view name) {
    return x.Like(e.Get(name).as_double()).Below(x);
  };
  const Term background = label.Like(e.Get("background_label").as_double());
  const Term is_object = (label.Below(background) + background.Below(label)).As(scores.dtype());
  const Term is_open = exceeds(best.values, "score_threshold") * is_object.Along(0, 2);
  const Term rated = decays ? best.values * Decay(e, overlaps) : best.values;
  const Term stays = decays ? is_open * exceeds(rated, "post_threshold")
                            : Survivors(overlaps, e.Get("nms_threshold").as_double(),
                                        is_open.Reshape({-1, 1, count}))
                                  .Reshape({-1, count});
  const Term ranked = (rated * stays) + ((1 - stays) * kDropped);
  Term columns =
      BestOf(ranked.Reshape({-1, classes * count}), e.Get("keep_top_k").as_int()).columns;
  // Matrix NMS lists an image's boxes by score, and the other class by class.
  if (!decays) columns = BestOf(columns * -1, -1).values * -1;
  const Term rows =
      (columns + (Counting(e, images) * columns.Like(classes * count)).Along(0, 2)).Reshape({-1});
  const Term is_kept = stays.Reshape({-1}).Take(0, rows);
  const Term kept = rows.Take(0, PlacesOfOnes(is_kept));
  const Term labels = label.Take(0, CellsOf(e, images * classes, count).row).As(scores.dtype());
  const Term table = Concat({labels.Along(0, 2), rated.Reshape({-1, 1}), boxes}, 1);
  return {table.Take(0, kept).value(),
          indices.As(DataType::kInt32).Along(0, 2).Take(0, kept).value(),
          is_kept.Reshape({-1, columns.Size(1)}).Reduced("sum", 1).As(DataType::kInt32).value()};
}

}  // namespace

Patterns SuppressionLowerings() {
  return {
      {"suppression", Refused("nms"), "rewritten as a loop over the overlaps", Suppress},
      {"detections", Refused("matrix_nms multiclass_nms3"),
       "rewritten as topk and a table of overlaps", Detect},
  };
}

}  // namespace pir::transform::layers

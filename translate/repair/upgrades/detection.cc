// Removed ops of object detectors.

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <pirkit/ir/diagnostic.h>
#include <pirkit/ir/type.h>

#include "translate/repair/algebra.h"
#include "translate/repair/families.h"

namespace pir::repair {
namespace {

constexpr double kLargest = std::numeric_limits<float>::max();

// The old ops tell which image a box belongs to by sequence offsets, the new one by counts.
bool MulticlassNms(Editor& r) {
  Op& op = r.op();
  const Name out = r.Out("Out");
  const Name boxes = r.TempLike(out);
  const Name counts = r.Temp(DataType::kInt32, {kDynamic});
  op.type = "multiclass_nms3";
  op.SetOutput("Out", {boxes});
  op.SetOutput("NmsRoisNum", {counts});
  if (!r.MaybeOut("Index")) op.SetOutput("Index", {r.Temp(DataType::kInt32, {kDynamic, 1})});
  r.Set({{"normalized", op.GetBool("normalized", true)}});
  r.EmitSelf();
  r.Store(WithOffsets(r, boxes, OffsetsOf(r, counts)), out);
  return true;
}

// The old op measures boxes in the image before scaling, and the new one after. Both raise
// min_size to one pixel, and at that size they keep the same boxes.
bool GenerateProposals(Editor& r) {
  Op& op = r.op();
  const Name offsets = r.MaybeOut("RpnRoisLod");
  if (op.GetReal("min_size", 0) > 1 || (offsets && !r.workspace().Readers(offsets).empty())) {
    return false;
  }
  op.type = "generate_proposals_v2";
  op.SetInput("ImShape", {Slice(r, r.In("ImInfo"), 1, 0, 2)});
  op.SetInput("ImInfo", {});
  op.SetOutput("RpnRoisLod", {});
  if (!r.MaybeOut("RpnRoisNum")) op.SetOutput("RpnRoisNum", {r.Temp(DataType::kInt32, {kDynamic})});
  r.Set({{"pixel_offset", true}});
  const Name boxes = r.Out("RpnRois");
  const Name scores = r.Out("RpnRoiProbs");
  op.SetOutput("RpnRois", {r.TempLike(boxes)});
  op.SetOutput("RpnRoiProbs", {r.TempLike(scores)});
  r.EmitSelf();
  // The ops that follow find each image's boxes by sequence offsets, which the new op does not set.
  const Name by_image = OffsetsOf(r, r.Out("RpnRoisNum"));
  r.Store(WithOffsets(r, r.Out("RpnRois"), by_image), boxes);
  r.Store(WithOffsets(r, r.Out("RpnRoiProbs"), by_image), scores);
  return true;
}

bool IouSimilarity(Editor& r) {
  const double pixel = r.op().GetBool("box_normalized", true) ? 0 : 1;
  const Name a = Unsqueeze(r, r.In("X"), 1);
  const Name b = Unsqueeze(r, r.In("Y"), 0);
  const Name a_low = Slice(r, a, 2, 0, 2);
  const Name a_high = Slice(r, a, 2, 2, 4);
  const Name b_low = Slice(r, b, 2, 0, 2);
  const Name b_high = Slice(r, b, 2, 2, 4);
  const auto sides = [&](Name low, Name high) { return Scale(r, Sub(r, high, low), 1, pixel); };
  const auto area = [&](Name lengths) { return Reduce(r, lengths, 2, false, "reduce_prod"); };
  const Name low = Binary(r, "elementwise_max", a_low, b_low);
  const Name high = Binary(r, "elementwise_min", a_high, b_high);
  const Name shared = area(Unary(r, "relu", sides(low, high)));
  const Name a_area = area(sides(a_low, a_high));
  const Name both = Add(r, a_area, area(sides(b_low, b_high)));
  Name out = Div(r, shared, Scale(r, Sub(r, both, shared), 1, 1e-10));
  if (r.Declaration(r.In("X")).lod_level > 0) out = WithOffsets(r, out, r.In("X"));
  r.Store(out, r.Out("Out"));
  return true;
}

std::vector<double> RealsOf(const Op& op, std::string_view name) {
  std::vector<double> reals;
  if (const legacy::Attr* const attr = op.FindAttr(name)) {
    for (const legacy::Number& number : attr->Decode().numbers) reals.push_back(number.real);
  }
  return reals;
}

// What is fixed about the boxes of one cell. Each list has four items for each box: left, top,
// right, bottom.
struct CellBoxes {
  std::vector<double> densities;
  std::vector<double> places;  // The box's column or row in the cell's grid.
  std::vector<double> halves;  // From its centre to the side.
};

CellBoxes BoxesOfCell(const Op& op) {
  constexpr size_t kMostBoxes = 1 << 14;
  const std::vector<double> sizes = RealsOf(op, "fixed_sizes");
  const std::vector<double> ratios = RealsOf(op, "fixed_ratios");
  const Dims densities = op.GetInts("densities");
  if (sizes.size() != densities.size()) {
    throw Error("the attributes 'fixed_sizes' and 'densities' must be equally long");
  }
  CellBoxes boxes;
  for (size_t i = 0; i < sizes.size() && !ratios.empty(); ++i) {
    const int64_t density = densities[i];
    if (density < 1) throw Error("a density must be positive");
    for (const double ratio : ratios) {
      const double x = sizes[i] * std::sqrt(ratio) / 2;
      const double y = sizes[i] / std::sqrt(ratio) / 2;
      for (int64_t row = 0; row < density; ++row) {
        for (int64_t column = 0; column < density; ++column) {
          if (boxes.halves.size() > 4 * kMostBoxes) throw Error("a cell has too many boxes");
          const auto across = static_cast<double>(column);
          const auto down = static_cast<double>(row);
          boxes.densities.insert(boxes.densities.end(), 4, static_cast<double>(density));
          boxes.places.insert(boxes.places.end(), {across, down, across, down});
          boxes.halves.insert(boxes.halves.end(), {-x, -y, x, y});
        }
      }
    }
  }
  return boxes;
}

// Each cell of the feature map holds a grid of boxes for each size, spaced by whole pixels.
bool DensityPriorBox(Editor& r) {
  const Op& op = r.op();
  const CellBoxes cell = BoxesOfCell(op);
  const auto width_and_height = [&](Name map) {
    const Name sizes = Shape(r, map);
    return Cast(r, Gather(r, sizes, Int32s(r, {3, 2, 3, 2})), DataType::kFloat32);
  };
  const auto per_box = [&](const std::vector<double>& list) {
    return Reshape(r, Float32s(r, list), {std::ssize(list) / 4, 4});
  };
  const Name cells = width_and_height(r.In("Input"));
  const Name pixels = width_and_height(r.In("Image"));
  const double step_w = op.GetReal("step_w", 0);
  const double step_h = op.GetReal("step_h", 0);
  const Name steps = step_w == 0 || step_h == 0 ? Div(r, pixels, cells)
                                                : Float32s(r, {step_w, step_h, step_w, step_h});

  const auto centres = [&](int64_t axis, const Dims& shape, const std::vector<double>& sides) {
    const Name indices = Iota(r, Slice(r, cells, 0, axis, axis + 1));
    const Name line = Reshape(r, Scale(r, indices, 1, op.GetReal("offset", 0.5)), shape);
    return Mul(r, line, Mul(r, steps, Float32s(r, sides)));
  };
  const Name across = centres(0, {1, -1, 1, 1}, {1, 0, 1, 0});
  const Name grid = Add(r, across, centres(1, {-1, 1, 1, 1}, {0, 1, 0, 1}));

  const Name span = Unary(r, "floor", Scale(r, Reduce(r, Slice(r, steps, 0, 0, 2), 0, true), 0.5));
  const Name spacing = Unary(r, "floor", Div(r, span, per_box(cell.densities)));
  const Name inside = Mul(r, spacing, Scale(r, per_box(cell.places), 1, 0.5));
  const Name from_centre = Sub(r, inside, Scale(r, span, 0.5));
  Name boxes = Add(r, grid, Add(r, from_centre, per_box(cell.halves)));
  boxes = Div(r, boxes, pixels);
  if (op.GetBool("clip", true)) {
    boxes = Clip(r, boxes, 0, 1);
  } else {
    boxes = Binary(r, "elementwise_max", boxes, Float32s(r, {0, 0, -kLargest, -kLargest}));
    boxes = Binary(r, "elementwise_min", boxes, Float32s(r, {kLargest, kLargest, 1, 1}));
  }
  if (op.GetBool("flatten_to_2d", false)) boxes = Flatten(r, boxes, 0, 2);
  r.Store(Cast(r, boxes, r.TypeOf(r.Out("Boxes"))), r.Out("Boxes"));

  const Name zeros = FullLike(r, r.Out("Boxes"), 0);
  const Name variances = Cast(r, Float32s(r, RealsOf(op, "variances")), r.TypeOf(zeros));
  r.Store(Add(r, zeros, variances), r.Out("Variances"));
  return true;
}

constexpr Repair kDetectionUpgrades[] = {
    {{"multiclass-nms", Level::kUpgrade, "multiclass_nms multiclass_nms2",
      "an old multiclass_nms becomes multiclass_nms3; with no detections it gives no rows, not -1"},
     MulticlassNms},
    {{"generate-proposals-v1", Level::kUpgrade, "generate_proposals",
      "generate_proposals with a min_size of at most 1 becomes generate_proposals_v2"},
     GenerateProposals},
    {{"iou-similarity", Level::kUpgrade, "iou_similarity", "iou_similarity becomes arithmetic"},
     IouSimilarity},
    {{"density-prior-box", Level::kUpgrade, "density_prior_box",
      "density_prior_box becomes arithmetic on the sizes of its inputs"},
     DensityPriorBox},
};

}  // namespace

std::span<const Repair> DetectionUpgrades() { return kDetectionUpgrades; }

}  // namespace pir::repair

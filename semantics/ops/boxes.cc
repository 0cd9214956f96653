// Ops that make boxes, encode them and match them.
#include "semantics/kernels/boxes.h"

#include <algorithm>
#include <cmath>

#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/offsets.h"

namespace pir::semantics::boxes {
namespace {

// 1, and each of `given` that is new, with its inverse if `flip`.
std::vector<double> DistinctRatios(std::span<const double> given, bool flip) {
  std::vector<double> ratios = {1};
  for (const double ratio : given) {
    if (std::ranges::any_of(ratios, [&](double seen) { return std::abs(seen - ratio) < 1e-6; }))
      continue;
    ratios.push_back(ratio);
    if (flip && ratio != 0) ratios.push_back(1 / ratio);
  }
  return ratios;
}

// Both results have `count` boxes for each pixel.
void SetPerPixel(Query& op, int64_t count) {
  const Sizes input = op.Shape(0, 4, 4);
  for (const size_t i : {0, 1}) op.Set(i, {input[2], input[3], count, 4});
}

void InferPriorBox(Query& op) {
  const int64_t ratios = std::ssize(DistinctRatios(op.Reals("aspect_ratios"), op.Flag("flip")));
  SetPerPixel(op, ratios * std::ssize(op.Reals("min_sizes")) + std::ssize(op.Reals("max_sizes")));
}

void InferAnchors(Query& op) {
  SetPerPixel(op, std::ssize(op.Reals("anchor_sizes")) * std::ssize(op.Reals("aspect_ratios")));
}

void InferBoxCoder(Query& op) {
  op.result().dtype = op.Dtype(2);
  if (op.Text("code_type") == "decode_center_size") return op.Set(op.Shape(2, 3, 3));
  op.Set({op.Shape(2, 2, 2)[0], op.Shape(0, 2, 2)[0], 4});
}

// The first result holds `box(x, y, i)`, and the second the variances for each box.
void SetBoxesAndVariances(Call& op, absl::FunctionRef<Box(double, double, int64_t)> box) {
  const Array<double> boxes = op.New<double>(op.ResultShape());
  int64_t next = 0;
  ForEachPosition({boxes.dim(0), boxes.dim(1), boxes.dim(2)},
                  [&](const Dims& at) { box(at[1], at[0], at[2]).Store(boxes, next++); });
  op.Set(0, boxes);
  if (op.Setting("variances").size() != 4) throw Error("variances must have 4 numbers");
  op.Set(1, op.Broadcasted(op.Cast(op.Setting("variances"), op.ResultDtype(1)), boxes.shape()));
}

struct Extent {
  double width;
  double height;
};

std::vector<Extent> PriorExtents(const Call& op) {
  const std::vector<double> least = op.Reals("min_sizes");
  const std::vector<double> most = op.Reals("max_sizes");
  if (!most.empty() && most.size() != least.size())
    throw Error("max_sizes must be empty or as long as min_sizes");
  const std::vector<double> ratios = DistinctRatios(op.Reals("aspect_ratios"), op.Flag("flip"));
  std::vector<Extent> extents;
  for (size_t i = 0; i < least.size(); ++i) {
    for (const double ratio : ratios)
      extents.push_back({least[i] * std::sqrt(ratio), least[i] / std::sqrt(ratio)});
    if (most.empty()) continue;
    // The large square stands last, or right after the small one.
    const double side = std::sqrt(least[i] * most[i]);
    extents.insert(
        extents.end() - (op.Flag("min_max_aspect_ratios_order") ? std::ssize(ratios) - 1 : 0),
        {side, side});
  }
  return extents;
}

void PriorBox(Call& op) {
  const Dims& map = op.Input("input").shape();
  const Dims& image = op.Input("image").shape();
  if (image.size() != 4) ThrowWrongRank(image, 4);
  const auto height = static_cast<double>(image[2]);
  const auto width = static_cast<double>(image[3]);
  Extent step = {op.Real("step_w"), op.Real("step_h")};
  if (step.width == 0 || step.height == 0) step = {width / map[3], height / map[2]};
  const double offset = op.Real("offset");
  const bool clip = op.Flag("clip");
  const std::vector<Extent> extents = PriorExtents(op);
  SetBoxesAndVariances(op, [&](double x, double y, int64_t i) {
    const Box box =
        Box::Around((x + offset) * step.width / width, (y + offset) * step.height / height,
                    extents[i].width / width, extents[i].height / height);
    return clip ? box.Clipped(1, 1) : box;
  });
}

void AnchorGenerator(Call& op) {
  const std::vector<double> stride = op.Reals("stride");
  if (stride.size() != 2) throw Error("stride must have 2 numbers");
  std::vector<Extent> extents;
  for (const double ratio : op.Reals("aspect_ratios")) {
    const double width = std::round(std::sqrt(stride[0] * stride[1] / ratio));
    const double height = std::round(static_cast<float>(width * ratio));
    for (const double size : op.Reals("anchor_sizes"))
      extents.push_back({size / stride[0] * width, size / stride[1] * height});
  }
  const double offset = op.Real("offset");
  SetBoxesAndVariances(op, [&](double x, double y, int64_t i) {
    return Box::Around(x * stride[0] + offset * (stride[0] - 1),
                       y * stride[1] + offset * (stride[1] - 1), extents[i].width - 1,
                       extents[i].height - 1);
  });
}

// Four for each prior.
Array<const double> Variances(const Call& op) {
  if (op.Has("prior_box_var")) return op.As<double>("prior_box_var");
  const Dims& shape = op.Input("prior_box").shape();
  if (op.Setting("variance").size() == 0) return op.New<double>(shape, 1);
  return op.As<double>(op.Broadcasted(op.Setting("variance"), shape));
}

void BoxCoder(Call& op) {
  const auto priors = op.As<double>("prior_box");
  const auto targets = op.As<double>("target_box");
  const auto variances = Variances(op);
  const double pixel = op.Flag("box_normalized") ? 0 : 1;
  const bool decodes = op.Text("code_type") == "decode_center_size";
  const bool prior_by_row = decodes && op.Int("axis") == 1;
  const Array<double> out = op.New<double>(op.ResultShape());
  ForEachPosition({out.dim(0), out.dim(1)}, [&](const Dims& at) {
    const int64_t row = at[0];
    const int64_t column = at[1];
    const int64_t which = prior_by_row ? row : column;
    const Box prior = Box::At(priors, which);
    if (decodes) {
      double deltas[4];
      for (int k = 0; k < 4; ++k) deltas[k] = targets(row, column, k) * variances(which, k);
      return prior.Shifted(deltas, pixel).Store(out, row * out.dim(1) + column);
    }
    const Box target = Box::At(targets, row);
    const double width = prior.Width(pixel);
    const double height = prior.Height(pixel);
    const double deltas[] = {((target.left + target.right) / 2 - prior.left) / width - 0.5,
                             ((target.top + target.bottom) / 2 - prior.top) / height - 0.5,
                             std::log(std::abs(target.Width(pixel) / width)),
                             std::log(std::abs(target.Height(pixel) / height))};
    for (int k = 0; k < 4; ++k) out(row, column, k) = deltas[k] / variances(which, k);
  });
  op.Set(out);
}

// Each row of `im_info` is a height, a width, and the scale by which the image was resized.
void BoxClip(Call& op) {
  const auto boxes = op.As<double>("input");
  const auto info = op.As<double>("im_info");
  const Array<double> out = op.New<double>(boxes.shape());
  const int64_t per_row = AsRows(boxes).dim(1) / 4;
  int64_t image = 0;
  for (const Rows rows : SequencesOrWhole(op.Input())) {
    const double height = std::round(info(image, 0) / info(image, 2));
    const double width = std::round(info(image, 1) / info(image, 2));
    for (int64_t i = rows.first * per_row; i < rows.end * per_row; ++i)
      Box::At(boxes, i).Clipped(width - 1, height - 1).Store(out, i);
    ++image;
  }
  op.Set(out);
}

// Pairs rows with columns, the closest pair first. A column without a row has the index -1.
void BipartiteMatch(Call& op) {
  const auto closeness = op.As<double>(0);
  const Sequences images = SequencesOrWhole(op.Input());
  const int64_t columns = closeness.dim(1);
  const Array<int64_t> matches = op.New<int64_t>({std::ssize(images), columns}, -1);
  const Array<double> values = op.New<double>(matches.shape());
  const bool fills_rest = op.Text("match_type") == "per_prediction";
  const double threshold = op.Real("dist_threshold");
  for (int64_t image = 0; image < std::ssize(images); ++image) {
    const Rows rows = images[image];
    Candidates pairs;
    for (int64_t row = 0; row < rows.size(); ++row) {
      for (int64_t column = 0; column < columns; ++column) {
        const double value = closeness(rows.first + row, column);
        if (value >= 1e-6) pairs.push_back({.score = value, .index = row, .group = column});
      }
    }
    KeepBest(pairs, -1);
    const auto match = [&](const Candidate& pair) {
      if (matches(image, pair.group) >= 0) return false;
      matches(image, pair.group) = pair.index;
      values(image, pair.group) = pair.score;
      return true;
    };
    std::vector<bool> is_taken(rows.size());
    for (const Candidate& pair : pairs) is_taken[pair.index] = is_taken[pair.index] || match(pair);
    for (const Candidate& pair : pairs) {
      if (fills_rest && pair.score >= threshold) match(pair);
    }
  }
  op.Set(0, matches);
  op.Set(1, values);
}

constexpr TypeFunction kTypeRules[] = {
    {"anchors", InferAnchors}, {"box_coder", InferBoxCoder}, {"prior_box", InferPriorBox}};

constexpr Kernel kKernels[] = {
    {"anchor_generator", AnchorGenerator},
    {"bipartite_match", BipartiteMatch},
    {"box_clip", BoxClip},
    {"box_coder", BoxCoder},
    {"prior_box", PriorBox},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::boxes

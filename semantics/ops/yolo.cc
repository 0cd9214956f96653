// The head of a YOLO detector: its boxes, and its loss.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/boxes.h"
#include "semantics/kernels/scalars.h"

namespace pir::semantics::yolo {
namespace {

void InferYoloBox(Query& op) {
  const Sizes input = op.Shape(0, 4, 4);
  const Size boxes = input[2] * input[3] * (std::ssize(op.Ints("anchors")) / 2);
  op.Set(0, {input[0], boxes, 4});
  op.Set(1, {input[0], boxes, op.Int("class_num")});
}

void InferYoloLoss(Query& op) {
  const Sizes input = op.Shape(0, 4, 4);
  op.Set(0, {input[0]});
  op.Set(1, {input[0], std::ssize(op.Ints("anchor_mask")), input[2], input[3]});
  op.Set(2, Part(op.Shape(1, 3, 3), 0, 2));
}

// What is predicted for each anchor at each cell.
enum Entry : uint8_t { kX, kY, kWidth, kHeight, kObjectness, kFirstClass };

// An image, an anchor, a row and a column.
using Cell = Dims;

class Head {
 public:
  // With `iou_aware`, a channel for each anchor comes before all others.
  Head(const Call& op, int64_t count)
      : x_(op.As<double>(0)),
        anchors_(op.As<double>(op.Setting("anchors"))),
        count_(count),
        classes_(op.Int("class_num")),
        first_(op.Flag("iou_aware") ? count : 0),
        stretch_(op.Real("scale_x_y")),
        stride_(op.Real("downsample_ratio")) {
    if (classes_ < 0 || x_.dim(1) != first_ + count * (kFirstClass + classes_)) {
      throw Error(fmt::format("{} channels do not suit {} anchors and {} classes", x_.dim(1), count,
                              classes_));
    }
  }

  Dims cells() const { return {x_.dim(0), count_, x_.dim(2), x_.dim(3)}; }
  int64_t classes() const { return classes_; }
  int64_t num_anchors() const { return anchors_.size() / 2; }
  double At(const Cell& cell, int64_t entry) const {
    return x_(cell[0], first_ + cell[1] * (kFirstClass + classes_) + entry, cell[2], cell[3]);
  }
  double Iou(const Cell& cell) const { return Logistic(x_.at(cell)); }

  // These measure in cells.
  double AnchorWidth(int64_t anchor) const { return anchors_[2 * anchor] / stride_; }
  double AnchorHeight(int64_t anchor) const { return anchors_[2 * anchor + 1] / stride_; }
  Box Predicted(const Cell& cell, int64_t anchor) const {
    const auto within = [&](Entry entry) {
      return (Logistic(At(cell, entry)) - 0.5) * stretch_ + 0.5;
    };
    return Box::Around(cell[3] + within(kX), cell[2] + within(kY),
                       std::exp(At(cell, kWidth)) * AnchorWidth(anchor),
                       std::exp(At(cell, kHeight)) * AnchorHeight(anchor));
  }

 private:
  Array<const double> x_;
  Array<const double> anchors_;
  int64_t count_;
  int64_t classes_;
  int64_t first_;
  double stretch_;
  double stride_;
};

void YoloBox(Call& op) {
  const Head head(op, op.Setting("anchors").size() / 2);
  const auto sizes = op.As<double>("img_size");
  const Array<double> boxes = op.New<double>(op.ResultShape(0));
  const Array<double> scores = op.New<double>(op.ResultShape(1));
  const bool weighs_iou = op.Flag("iou_aware");
  const bool clips = op.Flag("clip_bbox");
  const double factor = op.Real("iou_aware_factor");
  const double threshold = op.Real("conf_thresh");
  const Dims cells = head.cells();
  int64_t next = 0;
  ForEachPosition(cells, [&](const Cell& cell) {
    const int64_t index = next++;
    double confidence = Logistic(head.At(cell, kObjectness));
    if (weighs_iou)
      confidence = std::pow(confidence, 1 - factor) * std::pow(head.Iou(cell), factor);
    if (confidence < threshold) return;
    const double height = sizes(cell[0], 0);
    const double width = sizes(cell[0], 1);
    Box box = head.Predicted(cell, cell[1]);
    box = {box.left * width / cells[3], box.top * height / cells[2], box.right * width / cells[3],
           box.bottom * height / cells[2]};
    if (clips)
      box = {std::max(box.left, 0.0), std::max(box.top, 0.0), std::min(box.right, width - 1),
             std::min(box.bottom, height - 1)};
    box.Store(boxes, index);
    for (int64_t i = 0; i < head.classes(); ++i)
      scores[index * head.classes() + i] = confidence * Logistic(head.At(cell, kFirstClass + i));
  });
  op.Set(0, boxes);
  op.Set(1, scores);
}

double CrossEntropy(double logit, double label) {
  return std::max(logit, 0.0) - logit * label + std::log1p(std::exp(-std::abs(logit)));
}

// The anchor whose shape is most like that of a box.
int64_t BestAnchor(const Head& head, double width, double height) {
  int64_t best = 0;
  double most = 0;
  for (int64_t i = 0; i < head.num_anchors(); ++i) {
    const double overlap = Overlap(Box::Around(0, 0, width, height),
                                   Box::Around(0, 0, head.AnchorWidth(i), head.AnchorHeight(i)), 0);
    if (overlap > most) best = i;
    most = std::max(most, overlap);
  }
  return best;
}

// A true box is a centre and a size, as fractions of the image. One without a size is padding.
void YoloLoss(Call& op) {
  const Dims mask = op.Ints("anchor_mask");
  const Head head(op, std::ssize(mask));
  const Dims cells = head.cells();
  if (cells[2] != cells[3]) throw Error("its input must be square");
  const auto side = static_cast<double>(cells[2]);
  const auto truth = op.As<double>("gt_box");
  const auto labels = op.As<int64_t>("gt_label");
  const Array<const double> weights =
      op.Has("gt_score") ? op.As<double>("gt_score") : op.New<double>(labels.shape(), 1);
  const auto is_padding = [&](int64_t image, int64_t i) {
    return truth(image, i, kWidth) < 1e-6 || truth(image, i, kHeight) < 1e-6;
  };
  const auto in_cells = [&](int64_t image, int64_t i, Entry entry) {
    return truth(image, i, entry) * side;
  };

  // The weight of the object at each cell, or -1 where a good prediction goes unpunished.
  const Array<double> objects = op.New<double>(cells);
  const double threshold = op.Real("ignore_thresh");
  ForEachPosition(cells, [&](const Cell& cell) {
    const int64_t image = cell[0];
    for (int64_t i = 0; i < truth.dim(1); ++i) {
      const Box box = Box::Around(in_cells(image, i, kX), in_cells(image, i, kY),
                                  in_cells(image, i, kWidth), in_cells(image, i, kHeight));
      if (!is_padding(image, i) && Overlap(head.Predicted(cell, mask[cell[1]]), box, 0) > threshold)
        objects.at(cell) = -1;
    }
  });

  const Array<double> loss = op.New<double>({cells[0]});
  const Array<int64_t> matches = op.New<int64_t>(op.ResultShape(2), -1);
  const double smoothing =
      op.Flag("use_label_smooth") ? 1.0 / std::max<int64_t>(head.classes(), 40) : 0;
  ForEachPosition(matches.shape(), [&](const Dims& at) {
    const int64_t image = at[0];
    const auto real = [&](Entry entry) { return in_cells(image, at[1], entry); };
    const int64_t anchor = BestAnchor(head, real(kWidth), real(kHeight));
    const auto found = std::ranges::find(mask, anchor);
    if (is_padding(image, at[1]) || found == mask.end()) return;
    const Cell cell = {image, found - mask.begin(), Whole(Narrowed(real(kY), op.ResultDtype())),
                       Whole(Narrowed(real(kX), op.ResultDtype()))};
    double sum =
        CrossEntropy(head.At(cell, kX), real(kX) - cell[3]) +
        CrossEntropy(head.At(cell, kY), real(kY) - cell[2]) +
        std::abs(head.At(cell, kWidth) - std::log(real(kWidth) / head.AnchorWidth(anchor))) +
        std::abs(head.At(cell, kHeight) - std::log(real(kHeight) / head.AnchorHeight(anchor)));
    sum *= 2 - real(kWidth) * real(kHeight) / (side * side);
    for (int64_t i = 0; i < head.classes(); ++i)
      sum += CrossEntropy(head.At(cell, kFirstClass + i),
                          i == labels.at(at) ? 1 - smoothing : smoothing);
    loss[image] += sum * weights.at(at);
    objects.at(cell) = weights.at(at);
    matches.at(at) = cell[1];
  });

  ForEachPosition(cells, [&](const Cell& cell) {
    const double weight = objects.at(cell);
    const double logit = head.At(cell, kObjectness);
    if (weight > -0.5)
      loss[cell[0]] += weight > 1e-5 ? CrossEntropy(logit, 1) * weight : CrossEntropy(logit, 0);
  });
  op.Set(0, loss);
  op.Set(1, objects);
  op.Set(2, matches);
}

constexpr TypeFunction kTypeRules[] = {{"yolo_box", InferYoloBox}, {"yolo_loss", InferYoloLoss}};
constexpr Kernel kKernels[] = {{"yolo_box", YoloBox}, {"yolo_loss", YoloLoss}};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::yolo

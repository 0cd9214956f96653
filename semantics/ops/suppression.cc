// Ops that choose among boxes: non-maximum suppression, and the proposals of two-stage detectors.
#include <algorithm>
#include <cmath>
#include <tuple>

#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/boxes.h"
#include "semantics/kernels/offsets.h"
#include "semantics/kernels/scalars.h"

namespace pir::semantics::suppression {
namespace {

using enum DataType;

// Each row of the result is a class, a score and a box.
void InferNms(Query& op) { op.Set({Size(), op.Shape(0, 3, 3)[2] + 2}); }

void Nms(Call& op) {
  const auto boxes = op.As<double>(0);
  if (boxes.rank() != 2 || boxes.dim(1) != 4)
    throw Error("its operand must have rows of 4 numbers");
  const double threshold = op.Real("threshold");
  Dims kept;
  for (int64_t i = 0; i < boxes.dim(0); ++i) {
    const auto covers = [&](int64_t other) {
      return Overlap(Box::At(boxes, i), Box::At(boxes, other), 0) > threshold;
    };
    if (std::ranges::none_of(kept, covers)) kept.push_back(i);
  }
  op.Set(Collected(op, kInt64, kept));
}

// Scores are [image, class, box] for boxes that all classes share, and else [box, class].
class Detections {
 public:
  Detections(const Call& op, Ties ties)
      : boxes_(op.As<double>("bboxes")),
        scores_(op.As<double>("scores")),
        threshold_(op.Real("score_threshold")),
        background_(op.Int("background_label")),
        per_class_(op.Int("nms_top_k")),
        ties_(ties) {
    if (boxes_.dim(2) != 4) throw Error("pirkit suppresses only boxes of 4 numbers, not polygons");
    if (shares_boxes() ? boxes_.dim(1) != scores_.dim(2) : boxes_.dim(1) != scores_.dim(1))
      throw Error("its scores do not suit its boxes");
    if (!shares_boxes()) images_ = RowsByImage(op, op.Input("bboxes"), "rois_num");
  }

  bool shares_boxes() const { return scores_.rank() == 3; }
  int64_t num_images() const { return shares_boxes() ? scores_.dim(0) : std::ssize(images_); }

  // What `choose` leaves of the best boxes of each class, class by class.
  Candidates Chosen(int64_t image, absl::FunctionRef<Candidates(const Candidates&)> choose) const {
    Candidates all;
    for (int64_t label = 0; label < scores_.dim(1) && scores_.size() > 0; ++label) {
      if (label == background_) continue;
      const Candidates chosen = choose(Best(image, label));
      all.insert(all.end(), chosen.begin(), chosen.end());
    }
    return all;
  }

 private:
  Candidates Best(int64_t image, int64_t label) const {
    Candidates best;
    const Rows rows = shares_boxes() ? Rows{0, scores_.dim(2)} : images_[image];
    for (int64_t row = rows.first; row < rows.end; ++row) {
      const double score = shares_boxes() ? scores_(image, label, row) : scores_(row, label);
      const int64_t index =
          shares_boxes() ? image * rows.size() + row : row * scores_.dim(1) + label;
      if (score > threshold_) best.push_back({Box::At(boxes_, index), score, index, label});
    }
    KeepBest(best, per_class_, ties_);
    return best;
  }

  Array<const double> boxes_;
  Array<const double> scores_;
  double threshold_;
  int64_t background_;
  int64_t per_class_;
  Ties ties_;
  Sequences images_;
};

// The results are the detections, the index of each among the boxes, and each image's count.
void SetDetections(Call& op, int64_t images, absl::FunctionRef<Candidates(int64_t)> detect) {
  std::vector<double> rows;
  Dims indices;
  const Array<int64_t> counts = op.New<int64_t>({images});
  for (int64_t image = 0; image < images; ++image) {
    for (const Candidate& found : detect(image)) {
      rows.insert(rows.end(), {static_cast<double>(found.group), found.score});
      found.box.AppendTo(rows);
      indices.push_back(found.index);
      ++counts[image];
    }
  }
  op.Set(0, Collected(op, op.ResultDtype(), rows, 6));
  op.Set(1, Collected(op, kInt32, indices, 1));
  op.Set(2, op.Cast(counts.tensor(), kInt32));
}

void MulticlassNms(Call& op) {
  const Detections detections(op, Ties::kInOrder);
  const auto suppress = [&](const Candidates& best) {
    return Suppress(best, op.Real("nms_threshold"), op.Real("nms_eta"),
                    op.Flag("normalized") ? 0 : 1);
  };
  SetDetections(op, detections.num_images(), [&](int64_t image) {
    Candidates kept = detections.Chosen(image, suppress);
    KeepBest(kept, op.Int("keep_top_k"));
    // Within a class, shared boxes stand by score, and the others as they came.
    std::ranges::stable_sort(kept, {}, [&](const Candidate& found) {
      return std::pair(found.group, detections.shares_boxes() ? 0 : found.index);
    });
    return kept;
  });
}

// Lowers each score by the overlap with better boxes, as far as those are not covered themselves.
Candidates Decayed(const Call& op, const Candidates& best) {
  const double pixel = op.Flag("normalized") ? 0 : 1;
  const bool is_gaussian = op.Flag("use_gaussian");
  const double sigma = op.Real("gaussian_sigma");
  const double threshold = op.Real("post_threshold");
  std::vector<double> covered(best.size());
  Candidates kept;
  for (size_t i = 0; i < best.size(); ++i) {
    double decay = 1;
    for (size_t j = 0; j < i; ++j) {
      const double overlap = Overlap(best[i].box, best[j].box, pixel);
      covered[i] = std::max(covered[i], overlap);
      decay = std::min(decay, is_gaussian
                                  ? std::exp((covered[j] * covered[j] - overlap * overlap) * sigma)
                                  : (1 - overlap) / (1 - covered[j]));
    }
    if (best[i].score * decay > threshold) kept.emplace_back(best[i]).score *= decay;
  }
  return kept;
}

void MatrixNms(Call& op) {
  const Detections detections(op, Ties::kByHeap);
  SetDetections(op, detections.num_images(), [&](int64_t image) {
    Candidates kept =
        detections.Chosen(image, [&](const Candidates& best) { return Decayed(op, best); });
    KeepBest(kept, op.Int("keep_top_k"), Ties::kByHeap);
    return kept;
  });
}

// The best anchors of an image, moved by their deltas, clipped, and not too small.
Candidates Proposed(const Call& op, int64_t image, const Array<const float>& scores,
                    const Array<const float>& deltas, const Array<const double>& anchors,
                    const Array<const double>& variances) {
  const int64_t per_pixel = scores.dim(1);
  const int64_t pixels = scores.dim(2);
  Candidates best;
  for (int64_t i = 0; i < pixels * per_pixel; ++i)
    best.push_back({.score = scores(image, i % per_pixel, i / per_pixel), .index = i});
  // Only suppression puts a part of the anchors in order.
  if (const int64_t wanted = op.Int("pre_nms_top_n"); wanted > 0 && wanted < std::ssize(best)) {
    std::nth_element(best.begin(), best.begin() + wanted, best.end(), ScoresHigher);
    best.resize(wanted);
  } else {
    std::sort(best.begin(), best.end(), ScoresHigher);
  }

  const auto sizes = op.As<double>("im_shape");
  const double pixel = op.Flag("pixel_offset") ? 1 : 0;
  const double least = std::max(op.Real("min_size"), 1.0);
  const double most_growth = std::log(1000.0 / 16);
  for (Candidate& candidate : best) {
    const int64_t i = candidate.index;
    double shift[4];
    for (int k = 0; k < 4; ++k)
      shift[k] = deltas(image, i % per_pixel * 4 + k, i / per_pixel) * variances[4 * i + k];
    for (const int k : {2, 3}) shift[k] = std::min(shift[k], most_growth);
    candidate.box = Box::At(anchors, i)
                        .Shifted(shift, pixel)
                        .Clipped(sizes(image, 1) - pixel, sizes(image, 0) - pixel);
  }
  std::erase_if(best, [&](const Candidate& found) {
    const Box& box = found.box;
    const bool is_centre_outside = box.left + box.Width(pixel) / 2 > sizes(image, 1) ||
                                   box.top + box.Height(pixel) / 2 > sizes(image, 0);
    // NOLINTNEXTLINE(readability-simplify-boolean-expr): it must catch NaN too.
    return is_centre_outside || !(box.Width(pixel) >= least && box.Height(pixel) >= least);
  });
  return best;
}

void GenerateProposals(Call& op) {
  const auto by_pixel = [&](const char* name) {
    const auto map = op.As<float>(name);
    return map.Reshaped({map.dim(0), map.dim(1), map.dim(2) * map.dim(3)});
  };
  const auto scores = by_pixel("scores");
  const auto deltas = by_pixel("bbox_deltas");
  const auto anchors = op.As<double>("anchors");
  const auto variances = op.As<double>("variances");
  std::vector<double> boxes;
  std::vector<double> chances;
  Dims counts;
  for (int64_t image = 0; image < op.As<double>("im_shape").dim(0); ++image) {
    Candidates kept = Proposed(op, image, scores, deltas, anchors, variances);
    // An image without proposals gets one of zeros.
    if (kept.empty()) kept.emplace_back();
    if (op.Real("nms_thresh") > 0) {
      // Of equal scores, Paddle tries the last first.
      std::ranges::reverse(kept);
      KeepBest(kept, -1);
      kept = Suppress(kept, op.Real("nms_thresh"), op.Real("eta"), op.Flag("pixel_offset") ? 1 : 0);
      if (op.Int("post_nms_top_n") > 0) KeepBest(kept, op.Int("post_nms_top_n"));
    }
    for (const Candidate& found : kept) {
      found.box.AppendTo(boxes);
      chances.push_back(found.score);
    }
    counts.push_back(std::ssize(kept));
  }
  // As in Paddle 1, the proposals of each image are a sequence.
  op.Set(0, WithLod(Collected(op, op.ResultDtype(), boxes, 4), {OffsetsOf(counts)}));
  op.Set(1, WithLod(Collected(op, op.ResultDtype(), chances, 1), {OffsetsOf(counts)}));
  op.Set(2, Collected(op, kInt32, counts));
}

// The best proposals of all levels and images together, image by image.
void CollectFpnProposals(Call& op) {
  const std::vector<Tensor>& levels = op.Items("multi_level_rois");
  const bool has_counts =
      op.Has("multi_level_rois_num") && !op.Items("multi_level_rois_num").empty();
  Candidates all;
  for (int64_t level = 0; level < std::ssize(levels); ++level) {
    const auto of_level = [&](const char* name) {
      return op.Items(name)[Checked(level, std::ssize(op.Items(name)))];
    };
    const Tensor chances = of_level("multi_level_scores");
    const auto boxes = op.As<double>(levels[level]);
    const auto scores = op.As<double>(chances);
    int64_t image = 0;
    for (const Rows rows :
         has_counts ? SequencesOfLengths(op.As<int64_t>(of_level("multi_level_rois_num")), chances)
                    : SequencesOrWhole(chances)) {
      for (int64_t i = rows.first; i < rows.end; ++i)
        all.push_back({Box::At(boxes, i), scores[i], i, image});
      ++image;
    }
  }
  KeepBest(all, op.Int("post_nms_topn"));
  std::ranges::stable_sort(all, {}, &Candidate::group);
  std::vector<double> boxes;
  // Apart from the first, an image that keeps no box gets no count.
  Dims counts = {0};
  int64_t image = 0;
  for (const Candidate& found : all) {
    if (std::exchange(image, found.group) != found.group) counts.push_back(0);
    ++counts.back();
    found.box.AppendTo(boxes);
  }
  op.Set(0, WithLod(Collected(op, op.ResultDtype(), boxes, 4), {OffsetsOf(counts)}));
  op.Set(1, Collected(op, kInt32, counts));
}

void InferLevels(Query& op) {
  const size_t levels = op.ListLength(0, op.Int("max_level") - op.Int("min_level") + 1);
  op.result(2) = {{kInt32, Sizes{Size(), 1}}};
  op.SetList(0, std::vector<Sizes>(levels, {Size(), 4}));
}

// Sends each box to the level of the pyramid that suits its size.
void DistributeFpnProposals(Call& op) {
  const auto boxes = op.As<double>(0);
  const Sequences images = RowsByImage(op, op.Input(), "rois_num");
  const int64_t lowest = op.Int("min_level");
  const int64_t highest = op.Int("max_level");
  if (highest < lowest || highest - lowest >= int64_t{kMaxLength})
    throw Error("min_level and max_level give no usable number of levels");
  const double pixel = op.Flag("pixel_offset") ? 1 : 0;
  const double usual_size = op.Real("refer_scale");
  const double usual_level = op.Real("refer_level");
  const auto level_of = [&](const Box& box) {
    return std::clamp(
        Whole(std::floor(std::log2(std::sqrt(box.Area(pixel)) / usual_size + 1e-6) + usual_level)),
        lowest, highest);
  };
  std::vector<Tensor> levels;
  std::vector<Tensor> level_counts;
  const Array<int64_t> places = op.New<int64_t>({boxes.dim(0), 1});
  int64_t next = 0;
  for (int64_t level = lowest; level <= highest; ++level) {
    std::vector<double> chosen;
    Dims counts;
    for (const Rows rows : images) {
      counts.push_back(0);
      for (int64_t i = rows.first; i < rows.end; ++i) {
        if (level_of(Box::At(boxes, i)) != level) continue;
        Box::At(boxes, i).AppendTo(chosen);
        places[i] = next++;
        ++counts.back();
      }
    }
    levels.push_back(WithLod(Collected(op, op.Input().dtype(), chosen, 4), {OffsetsOf(counts)}));
    level_counts.push_back(Collected(op, kInt32, counts));
  }
  op.Set(0, std::move(levels));
  op.Set(1, std::move(level_counts));
  op.Set(2, places);
}

constexpr TypeFunction kTypeRules[] = {{"levels", InferLevels}, {"nms", InferNms}};

constexpr Kernel kKernels[] = {
    {"collect_fpn_proposals", CollectFpnProposals},
    {"distribute_fpn_proposals", DistributeFpnProposals},
    {"generate_proposals", GenerateProposals},
    {"matrix_nms", MatrixNms},
    {"multiclass_nms3", MulticlassNms},
    {"nms", Nms},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::suppression

#include "semantics/kernels/boxes.h"

#include <algorithm>
#include <cmath>

namespace pir::semantics {

Box Box::At(const Array<const double>& boxes, int64_t index) {
  return {boxes[4 * index], boxes[4 * index + 1], boxes[4 * index + 2], boxes[4 * index + 3]};
}

Box Box::Around(double x, double y, double width, double height, double pixel) {
  return {x - width / 2, y - height / 2, x + width / 2 - pixel, y + height / 2 - pixel};
}

Box Box::Clipped(double most_x, double most_y) const {
  const auto clip = [](double value, double most) { return std::max(std::min(value, most), 0.0); };
  return {clip(left, most_x), clip(top, most_y), clip(right, most_x), clip(bottom, most_y)};
}

Box Box::Shifted(const double (&deltas)[4], double pixel) const {
  const double width = Width(pixel);
  const double height = Height(pixel);
  return Around(left + (0.5 + deltas[0]) * width, top + (0.5 + deltas[1]) * height,
                std::exp(deltas[2]) * width, std::exp(deltas[3]) * height, pixel);
}

void Box::Store(const Array<double>& boxes, int64_t index) const {
  int64_t next = 4 * index;
  for (const double edge : {left, top, right, bottom}) boxes[next++] = edge;
}

double Overlap(const Box& a, const Box& b, double pixel) {
  if (b.left > a.right || b.right < a.left || b.top > a.bottom || b.bottom < a.top) return 0;
  const Box both = {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
                    std::min(a.bottom, b.bottom)};
  const double shared = both.Width(pixel) * both.Height(pixel);
  return shared / (a.Area(pixel) + b.Area(pixel) - shared);
}

void KeepBest(Candidates& candidates, int64_t count, Ties ties) {
  if (count < 0 || count > std::ssize(candidates)) count = std::ssize(candidates);
  if (ties == Ties::kInOrder) {
    std::ranges::stable_sort(candidates, ScoresHigher);
  } else {
    std::partial_sort(candidates.begin(), candidates.begin() + count, candidates.end(),
                      ScoresHigher);
  }
  candidates.resize(count);
}

Candidates Suppress(const Candidates& candidates, double threshold, double eta, double pixel) {
  Candidates kept;
  for (const Candidate& candidate : candidates) {
    const auto is_apart = [&](const Candidate& other) {
      return Overlap(candidate.box, other.box, pixel) <= threshold;
    };
    if (!std::ranges::all_of(kept, is_apart)) continue;
    kept.push_back(candidate);
    if (eta < 1 && threshold > 0.5) threshold *= eta;
  }
  return kept;
}

}  // namespace pir::semantics

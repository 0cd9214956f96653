// Boxes, their overlap, and the choice among those that overlap.
#pragma once

#include <cstdint>
#include <vector>

#include "semantics/kernels/scalars.h"
#include "semantics/tensor/array.h"

namespace pir::semantics {

/// Wherever a function takes `pixel`, it is 1 if a box includes its far edges, and else 0.
struct Box {
  double left;
  double top;
  double right;
  double bottom;

  /// The `index`th four elements of `boxes`.
  static Box At(const Array<const double>& boxes, int64_t index);
  static Box Around(double x, double y, double width, double height, double pixel = 0);

  double Width(double pixel) const { return right - left + pixel; }
  double Height(double pixel) const { return bottom - top + pixel; }
  double Area(double pixel) const {
    return right < left || bottom < top ? 0 : Width(pixel) * Height(pixel);
  }
  /// With each corner between 0 and these.
  Box Clipped(double most_x, double most_y) const;
  /// Moved by the first two of `deltas`, in its own sizes, and scaled by e to the other two.
  Box Shifted(const double (&deltas)[4], double pixel) const;

  void Store(const Array<double>& boxes, int64_t index) const;
  void AppendTo(std::vector<double>& elements) const {
    elements.insert(elements.end(), {left, top, right, bottom});
  }
};

/// The intersection over the union.
double Overlap(const Box& a, const Box& b, double pixel);

struct Candidate {
  Box box;
  double score = 0;
  /// Where the box stands in its operand.
  int64_t index = 0;
  /// Its class, or its image.
  int64_t group = 0;
};
using Candidates = std::vector<Candidate>;

inline bool ScoresHigher(const Candidate& a, const Candidate& b) {
  return IsHigher(a.score, b.score);
}

/// How equal scores end up: in their order, or as a heap leaves them. Quantised networks give many,
/// so each op sorts as Paddle's does.
enum class Ties : uint8_t { kInOrder, kByHeap };
/// Sorts by falling score, and keeps the first `count`, or all if that is negative.
void KeepBest(Candidates& candidates, int64_t count, Ties ties = Ties::kInOrder);
/// Goes through `candidates` in order, and keeps each that overlaps no kept one by more than
/// `threshold`. An `eta` below 1 shrinks a threshold above 0.5 after each kept box.
Candidates Suppress(const Candidates& candidates, double threshold, double eta, double pixel);

}  // namespace pir::semantics

// Windows that slide over images, as in convolution and pooling.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "semantics/run/call.h"
#include "semantics/types/query.h"

namespace pir::semantics {

// For type rules.

/// A sliding window along one axis.
struct Window {
  Size span;  ///< With dilation.
  Size stride;
  Size padding;  ///< Of both ends together.
};
using Windows = absl::InlinedVector<Window, 3>;

Windows ReadWindows(const Query& op, const Sizes& extent, const Sizes& kernel);
/// How many places the window has along each axis.
Sizes Slide(const Query& op, const Sizes& extent, const Sizes& kernel);

// For kernels.

/// How a window moves along one axis. A tap is one element of the window.
struct Sweep {
  int64_t extent = 1;
  int64_t places = 1;
  int64_t taps = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  /// The padding in front.
  int64_t before = 0;

  /// It may lie in the padding.
  int64_t Position(int64_t place, int64_t tap) const {
    return (place * stride) + (tap * dilation) - before;
  }
  bool IsInside(int64_t position) const { return position >= 0 && position < extent; }
};

/// Along depth, height and width. An image with fewer axes has the size 1 along the first.
struct Sweeps : std::array<Sweep, 3> {
  int64_t Total(int64_t Sweep::* size) const {
    return Count({at(0).*size, at(1).*size, at(2).*size});
  }
  /// How many lines of places there are, each as long as the width has places.
  int64_t lines() const { return at(0).places * at(1).places; }
};

/// The sizes after the first two.
Dims ExtentOf(const Dims& shape);
/// From the attributes that `ReadWindows` has accepted.
Sweeps ReadSweeps(const Call& op, const Dims& extent, const Dims& places, const Dims& kernel);

/// Moves elements between one channel of an image and its columns: a matrix with a row for each
/// tap, and a column for each place of some lines.
class Unfolding {
 public:
  Unfolding(const Sweeps& sweeps, int64_t first_line, int64_t last_line);

  /// Leaves alone what stands for padding.
  template <typename T>
  void Unfold(const T* channel, T* columns) const;
  /// Adds to the channel.
  template <typename T>
  void Fold(const T* columns, T* channel) const;

 private:
  /// What one tap reads along one line.
  struct Stretch {
    int64_t in_columns;
    int64_t in_channel;
    int64_t count;
  };

  std::vector<Stretch> stretches_;
  int64_t stride_;
};

}  // namespace pir::semantics

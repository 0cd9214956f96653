// Holds the fast paths on float32 to plain loops.
#include "semantics/tuned/tuned.h"

#include <random>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/kernels/convolve.h"
#include "semantics/kernels/matrix.h"
#include "semantics/kernels/parallel.h"

namespace pir::semantics {
namespace {

using testing::FloatNear;
using testing::Pointwise;

class Tuned : public testing::Test {
 protected:
  int64_t Between(int64_t least, int64_t most) {
    return std::uniform_int_distribution<int64_t>(least, most)(machine_.random);
  }

  Array<float> Random(const Dims& shape) {
    const Array<float> array = op_.Unfilled<float>(shape);
    for (float& element : array)
      element = std::uniform_real_distribution<float>(-1, 1)(machine_.random);
    return array;
  }

  static void ExpectNear(const Array<float>& actual, const Array<float>& expected) {
    ASSERT_EQ(actual.shape(), expected.shape());
    for (int64_t i = 0; i < actual.size(); ++i)
      ASSERT_NEAR(actual[i], expected[i], 1e-4) << "at " << i;
  }

  Sweep RandomSweep(int64_t longest) {
    Sweep sweep{Between(1, longest), 0, Between(1, 3), Between(1, 3), Between(1, 2), Between(0, 2)};
    sweep.places =
        std::max<int64_t>(
            (sweep.extent + Between(0, 2) - sweep.Position(0, sweep.taps - 1) - 1) / sweep.stride,
            0) +
        1;
    return sweep;
  }

  // Compares both a convolution and its transpose, which make the same products, with the
  // definition.
  void CheckConvolution(const Sweeps& sweeps, int64_t batch, int64_t groups, int64_t channels,
                        int64_t filters) {
    const auto shape = [&](int64_t first, int64_t second, int64_t Sweep::* size) {
      return Dims{first, second, sweeps[0].*size, sweeps[1].*size, sweeps[2].*size};
    };
    const Array<float> x = Random(shape(batch, groups * channels, &Sweep::extent));
    const Array<float> y = Random(shape(batch, groups * filters, &Sweep::places));
    const Array<float> filter = Random(shape(groups * filters, channels, &Sweep::taps));
    const Array<float> convolved = op_.New<float>(y.shape());
    const Array<float> transposed = op_.New<float>(x.shape());
    ForEachPosition(filter.shape(), [&](const Dims& tap) {
      const int64_t f = tap[0];
      const int64_t c = (f / filters * channels) + tap[1];
      const float weight = filter.at(tap);
      ForEachPosition(shape(batch, 1, &Sweep::places), [&](const Dims& at) {
        const int64_t k = sweeps[0].Position(at[2], tap[2]);
        const int64_t i = sweeps[1].Position(at[3], tap[3]);
        const int64_t j = sweeps[2].Position(at[4], tap[4]);
        if (!sweeps[0].IsInside(k) || !sweeps[1].IsInside(i) || !sweeps[2].IsInside(j)) return;
        convolved(at[0], f, at[2], at[3], at[4]) += weight * x(at[0], c, k, i, j);
        transposed(at[0], c, k, i, j) += weight * y(at[0], f, at[2], at[3], at[4]);
      });
    });
    ExpectNear(Convolve<float>(op_, x, filter, sweeps, groups, y.shape()), convolved);
    ExpectNear(ConvolveTransposed<float>(op_, y, filter, sweeps, groups, x.shape()), transposed);
  }

  const std::vector<const tuned::Loops*> all_loops_ = {&tuned::kPortable, &tuned::Fastest()};
  const OpSpec spec_ = {};
  Machine machine_{Memory(), {}, 3};
  Call op_{{spec_, {}, {}}, machine_, {}, {}};
};

TEST_F(Tuned, MultipliesLikeThePlainLoop) {
  constexpr int64_t kStep = 64;
  const Array<float> a = Random({kStep, kStep});
  const Array<float> b = Random({kStep, kStep});
  for (int round = 0; round < 48; ++round) {
    const bool a_transposed = (round & 1) != 0;
    const bool b_transposed = (round & 2) != 0;
    const auto size = [&] { return Between(1, Between(0, 1) == 0 ? 4 : kStep); };
    const tuned::ProductSizes sizes = {size(), size(), size()};
    // What lies outside the result must stay as it is.
    const Array<float> expected = op_.New<float>(a.shape(), 7);
    ForEachPosition({sizes.rows, sizes.columns}, [&](const Dims& at) {
      float& sum = expected.at(at) = 0;
      for (int64_t k = 0; k < sizes.inner; ++k)
        sum +=
            (a_transposed ? a(k, at[0]) : a(at[0], k)) * (b_transposed ? b(at[1], k) : b(k, at[1]));
    });
    for (const tuned::Loops* const loops : all_loops_) {
      const Array<float> out = op_.New<float>(a.shape(), 7);
      loops->multiply({a.begin(), kStep, a_transposed}, {b.begin(), kStep, b_transposed}, sizes,
                      out.begin(), kStep);
      ExpectNear(out, expected);
    }
  }
}

TEST_F(Tuned, SumsAndScalesLikeThePlainLoop) {
  const Array<float> x = Random({120});
  const int64_t offsets[] = {0, 5, 1};
  const float weights[] = {0.5, -2, 3};
  for (const tuned::Loops* const loops : all_loops_) {
    for (const int64_t size : {1, 8, 43, 107}) {
      std::vector<float> sums;
      std::vector<float> scaled;
      for (int64_t i = 0; i < size; ++i) {
        sums.push_back((x[i] / 2) - (2 * x[i + 5]) + (3 * x[i + 1]));
        scaled.push_back(((x[i] - 1) * 2) + 3);
      }
      std::vector<float> out(size);
      loops->weighted_sum(x.begin(), {offsets, weights, 3}, out.data(), size);
      EXPECT_THAT(out, Pointwise(FloatNear(1e-5), sums));
      loops->affine(x.begin(), {1, 2, 3}, out.data(), size);
      EXPECT_THAT(out, Pointwise(FloatNear(1e-5), scaled));
    }
  }
}

TEST_F(Tuned, SharesProductsAmongThreads) {
  const std::pair<Dims, Dims> shapes[] = {
      {{200, 90}, {90, 70}}, {{70, 90}, {90, 200}}, {{5, 1, 40, 50}, {2, 50, 60}}};
  for (const auto& [left, right] : shapes) {
    const Array<float> a = Random(left);
    const Array<float> b = Random(right);
    machine_.threads = 1;
    const Array<double> plain =
        MatrixProduct(op_, op_.As<double>(a.tensor()), op_.As<double>(b.tensor()));
    machine_.threads = 3;
    ExpectNear(MatrixProduct<float>(op_, a, b), op_.Copy<float>(plain.tensor()));
  }
}

TEST_F(Tuned, ConvolvesAnyWindowLikeThePlainLoop) {
  for (int round = 0; round < 100; ++round) {
    SCOPED_TRACE(round);
    const Sweeps sweeps = {
        {round % 4 == 0 ? RandomSweep(4) : Sweep(), RandomSweep(7), RandomSweep(12)}};
    const int64_t batch = Between(1, 2);
    const int64_t groups = Between(1, 3);
    const int64_t channels = Between(1, 2);
    CheckConvolution(sweeps, batch, groups, channels, Between(1, 3));
  }
}

TEST_F(Tuned, ConvolvesLargeImagesInTilesAndThreads) {
  const Sweep padded = {.extent = 67, .places = 67, .taps = 3, .before = 1};
  const Sweep pointwise = {.extent = 130, .places = 130};
  CheckConvolution({{Sweep(), padded, padded}}, 1, 2, 4, 2);
  CheckConvolution({{Sweep(), padded, padded}}, 2, 5, 1, 1);
  CheckConvolution({{Sweep(), pointwise, pointwise}}, 1, 1, 9, 3);
}

TEST_F(Tuned, PassesOnTheErrorOfAnyThread) {
  const auto fail_at_end = [](int64_t /*from*/, int64_t to) { Checked(to, 9); };
  EXPECT_THROW(InParallel(machine_, 9, 1 << 20, fail_at_end), Error);
}

}  // namespace
}  // namespace pir::semantics

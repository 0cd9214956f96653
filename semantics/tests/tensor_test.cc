#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ir/tests/error_of.h"
#include "semantics/kernels/moves.h"

namespace pir::semantics {
namespace {

using enum DataType;
using testing::ElementsAre;
using testing::HasSubstr;
using Reals = std::vector<double>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Reals Through(DataType dtype, const Reals& values) {
  return Tensor::Of(dtype, {std::ssize(values)}, values).ToDoubles();
}

Tensor Counting(DataType dtype, const Dims& shape) {
  Reals values(Count(shape));
  std::iota(values.begin(), values.end(), 0);
  return Tensor::Of(dtype, shape, values);
}

TEST(Tensor, IsAbsentByDefaultButNotWhenEmpty) {
  EXPECT_FALSE(Tensor());
  EXPECT_TRUE(Counting(kFloat32, {0, 3}));
  EXPECT_EQ(Counting(kFloat32, {}).size(), 1);
}

TEST(Tensor, RefusesBytesAndShapesThatDoNotFit) {
  const std::array<std::byte, 7> bytes{};
  EXPECT_THAT(ErrorOf([&] { Tensor(kFloat32, {2}, std::span(bytes)); }),
              HasSubstr("takes 8 bytes, not 7"));
  EXPECT_THAT(ErrorOf([&] { Tensor(kUInt8, {-7}, std::span(bytes)); }),
              HasSubstr("no tensor can have the shape [-7]"));
  EXPECT_THAT(ErrorOf([&] { Tensor(kUInt8, {1LL << 32, 1LL << 32}, std::span(bytes)); }),
              HasSubstr("no tensor can have"));
  EXPECT_THAT(ErrorOf([&] { Tensor(kUndefined, {7}, std::span(bytes)); }),
              HasSubstr("cannot hold"));
  EXPECT_THAT(ErrorOf([] { Counting(kFloat32, {2, 3}).Reshaped({4}); }),
              HasSubstr("[2, 3] cannot become [4]"));
}

TEST(Tensor, SharesItsElementsWhenReshaped) {
  const Tensor x = Counting(kInt32, {2, 3});
  EXPECT_EQ(x.Reshaped({6}).elements(), x.elements());
}

TEST(Cast, RoundsHalfFloatsToTheNearestEven) {
  EXPECT_THAT(Through(kFloat16, {2049, 2051, 65504, 65520, 0x1p-24, 0x1p-26}),
              ElementsAre(2048, 2052, 65504, kInfinity, 0x1p-24, 0));
  EXPECT_THAT(Through(kBFloat16, {257, 259, -kInfinity}), ElementsAre(256, 260, -kInfinity));
}

TEST(Cast, CutsFractionsOffAndWrapsIntegers) {
  EXPECT_THAT(Through(kInt32, {2.9, -2.9, 1e10, NAN}), ElementsAre(2, -2, -0x1p31, -0x1p31));
  EXPECT_THAT(Memory().Cast(Tensor::Of(kInt64, {2}, Reals{-1, 300}), kUInt8).ToDoubles(),
              ElementsAre(255, 44));
}

TEST(Cast, MakesAllButZeroTrue) {
  EXPECT_THAT(Through(kBool, {0, -0.0, 0.5, NAN}), ElementsAre(0, 0, 1, 1));
  const std::array stored = {std::byte{0}, std::byte{2}};
  EXPECT_EQ(Memory().Cast(Tensor(kBool, {2}, std::span(stored)), kBool).bytes()[1], std::byte{1});
  EXPECT_TRUE(Memory().As<bool>(Memory().New<Complex>({1}, {0, 1}).tensor())[0]);
}

TEST(Cast, AlignsElementsAndCopiesNoOthers) {
  const Memory memory;
  const std::shared_ptr<std::byte> bytes = memory.Allocate(1 + sizeof(float));
  const float value = 1.5;
  std::memcpy(bytes.get() + 1, &value, sizeof(float));
  const Array<const float> aligned = memory.As<float>(
      Tensor(kFloat32, {}, std::shared_ptr<const std::byte>(bytes, bytes.get() + 1)));
  EXPECT_EQ(reinterpret_cast<uintptr_t>(aligned.begin()) % alignof(float), 0U);
  EXPECT_EQ(aligned[0], value);
  EXPECT_EQ(memory.As<float>(aligned.tensor()).begin(), aligned.begin());
}

TEST(Memory, CountsOnlyWhatIsInUse) {
  const Memory memory(1000);
  std::shared_ptr<std::byte> held = memory.Allocate(600);
  EXPECT_THAT(ErrorOf([&] { memory.Allocate(600); }), HasSubstr("--max-memory"));
  held.reset();
  EXPECT_EQ(ErrorOf([&] { memory.Allocate(1000); }), "no error");
}

TEST(Moves, TransposeAsTheDefinitionSaysAtAnySize) {
  for (const DataType dtype : {kInt16, kFloat32, kFloat64, kComplex128}) {
    const Tensor x = Counting(dtype, {3, 37, 70});
    Dims order = {0, 1, 2};
    while (std::ranges::next_permutation(order).found) {
      const Array<const double> moved = Memory().As<double>(Memory().Transposed(x, order));
      const Dims strides = StridesOf(x.shape());
      int wrong = 0;
      ForEachPosition(moved.shape(), [&](const Dims& at) {
        const int64_t source =
            (at[0] * strides[order[0]]) + (at[1] * strides[order[1]]) + (at[2] * strides[order[2]]);
        wrong += moved.at(at) != static_cast<double>(source) ? 1 : 0;
      });
      EXPECT_EQ(wrong, 0) << Name(dtype) << Str(order);
    }
  }
}

TEST(Moves, RefusePlacesOutsideATensor) {
  const Memory memory;
  const Tensor x = Counting(kFloat32, {4});
  Canvas canvas(memory, x, {4});
  for (const View& view :
       {View{{2}, {4}}, View{{2}, {-1}}, View{{1}, {1}, 4}, View{{3}, {INT64_MAX}}}) {
    EXPECT_THAT(ErrorOf([&] { Extract(memory, x, view); }), HasSubstr("out of range"));
    EXPECT_THAT(ErrorOf([&] { canvas.Fill(view, ScalarOf(kFloat32, 0)); }),
                HasSubstr("out of range"));
  }
  EXPECT_THAT(ErrorOf([&] { canvas.Copy(3, x, 0, 2); }), HasSubstr("out of range"));
  EXPECT_THAT(ErrorOf([&] { canvas.Copy(0, x, 3, 2); }), HasSubstr("out of range"));
  EXPECT_THAT(ErrorOf([&] { canvas.Copy(0, Counting(kUInt8, {4}), 0, 4); }),
              HasSubstr("mix float32 and uint8"));
  EXPECT_THAT(ErrorOf([&] { TakeSlices(memory, x, 0, Dims{-5}); }),
              HasSubstr("the index -5 is out of range"));
}

}  // namespace
}  // namespace pir::semantics

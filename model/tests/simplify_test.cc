// Each pattern, where it applies and where it must not. `Left` also compares the results.
#include <random>

#include "model/tests/simplifying.h"

namespace pir {
namespace {

using Node = Net::Node;
using Simplifies = Simplifying;

Node Relu(Layers& net, const Node& x) { return net.Op("relu", {x}); }

TEST_F(Simplifies, Identities) {
  EXPECT_EQ(Left("-1x4xf32",
                 [](Layers& net, Node x) {
                   x = net.Scale(net.Op("assign", {Relu(net, x)}), 1);
                   x = net.Op("cast", {net.Dropout(x, "upscale_in_train")}, "dtype:float32");
                   x = net.Op("multiply", {net.Full(1), net.Op("add", {x, net.Full(0)})}, "",
                              "-1x4xf32");
                   x = net.Op("cast", {x}, "dtype:float64", "-1x4xf64");
                   x = net.Op("cast", {x}, "dtype:float32", "-1x4xf32");
                   return net.Transpose(net.Reshape(x, {-1, 4}, "-1x4xf32"), "[0,1]");
                 }),
            "relu");
}

TEST_F(Simplifies, NoCastThatLosesDigits) {
  EXPECT_EQ(Left("4xf32",
                 [](Layers& net, const Node& x) {
                   const Node whole = net.Op("cast", {Relu(net, x)}, "dtype:int32", "4xi32");
                   return net.Op("cast", {whole}, "dtype:float32", "4xf32");
                 }),
            "relu cast cast");
}

TEST_F(Simplifies, DropoutByItsMode) {
  for (const auto& [is_test, left] : {std::pair{true, "scale"}, {false, "dropout"}}) {
    Layers net;
    net.Out("y", net.Dropout(net.In("x", "8xf32"), "downgrade_in_infer", is_test));
    EXPECT_EQ(Left(net), left);
  }
}

TEST_F(Simplifies, NoOutputIntoAnInputOrAnotherOutput) {
  Layers net;
  const Node x = net.In("x", "4xf32");
  net.Out("a", net.Op("assign", {x}));
  net.Out("b", Relu(net, x));
  net.Out("c", Relu(net, x));
  net.Out("d", net.Scale(net.Weight({4}), 2));
  EXPECT_EQ(Left(net), "assign relu relu scale");
}

TEST_F(Simplifies, DeadAndRepeatedOps) {
  EXPECT_EQ(Left("4xf32",
                 [](Layers& net, const Node& x) {
                   net.Op("exp", {net.Op("tanh", {x})});
                   const Node first = net.Op("sin", {net.Scale(x, 3)});
                   return net.Op("add", {first, net.Op("sin", {net.Scale(x, 3)})});
                 }),
            "scale sin add");
}

TEST_F(Simplifies, NoRandomOp) {
  EXPECT_EQ(Left("4xf32",
                 [](Layers& net, const Node& x) {
                   const Node odds = net.Op("sigmoid", {x});
                   net.Op("bernoulli", {odds});
                   const Node first = net.Op("bernoulli", {odds});
                   return net.Op("add", {first, net.Op("bernoulli", {odds})});
                 }),
            "sigmoid bernoulli bernoulli bernoulli add");
}

TEST_F(Simplifies, NothingAcrossAWrite) {
  EXPECT_EQ(Left("4xf32",
                 [](Layers& net, const Node& x) {
                   const Node y = net.Op("sin", {x});
                   const Node copy = net.Op("assign", {y});
                   const Node before = net.Op("exp", {y});
                   net.Op("tanh_", {y});
                   return net.Op("add", {net.Op("add", {copy, before}), net.Op("exp", {y})});
                 }),
            "sin assign exp tanh_ add exp add");
}

TEST_F(Simplifies, SizesThatAreKnown) {
  const auto build = [](Layers& net, const Node& x) {
    const Node shape = net.Op("shape64", {x}, "", "3xi64");
    const auto size = [&](int64_t axis) {
      const Node start = net.Ints({axis});
      return net.Op("slice", {shape, start, net.Ints({axis + 1})},
                    "axes:[0],decrease_axis:[0],infer_flags:[1]", "i64");
    };
    const Node rows = size(0);
    const Node height = size(1);
    const Node columns = net.Op("multiply", {height, size(2)});
    return net.Op("reshape", {x, net.List({rows, columns})}, "", "-1x-1xf32");
  };
  EXPECT_EQ(Left("2x3x4xf32", build), "reshape");
  EXPECT_EQ(Left("-1x3x4xf32", build), "reshape");
  EXPECT_EQ(Left("-1x-1x4xf32", build), "shape64 slice slice assign_value multiply reshape");
}

TEST_F(Simplifies, NoSizeThatIsOnlyDeclared) {
  EXPECT_EQ(Left("-1xf32",
                 [](Layers& net, const Node& x) {
                   return net.Op("shape64", {net.Op("relu", {x}, "", "7xf32")}, "", "1xi64");
                 }),
            "relu shape64");
}

TEST_F(Simplifies, NoOutputIntoAConstantOfAnotherType) {
  EXPECT_EQ(Left("4xf32",
                 [](Layers& net, const Node& x) { return net.Op("shape64", {x}, "", "-1xi64"); }),
            "shape64");
}

TEST_F(Simplifies, ConstantsButNoLargeBroadcast) {
  const auto tiled = [&](int64_t rows) {
    return Left("4xf32", [&](Layers& net, const Node& x) {
      const std::string type = fmt::format("{}x4xf32", rows);
      const Node w = net.Op("exp", {net.Weight({4})});
      return net.Op("add", {net.Op("expand", {w, net.Ints({rows, 4})}, "", type), x});
    });
  };
  EXPECT_EQ(tiled(3), "add");
  EXPECT_EQ(tiled(100'000), "expand add");
}

TEST_F(Simplifies, NoIntegerThatADoubleCannotHold) {
  EXPECT_EQ(Left("1xi64",
                 [](Layers& net, const Node& x) {
                   const Node large = net.Ints({(1 << 30) + 1});
                   return net.Op("add", {net.Op("multiply", {large, large}), x});
                 }),
            "multiply add");
}

TEST_F(Simplifies, ChainsOfReshapesAndTransposes) {
  EXPECT_EQ(Left("-1x3x4xf32",
                 [](Layers& net, Node x) {
                   x = net.Reshape(net.Reshape(x, {0, 12}, "-1x12xf32"), {0, 2, 6}, "-1x2x6xf32");
                   x = net.Transpose(x, "[1,0,2]", "2x-1x6xf32");
                   return net.Transpose(x, "[0,2,1]", "2x6x-1xf32");
                 }),
            "reshape transpose");
  // The 0 means a size of the tensor between them.
  EXPECT_EQ(Left("-1x-1x4xf32",
                 [](Layers& net, const Node& x) {
                   return net.Reshape(net.Reshape(x, {-1, 4}, "-1x4xf32"), {0, 2, 2}, "-1x2x2xf32");
                 }),
            "reshape");
  EXPECT_EQ(Left("-1x-1xf32",
                 [](Layers& net, const Node& x) {
                   const Node wide = net.Op("unsqueeze", {x, net.Ints({1})}, "", "-1x1x-1xf32");
                   return Relu(net, net.Op("squeeze", {wide, net.Ints({1})}, "", "-1x-1xf32"));
                 }),
            "relu");
}

TEST_F(Simplifies, ScalesWhoseProductIsExact) {
  const auto twice = [&](double factor, double bias) {
    return Left("4xf32", [&](Layers& net, const Node& x) {
      return net.Scale(net.Scale(x, factor, bias), 3, -3 * bias);
    });
  };
  EXPECT_EQ(twice(2, 1), "scale");
  EXPECT_EQ(twice(0.1, 0), "scale scale");
  EXPECT_EQ(twice(1, 0x1p23), "scale scale");
}

TEST_F(Simplifies, BatchNormsIntoEachKindOfLayer) {
  EXPECT_EQ(Left("2x4x5x5xf32",
                 [](Layers& net, const Node& x) {
                   const Node y = net.Conv(x, net.Weight({6, 2, 3, 3}), "2x6x3x3xf32", 2);
                   const Node bias = net.Reshape(net.Weight({6}), {1, -1, 1, 1}, "1x6x1x1xf32");
                   return net.Op("relu_", {net.Scale(net.Norm(net.Op("add", {y, bias}), 6), 2, 1)});
                 }),
            "conv2d add relu");
  EXPECT_EQ(Left("2x3x3x3xf32",
                 [](Layers& net, const Node& x) {
                   return net.Norm(net.Conv(x, net.Weight({3, 3, 1, 1}), "", 1, "NHWC"), 3, "NHWC");
                 }),
            "conv2d add");
  EXPECT_EQ(Left("2x4x3x3xf32",
                 [](Layers& net, const Node& x) {
                   return net.Norm(net.ConvTranspose(x, net.Weight({4, 3, 2, 2}), "2x6x4x4xf32", 2),
                                   6);
                 }),
            "conv2d_transpose add");
  EXPECT_EQ(Left("2x3x1x3xf32",
                 [](Layers& net, const Node& x) {
                   const Node y = net.Conv(x, net.Weight({3, 3, 1, 1}));
                   return net.Norm(net.Op("squeeze", {y, net.Ints({-2})}, "", "2x3x3xf32"), 3);
                 }),
            "conv2d add squeeze");
  for (const char* const flag : {"true", "false"}) {
    EXPECT_EQ(Left("2x3xf32",
                   [&](Layers& net, const Node& x) {
                     const std::string flags = "transpose_x:false,transpose_y:"s + flag;
                     return net.Norm(net.Op("matmul", {x, net.Weight({3, 3})}, flags), 3);
                   }),
              "matmul add");
  }
}

TEST_F(Simplifies, NoBatchNormThatDoesNotFitItsLayer) {
  const auto after_conv = [&](const std::function<Node(Layers&, const Node&)>& step) {
    return Left("2x3x3x3xf32", [&](Layers& net, const Node& x) {
      return step(net, net.Conv(x, net.Weight({3, 3, 1, 1})));
    });
  };
  EXPECT_EQ(after_conv([](Layers& net, const Node& y) { return net.Norm(y, 3, "NHWC"); }),
            "conv2d batch_norm_");
  EXPECT_EQ(after_conv([](Layers& net, const Node& y) { return net.Norm(y, 3, "NCHW", false); }),
            "conv2d batch_norm_");
  EXPECT_EQ(after_conv([](Layers& net, const Node& y) {
              return net.Norm(y, 3, "NCHW", true, "0", net.Param("zero", {3}, {1, 0, 1}));
            }),
            "conv2d batch_norm_");
  EXPECT_EQ(
      after_conv([](Layers& net, const Node& y) { return net.Op("add", {net.Norm(y, 3), y}); }),
      "conv2d batch_norm_ add");
  // This factor goes along the width.
  EXPECT_EQ(after_conv([](Layers& net, const Node& y) {
              return net.Op("multiply", {y, net.Weight({3})});
            }),
            "conv2d multiply");
}

TEST_F(Simplifies, ASharedWeightOnlyIfItIsSmall) {
  const auto shared = [&](int64_t size) {
    return Left(fmt::format("2x{}xf32", size), [&](Layers& net, const Node& x) {
      const Node w = net.Weight({size, size});
      return net.Matmul(Relu(net, net.Scale(net.Matmul(x, w), 0.5)), w);
    });
  };
  EXPECT_EQ(shared(4), "matmul relu matmul");
  EXPECT_EQ(shared(100), "matmul scale relu matmul");
}

TEST_F(Simplifies, NoWeightThatIsOverwritten) {
  EXPECT_EQ(Left("2x2xf32",
                 [](Layers& net, const Node& x) {
                   const Node w = net.Weight({2, 2});
                   net.Op("tanh_", {w});
                   return net.Scale(net.Matmul(x, w), 2);
                 }),
            "tanh_ matmul scale");
}

TEST_F(Simplifies, NothingThatIsQuantised) {
  const auto quantised = [](Layers& net, const Node& x) {
    return net.Typed("fake_quantize_dequantize_abs_max", {x}, "bit_length:8,round_type:1", x.type,
                     {"tensor<1xf32>"});
  };
  EXPECT_EQ(Left("2x2xf32",
                 [&](Layers& net, const Node& x) {
                   const Node y = net.Scale(net.Matmul(x, quantised(net, net.Weight({2, 2}))), 2);
                   return net.Scale(net.Matmul(quantised(net, y), net.Weight({2, 2})), 2);
                 }),
            "fake_quantize_dequantize_abs_max matmul scale "
            "fake_quantize_dequantize_abs_max matmul scale");
}

// All values have one type, so that any op can follow any other, and some write in place.
TEST_F(Simplifies, RandomPrograms) {
  std::mt19937 random(1);
  for (int count = 0; count < 150; ++count) {
    Layers net;
    std::vector<Node> values = {Relu(net, net.In("x", "3x3xf32")), net.Weight({3, 3})};
    const auto any = [&] {
      return random() % 3 != 0 ? values.back() : values[random() % values.size()];
    };
    for (int step = 0; step < 12; ++step) {
      const Node x = any();
      const Node y = any();
      const std::function<Node()> steps[] = {
          [&] { return net.Op("assign", {x}); },
          [&] { return net.Op("tanh", {x}); },
          [&] { return net.Op("tanh_", {x}); },
          [&] { return net.Op("add", {x, y}); },
          [&] { return net.Op("subtract", {net.Weight({3}), x}, "", "3x3xf32"); },
          [&] { return net.Op("divide", {x, net.Weight({3, 1}, 2)}); },
          [&] { return net.Op("multiply", {x, net.Weight({1})}); },
          [&] { return net.Scale(x, 1); },
          [&] { return net.Scale(x, -2, 0.5); },
          [&] { return net.Matmul(x, net.Weight({3, 3})); },
          [&] { return net.Matmul(x, y); },
          [&] { return net.Norm(x, 3); },
          [&] { return net.Transpose(x, "[1,0]"); },
          [&] { return net.Reshape(net.Reshape(x, {9}, "9xf32"), {3, -1}, "3x3xf32"); },
      };
      values.push_back(steps[random() % std::size(steps)]());
    }
    net.Out("a", values.back());
    net.Out("b", any());
    Left(net);
  }
}

}  // namespace
}  // namespace pir

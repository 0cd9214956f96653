// `any` in an input shape. A freed program must give, for a batch, what single runs give.
#include <algorithm>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include <pirkit/analysis/verifier.h>
#include <pirkit/ir/text.h>
#include <pirkit/model/run.h>

#include "model/tests/net.h"
#include "semantics/tensor/memory.h"

namespace pir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Lengths = std::vector<int64_t>;

// A net whose values know their shapes.
class SizedNet : public Net {
 public:
  struct Sized {
    Node node;
    Lengths shape;
  };

  static std::string TypeOf(const Lengths& shape) {
    return fmt::format("{}{}f32", fmt::join(shape, "x"), shape.empty() ? "" : "x");
  }
  Node Ints(const Lengths& integers) {
    return Op("full_int_array", {},
              fmt::format("dtype:int64,place:Place(cpu),value:[{}]", fmt::join(integers, ",")),
              fmt::format("{}xi64", integers.size()));
  }
  Sized Apply(const std::string& op, const std::vector<Node>& operands, const Lengths& shape,
              const std::string& attributes = "") {
    return {Op(op, operands, attributes, TypeOf(shape)), shape};
  }
  Sized Input(const Lengths& shape, const std::string& name = "x") {
    return {In(name, TypeOf(shape)), shape};
  }
  Sized Filled(const Lengths& shape) {
    return Apply(
        "full", {}, shape,
        fmt::format("dtype:float32,place:Place(cpu),shape:[{}],value:2", fmt::join(shape, ",")));
  }
  Sized Reshape(const Sized& x, const Lengths& shape, const Lengths& written = {}) {
    return Apply("reshape", {x.node, Ints(written.empty() ? shape : written)}, shape);
  }
  Sized Transpose(const Sized& x, const Lengths& order) {
    Lengths shape;
    for (const int64_t axis : order) shape.push_back(x.shape[axis]);
    return Apply("transpose", {x.node}, shape, fmt::format("perm:[{}]", fmt::join(order, ",")));
  }
  Sized Softmax(const Sized& x, size_t axis) {
    return Apply("softmax", {x.node}, x.shape, fmt::format("axis:{}", axis));
  }
  Sized Sum(const Sized& x, size_t axis) {
    Lengths shape = x.shape;
    shape[axis] = 1;
    return Apply("sum", {x.node, Ints({static_cast<int64_t>(axis)})}, shape,
                 "dtype:float32,keepdim:true");
  }
  Sized Slice(const Sized& x, size_t axis, int64_t start, int64_t end) {
    Lengths shape = x.shape;
    shape[axis] = end - start;
    return Apply("slice", {x.node, Ints({start}), Ints({end})}, shape,
                 fmt::format("axes:[{}],decrease_axis:[],infer_flags:[1]", axis));
  }
  Sized Concat(const Sized& a, const Sized& b, size_t axis) {
    Node list = Op("builtin.combine", {a.node, b.node}, "", "LIST");
    lists_.push_back(fmt::format("vec[{},{}]", a.node.type, b.node.type));
    Lengths shape = a.shape;
    shape[axis] += b.shape[axis];
    return Apply("concat", {list, Full(static_cast<double>(axis), "int32", "i32")}, shape);
  }

  Model Finish(const Sized& output) {
    Out("y", output.node);
    std::string program = text();
    const std::string blank = "tensor<LIST>";
    for (size_t i = 0; i < 2 * lists_.size(); ++i) {
      program.replace(program.find(blank), blank.size(), lists_[i / 2]);
    }
    return LoadModelFromBytes(program);
  }

 private:
  std::vector<std::string> lists_;
};

// The error, or nothing. A refusal must leave the program as it was.
std::string Free(Model& model, const std::vector<InputShape>& shapes) {
  const std::string before = Print(model.program);
  try {
    SetInputShapes(model.program, shapes);
  } catch (const Error& error) {
    EXPECT_EQ(Print(model.program), before);
    return error.what();
  }
  for (const Diagnostic& finding : Verify(model.program)) ADD_FAILURE() << finding.ToString();
  return "";
}

int64_t CountOf(const Lengths& shape) {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

Tensor RunOn(const Model& model, const Lengths& shape, std::vector<double> values = {}) {
  if (values.empty()) values = Wave(CountOf(shape), 0);
  const std::vector<NamedTensor> feeds = {{"x", Floats(shape, values)}};
  return Run(model, feeds).at(0).tensor;
}

void AppendElements(const Tensor& tensor, std::vector<double>& all) {
  for (const double element : semantics::Memory().As<double>(tensor)) all.push_back(element);
}

TEST(FreeSizes, GiveTheBatchItsOwnAxisAndAConstantShape) {
  SizedNet net;
  Model model = net.Finish(net.Reshape(net.Input({1, 2, 3}), {1, 6}, {1, -1}));
  ASSERT_EQ(Free(model, {ParseInputShape("x=any,2,-1")}), "");
  EXPECT_THAT(Print(model.program), HasSubstr("value:[-1,6]"));
  EXPECT_EQ(ToString(model.program.block()->last()->result(0).type()), "tensor<-1x6xf32>");
  EXPECT_THAT(RunOn(model, {3, 2, 3}).shape(), ElementsAre(3, 6));
}

TEST(FreeSizes, MendAConstantThatIsJoinedToTheBatch) {
  for (const int64_t batch : {1, 2}) {
    SizedNet net;
    const auto x = net.Input({batch, 2, 2});
    Model model = net.Finish(net.Concat(net.Filled({batch, 2, 2}), x, 1));
    ASSERT_EQ(Free(model, {{"x", {kAnySize, 2, 2}}}), "");
    EXPECT_THAT(RunOn(model, {5, 2, 2}).shape(), ElementsAre(5, 4, 2));
  }
}

TEST(FreeSizes, MergeAndSplitTwoSizes) {
  SizedNet net;
  Model model = net.Finish(
      net.Reshape(net.Softmax(net.Reshape(net.Input({1, 4, 4, 2}), {1, 16, 2}), 1), {1, 4, 4, 2}));
  ASSERT_EQ(Free(model, {ParseInputShape("x=any,any,any,2")}), "");
  EXPECT_THAT(RunOn(model, {2, 3, 5, 2}).shape(), ElementsAre(2, 3, 5, 2));
}

TEST(FreeSizes, OpenTheEndOfASlice) {
  SizedNet net;
  Model model = net.Finish(net.Slice(net.Input({1, 12}), 1, 1, 12));
  ASSERT_EQ(Free(model, {ParseInputShape("x=1,any")}), "");
  EXPECT_THAT(RunOn(model, {1, 20}).shape(), ElementsAre(1, 19));
}

TEST(FreeSizes, NameTheOpThatPreventsIt) {
  using Sized = SizedNet::Sized;
  const auto refusal = [](const Lengths& shape, const std::string& wanted, const auto& build) {
    SizedNet net;
    Model model = net.Finish(build(net, net.Input(shape)));
    return Free(model, {ParseInputShape(wanted)});
  };
  EXPECT_THAT(
      refusal({1, 4}, "x=any,4", [](SizedNet& net, const Sized& x) { return net.Softmax(x, 0); }),
      HasSubstr("pd_op.softmax keeps the size from being freed: it would mix the samples"));
  EXPECT_THAT(refusal({1, 12}, "x=1,any",
                      [](SizedNet& net, const Sized& x) { return net.Slice(x, 1, 0, 6); }),
              HasSubstr("its bound 6 may or may not follow the old size 12"));
  EXPECT_THAT(refusal({1, 12}, "x=1,any",
                      [](SizedNet& net, const Sized& x) { return net.Reshape(x, {3, 4}); }),
              HasSubstr("does not say which axis"));
  EXPECT_THAT(refusal({1, 12}, "x=1,any",
                      [](SizedNet& net, const Sized& x) {
                        return Sized{net.Scale(net.Sum(x, 1).node, 0.0833333), {1, 1}};
                      }),
              HasSubstr("seems to come from the old size 12"));
  EXPECT_THAT(refusal({1, 12}, "x=1,any",
                      [](SizedNet& net, const Sized& x) {
                        return net.Apply("add", {x.node, net.Param("w", {12})}, x.shape);
                      }),
              HasSubstr("pd_op.add keeps the size from being freed"));
}

TEST(FreeSizes, TieTheBatchesOfSeveralInputs) {
  SizedNet net;
  const auto x = net.Input({2, 3});
  Model model = net.Finish(net.Concat(x, net.Input({2, 3}, "z"), 1));
  EXPECT_THAT(Free(model, {ParseInputShape("x=any,3")}), HasSubstr("pd_op.concat"));
  EXPECT_EQ(Free(model, {ParseInputShape("x=any,3"), ParseInputShape("z=any,3")}), "");
}

SizedNet::Sized RandomStep(SizedNet& net, const SizedNet::Sized& x, std::mt19937& random) {
  const size_t axis = random() % x.shape.size();
  switch (random() % 9) {
    case 0: return net.Softmax(x, axis);
    case 1: return net.Apply("subtract", {x.node, net.Sum(x, axis).node}, x.shape);
    case 2: return net.Slice(x, axis, 0, 1 + static_cast<int64_t>(random() % x.shape[axis]));
    case 3:
      return net.Concat(
          x, random() % 2 == 0 ? net.Filled(x.shape) : net.Softmax(x, x.shape.size() - 1), axis);
    case 4:
    case 5: {
      Lengths order(x.shape.size());
      std::iota(order.begin(), order.end(), 0);
      std::swap(order[axis], order[random() % order.size()]);
      return net.Transpose(x, order);
    }
    default: {
      Lengths shape(1 + (random() % 4), 1);
      int64_t rest = CountOf(x.shape);
      for (const int64_t prime : {2, 3}) {
        for (; rest % prime == 0; rest /= prime) shape[random() % shape.size()] *= prime;
      }
      shape.back() *= rest;
      Lengths written = shape;
      if (random() % 2 == 0) written[random() % shape.size()] = -1;
      return net.Reshape(x, shape, written);
    }
  }
}

// Where the samples end up is the program's choice, so the elements are compared in sorted order.
TEST(FreeSizes, NeverMixTheSamplesOfARandomProgram) {
  int freed = 0;
  constexpr int kPrograms = 400;
  for (int seed = 0; seed < kPrograms; ++seed) {
    std::mt19937 random(seed);
    SizedNet net;
    SizedNet::Sized x = net.Input({1, 4, 3});
    for (int step = 0; step < 6; ++step) x = RandomStep(net, x, random);
    Model model = net.Finish(x);
    std::vector<double> batch;
    std::vector<double> singles;
    for (const double phase : {0.0, 1.0, 2.0}) {
      const std::vector<double> sample = Wave(12, phase);
      batch.insert(batch.end(), sample.begin(), sample.end());
      AppendElements(RunOn(model, {1, 4, 3}, sample), singles);
    }
    if (!Free(model, {{"x", {kAnySize, 4, 3}}}).empty()) continue;
    ++freed;
    std::vector<double> together;
    AppendElements(RunOn(model, {3, 4, 3}, batch), together);
    std::ranges::sort(singles);
    std::ranges::sort(together);
    ASSERT_THAT(together, testing::Pointwise(testing::DoubleNear(1e-4), singles))
        << "seed " << seed << "\n"
        << Print(model.program);
  }
  EXPECT_GT(freed, kPrograms / 3);
}

using FreedFiles = ModelFiles;

TEST_F(FreedFiles, APdmodelKeepsItsNamesAndIsCheckedAtBothSizes) {
  Put("m.pdmodel", legacy::Write(legacy::ParseText(R"(
    var feed: feed_holder persistable
    var fetch: fetch_holder persistable
    var x: f32[1,2,3]
    var inner, y: f32[1,6]
    feed(X=feed) -> (Out=x) {col=0}
    reshape2(X=x) -> (Out=inner) {shape=[1,-1]}
    softmax(X=inner) -> (Out=y) {axis=-1}
    fetch(X=y) -> (Out=fetch) {col=0}
  )")));
  const std::vector<InputShape> shapes = {ParseInputShape("x=any,2,3")};
  const std::string notes =
      Run("m.pdmodel", "out/m.pdmodel", {.input_shapes = shapes, .check = true});
  EXPECT_THAT(notes, HasSubstr("it also runs with 'x'=2,2,3"));
  EXPECT_THAT(notes, Not(HasSubstr("warning")));
  const Model freed = LoadModel(root / "out/m.pdmodel");
  EXPECT_THAT(pir::Run(freed, {}, {.outputs = {"inner"}, .input_shapes = {{"x", {3, 2, 3}}}})
                  .at(0)
                  .tensor.shape(),
              ElementsAre(3, 6));
  EXPECT_THAT(
      ErrorOf([&] { pir::Run(LoadModel(root / "m.pdmodel"), {}, {.input_shapes = shapes}); }),
      HasSubstr("'convert --input-shape' frees it"));
}

}  // namespace
}  // namespace pir

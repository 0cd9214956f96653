#include <cmath>
#include <cstdint>
#include <limits>

#include <gtest/gtest.h>

#include <pirkit/ir/builder.h>
#include <pirkit/ir/text.h>

namespace pir {
namespace {

Program Loop() {
  Program program;
  Context& context = program.context();
  const int64_t one[] = {1};
  const Type flag = Type::Tensor(context, DataType::kBool, one);
  const Attribute no[] = {Attribute::Bool(context, false)};
  const AttributeSet attributes =
      AttributeSet::Get(context, {{"name", Attribute::String(context, "x")},
                                  {"op_callstack", Attribute::String(context, "hidden")},
                                  {"persistable", Attribute::Array(context, no)},
                                  {"shape", Attribute::IntArray(context, one)},
                                  {"value", Attribute::Float32(context, 1e-5F)}});
  Builder top(*program.block());
  const Value x = top.Create("pd_op.full", {}, {flag}, attributes)->result(0);
  Block& body = top.Create("pd_op.while", {x, x}, {flag}, {}, 1)->region(0).block();
  Builder(body).Create("cf.yield", {body.AddArg(flag), nullptr}, {});
  return program;
}

TEST(Printer, Paddle3) {
  EXPECT_EQ(Print(Loop()),
            "{\n"
            "    (%0) = \"pd_op.full\" () {name:\"x\",persistable:[false],shape:[1],value:1e-05} : "
            "() -> tensor<1xb>\n"
            "    (%1) = \"pd_op.while\" (cond=%0, inputs=%0) { \n"
            "    ^%arg_0 {}\n"
            "        () = \"cf.yield\" (%arg_0, <<NULL VALUE>>) {} : (tensor<1xb>, <<NULL TYPE>>) "
            "-> \n"
            "    }\n"
            "}\n");
}

TEST(Printer, Paddle2SortsByItsOwnSpelling) {
  const Program program = Loop();
  EXPECT_EQ(Listing(program, {.release = Release::k2_6}).Line(*program.block()->first()),
            "(%0) = \"pd_op.full\" () {is_persisable:[false],name:\"x\",shape:(pd_op.IntArray)[1],"
            "value:(Float)1e-05} : () -> pd_op.tensor<1xb>");
}

TEST(Printer, June2023) {
  const Program program = Loop();
  EXPECT_EQ(Listing(program, {.release = Release::k2023_06}).Line(*program.block()->first()),
            "(%0) = \"pd.full\" (){name:x,shape:IntArray<1 >,value:1e-05} : () -> tensor<1xb>");
}

TEST(Printer, FloatsHaveSixDigitsUnlessExact) {
  const Program program;
  const auto real = [&](double value) { return Attribute::Float64(program.context(), value); };
  EXPECT_EQ(ToString(real(16777217)), "1.67772e+07");
  EXPECT_EQ(ToString(real(100000)), "100000");
  EXPECT_EQ(ToString(real(-0.0)), "-0");
  EXPECT_EQ(ToString(real(-std::numeric_limits<double>::infinity())), "-inf");
  EXPECT_EQ(ToString(real(std::nan(""))), "nan");
  EXPECT_EQ(ToExactString(real(16777217)), "(Double)16777217");
  EXPECT_EQ(ToExactString(real(std::nan(""))), "(Double)nan(0x7ff8000000000000)");
}

TEST(Printer, ControlFlowWithoutItsRegionsTakesTheGeneralForm) {
  Program program;
  Builder(*program.block()).Create("pd_op.while", {}, {Type()});
  EXPECT_EQ(Print(program), "{\n    (%0) = \"pd_op.while\" () {} : () -> <<NULL TYPE>>\n}\n");
}

}  // namespace
}  // namespace pir

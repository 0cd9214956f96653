#include <algorithm>
#include <random>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/ir/json.h>
#include <pirkit/ir/text.h>

#include "ir/tests/error_of.h"
#include "ir/tests/random_program.h"

namespace pir {
namespace {

using testing::HasSubstr;

std::string Region(std::string_view ops) {
  return fmt::format(R"({{"#":"region_0","blocks":[{{"#":"block_0","args":[],"ops":[{}]}}]}})",
                     ops);
}

std::string File(std::string_view ops) {
  return R"({"base_code":{"magic":"pir","trainable":true,"version":4},"program":{"regions":[)" +
         Region(ops) + "]}}";
}

std::string WithAttribute(std::string_view attribute) {
  return File(
      fmt::format(R"({{"#":"3.f","A":[{{"AT":{},"N":"a"}}],"I":[],"O":[],"OA":[]}})", attribute));
}

std::string Repeat(std::string_view text, size_t count) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += text;
  return all;
}

std::string Nested(size_t depth) {
  return File(Repeat(R"({"#":"1.if","O":[],"regions":[{"blocks":[{"args":[],"ops":[)", depth) +
              Repeat("]}]}]}", depth));
}

TEST(Json, WritesEveryKindOfTermAsItReadIt) {
  for (
      const std::string_view attribute : {
          R"({"#":"0.a_f32","D":9.999999747378752e-06})",
          R"({"#":"0.a_f64","D":-0.0})",
          R"({"#":"0.a_f64","D":1e+300})",
          R"({"#":"0.a_f32","VD":"-INF"})",
          R"({"#":"0.a_f64","VD":"NAN"})",
          R"({"#":"0.a_i64","D":-9223372036854775808})",
          R"({"#":"0.a_index","D":3})",
          R"({"#":"0.a_c64","D":[1.5,-2.0]})",
          R"({"#":"0.a_c128","D":[0.1,2.0]})",
          R"({"#":"0.a_str","D":"名\"\\\n\u0001"})",
          R"({"#":"0.a_tensorname","D":"w"})",
          R"({"#":"1.a_layout","D":"NHWC"})",
          R"json({"#":"1.a_dtype","D":"Undefined(ALL_DTYPE)"})json",
          R"({"#":"1.a_place","D":[9,1,"npu"]})",
          R"({"#":"0.a_array","D":[{"#":"0.a_array","D":[]},{"#":"0.a_bool","D":true}]})",
          R"({"#":"0.a_type","D":{"#":"0.t_vec","D":[{"#":"NULL"},{"#":"2.t_stack"},{"#":"0.t_i8"}]}})",
          R"({"#":"0.a_type","D":{"#":"1.t_selected_rows","D":[{"#":"0.t_f32"},[2],"NHWC",[[0,2]],4]}})",
          R"({"#":"0.a_type","D":{"#":"1.t_sparse_coo_tensor","D":[{"#":"0.t_f32"},[2]]}})",
          R"({"#":"4.a_process_mesh","D":[[2],["x"],{"a":null}]})",
      }) {
    const std::string file = WithAttribute(attribute);
    EXPECT_EQ(WriteJson(ReadJson(file)), file);
    EXPECT_EQ(WriteJson(Parse(Print(ReadJson(file), {.exact = true}))), file);
  }
}

TEST(Json, KeepsAnOpaqueTermWhateverItsLayout) {
  EXPECT_EQ(WriteJson(ReadJson(WithAttribute("{ \"D\" : [ 1 ,\r\n2 ] , \"#\" : \"4.a\" }"))),
            WithAttribute(R"({"#":"4.a","D":[1,2]})"));
}

TEST(Json, TellsApartTermsThatStartAlike) {
  std::string ops;
  for (const std::string_view value : {"1", "10", "1", "100", "10", "2", "1"}) {
    ops += fmt::format(R"({}{{"#":"3.f","A":[{{"AT":{{"#":"0.a_i32","D":{}}},"N":"a"}}],)"
                       R"("I":[],"O":[],"OA":[]}})",
                       ops.empty() ? "" : ",", value);
  }
  EXPECT_EQ(WriteJson(ReadJson(File(ops))), File(ops));
}

TEST(Json, ReadsEscapesInKeysAndNames) {
  const Program program = ReadJson(File(R"({"\u0023" : "3.\u540d", "x\"":[{"]":"}"}], "O":[]})"));
  EXPECT_THAT(std::string(program.block()->first()->name()), testing::EndsWith(".名"));
  EXPECT_THAT(ErrorOf([] { ReadJson(File(R"({"#":"3.\q","O":[]})")); }), HasSubstr("malformed"));
  EXPECT_THAT(ErrorOf([] { ReadJson(File("{\"#\":\"3.\xff\",\"O\":[]}")); }), HasSubstr("UTF-8"));
}

TEST(Json, TakesOnlyWholeNumbersOf64BitsForValues) {
  const auto read = [](std::string_view number) {
    const std::string op =
        fmt::format(R"({{"#":"3.f","O":{{"%":{},"TT":{{"#":"NULL"}}}}}})", number);
    return ErrorOf([&] { ReadJson(File(op)); });
  };
  for (const auto* const number : {"7", "0", "9223372036854775807", "-9223372036854775808"}) {
    EXPECT_EQ(read(number), "no error") << number;
  }
  for (const auto* const number : {"9223372036854775808", "18446744073709551617", "07", "-00",
                                   "1.5", "1e3", "-", "- 1", "\"1\"", "null"}) {
    EXPECT_THAT(read(number), HasSubstr("expected a value's number")) << number;
  }
}

TEST(Json, ChecksTheValuesThatItIgnores) {
  const std::string whole =
      File(R"({"#":"3.f","O":[{"%":1,"TT":{"#":"NULL"}}]},{"#":"3.g","I":[{"%":1}],"O":[]})");
  const std::string expected = Print(ReadJson(whole));
  for (size_t at = whole.find('{'); at != std::string::npos; at = whole.find('{', at + 1)) {
    const auto with = [&](std::string_view value) {
      return std::string(whole).insert(at + 1, fmt::format(R"("x":{},)", value));
    };
    for (const auto* const value : {"null", "true", "false", "0", "-0.50", "10E+2", "1e-07",
                                    R"("\u00e9\\")", R"([ {"a" : [], "":{} }, 1 ])"}) {
      EXPECT_EQ(Print(ReadJson(with(value))), expected) << with(value);
    }
    for (const auto* const value :
         {"nul", "truer", "01", "-", "+1", "1.", ".5", "1e", "1e+", "1.2.3", R"("\q")", "[1 2]",
          "[,]", "[1,]", "[1:2]", "{1:2}", R"({"a"})", R"({"a":1,})"}) {
      EXPECT_THAT(ErrorOf([&] { ReadJson(with(value)); }), HasSubstr("malformed")) << with(value);
    }
    EXPECT_THAT(ErrorOf([&] { ReadJson(with(Repeat("[", 10'000) + Repeat("]", 10'000))); }),
                HasSubstr("nested more than"));
  }
}

TEST(Json, TakesTheKeysOfABlockInAnyOrder) {
  std::string_view fields[] = {
      R"("args":[{"#":-1,"TT":{"#":"0.t_f32"}}])",
      R"("kwargs":[{"#":-2,"TT":{"#":"0.t_i8"},"key":"k"}])",
      R"("ops":[{"#":"3.g","I":[{"%":-1},{"%":-2}],"O":[]}])",
  };
  const auto read = [&] {
    return Print(ReadJson(File(fmt::format(
        R"({{"#":"3.f","O":[],"regions":[{{"blocks":[{{{}}}]}}]}})", fmt::join(fields, ",")))));
  };
  const std::string expected = read();
  while (std::ranges::next_permutation(fields).found) EXPECT_EQ(read(), expected);
}

TEST(Json, TakesTheLastValueOfAKey) {
  const std::string whole = File(
      R"({"#":"3.f","A":[{"AT":{"#":"0.a_i32","D":1},"N":"a"}],"DA":[],"I":[],"O":[],"OA":[],"QA":[],)"
      R"("regions":[{"blocks":[{"kwargs":[],"ops":[]}]}]})");
  const std::string expected = Print(ReadJson(whole));
  for (const std::string key : {"A", "AT", "D", "N", "DA", "I", "O", "OA", "QA", "args", "kwargs",
                                "ops", "blocks", "regions", "base_code", "program"}) {
    const std::string quoted = '"' + key + '"';
    for (size_t at = whole.find(quoted); at != std::string::npos; at = whole.find(quoted, at + 1)) {
      for (const char* value : {":[],", R"(:[{"%":7}] , )"}) {
        EXPECT_EQ(Print(ReadJson(std::string(whole).insert(at, quoted + value))), expected) << key;
      }
    }
  }
}

TEST(Json, TakesTheFirstAttributeOfAName) {
  const auto named = [](int value) {
    return fmt::format(R"({{"AT":{{"#":"0.a_i32","D":{}}},"N":"a"}})", value);
  };
  const Program program = ReadJson(
      File(fmt::format(R"({{"#":"3.f","OA":[{}],"A":[{{"N":"a"}},{},{}],"I":null,"O":[]}})",
                       named(1), named(2), named(3))));
  EXPECT_EQ(program.block()->first()->attribute("a").as_int(), 2);
}

TEST(Json, ReadsTheOtherSpellingsThatPaddleLoads) {
  const std::pair<std::string_view, std::string_view> spellings[] = {
      {R"({"#":"1.a_layout","D":"nhwc"})", R"({"#":"1.a_layout","D":"NHWC"})"},
      {R"({"#":"1.a_layout","D":"ANYLAYOUT"})",
       R"x({"#":"1.a_layout","D":"Undefined(AnyLayout)"})x"},
      {R"({"#":"1.a_layout","D":"ONEDNN"})", R"({"#":"1.a_layout","D":"MKLDNNLAYOUT"})"},
      {R"({"#":"0.a_f64","D":10000000000000000000000000})", R"({"#":"0.a_f64","D":1e+25})"},
      {R"({"#":"0.a_i32","D":2.0})", R"({"#":"0.a_i32","D":2})"},
      {R"({"#":"0.a_f32","VD":"","D":2})", R"({"#":"0.a_f32","D":2.0})"},
      {R"({"#":"0.a_array","D":null})", R"({"#":"0.a_array","D":[]})"},
      {R"({"#":"1.a_scalar","D":["float32",1.5]})", R"({"#":"0.a_f32","D":1.5})"},
      {R"({"#":"1.a_scalar","D":["float64",1.5]})", R"({"#":"0.a_f64","D":1.5})"},
      {R"({"#":"1.a_scalar","D":["int32",3]})", R"({"#":"0.a_i32","D":3})"},
      {R"({"#":"1.a_scalar","D":["int64",3]})", R"({"#":"0.a_i64","D":3})"},
      {R"({"#":"1.a_scalar","D":["bool",true]})", R"({"#":"0.a_bool","D":true})"},
      {R"({"#":"5.a_new","D":1,"D":2})", R"({"#":"5.a_new","D":2})"},
  };
  for (const auto& [spelling, usual] : spellings) {
    EXPECT_EQ(WriteJson(ReadJson(WithAttribute(spelling))), WithAttribute(usual));
  }
  const Program program =
      ReadJson(File(R"({"#":"p","A":[true,false,1,"w"],"O":{"%":1.0,"TT":{"#":"0.t_f32"}}})"));
  EXPECT_THAT(Print(program), HasSubstr("is_distributed:[true],is_parameter:[false]"));
}

TEST(Json, RefusesToWriteWhatItCannotHold) {
  const auto write = [](auto make, Release release = Release::k3_3) {
    Program program(release);
    Context& context = program.context();
    Builder(*program.block())
        .Create("pd_op.f", {}, {}, AttributeSet::Get(context, {{"a", make(context)}}));
    return ErrorOf([&] { WriteJson(program); });
  };
  EXPECT_THAT(write([](Context& c) { return Attribute::String(c, "\xff"); }),
              HasSubstr("not UTF-8"));
  EXPECT_THAT(write([](Context& c) { return Attribute::Pointer(c, 8); }), HasSubstr("pd_op.f: "));
  EXPECT_THAT(write([](Context& c) { return Attribute::Opaque(c, R"({"#":"a"},"N":"b"})"); }),
              HasSubstr("JSON cannot hold"));
  EXPECT_THAT(write([](Context&) { return Attribute(); }, Release::k2_6), HasSubstr("no JSON"));
}

TEST(Json, BoundsNesting) {
  EXPECT_EQ(ErrorOf([] { WriteJson(ReadJson(Nested(kMaxNesting))); }), "no error");
  for (const size_t depth : {size_t{kMaxNesting} + 1, size_t{2'000}}) {
    EXPECT_THAT(ErrorOf([&] { ReadJson(Nested(depth)); }), HasSubstr("nested more than"));
  }
  const std::string arrays = Repeat(R"({"#":"0.a_array","D":[)", 100'000) + Repeat("]}", 100'000);
  EXPECT_THAT(ErrorOf([&] { ReadJson(WithAttribute(arrays)); }), HasSubstr("nested more than"));
  EXPECT_THAT(ErrorOf([] { ReadJson(File(Repeat("[", 100'000) + Repeat("]", 100'000))); }),
              HasSubstr("expected an op"));
}

TEST(Json, ReadsBackWhatItWrites) {
  int written = 0;
  for (uint64_t seed = 0; seed < 2000; ++seed) {
    Program program = RandomProgram(seed, /*tame=*/seed % 2 == 0).Make();
    program.set_release(Release::k3_1);
    std::string json;
    if (ErrorOf([&] { json = WriteJson(program); }) != "no error") continue;
    ++written;
    ASSERT_EQ(WriteJson(ReadJson(json)), json) << seed;
  }
  EXPECT_GT(written, 50);
}

TEST(Json, AcceptsOrRefusesDamagedFiles) {
  const std::string whole = File(
      R"({"#":"p","A":[0,1,1,"w"],"DA":[],"O":{"%":1,"TT":{"#":"0.t_dtensor","D":[{"#":"0.t_f32"},[2],"NCHW",[],0]}},"OA":[1,0,1]},)"
      R"({"regions":[{"blocks":[{"ops":[{"#":"2.yield","I":[{"%":-1}],"O":[]}],"args":[{"#":-1,"TT":{"#":"NULL"}}],)"
      R"("kwargs":[{"#":-2,"TT":{"#":"NULL"},"key":"k"}]}]}],"#":"1.while","A":[{"AT":{"#":"0.a_i32","D":1},"N":"n"}],"I":[{"%":1}],"O":[]})");
  ASSERT_THAT(Print(ReadJson(whole), {.exact = true}), HasSubstr("cf.yield"));
  constexpr std::string_view kBytes = "{}[]{}[],:\"\"\\0-e ";
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string damaged = whole;
    for (size_t edits = 1 + random() % 3; edits > 0; --edits) {
      const size_t at = random() % damaged.size();
      damaged.replace(at, random() % 3, random() % 2, kBytes[random() % kBytes.size()]);
    }
    refused += ErrorOf([&] { Print(ReadJson(damaged)); }) != "no error" ? 1 : 0;
  }
  EXPECT_GT(refused, 3000);
  for (size_t size = 0; size < whole.size(); ++size) {
    EXPECT_NE(ErrorOf([&] { ReadJson(whole.substr(0, size)); }), "no error") << size;
  }
}

}  // namespace
}  // namespace pir

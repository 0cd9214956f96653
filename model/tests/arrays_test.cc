// The .npy and .npz formats.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "model/npy.h"
#include "model/npz.h"
#include "model/run/summary.h"
#include "model/tests/net.h"

namespace pir::model {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string Npy(const std::string& header, const std::string& elements, char version = 1) {
  return "\x93NUMPY"s + version + '\0' + static_cast<char>(header.size()) +
         std::string(version == 1 ? 1 : 3, '\0') + header + elements;
}

std::string NpyOf(const std::string& dtype, const std::string& shape, const std::string& elements) {
  return Npy("{'descr': " + dtype + ", 'fortran_order': False, 'shape': " + shape + ", }\n",
             elements);
}

TEST(Npy, WritesWhatNumpyWrites) {
  const std::string header = "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }";
  EXPECT_EQ(EncodeNpy(Tensor::Of(DataType::kInt16, {2}, {{1, -2}})),
            Npy(header + std::string(117 - header.size(), ' ') + '\n', "\1\0\xFE\xFF"s));
}

TEST(Npy, KeepsEveryDtype) {
  using enum DataType;
  for (const DataType dtype : {kBool, kUInt8, kInt8, kInt32, kUInt64, kFloat16, kBFloat16, kFloat64,
                               kComplex64, kComplex128}) {
    const Tensor read = DecodeNpy(EncodeNpy(Tensor::Of(dtype, {3, 1}, {{1, 0, 1}})));
    EXPECT_EQ(read.dtype(), dtype == kBFloat16 ? kUInt16 : dtype);
    EXPECT_THAT(read.shape(), ElementsAre(3, 1));
    EXPECT_THAT(FromNumpyDtype(read, dtype).ToDoubles(), ElementsAre(1, 0, 1));
  }
  EXPECT_THAT(DecodeNpy(EncodeNpy(Floats({}, {2.5}))).ToDoubles(), ElementsAre(2.5));
  EXPECT_THAT(DecodeNpy(EncodeNpy(Floats({0, 3}, {}))).shape(), ElementsAre(0, 3));
}

TEST(Npy, ReadsEveryOrderAndVersion) {
  for (const char version : {'\1', '\2', '\3'}) {
    const Tensor read = DecodeNpy(Npy(R"({"shape":(2L,3L),"fortran_order":True,"descr":">i2"})",
                                      "\0\1\0\4\0\2\0\5\0\3\1\0"s, version));
    EXPECT_THAT(read.shape(), ElementsAre(2, 3));
    EXPECT_THAT(read.ToDoubles(), ElementsAre(1, 2, 3, 4, 5, 256));
  }
  // Each part of a complex number is turned by itself.
  EXPECT_THAT(DecodeNpy(NpyOf("'>c8'", "()", "\x3F\x80\0\0\x40\0\0\0"s)).ToDoubles(),
              ElementsAre(1));
  EXPECT_THAT(DecodeNpy(NpyOf("'|b1'", "(2,)", "\7\0"s)).ToDoubles(), ElementsAre(1, 0));
}

TEST(Npy, RefusesWhatIsNoTensor) {
  const std::pair<std::string, const char*> cases[] = {
      {NpyOf("'|O'", "(1,)", "\x80\4."), "pickled"},
      {NpyOf("'<U2'", "(1,)", "12345678"), "cannot hold NumPy's dtype '<U2'"},
      {NpyOf("[('a', '<i4')]", "(1,)", "1234"), "records"},
      {NpyOf("'<f4'", "(2,)", "1234"), "truncated"},
      {NpyOf("'<f4'", "(-1,)", "1234"), "header"},
      {NpyOf("'<f4'", "(1099511627776,)", ""), "error"},
      {NpyOf("'<f4'", "(1,)", "1234").substr(0, 30), "inside its header"},
      {Npy("{}", "", 4), "version 4"},
      {Npy("{}", ""), "header"},
      {"1,2,3", "no .npy"},
  };
  for (const auto& test : cases)
    EXPECT_THAT(ErrorOf([&] { DecodeNpy(test.first); }), HasSubstr(test.second));
}

TEST(Npz, KeepsOrderAndMakesNamesUnique) {
  const NamedTensor arrays[] = {
      {"z/出", Floats({1}, {1})}, {"a", Longs({}, {2})}, {"a", Longs({}, {3})}};
  const std::vector<NamedTensor> read = DecodeNpz(EncodeNpz(arrays), 1000);
  ASSERT_EQ(read.size(), 3);
  EXPECT_THAT((std::vector{read[0].name, read[1].name, read[2].name}),
              ElementsAre("z/出", "a", "a@2"));
  EXPECT_THAT(read[2].tensor.ToDoubles(), ElementsAre(3));
  EXPECT_TRUE(DecodeNpz(EncodeNpz({}), 0).empty());
}

TEST(Npz, RefusesDamageAndExcess) {
  const NamedTensor arrays[] = {{"a", Floats({1}, {1})}, {"b", Floats({1}, {1})}};
  std::string bytes = EncodeNpz(arrays);
  EXPECT_THAT(ErrorOf([&] { DecodeNpz(bytes, 200); }),
              HasSubstr("'b': it unpacks to more than the limit"));
  EXPECT_THAT(ErrorOf([&] { DecodeNpz(bytes.substr(0, 100), 1000); }),
              HasSubstr("truncated or damaged"));
  EXPECT_THAT(ErrorOf([&] { DecodeNpz(EncodeNpy(arrays[0].tensor), 1000); }),
              HasSubstr("--feed NAME=FILE"));
  bytes[bytes.find("\x80\x3F")] = 'x';
  EXPECT_THAT(ErrorOf([&] { DecodeNpz(bytes, 1000); }), HasSubstr("'a': it cannot be unpacked"));
}

// As numpy.savez_compressed writes {"a": float32 [1, 2, 1, 2, …]} of 64 elements.
std::string Compressed() {
  using std::string_literals::operator""s;
  return "\x50\x4b\x03\x04\x2d\x00\x00\x00\x08\x00\x00\x00\x21\x00\x15\x33\x94\xf0\xff\xff\xff\xff"
         "\xff\xff\xff\xff\x05\x00\x14\x00\x61\x2e\x6e\x70\x79\x01\x00\x10\x00\x80\x01\x00\x00\x00"
         "\x00\x00\x00\x50\x00\x00\x00\x00\x00\x00\x00\x9b\xec\x17\xea\x1b\x10\xc9\xc8\x50\xc6\x50"
         "\xad\x9e\x92\x5a\x9c\x5c\xa4\x6e\xa5\xa0\x6e\x93\x66\xa2\xae\xa3\xa0\x9e\x96\x5f\x54\x52"
         "\x94\x98\x17\x9f\x5f\x94\x92\x0a\x12\x77\x4b\xcc\x29\x4e\x05\x8a\x17\x67\x24\x16\xa4\x02"
         "\xf9\x1a\x66\x26\x3a\x9a\x3a\x0a\xb5\x0a\xe4\x03\x2e\x06\x86\x06\x7b\x06\x06\x06\x87\x91"
         "\x4a\x03\x00\x50\x4b\x01\x02\x2d\x03\x2d\x00\x00\x00\x08\x00\x00\x00\x21\x00\x15\x33\x94"
         "\xf0\x50\x00\x00\x00\x80\x01\x00\x00\x05\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x80"
         "\x01\x00\x00\x00\x00\x61\x2e\x6e\x70\x79\x50\x4b\x05\x06\x00\x00\x00\x00\x01\x00\x01\x00"
         "\x33\x00\x00\x00\x87\x00\x00\x00\x00\x00"s;
}

TEST(Npz, ReadsACompressedArchive) {
  const std::vector<NamedTensor> arrays = DecodeNpz(Compressed(), 1000);
  ASSERT_EQ(arrays.size(), 1U);
  EXPECT_EQ(arrays[0].name, "a");
  const std::vector<double> elements = arrays[0].tensor.ToDoubles();
  ASSERT_EQ(elements.size(), 64U);
  for (size_t i = 0; i < elements.size(); ++i) EXPECT_EQ(elements[i], i % 2 == 0 ? 1 : 2);
}

TEST(Npz, AChangedByteIsRefusedOrChangesNothing) {
  const std::string compressed = Compressed();
  const std::string stored = EncodeNpz(DecodeNpz(compressed, 1000));
  for (const std::string& whole : {compressed, stored}) {
    for (size_t i = 0; i < whole.size(); ++i) {
      std::string changed = whole;
      changed[i] = static_cast<char>(~changed[i]);
      std::string read = stored;
      ErrorOf([&] { read = EncodeNpz(DecodeNpz(changed, 1000)); });
      EXPECT_EQ(read, stored) << "byte " << i;
    }
  }
}

TEST(Summary, ShowsFewElementsOrTheirRange) {
  const NamedTensor tensors[] = {{"few", Floats({2}, {0.5, -3})},
                                 {"many", Floats({7}, {1, 2, 3, 4, 5, 6, std::nan("")})},
                                 {"b\n", Tensor::Of(DataType::kBool, {}, {{1}})},
                                 {"c", Tensor::Of(DataType::kComplex64, {1}, {{2}})},
                                 {"none", Longs({0}, {})}};
  const std::string text = SummaryText(tensors);
  for (const char* line :
       {"float32[2]    0.5 -3\n", "min 1, max 6, mean 3.5, and 1 NaN or infinite\n", "'b\\x0a'",
        "true\n", "2+0j\n", "empty\n"})
    EXPECT_THAT(text, HasSubstr(line));
  EXPECT_EQ(
      SummaryJson(std::span(tensors, 1)),
      R"({"version":1,"outputs":[{"name":"few","dtype":"float32","shape":[2],"min":-3,"max":0.5,"mean":-1.25,"not_finite":0}]})"
      "\n");
}

}  // namespace
}  // namespace pir::model

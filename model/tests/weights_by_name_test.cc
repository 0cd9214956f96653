// Weights as .npz and .safetensors. tools/checks/named_weights.py holds them to other programs'.
#include <numeric>
#include <random>

#include <pirkit/model/diff.h>
#include <pirkit/model/edit.h>
#include <pirkit/model/weights.h>

#include "model/npy.h"
#include "model/npz.h"
#include "model/tests/net.h"
#include "model/weights/row_major.h"
#include "model/weights/zip_writer.h"
#include "semantics/tensor/memory.h"

namespace pir {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class WeightsByName : public NetFiles {
 protected:
  static constexpr const char* kExports[] = {"w.npz", "w.safetensors"};

  // A model whose one weight is declared with `type`, and stored as given.
  Model Single(const std::string& name, const std::string& type, const std::string& record) const {
    Net net;
    net.Op("builtin.parameter", {}, fmt::format("parameter_name:\"{}\"", name), type);
    Put("net.pdiparams", record);
    return Load(net);
  }
  void PutSum() const {
    Net net;
    net.Out("y", net.Op("add", {net.Param("a", {2}, {1, 2}), net.Param("b", {2}, {10, 20})}));
    Load(net);
  }
  Model With(const std::string& params, const std::string& program = "net.pir") const {
    return LoadModel(root / program, {.params = root / params});
  }
  std::string FaultOf(std::string_view params) const {
    Put("params", params);
    return ErrorOf([&] { SaveModel(With("params"), root / "out/m.json"); });
  }
  static std::string Safetensors(const std::string& header, const std::string& elements) {
    std::string bytes;
    model::AppendLittleEndian(bytes, header.size(), 8);
    return bytes + header + elements;
  }
  static std::string Zip(const std::vector<std::pair<std::string, std::string>>& entries) {
    std::string bytes;
    model::ZipWriter archive([&](std::string_view part) { bytes += part; });
    for (const auto& entry : entries)
      archive.Add(entry.first, [&](const model::ByteSink& take) { take(entry.second); });
    archive.Finish();
    return bytes;
  }
};

TEST_F(WeightsByName, EveryDtypeAndRankComesBackBitForBit) {
  using enum DataType;
  std::mt19937 random(1);
  for (const DataType dtype : {kBool, kUInt8, kInt8, kInt16, kInt32, kInt64, kFloat8E4M3FN,
                               kFloat8E5M2, kFloat16, kBFloat16, kFloat32, kFloat64, kComplex64}) {
    for (const std::vector<int64_t>& dims : {std::vector<int64_t>{}, {3, 0}, {2, 130, 1}}) {
      std::string record = model::RecordHeader(dtype, dims);
      std::generate_n(std::back_inserter(record), *model::BytesOf(dtype, dims),
                      [&] { return static_cast<char>(random()); });
      const Model model = Single(
          "层/w.npy",
          fmt::format("{}{}{}", fmt::join(dims, "x"), dims.empty() ? "" : "x", ShortName(dtype)),
          record);
      for (const char* const file : kExports) {
        const bool is_disguised = model::NumpyDtype(dtype) != dtype && file == kExports[0];
        EXPECT_EQ(ExportWeights(model, root / file).size(), is_disguised ? 1U : 0U);
        SaveModel(With(file), root / "back.pir");
        EXPECT_EQ(Get("back.pdiparams"), record) << Name(dtype) << " in " << file;
      }
    }
  }
}

TEST_F(WeightsByName, AQuantisedWeightIsListedAndKeptAsStored) {
  const std::string record = model::RecordHeader(DataType::kInt8, {{2}}) + "\1\xFF";
  const Model model = Single("w", "2xf32", record);
  EXPECT_EQ(ListWeights(model).at(0).dtype, DataType::kInt8);
  EXPECT_EQ(ListWeights(model).at(0).bytes, 2U);
  for (const char* const file : kExports) {
    ExportWeights(model, root / file);
    SaveModel(With(file), root / "back.pir");
    EXPECT_EQ(Get("back.pdiparams"), record);
  }
}

TEST_F(WeightsByName, AreRunAndCompared) {
  PutSum();
  for (const char* const file : kExports) {
    ExportWeights(LoadModel(root / "net.pir"), root / file);
    fs::rename(root / file, root / "by-content");
    EXPECT_THAT(pir::Run(With("by-content"))[0].tensor.ToDoubles(), ElementsAre(11, 22));
    EXPECT_TRUE(Diff(With("net.pdiparams"), With("by-content"), {.weights = true}).is_same());
  }
}

TEST_F(WeightsByName, FollowEditsAndKeepWhatAPdmodelNeeds) {
  Put("m.pdmodel", Legacy("a", ", unused"));
  Put("m.pdiparams", weights + Record('u'));
  const auto names = [](const Model& model) {
    std::vector<std::string> listed;
    for (const WeightInfo& weight : ListWeights(model)) listed.push_back(weight.name);
    return listed;
  };
  Model model = LoadModel(root / "m.pdmodel");
  ExportWeights(model, root / "w.npz");
  SaveModel(With("w.npz", "m.pdmodel"), root / "back.pdmodel");
  EXPECT_EQ(Get("back.pdiparams"), Get("m.pdiparams"));
  EXPECT_THAT(names(Extract(model, {}, {{"y"s}})), ElementsAre("b"));
  Rename(model, {{Renaming{"a", "z1"}}});
  EXPECT_THAT(names(model), ElementsAre("b", "unused", "z1"));
}

TEST_F(WeightsByName, EachWrongTensorIsNamed) {
  PutSum();
  const Tensor pair = Floats({2}, {1, 2});
  const auto fault = [&](const std::vector<NamedTensor>& arrays) {
    return FaultOf(model::EncodeNpz(arrays));
  };
  EXPECT_THAT(fault({{"a", pair}, {"c", pair}}),
              AllOf(HasSubstr("params: error: 'b' is missing"), HasSubstr("'c' is surplus")));
  for (const Tensor& wrong : {Floats({3}, {1, 2, 3}), Floats({1, 2}, {1, 2}), Floats({0}, {}),
                              Floats({}, {1}), Longs({2}, {1, 2})}) {
    EXPECT_THAT(fault({{"a", pair}, {"b", wrong}}),
                HasSubstr("'b' is float32[2] in the program, but " +
                          model::TypeText(wrong.dtype(), wrong.shape())));
  }
  std::vector<NamedTensor> many;
  for (int i = 10; i < 40; ++i) many.push_back({std::to_string(i), pair});
  EXPECT_THAT(fault(many), AllOf(HasSubstr("'19' is surplus"), testing::Not(HasSubstr("'20'")),
                                 HasSubstr("30 tensors are surplus")));
  EXPECT_FALSE(fs::exists(root / "out"));
}

TEST_F(WeightsByName, ADamagedArchiveIsRefused) {
  PutSum();
  const std::string array = model::EncodeNpy(Floats({2}, {1, 2}));
  std::string flipped = Zip({{"a.npy", array}, {"b.npy", array}});
  EXPECT_THAT(FaultOf(flipped.substr(0, 200)), HasSubstr("truncated or damaged"));
  flipped[flipped.rfind("\x80\x3F")] = 'x';
  EXPECT_THAT(FaultOf(flipped), HasSubstr("params: error: 'b': it cannot be unpacked"));
  EXPECT_THAT(FaultOf(Zip({{"a.npy", array}, {"a", array}})), HasSubstr("holds 'a' twice"));
  EXPECT_THAT(FaultOf(Zip({{"a.npy", array + "x"}})), HasSubstr("'a': the array is truncated"));
  EXPECT_THAT(FaultOf(Zip({{"model.json", "{}"}})), HasSubstr("without .npy arrays"));
  EXPECT_THAT(FaultOf(array), HasSubstr("one .npy array"));
  EXPECT_FALSE(fs::exists(root / "out"));
}

TEST_F(WeightsByName, ADamagedSafetensorsFileIsRefused) {
  PutSum();
  const auto with_b = [](const std::string& entry) {
    return Safetensors(
        R"({"a":{"dtype":"F32","shape":[2],"data_offsets":[0,8]},"b":)" + entry + "}",
        std::string(16, 'x'));
  };
  const std::pair<const char*, const char*> cases[] = {
      {R"({"dtype":"F32","shape":[2],"data_offsets":[8,16]})", "no error"},
      {R"({"dtype":"F32","shape":[2],"data_offsets":[4,12]})", "'b' overlaps 'a'"},
      {R"({"dtype":"F32","shape":[2],"data_offsets":[12,20]})", "before the end of 'b'"},
      {R"({"dtype":"F32","shape":[2],"data_offsets":[8,12]})", "gives 4 bytes to 'b'"},
      {R"({"dtype":"F32","shape":[2],"data_offsets":[16,8]})", "'b' has no valid data_offsets"},
      {R"({"dtype":"F32","shape":[-2],"data_offsets":[8,16]})", "'b' has no valid shape"},
      {R"({"dtype":"F4","shape":[2],"data_offsets":[8,9]})", "'b' has the dtype 'F4'"},
      {"7", "'b' has no valid dtype"},
      {"{", "no JSON object"},
  };
  for (const auto& [entry, fault] : cases) EXPECT_THAT(FaultOf(with_b(entry)), HasSubstr(fault));
  EXPECT_THAT(FaultOf(with_b("7").substr(0, 20)), HasSubstr("ends inside its header"));
}

TEST_F(WeightsByName, AHeaderMayHaveAnySize) {
  Single("w", "0xf32", "");
  std::string header = R"({"w":{"dtype":"F32","shape":[0],"data_offsets":[0,0]}})";
  for (const size_t size : {0x280, 0x8B1F}) {  // As a pickle and a gzip archive start.
    header.resize(size, ' ');
    EXPECT_EQ(FaultOf(Safetensors(header, "")), "no error");
  }
}

TEST_F(WeightsByName, WhatAFormCannotHoldIsRefusedOrWarnedOf) {
  const auto fault = [&](const Model& model, const char* file) {
    return ErrorOf([&] { ExportWeights(model, root / "out" / file); });
  };
  const std::string complex = model::RecordHeader(DataType::kComplex128, {}) + std::string(16, 'c');
  EXPECT_THAT(fault(Single("w", "c128", complex), "w.safetensors"), HasSubstr("'w' is complex128"));
  EXPECT_THAT(fault(Single("__metadata__", "1xf32", Record('a')), "w.safetensors"),
              HasSubstr("cannot hold the name '__metadata__'"));
  Put("m.pdmodel", Legacy());
  EXPECT_THAT(fault(LoadModel(root / "m.pdmodel"), "w.npz"), HasSubstr("no weights were found"));
  Put("m.pdiparams", weights);
  Model model = LoadModel(root / "m.pdmodel");
  EXPECT_THAT(fault(model, "w.bin"), HasSubstr("must end in .npz or .safetensors"));
  Rename(model, {{Renaming{"a", "\xFF"}}});
  EXPECT_THAT(fault(model, "w.npz"), HasSubstr("is not UTF-8"));
  EXPECT_FALSE(fs::exists(root / "out"));

  std::string with_lod = Record('a').insert(12, 8, '\0');
  with_lod[4] = 1;
  EXPECT_THAT(ExportWeights(Single("w", "1xf32", with_lod), root / "w.npz").at(0).message,
              HasSubstr("'w' has sequence offsets"));
}

TEST_F(WeightsByName, AnExportNeverReplacesAnInputAndIsWholeOrAbsent) {
  PutSum();
  EXPECT_THAT(ExportWeights(LoadModel(root / "net.pir"), root / "w.npz"), IsEmpty());
  const std::string bytes = Get("w.npz");
  EXPECT_THAT(ErrorOf([&] { ExportWeights(With("w.npz"), root / "w.npz"); }),
              HasSubstr("would replace this input"));
  const ExportOptions giving_up{[](uint64_t, uint64_t) { throw Error("stop"); }};
  EXPECT_THROW(ExportWeights(LoadModel(root / "net.pir"), root / "w.npz", giving_up), Error);
  EXPECT_EQ(Get("w.npz"), bytes);
}

TEST(RowMajorStream, AgreesWithATransposeForEveryShapeAndBlock) {
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    std::vector<int64_t> dims(1 + (random() % 4));
    for (int64_t& size : dims) size = 1 + static_cast<int64_t>(random() % 5);
    if (round % 20 == 0) dims[0] = 700;  // Its columns have gaps that are skipped.
    std::vector<double> values(semantics::Count(dims));
    std::iota(values.begin(), values.end(), 0);
    const Tensor stored = Longs({dims.rbegin(), dims.rend()}, values);
    std::vector<int64_t> order(dims.size());
    std::iota(order.rbegin(), order.rend(), 0);
    const auto text = [](const Tensor& tensor) {
      return std::string(reinterpret_cast<const char*>(tensor.bytes().data()),
                         tensor.bytes().size());
    };
    const std::string source = text(stored);
    const auto read = [&](uint64_t offset, size_t count) {
      EXPECT_LE(offset + count, source.size());
      return source.substr(offset, count);
    };
    model::RowMajorStream stream(dims, 8, read, 8 * (1 + (random() % 150)));
    std::string result = stream.Read(8);
    result += stream.Read(source.size() - 8);
    ASSERT_EQ(result, text(semantics::Memory().Transposed(stored, order))) << round;
  }
}

}  // namespace
}  // namespace pir

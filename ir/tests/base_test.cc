
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/ir/diagnostic.h>
#include <pirkit/ir/enums.h>
#include <pirkit/ir/release.h>

#include "ir/base/arena.h"
#include "ir/base/file.h"
#include "ir/base/json_writer.h"
#include "ir/base/strings.h"
#include "ir/base/version.h"

namespace pir {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

TEST(Strings, TrimAndSplit) {
  EXPECT_EQ(Trim(" \t a b\r\n"), "a b");
  EXPECT_EQ(Trim(" \n"), "");
  EXPECT_THAT(Split(" a, b;;c ,", ",;"), ElementsAre("a", "b", "c"));
  EXPECT_THAT(Split("", ","), IsEmpty());
  EXPECT_EQ(StripBom("\xEF\xBB\xBFx"), "x");
  EXPECT_EQ(StripBom("\xEF\xBBx"), "\xEF\xBBx");
}

TEST(Strings, Utf8LengthAcceptsOnlyWellFormedCharacters) {
  EXPECT_EQ(Utf8Length("ab"), 1);
  EXPECT_EQ(Utf8Length("é"), 2);
  EXPECT_EQ(Utf8Length("图像"), 3);
  EXPECT_EQ(Utf8Length("\xF4\x8F\xBF\xBF"), 4);
  // Empty, a lone continuation, cut short, overlong twice, a surrogate, too large, a bad follower.
  for (const char* bad : {"", "\x80", "\xE5\x9B", "\xC0\x80", "\xE0\x80\x80", "\xED\xA0\x80",
                          "\xF4\x90\x80\x80", "\xC3("}) {
    EXPECT_EQ(Utf8Length(bad), 0) << Quote(bad);
    EXPECT_EQ(IsUtf8(std::string("图像") + bad), *bad == '\0') << Quote(bad);
  }
}

TEST(Strings, QuoteKeepsToOneShortLine) {
  EXPECT_EQ(Quote("图 x"), "'图 x'");
  EXPECT_EQ(Quote("a\n\x1b\xff"), R"('a\x0a\x1b\xff')");
  EXPECT_EQ(Quote(std::string(500, 'a')), "'" + std::string(119, 'a') + "...'");
}

TEST(Strings, DidYouMeanListsTheThreeNearest) {
  const std::vector<std::string_view> names = {"image", "images",  "image",   "im_shape",
                                               "imago", "imagine", "fc_0.w_0"};
  EXPECT_EQ(DidYouMean("imag", names), "; did you mean 'image' or 'imago' or 'images'?");
  EXPECT_EQ(DidYouMean("fc_0", names), "; did you mean 'fc_0.w_0'?");
  EXPECT_EQ(DidYouMean("label", names), "");
  EXPECT_EQ(DidYouMean(std::string(1000, 'i'), names), "");
}

TEST(Strings, ParseNumberTakesAllOrNothing) {
  EXPECT_EQ(ParseNumber<int>("-12"), -12);
  EXPECT_EQ(ParseNumber<double>("1e-3"), 0.001);
  for (const char* bad : {"", "1x", " 1", "256", "-1"}) EXPECT_FALSE(ParseNumber<uint8_t>(bad));
}

TEST(Arena, KeepsAllThatItHoldsAndWastesLittle) {
  Arena arena;
  std::vector<std::string_view> copies;
  size_t bytes = 0;
  const auto text = [](size_t i) { return std::string(8 * (i % 97), static_cast<char>(i)); };
  for (size_t i = 0; bytes < 16 * kHugePage; ++i) {
    if (i == 1000) arena.Reserve(2 * kHugePage);
    bytes += copies.emplace_back(arena.Copy(std::string_view(text(i)))).size();
  }
  for (size_t i = 0; i < copies.size(); ++i) ASSERT_EQ(copies[i], text(i));
  EXPECT_LT(arena.capacity(), bytes + (bytes / 10));
}

TEST(JsonWriter, PlacesCommasAndEscapes) {
  JsonWriter json;
  json.BeginObject().Field("a:", "[").Field("n", 3).Field("ok", true).Field("x", 0.5);
  json.Field("nan", std::numeric_limits<double>::quiet_NaN());
  json.ArrayField("list", std::vector{1, 2}).Key("nested").BeginArray().BeginObject().EndObject();
  json.Raw("null").EndArray().Field("text", "\"\\\n\x01图\xff").EndObject();
  EXPECT_EQ(json.str(), R"({"a:":"[","n":3,"ok":true,"x":0.5,"nan":null,"list":[1,2],)"
                        R"("nested":[{},null],"text":"\"\\\n\u0001图\ufffd"})");
}

TEST(Diagnostic, ShowsEachKindOfPlace) {
  const auto text = [](Location location) {
    return std::string(Error("bad", location, "f").what());
  };
  EXPECT_EQ(text({}), "f: error: bad");
  EXPECT_EQ(text(Location::Text(12, 5)), "f:12:5: error: bad");
  EXPECT_EQ(text(Location::Text(12)), "f:12: error: bad");
  EXPECT_EQ(text(Location::Legacy(1, 3)), "f: block 1, op 3: error: bad");
  EXPECT_EQ(text(Location::Byte(uint64_t{1} << 33)), "f: byte 8589934592: error: bad");
}

TEST(Diagnostic, InFileFillsOnlyTheGaps) {
  const Error error({{.severity = Severity::kWarning, .message = "a", .rule = "S1", .notes = {"n"}},
                     {.message = "b", .file = "own"}});
  EXPECT_STREQ(error.InFile("f").what(), "f: warning: a [S1]\n  n\nown: error: b");
  EXPECT_EQ(Error(std::vector<Diagnostic>()).diagnostics().size(), 1);
}

TEST(Releases, AreKnownByTheVersionsOfTheirWheels) {
  EXPECT_EQ(ReleaseOfVersion("3.0.0"), Release::k3_0);
  EXPECT_EQ(ReleaseOfVersion("2.6.2"), Release::k2_6);
  EXPECT_EQ(ReleaseOfVersion("3.1"), Release::k3_1);
  for (const char* other : {"3", "3.0.", "3.0.0b2", "3.9.0", ""})
    EXPECT_FALSE(ReleaseOfVersion(other));
}

TEST(Enums, NamesReadBack) {
  for (int i = 0; i <= static_cast<int>(DataType::kIndex); ++i) {
    const auto dtype = static_cast<DataType>(i);
    EXPECT_EQ(FindDataType(Name(dtype)), dtype);
    EXPECT_EQ(FindDataTypeByShortName(ShortName(dtype)), dtype);
  }
  for (int i = 0; i <= static_cast<int>(Layout::kStrided); ++i) {
    EXPECT_EQ(FindLayout(Name(static_cast<Layout>(i))), static_cast<Layout>(i));
  }
  for (const ReleaseInfo& info : AllReleases()) {
    EXPECT_EQ(FindRelease(Describe(info.release).name), info.release);
  }
  EXPECT_EQ(FindDevice(Name(Device::kGPU)), Device::kGPU);
  EXPECT_EQ(ByteSize(DataType::kComplex128), 16);
  EXPECT_FALSE(FindDataType("float") || FindLayout("") || FindDevice("tpu") || FindRelease("4.0"));
}

class Files : public testing::Test {
 protected:
  void SetUp() override { folder = os::NewFolderIn(fs::temp_directory_path(), "模型 "); }
  void TearDown() override { fs::remove_all(folder); }
  auto CountFiles() const { return std::distance(fs::directory_iterator(folder), {}); }

  fs::path folder;
};

TEST_F(Files, KeepEveryByte) {
  const std::string bytes = std::string("a\0\r\n", 4) + std::string(200'000, '\xff');
  WriteFile(folder / "f", "older");
  WriteFile(folder / "f", bytes);
  EXPECT_EQ(ReadFile(folder / "f"), bytes);
  EXPECT_EQ(CountFiles(), 1);
}

TEST_F(Files, AnAbandonedOutputLeavesTheOldFileAndNothingElse) {
  WriteFile(folder / "f", "old");
  {
    OutputFile file(folder / "f");
    file.Write("new");
    EXPECT_EQ(ReadFile(folder / "f"), "old");
  }
  EXPECT_EQ(ReadFile(folder / "f"), "old");
  EXPECT_EQ(CountFiles(), 1);
}

TEST_F(Files, FailuresNameTheFileAndTheCause) {
  EXPECT_THAT([&] { ReadFile(folder / "none"); },
              ThrowsMessage<Error>(HasSubstr("none: error: cannot open: No such file")));
  EXPECT_THAT([&] { ReadFile(folder); }, ThrowsMessage<Error>(HasSubstr("Is a directory")));
  EXPECT_THAT(
      [&] { WriteFile(folder / "none" / "f", ""); },
      ThrowsMessage<Error>(HasSubstr((folder / "none" / "f").string() + ": error: cannot write")));
  WriteFile(folder / "sparse", "");
  fs::resize_file(folder / "sparse", kMaxFileBytes + 1);
  EXPECT_THAT([&] { ReadFile(folder / "sparse"); }, ThrowsMessage<Error>(HasSubstr("2 GiB")));
  EXPECT_EQ(DisplayName("-"), "<stdin>");
}

}  // namespace
}  // namespace pir

// The fixture of the tests that load and save a model's files.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/model/convert.h>
#include <pirkit/model/edit.h>

#include "ir/base/file.h"
#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir {

namespace fs = std::filesystem;
using namespace std::string_literals;

// A float32[1] whose bytes are all `fill`.
inline std::string Record(char fill) {
  return std::string(16, '\0') + "\4\0\0\0\x08\5\x10\1"s + std::string(4, fill);
}

inline std::string Legacy(const std::string& first = "a", const std::string& more = "") {
  return legacy::Write(legacy::ParseText(
      "var feed: feed_holder persistable\nvar x, y, z: f32[1]\nvar b, " + first + more +
      ": f32[1] persistable\nfeed(X=feed) -> (Out=x) {col=0}\n"
      "elementwise_mul(X=x, Y=b) -> (Out=y) {axis=-1}\nelementwise_add(X=y, Y=" +
      first + ") -> (Out=z) {axis=-1}"));
}

class ModelFiles : public testing::Test {
 protected:
  void SetUp() override { root = os::NewFolderIn(fs::temp_directory_path(), "pirkit 模型-"); }
  void TearDown() override { fs::remove_all(root); }

  void Put(const std::string& name, std::string_view bytes) const {
    fs::create_directories((root / name).parent_path());
    WriteFile(root / name, bytes);
  }
  std::string Get(const std::string& name) const { return ReadFile(root / name); }
  void PutModel() const {
    Put("in/m.pdmodel", Legacy());
    Put("in/m.pdiparams", weights);
  }

  std::map<std::string, std::string> Files(const std::string& folder) const {
    std::map<std::string, std::string> files;
    for (const fs::path& file : fs::directory_iterator(root / folder)) {
      files[file.filename().string()] = fs::is_directory(file) ? "" : ReadFile(file);
    }
    return files;
  }

  // The notes, or the error.
  std::string Run(const std::string& in, const std::string& out,
                  const ConvertOptions& options = {}) const {
    try {
      std::string notes;
      for (const Diagnostic& note : Convert(root / in, root / out, options))
        notes += note.ToString();
      return notes;
    } catch (const Error& error) {
      return error.what();
    }
  }

  // For the model of `PutModel`.
  void ExpectToSaveOverItsSource(Model& model) const {
    Rename(model, std::vector<Renaming>{{"a", "w"}});
    for (const std::string stem : {"in/m", "in/m", "out/m"}) {
      SaveModel(model, root / (stem + ".pdmodel"), {.force = true});
      EXPECT_EQ(Get(stem + ".pdiparams"), Record('b') + Record('a'));
    }
  }

  fs::path root;
  const std::string weights = Record('a') + Record('b');
};

}  // namespace pir

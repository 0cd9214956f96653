#include "bench/programs.h"

#include <cstdlib>
#include <filesystem>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "translate/legacy/wire.h"

namespace pir::bench {
namespace {

using legacy::Name;

class Generator {
 public:
  Generator() {
    program_.blocks.emplace_back();
    last_ = Var(0);
    flag_ = Var(0);
    program_.FindVar(0, flag_)->dtype = DataType::kBool;
    program_.FindVar(0, flag_)->dims = {1};
  }

  // Each of these adds a few ops.
  void Chain() { last_ = Relu(0, last_, Var(0)); }
  void Rewrite() { Relu(0, last_, last_); }
  void Parameter() {
    const Name weight = Var(0);
    program_.FindVar(0, weight)->persistable = true;
    const Name sum = Var(0);
    legacy::Op& op = Add(0, "elementwise_add", "X", {last_}, sum);
    op.SetInput("Y", {weight});
    last_ = sum;
  }
  void Branch(size_t parent, int depth) {
    const size_t block = program_.blocks.size();
    program_.blocks.emplace_back().parent = static_cast<int32_t>(parent);
    legacy::Op& op = Add(parent, "conditional_block", "Input", {last_}, last_);
    op.SetInput("Cond", {flag_});
    program_.SetAttr(
        op, "sub_block",
        {legacy::AttrKind::kBlock, {legacy::Number::Integer(static_cast<int64_t>(block))}});
    if (depth > 1) Branch(block, depth - 1);
    Relu(block, last_, last_);
  }
  void Wide(size_t width) {
    std::vector<Name> parts;
    while (parts.size() < width) parts.push_back(Relu(0, last_, Var(0)));
    const Name whole = Var(0);
    program_.FindVar(0, whole)->dims[0] *= static_cast<int64_t>(width);
    Add(0, "concat", "X", parts, whole);
  }

  size_t size() const { return size_; }
  std::string Finish() const { return legacy::Write(program_); }

 private:
  Name Var(size_t block) {
    const Name name = program_.Intern(fmt::format("tmp_{}", program_.name_count()));
    program_.blocks[block].Declare({.name = name, .dtype = DataType::kFloat32, .dims = {4, 8}});
    return name;
  }
  legacy::Op& Add(size_t block, std::string_view type, std::string_view slot,
                  const std::vector<Name>& inputs, Name out) {
    ++size_;
    legacy::Op& op = program_.blocks[block].ops.emplace_back(legacy::Op{type});
    op.SetInput(slot, inputs);
    op.SetOutput("Out", {out});
    return op;
  }
  Name Relu(size_t block, Name x, Name out) {
    Add(block, "relu", "X", {x}, out);
    return out;
  }

  legacy::Program program_;
  Name last_;
  Name flag_;
  size_t size_ = 0;
};

std::vector<Model> ReadModels() {
  std::vector<Model> models;
  if (const char* const list = std::getenv("PIRKIT_BENCH_MODELS")) {
    for (const std::filesystem::path file : Split(list, ":"))
      models.push_back({file.parent_path().filename(), ReadFile(file)});
    return models;
  }
  for (const auto& entry : std::filesystem::directory_iterator(PIRKIT_SOURCE_DIR "/examples")) {
    if (entry.path().extension() == ".pdmodel")
      models.push_back({entry.path().stem(), ReadFile(entry.path())});
  }
  return models;
}

}  // namespace

const std::vector<Model>& Models() {
  static const std::vector<Model> models = ReadModels();
  return models;
}

std::span<const std::string_view> Shapes() {
  static constexpr std::string_view kShapes[] = {"chain",    "wide",   "parameters",
                                                 "rewrites", "blocks", "nests"};
  return kShapes;
}

const std::string& Generate(std::string_view shape, size_t ops) {
  // Each repetition of a benchmark asks again, and making a program takes longer than reading it.
  static std::map<std::pair<std::string, size_t>, std::string> made;
  std::string& bytes = made[{std::string(shape), ops}];
  if (!bytes.empty()) return bytes;

  constexpr int kNestDepth = 10;
  Generator generator;
  while (generator.size() < ops) {
    if (shape == "chain") {
      generator.Chain();
    } else if (shape == "wide") {
      generator.Wide(ops - 1);
    } else if (shape == "parameters") {
      generator.Parameter();
    } else if (shape == "rewrites") {
      generator.Rewrite();
    } else if (shape == "blocks" || shape == "nests") {
      generator.Branch(0, shape == "nests" ? kNestDepth : 1);
    } else {
      throw Error("there is no shape " + Quote(shape));
    }
  }
  return bytes = generator.Finish();
}

}  // namespace pir::bench

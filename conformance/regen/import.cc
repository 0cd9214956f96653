// Makes a case from a real file.
#include <algorithm>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "conformance/regen/regen.h"
#include "ir/base/file.h"
#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir::conformance {
namespace {

namespace fs = std::filesystem;

// Paddle's Python puts these on every op, and no translation reads them.
constexpr std::string_view kNoise[] = {"op_device", "op_namescope", "op_role", "op_role_var",
                                       "with_quant_attr"};

std::string DescribeOps(const legacy::Program& program) {
  constexpr size_t kMostNamed = 6;
  std::vector<std::string_view> types;
  for (const legacy::Block& block : program.blocks) {
    for (const legacy::Op& op : block.ops) {
      if (op.type == "feed" || op.type == "fetch" || op.type == "data") continue;
      if (types.size() <= kMostNamed && std::ranges::find(types, op.type) == types.end()) {
        types.push_back(op.type);
      }
    }
  }
  std::string text = types.empty() ? "inputs and outputs" : "";
  for (size_t i = 0; i < types.size(); ++i) {
    if (i > 0) text += i + 1 == types.size() ? " and " : ", ";
    text += i == kMostNamed ? "more" : types[i];
  }
  std::ranges::replace(text, '\n', ' ');
  return "Translates " + text + ".";
}

// A file with one of Paddle's standard names is called after its folder.
std::string NameOf(const fs::path& model) {
  std::string stem = model.stem().string();
  if (stem != "model" && stem != "inference" && stem != "__model__") return stem;
  return fs::absolute(model).lexically_normal().parent_path().filename().string();
}

}  // namespace

Case ImportCase(const fs::path& model, const ImportOptions& options) try {
  const std::string bytes = ReadFile(model);
  legacy::Program program = legacy::Read(bytes);
  program.version = 0;
  for (legacy::Block& block : program.blocks) {
    for (legacy::Op& op : block.ops) {
      for (const std::string_view name : kNoise) op.RemoveAttr(name);
    }
  }
  const fs::path path = options.folder / (NameOf(model) + ".case");
  if (fs::exists(path)) throw Error(path.string() + " exists already");
  Case test = ParseCase(fmt::format(
      "{}\npurpose: {}\nkind: translate\nlevel: {}\norigin: {}\n{}\n--- input model legacy\n{}",
      kCaseSignature, options.purpose.empty() ? DescribeOps(program) : options.purpose,
      options.level, kOwnOrigin,
      options.options.empty() ? "" : "options: " + options.options + '\n',
      legacy::PrintText(program)));
  test.name = NameOf(model);
  test.path = path;
  return test;
} catch (const Error& error) {
  throw error.InFile(DisplayName(model));
}

}  // namespace pir::conformance

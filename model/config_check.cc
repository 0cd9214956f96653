#include "model/config_check.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include "ir/base/strings.h"
#include "model/input_file.h"

namespace pir::model {
namespace {

constexpr std::string_view kConfigNames[] = {"inference.yml", "inference.yaml", "infer_cfg.yml",
                                             "deploy.yaml"};
constexpr size_t kMostConfigBytes = size_t{16} << 20;

const InputShape* FindPort(const std::vector<InputShape>& ports, std::string_view name) {
  const auto found = std::ranges::find(ports, name, &InputShape::name);
  return found != ports.end() ? &*found : nullptr;
}

bool HasPort(const Ports& ports, std::string_view name) {
  return FindPort(ports.inputs, name) != nullptr || FindPort(ports.outputs, name) != nullptr;
}

// Whether the last of `dims` can be `sizes`.
bool EndsLike(std::span<const int64_t> dims, std::span<const int64_t> sizes) {
  return sizes.size() <= dims.size() &&
         std::ranges::equal(dims.last(sizes.size()), sizes,
                            [](int64_t dim, int64_t size) { return dim < 0 || dim == size; });
}

std::optional<std::vector<int64_t>> SizesIn(const YAML::Node& list) {
  std::vector<int64_t> sizes;
  for (const YAML::Node& item : list) {
    const auto size = item.IsScalar() ? ParseNumber<int64_t>(item.Scalar()) : std::nullopt;
    if (!size) return std::nullopt;
    sizes.push_back(*size);
  }
  return sizes;
}

// Each toolkit has a layout of its own, so this looks for what was true of the model, and is not.
class ConfigCheck {
 public:
  ConfigCheck(const std::filesystem::path& file, const Ports& before, const Ports& now,
              std::vector<Diagnostic>& warnings)
      : file_(file), before_(before), now_(now), warnings_(warnings) {}

  // `key` is the nearest above the node, and `input` the nearest that names one.
  void Visit(const YAML::Node& node, const std::string& key, const std::string& input) {
    if (node.IsScalar()) return CheckName(node, false);
    // An alias leads to a node again, even from within.
    if (!seen_.emplace(node.Mark().pos, node.Type()).second) return;
    if (node.IsSequence()) {
      if (const auto sizes = SizesIn(node)) return CheckSizes(node, *sizes, key, input);
      // A list of labels or characters may hold any word.
      if (key.find("label") != std::string::npos || key.find("char") != std::string::npos) return;
      for (const YAML::Node& item : node) Visit(item, key, input);
    } else if (node.IsMap()) {
      for (const auto& entry : node) {
        const std::string& name = entry.first.Scalar();
        CheckName(entry.first, key.ends_with("dynamic_shapes"));
        Visit(entry.second, name, FindPort(before_.inputs, name) != nullptr ? name : input);
      }
    }
  }

 private:
  void Warn(const YAML::Node& node, const std::string& subject, const std::string& message) {
    if (!warned_.insert(subject).second) return;
    warnings_.push_back({.severity = Severity::kWarning,
                         .message = message + "; correct this file",
                         .location = Location::Text(static_cast<uint32_t>(node.Mark().line + 1)),
                         .file = file_.string()});
  }

  void CheckName(const YAML::Node& node, bool must_be_input) {
    const std::string& name = node.Scalar();
    const bool was_input = must_be_input || FindPort(before_.inputs, name) != nullptr;
    if (was_input ? FindPort(now_.inputs, name) != nullptr
                  : !HasPort(before_, name) || HasPort(now_, name)) {
      return;
    }
    Warn(node, name,
         fmt::format("the new model has no {} {}", was_input ? "input" : "output", Quote(name)));
  }

  void CheckSizes(const YAML::Node& node, std::span<const int64_t> sizes, const std::string& key,
                  const std::string& input) {
    const std::string word = Lowercase(key);
    const bool is_shape = word.find("shape") != std::string::npos || word.ends_with("size");
    if (sizes.empty() || (input.empty() && !is_shape) || word.ends_with("data")) return;
    for (const InputShape& old : before_.inputs) {
      const InputShape* const now = FindPort(now_.inputs, old.name);
      if (now == nullptr || (!input.empty() && input != old.name)) continue;
      if (!EndsLike(old.dims, sizes) || EndsLike(now->dims, sizes)) continue;
      Warn(node, old.name,
           fmt::format("the input {} now has the shape [{}], which [{}] does not fit",
                       Quote(old.name), fmt::join(now->dims, ","), fmt::join(sizes, ",")));
    }
  }

  const std::filesystem::path& file_;
  const Ports& before_;
  const Ports& now_;
  std::vector<Diagnostic>& warnings_;
  std::set<std::pair<int, YAML::NodeType::value>> seen_;
  std::set<std::string> warned_;
};

bool HaveSamePorts(const std::vector<InputShape>& a, const std::vector<InputShape>& b) {
  return std::ranges::equal(a, b, [](const InputShape& x, const InputShape& y) {
    return x.name == y.name && x.dims == y.dims;
  });
}

}  // namespace

std::vector<Diagnostic> CheckConfigs(const std::filesystem::path& program, const Ports& before,
                                     const Ports& now) {
  std::set<std::filesystem::path> files = {
      std::filesystem::path(program).replace_extension(".yml")};
  for (const std::string_view name : kConfigNames) files.insert(program.parent_path() / name);
  std::vector<Diagnostic> warnings;
  for (const std::filesystem::path& file : files) {
    if (!StampOf(file)) continue;
    try {
      const YAML::Node root = YAML::Load(InputFile(file).Read(0, kMostConfigBytes));
      ConfigCheck(file, before, now, warnings).Visit(root, "", "");
    } catch (const std::runtime_error&) {
      if (HaveSamePorts(before.inputs, now.inputs) && HaveSamePorts(before.outputs, now.outputs)) {
        continue;
      }
      warnings.push_back({.severity = Severity::kWarning,
                          .message = "cannot be read as YAML; if it repeats the model's names or "
                                     "shapes, correct it",
                          .file = file.string()});
    }
  }
  return warnings;
}

}  // namespace pir::model

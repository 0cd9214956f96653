#include <pirkit/translate/definitions.h>

#include <vector>

#include "ir/base/file.h"
#include "ir/spec/loader/load_specs.h"
#include "translate/spec/loader/load_rules.h"

namespace pir {

/// The entries of one file, on top of those loaded before it.
struct Definitions::Layer {
  std::shared_ptr<const Layer> below;
  Arena arena;
  std::vector<OpSpec> specs;
  std::vector<Rule> rules;
  SpecTable spec_table{nullptr, 0, nullptr};
  RuleTable rule_table{{}, nullptr};
};

void Definitions::Load(const std::filesystem::path& path) {
  LoadText(ReadFile(path), DisplayName(path));
}

void Definitions::LoadText(std::string_view yaml, std::string_view file) {
  const auto layer = std::make_shared<Layer>();
  layer->below = top_;
  yaml::Document document;
  document.Read(yaml, file, layer->arena);
  layer->specs = LoadSpecs(document.ops, &specs(), layer->arena);
  layer->spec_table = {layer->specs.data(), layer->specs.size(), &specs()};
  layer->rules = LoadRules(document.rules, layer->spec_table, &rules(), layer->arena);
  layer->rule_table = {layer->rules, &rules()};
  top_ = layer;
}

const SpecTable& Definitions::specs() const {
  return top_ ? top_->spec_table : SpecTable::Builtin();
}
const RuleTable& Definitions::rules() const {
  return top_ ? top_->rule_table : RuleTable::Builtin();
}

}  // namespace pir

#include "semantics/family.h"

#include <absl/container/flat_hash_map.h>

#include "ir/base/strings.h"

namespace pir::semantics {

#define PIRKIT_FAMILY(name) \
  namespace name {          \
  Family GetFamily();       \
  }
#include "semantics/families.inc"
#undef PIRKIT_FAMILY

std::vector<Family> AllFamilies() {
  return {
#define PIRKIT_FAMILY(name) name::GetFamily(),
#include "semantics/families.inc"
#undef PIRKIT_FAMILY
  };
}

const TypeFunction* FindTypeFunction(std::string_view name) {
  static const auto by_name = [] {
    absl::flat_hash_map<std::string_view, const TypeFunction*> index;
    for (const Family& family : AllFamilies()) {
      for (const TypeFunction& rule : family.type_rules) index.emplace(rule.name, &rule);
    }
    return index;
  }();
  const auto found = by_name.find(name);
  return found != by_name.end() ? found->second : nullptr;
}

const Kernel* FindKernel(const OpSpec& spec) {
  static const auto by_name = [] {
    absl::flat_hash_map<std::string_view, const Kernel*> index;
    for (const Family& family : AllFamilies()) {
      for (const Kernel& kernel : family.kernels) {
        for (const std::string_view op : Split(kernel.ops, " ")) index.emplace(op, &kernel);
      }
    }
    return index;
  }();
  const auto found = by_name.find(spec.short_name());
  return found != by_name.end() ? found->second : nullptr;
}

}  // namespace pir::semantics

// Types and small constants as they follow from a program's inputs and parameters. The sizes that
// other values declare do not count: no runtime reads them, and old programs have false ones.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "semantics/types/apply.h"
#include "transform/simplify/sharing.h"

namespace pir::transform::simplify {

/// Each op is inferred when it is first asked about, so ask in program order.
class SureTypes {
 public:
  SureTypes(const Program& program, const ProgramSpecs& specs, const Sharing& sharing)
      : context_(program.context()), specs_(specs), sharing_(sharing), reads_(program) {}

  /// Where no type rule decides, it is the declared type with all sizes open.
  Type Of(Value value);
  std::span<const int64_t> DimsOf(Value value) { return Of(value).dims(); }
  /// Whether a rule or an input gave the type, and so also the rank.
  bool IsInferred(Value value);
  /// Whether it is a dense tensor that has the dtype and rank that it declares.
  bool IsAsDeclared(Value value);
  /// NaN stands for an element that is unknown. Null if their number is too.
  const semantics::Elements* ElementsOf(Value value);
  /// The elements, if all are known and whole.
  std::optional<std::vector<int64_t>> IntegersOf(Value value);
  /// Has the value inferred anew, now that something may write it.
  void Forget(Value value);

 private:
  struct Entry {
    Type type;
    bool is_visited = false;
    bool is_inferred = false;
  };

  Entry& At(Value value);
  void Infer(const Operation& op);
  void Record(Value result, semantics::ResultType& found);
  Type Opened(Type type) const;

  Context& context_;
  const ProgramSpecs& specs_;
  const Sharing& sharing_;
  /// Only bounds how often a long list is read.
  semantics::Facts reads_;
  /// These two are by the number of a value.
  std::vector<Entry> entries_;
  absl::flat_hash_map<uint32_t, semantics::Elements> elements_;
};

/// The number of elements, or nothing if a size is open.
std::optional<int64_t> CountOf(Type type);

}  // namespace pir::transform::simplify

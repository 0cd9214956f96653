// The verifier's checks, one function for each group of rules in docs/rules.md.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <pirkit/ir/program.h>

#include "semantics/types/inference.h"

namespace pir::verify {

/// Collects findings. A rule's number gives its severity: from V300 on it is a warning.
class Findings {
 public:
  explicit Findings(bool strict) : strict_(strict) {}

  void Add(std::string_view rule, const Operation& op, std::string_view message);
  size_t size() const { return diagnostics_.size(); }
  std::vector<Diagnostic> Take() && { return std::move(diagnostics_); }

 private:
  bool strict_;
  std::vector<Diagnostic> diagnostics_;
};

/// A type for a message, short whatever its size.
std::string Describe(Type type);
/// "1 operand" or "2 operands".
std::string Count(size_t count, std::string_view noun);

/// Checks ops against their specs. It remembers what has passed, since many ops share a set of
/// attributes or a vector type.
class SpecChecker {
 public:
  SpecChecker(const SpecTable& specs, Release release, Findings& findings)
      : specs_(specs), release_(release), findings_(findings) {}

  void ReportUnknown(const Operation& op);
  /// Whether the op has the form that its spec gives.
  bool Check(const Operation& op, const OpSpec& spec);

 private:
  bool Holds(Type type, ValueKind kind);
  bool Holds(Attribute attribute, AttrType type);
  void CheckOperands(const Operation& op, const OpSpec& spec);
  void CheckResults(const Operation& op, const OpSpec& spec);
  void CheckAttributes(const Operation& op, const OpSpec& spec);

  const SpecTable& specs_;
  Release release_;
  Findings& findings_;
  absl::flat_hash_set<uint32_t> unknown_names_;
  absl::flat_hash_set<std::pair<uint32_t, uint32_t>> good_attributes_;
  absl::flat_hash_map<uint32_t, bool> tensor_vectors_;
  absl::flat_hash_map<std::pair<uint32_t, AttrType>, bool> typed_arrays_;
};

/// The rules of the ops that give a program its structure, for one that has its spec's form.
void CheckStructure(const Operation& op, Release release, Findings& findings);

/// That the sizes which `value` declares are possible.
void CheckDeclaredType(const Operation& op, Value value, Findings& findings);

/// Infers the results of an op that has its spec's form, and compares them with the declared ones.
void CheckTypes(const Operation& op, const OpSpec& spec, semantics::Inference& inference,
                Findings& findings);

}  // namespace pir::verify

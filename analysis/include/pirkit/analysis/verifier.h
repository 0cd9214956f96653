// Checking a program against the numbered rules.
#pragma once

#include <span>
#include <vector>

#include <pirkit/ir/diagnostic.h>
#include <pirkit/ir/program.h>
#include <pirkit/ir/spec_table.h>

namespace pir {

struct VerifyOptions {
  /// The op definitions, or null for the built-in ones. The program's release selects among them.
  const SpecTable* specs = nullptr;
  /// Reports warnings as errors.
  bool strict = false;
};

/// Every rule of docs/rules.md that `program` breaks, in program order, each with its number in
/// `Diagnostic::rule`. Accepts any program, however broken, and takes linear time.
std::vector<Diagnostic> Verify(const Program& program, const VerifyOptions& options = {});

/// Whether any of `diagnostics` is an error.
bool HasErrors(std::span<const Diagnostic> diagnostics);

}  // namespace pir

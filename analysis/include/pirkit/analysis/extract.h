// Cutting a subgraph out of a program.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <pirkit/analysis/name_table.h>
#include <pirkit/ir/spec_table.h>

namespace pir {

/// What `Extract` gives.
struct Extraction {
  /// It shares nothing with the original.
  Program program;
  /// One warning for each stated input that no output needs. It stays an input.
  std::vector<Diagnostic> warnings = {};
  /// For each new input and output, its name and what it was in the original.
  std::vector<NamedValue> inputs = {};
  std::vector<NamedValue> outputs = {};
};

/// Copies the part of the table's program that computes `outputs` from `inputs`, which become its
/// inputs and outputs in that order. With no `inputs`, it keeps those of the program that it needs.
///
/// Both are references, as `NameTable` defines them, to tensors of the top block. A variable that
/// is written several times stands for its last value, and `%12` is named `value_12`. Throws if the
/// outputs need an input of the program that `inputs` lacks. An op without a spec may write
/// its operands, so it is kept if a later op reads one.
Extraction Extract(const NameTable& names, std::span<const std::string> inputs,
                   std::span<const std::string> outputs,
                   const SpecTable& specs = SpecTable::Builtin());

}  // namespace pir

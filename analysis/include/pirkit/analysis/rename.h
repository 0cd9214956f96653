// Renaming the inputs, outputs and parameters of a program.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <pirkit/analysis/name_table.h>

namespace pir {

/// `from` is a reference, as `NameTable` defines it, and `to` is a plain name.
struct Renaming {
  std::string from;
  std::string to;
};

/// What `Rename` leaves to its caller.
struct RenameResult {
  /// The parameters among the renamed, by plain name. Their weights must follow.
  std::vector<Renaming> parameters = {};
  /// One note for each old name that something else still has.
  std::vector<Diagnostic> notes = {};
  /// The inputs and the outputs among the renamed, likewise.
  std::vector<Renaming> inputs = {};
  std::vector<Renaming> outputs = {};
};

/// Renames inputs, outputs and parameters all at once, so that two names can be swapped.
///
/// A name that has several roles means the first that no other renaming takes: input, parameter,
/// output. That separates an input from an output.
/// Throws, and changes nothing, if a name is not found or a new name would clash with another.
/// `table` is that of `program`, and is out of date afterwards.
RenameResult Rename(Program& program, const NameTable& table, std::span<const Renaming> renamings);

}  // namespace pir

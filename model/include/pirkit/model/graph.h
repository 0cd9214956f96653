// Drawing a model's program.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include <pirkit/model/model.h>

namespace pir {

struct GraphOptions {
  /// A value, as `NameTable` refers to one. If given, only its neighbourhood is drawn.
  std::string around = {};
  /// How many ops the neighbourhood reaches before that value, and after it. At least 1.
  size_t depth = 3;
};

/// The program in Graphviz's DOT language, at any size. Each value shows its type, and a reference
/// for `Extract`. Throws `Error`.
std::string DrawDot(const Model& model, const GraphOptions& options = {});

/// That picture as SVG, laid out by the `dot` program on the search path. Throws `Error` if that is
/// missing or fails, or if the picture is too large to lay out.
std::string DrawSvg(const Model& model, const GraphOptions& options = {});

/// Writes a `.dot`, `.gv` or `.svg` file, whole or not at all. Throws `Error`.
void SaveGraph(const Model& model, const std::filesystem::path& path,
               const GraphOptions& options = {});

}  // namespace pir

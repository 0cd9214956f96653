#include <fmt/format.h>

#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "ir/base/system/process.h"
#include "model/files.h"
#include "model/graph/graph.h"

namespace pir {
namespace {

// Graphviz takes more than linear time, and nobody reads a larger picture.
void RefuseHugePicture(const model::Graph& graph) {
  constexpr size_t kMostNodes = 5000;
  constexpr size_t kMostEdges = 10000;
  if (graph.nodes.size() <= kMostNodes && graph.edges.size() <= kMostEdges) return;
  throw Error(
      fmt::format("the picture has {} boxes and {} arrows, and SVG is limited to {} and {}; draw a "
                  "neighbourhood with --around NAME and a small --depth, or write a .dot file",
                  graph.nodes.size(), graph.edges.size(), kMostNodes, kMostEdges));
}

std::string LayOut(const model::Graph& graph) {
  RefuseHugePicture(graph);
  const std::optional<os::Finished> dot = os::RunProgram({"dot", "-Tsvg"}, model::WriteDot(graph));
  if (!dot) {
    throw Error(
        "SVG needs the program 'dot', which is not on the search path; install Graphviz, or write "
        "a .dot file");
  }
  if (dot->exit.succeeded() && Trim(dot->output).ends_with("</svg>")) return dot->output;
  const std::string_view said = Trim(dot->errors);
  throw Error(fmt::format("Graphviz's 'dot' {}{}",
                          dot->exit.succeeded() ? "gave no SVG" : "failed: " + dot->exit.ToString(),
                          said.empty() ? "" : "; it said " + Quote(said)));
}

}  // namespace

model::PictureFormat model::PictureFormatOf(const std::filesystem::path& path) {
  const std::string extension = Lowercase(path.extension().string());
  if (extension == ".svg") return PictureFormat::kSvg;
  if (extension == ".dot" || extension == ".gv") return PictureFormat::kDot;
  throw Error("a picture's name must end in .dot, .gv or .svg", {}, path.string());
}

std::string DrawDot(const Model& model, const GraphOptions& options) {
  return model::WriteDot(model::DescribeGraph(model, options));
}

std::string DrawSvg(const Model& model, const GraphOptions& options) try {
  return LayOut(model::DescribeGraph(model, options));
} catch (const Error& error) {
  throw error.InFile(model.file.string());
}

void SaveGraph(const Model& model, const std::filesystem::path& path, const GraphOptions& options) {
  const bool is_svg = model::PictureFormatOf(path) == model::PictureFormat::kSvg;
  if (model::IsSameFile(path, model.file) || model::IsSameFile(path, model.weights.source)) {
    throw Error("this is a file of the model; give the picture another name", {}, path.string());
  }
  WriteFile(path, is_svg ? DrawSvg(model, options) : DrawDot(model, options));
}

}  // namespace pir

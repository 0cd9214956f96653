#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <absl/container/inlined_vector.h>
#include <fmt/format.h>

#include <pirkit/ir/block.h>

#include "ir/base/limits.h"
#include "ir/base/strings.h"
#include "ir/text/term_parser.h"

namespace pir::text {
namespace {

Lod ParseLod(Scanner& in) {
  Lod lod;
  in.Expect("[", "to open the LoD");
  in.List(']', "the LoD", [&] {
    std::vector<uint64_t>& level = lod.emplace_back();
    in.Expect("[", "to open a level of the LoD");
    in.List(']', "the LoD level", [&] { level.push_back(in.Integer<uint64_t>("a LoD offset")); });
  });
  return lod;
}

// The options come in the order in which they print.
void ParseTypeOptions(Scanner& in, TensorDesc& desc) {
  if (in.Accept(",layout=")) desc.layout = ParseLayout(in);
  if (in.Accept(",lod=")) desc.lod = ParseLod(in);
  if (in.Accept(",offset=")) desc.offset = in.Integer<uint64_t>("an offset");
  if (in.Accept(",device=")) {
    const size_t start = in.Here();
    const std::string_view name = in.Word();
    desc.device = FindDevice(name);
    if (!desc.device) throw Fault{start, "unknown device " + Quote(name)};
  }
}

Type ParseShaped(Scanner& in, Context& context, TypeKind kind, std::optional<Device> device = {}) {
  in.Expect("<", "after the name of the type");
  absl::InlinedVector<int64_t, 8> dims;
  while (IsDigit(in.Peek()) || in.Peek() == '-') {
    if (dims.size() == kMaxDimensions) throw Fault{in.Here(), std::string(kTooManyDimensions)};
    dims.push_back(in.Integer<int64_t>("a dimension"));
    in.Expect("x", "after a dimension");
  }
  const size_t start = in.Here();
  const std::string_view element = in.Word();
  if (element.empty()) in.Expected("a dimension or an element type");
  const std::optional<DataType> dtype = FindDataTypeByShortName(element);
  if (!dtype) throw Fault{start, "unknown element type " + Quote(element)};
  TensorDesc desc{.kind = kind, .dtype = *dtype, .dims = dims, .device = device};
  if (in.Peek() == ',') ParseTypeOptions(in, desc);
  in.Expect(">", "to close the type");
  return Type::Shaped(context, desc);
}

bool IsOfOtherDialect(std::string_view word) {
  const size_t dot = word.find('.');
  if (dot == 0 || dot == std::string_view::npos || IsDigit(word.front())) return false;
  return !word.starts_with(kOpDialect) && !word.starts_with("cf.") && !word.starts_with("builtin.");
}

}  // namespace

void CheckDepth(Scanner& in, int depth) {
  if (depth > kMaxNesting) {
    throw Fault{in.Here(), fmt::format("this is nested more than {} deep", kMaxNesting)};
  }
}

Layout ParseLayout(Scanner& in) {
  const size_t start = in.Here();
  if (in.Accept(Name(Layout::kUndefined))) return Layout::kUndefined;
  const std::string_view name = in.Word();
  if (name.empty()) in.Expected("a layout");
  if (const std::optional<Layout> layout = FindLayout(name)) return *layout;
  throw Fault{start, "unknown layout " + Quote(name)};
}

Type ParseType(Scanner& in, Context& context, int depth) {
  CheckDepth(in, depth);
  if (in.Accept(kNullType)) return {};
  const size_t start = in.Here();
  const std::string_view word = in.Word();
  if (word.empty()) in.Expected("a type");
  for (const TypeWord& known : kTypeWords) {
    if (word != known.word) continue;
    return known.lowered.empty() ? Type::Unit(context, known.kind)
                                 : ParseShaped(in, context, known.kind);
  }
  if (word == "pd_op.tensor" || word == "builtin.tensor") {
    return ParseShaped(in, context, TypeKind::kTensor);
  }
  if (word == "vec") {
    std::vector<Type> elements;
    in.Expect("[", "after 'vec'");
    in.List(']', "the vector type", [&] { elements.push_back(ParseType(in, context, depth + 1)); });
    return Type::Vector(context, elements);
  }
  if (const auto dtype = FindDataTypeByShortName(word)) return Type::Element(context, *dtype);
  for (const TypeWord& known : kTypeWords) {
    if (known.lowered.empty() || !word.ends_with(known.lowered)) continue;
    const std::string_view prefix = word.substr(0, word.size() - known.lowered.size());
    if (!prefix.ends_with('_')) continue;
    if (const auto device = FindDevice(prefix.substr(0, prefix.size() - 1))) {
      return ParseShaped(in, context, known.kind, device);
    }
  }
  if (word == kOpDialect) {  // All that Paddle prints of a CSR tensor.
    return Type::Shaped(context, {.kind = TypeKind::kSparseCsr, .dtype = DataType::kUndefined});
  }
  if (word == "opaque") {
    in.Expect("<", "after 'opaque'");
    const Type type = Type::Opaque(context, in.String());
    in.Expect(">", "to close the type");
    return type;
  }
  if (!IsOfOtherDialect(word)) throw Fault{start, "unknown type " + Quote(word)};
  if (in.Touches('<')) in.Bracketed();
  return Type::Opaque(context, in.Since(start));
}

}  // namespace pir::text

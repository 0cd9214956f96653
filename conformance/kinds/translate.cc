// A legacy program, translated and printed.
#include <algorithm>
#include <string>
#include <vector>

#include <pirkit/ir/text.h>
#include <pirkit/translate/translate.h>

#include "conformance/kinds/kind.h"
#include "ir/base/strings.h"
#include "model/identify.h"

namespace pir::conformance {
namespace {

Answer RunTranslate(const Request& request) {
  const std::string& bytes = request.Input("model");
  if (model::IdentifyProgram(bytes) == Format::kJson ||
      RecognizeText(bytes) != TextForm::kNotText) {
    throw Error("this is PIR already, not a legacy program");
  }
  TranslateOptions options{.target = request.release,
                           .keep_unknown = request.Has("keep-unknown"),
                           .like_paddle = request.Has("like-paddle")};
  if (const Field* const ops = FindField(request.inputs, "ops")) {
    options.definitions.LoadText(ops->bytes, "ops");
  }
  const Translation translation = Translate(bytes, options);
  Answer answer{.outputs = {{"text", Print(translation.program)}}};
  if (request.Has("param-map")) {
    answer.outputs.push_back({"map", translation.param_map.ToString(request.release)});
  }
  return answer;
}

// The items of a Python dictionary's text, between its braces.
std::vector<std::string_view> SplitItems(std::string_view text) {
  std::vector<std::string_view> items;
  size_t start = 0;
  int64_t depth = 0;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote != 0) {
      if (c == '\\') ++i;
      if (c == quote) quote = 0;
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (c == '[' || c == ']') {
      depth += c == '[' ? 1 : -1;
    } else if (c == ',' && depth == 0) {
      items.push_back(Trim(text.substr(start, i - start)));
      start = i + 1;
    }
  }
  items.push_back(Trim(text.substr(start)));
  return items;
}

// Paddle's map has no order, so it is kept as sorted lines, one for each variable.
void SortMap(Field& output) {
  if (output.name != "map") return;
  const std::string_view text = Trim(output.bytes);
  std::vector<std::string_view> items = text.starts_with('{') && text.ends_with('}')
                                            ? SplitItems(text.substr(1, text.size() - 2))
                                            : Split(text, "\n");
  std::ranges::sort(items);
  std::string sorted;
  for (const std::string_view item : items) sorted.append(item) += '\n';
  output.bytes = std::move(sorted);
}

}  // namespace

Kind TranslateKind() {
  return {.name = "translate",
          .inputs = {"model", "ops?"},
          .options = {"like-paddle", "keep-unknown", "param-map"},
          .programs = {"text"},
          .run = RunTranslate,
          .normalize = SortMap};
}

}  // namespace pir::conformance

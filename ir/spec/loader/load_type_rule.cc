#include "ir/spec/loader/load_type_rule.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "ir/base/strings.h"

namespace pir {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::string_view kOperations =
    "add subtract multiply divide floor_divide remainder maximum minimum";

struct RuleUsage {
  std::string_view name;
  /// What an argument may be: one of these words, any OPERAND, any SETTING, or any NUMBER.
  std::string_view takes = {};
};

// Each has a function of the same name in semantics/ops/.
constexpr RuleUsage kRuleUsages[] = {
    // Elementwise ops and reductions.
    {"along"},
    {"arg_reduce"},
    {"arithmetic", kOperations},
    {"broadcast", "OPERAND"},
    {"copy"},
    {"dims"},
    {"gated"},
    {"gathered"},
    {"gradient"},
    {"histogram"},
    {"loss", "OPERAND"},
    {"maxout"},
    {"median"},
    {"partial_sum"},
    {"received"},
    {"reduce", kOperations},
    {"rounding", "up down"},
    {"same", "OPERAND _"},
    {"scale"},
    {"search"},
    {"sum"},
    {"sum_like"},
    {"topk"},

    // Making tensors.
    {"append", "SETTING"},
    {"arange", "inclusive"},
    {"batch_size_like"},
    {"create", "SETTING"},
    {"eye"},
    {"fixed", "SETTING NUMBER ?"},
    {"int_array"},
    {"numel"},
    {"shape"},
    {"triangle_indices", "upper"},

    // Rearranging and indexing.
    {"add_n"},
    {"array"},
    {"broadcast_each"},
    {"combine"},
    {"concat"},
    {"copies"},
    {"crop"},
    {"diag"},
    {"diag_embed"},
    {"diagonal"},
    {"drop_axis"},
    {"embedding"},
    {"expand"},
    {"flatten"},
    {"gather"},
    {"gather_nd"},
    {"meshgrid"},
    {"multiplex"},
    {"nonzero"},
    {"pad"},
    {"pad3d"},
    {"partial_concat"},
    {"repeat"},
    {"reshape"},
    {"select"},
    {"slice"},
    {"split"},
    {"squeeze"},
    {"stack"},
    {"tile"},
    {"transpose", "inverse"},
    {"unique"},
    {"unpack"},
    {"unsqueeze"},
    {"unstack"},
    {"view_dtype"},
    {"windows"},

    // Products, windows and norms.
    {"batch_norm"},
    {"channel_norm"},
    {"conv", "NUMBER"},
    {"conv_transpose", "NUMBER"},
    {"correlation"},
    {"einsum"},
    {"flat_matmul"},
    {"fold"},
    {"fused_norm"},
    {"group_norm"},
    {"interpolate", "NUMBER"},
    {"kron"},
    {"layer_norm"},
    {"matmul", "OPERAND"},
    {"multi_dot"},
    {"pixel_shuffle", "NUMBER"},
    {"pool", "NUMBER"},
    {"unfold"},
    {"unpool"},

    // Losses and sequences.
    {"crf_decoding"},
    {"cross_entropy"},
    {"cvm"},
    {"gates", "NUMBER"},
    {"rnn"},
    {"rows"},

    // Sampling and detection.
    {"affine_grid"},
    {"anchors"},
    {"box_coder"},
    {"grid_sample"},
    {"levels"},
    {"nms"},
    {"prior_box"},
    {"roi"},
    {"yolo_box"},
    {"yolo_loss"},

    // Linear algebra, signals and quantisation.
    {"channel_scales"},
    {"fft"},
    {"frame"},
    {"lu"},
    {"lu_unpack"},
    {"matrix_rank"},
    {"overlap_add"},
    {"qr"},
    {"solve"},
    {"stft"},
    {"svd"},
    {"trace"},

    // Graphs and fused ops.
    {"bias_act"},
    {"messages"},
};

// Throws unless `word` is among those that `takes` stands for.
void RequireWord(std::string_view word, std::string_view takes, const FieldNames& fields,
                 const yaml::Text& text) {
  Words allowed;
  for (const std::string_view kind : Split(takes, " ")) {
    if ((kind == "NUMBER" && ParseNumber<int64_t>(word)) || (kind == "DTYPE" && FindDataType(word)))
      return;
    if (kind == "OPERAND" || kind == "SETTING")
      allowed.insert(allowed.end(), fields.operands.begin(), fields.operands.end());
    if (kind == "SETTING")
      allowed.insert(allowed.end(), fields.attributes.begin(), fields.attributes.end());
    if (std::isupper(static_cast<unsigned char>(kind[0])) == 0) allowed.push_back(kind);
  }
  if (std::ranges::find(allowed, word) != allowed.end()) return;
  text.Fail(fmt::format("the type rule {} cannot take {}{}", Quote(text.value), Quote(word),
                        DidYouMean(word, allowed)));
}

// Reads the arguments of `dims`: `OPERAND[SIZE,…]… -> [SIZE,…]…`.
class ShapeReader {
 public:
  ShapeReader(const yaml::Text& text, const FieldNames& fields) : text_(text), fields_(fields) {}

  std::vector<ShapeStep> Read(const Words& arguments) && {
    for (const std::string_view argument : arguments) {
      rest_ = argument;
      if (Take("->")) {
        is_result_ = true;
      } else if (is_result_ && Take("_")) {
        steps_.push_back({kSkip});
      } else {
        Shape();
      }
      if (!rest_.empty()) Expect("a space");
    }
    if (!is_result_) Expect("->");
    return std::move(steps_);
  }

 private:
  using enum ShapeStep::Kind;

  bool Take(std::string_view mark) {
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(mark.size());
    return true;
  }

  void Expect(std::string_view mark) {
    if (!Take(mark))
      text_.Fail(fmt::format("the type rule needs {} before {}", Quote(mark), Quote(rest_)));
  }

  std::string_view Word() {
    const auto is_letter = [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '_' || c == '?';
    };
    const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, is_letter));
    if (word.empty()) Expect("a name or a number");
    rest_.remove_prefix(word.size());
    return word;
  }

  void Shape() {
    constexpr size_t kLongest = 200;
    if (rest_.size() > kLongest) text_.Fail("a shape of the type rule is too long");
    steps_.push_back(is_result_ ? ShapeStep{kGive} : ShapeStep{kMatch, Word()});
    if (!is_result_) RequireWord(steps_.back().word, "OPERAND", fields_, text_);
    Expect("[");
    if (Take("]")) return;
    bool has_rest = false;
    do {  // NOLINT(cppcoreguidelines-avoid-do-while)
      if (!has_rest && Take("...")) {
        has_rest = true;
        steps_.push_back({kRest});
      } else {
        is_result_ ? Sum() : Size(Word());
      }
    } while (Take(","));
    Expect("]");
  }

  void Sum() {
    Product();
    while (rest_.starts_with('+') || rest_.starts_with('-')) Operation(&ShapeReader::Product);
  }

  void Product() {
    Factor();
    while (rest_.starts_with('*') || rest_.starts_with('/')) Operation(&ShapeReader::Factor);
  }

  void Operation(void (ShapeReader::*operand)()) {
    const std::string_view sign = rest_.substr(0, 1);
    rest_.remove_prefix(1);
    (this->*operand)();
    steps_.push_back({kApply, sign});
  }

  void Factor() {
    if (Take("(")) {
      Sum();
      return Expect(")");
    }
    const std::string_view word = Word();
    if ((word != "min" && word != "max") || !Take("(")) return Size(word);
    Sum();
    Expect(",");
    Sum();
    Expect(")");
    steps_.push_back({kApply, word});
  }

  void Size(std::string_view word) {
    const bool is_number = word == "?" || ParseNumber<int64_t>(word);
    steps_.push_back({is_number ? kNumber : kName, word});
    if (!is_result_) bound_.push_back(word);
    if (std::ranges::find(bound_, word) == bound_.end())
      RequireWord(word, "SETTING NUMBER ?", fields_, text_);
  }

  const yaml::Text& text_;
  const FieldNames& fields_;
  std::string_view rest_;
  bool is_result_ = false;
  Words bound_;
  std::vector<ShapeStep> steps_;
};

}  // namespace

std::vector<std::string_view> TypeRuleNames() {
  Words names;
  for (const RuleUsage& usage : kRuleUsages) names.push_back(usage.name);
  return names;
}

TypeRule LoadTypeRule(const yaml::Text& text, const FieldNames& fields, Arena& arena) {
  constexpr size_t kMostWords = 128;
  const Words words = Split(text.value, " ");
  if (words.empty()) return {};
  if (words.size() > kMostWords)
    text.Fail(fmt::format("a type rule has at most {} words", kMostWords));
  const auto* const usage = std::ranges::find(kRuleUsages, words[0], &RuleUsage::name);
  if (usage == std::end(kRuleUsages))
    text.Fail("there is no type rule " + Quote(words[0]) + DidYouMean(words[0], TypeRuleNames()));
  const auto as = std::find(words.begin() + 1, words.end(), "as");
  const Words arguments(words.begin() + 1, as);
  const Words dtypes(as + (as != words.end() ? 1 : 0), words.end());
  for (const std::string_view word : dtypes)
    RequireWord(word, "DTYPE SETTING _ real complex float", fields, text);
  TypeRule rule{usage->name, arena.Copy(arguments), arena.Copy(dtypes)};
  if (rule.name == "dims") {
    rule.steps = arena.Copy(ShapeReader(text, fields).Read(arguments));
  } else {
    for (const std::string_view word : arguments) RequireWord(word, usage->takes, fields, text);
  }
  return rule;
}

}  // namespace pir

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/limits.h"
#include "ir/base/strings.h"
#include "translate/legacy/text.h"
#include "translate/legacy/text_words.h"
#include "translate/legacy/wire.h"

namespace pir::legacy {
namespace {

struct Token {
  enum class Kind : uint8_t { kWord, kString, kSymbol, kEndOfLine, kEndOfText };

  bool Is(std::string_view spelling) const { return kind != Kind::kString && text == spelling; }

  Kind kind = Kind::kEndOfText;
  std::string text = {};
  Location location = {};
};

/// A line ends a statement, except inside brackets.
class Lexer {
 public:
  Lexer(std::string_view text, uint32_t line) : text_(StripBom(text)), line_(line) {}

  Token Next() {
    for (; position_ < text_.size(); ++position_) {
      if (text_[position_] == '#') position_ = std::min(text_.find('\n', position_), text_.size());
      if (position_ == text_.size()) break;
      const char c = text_[position_];
      if (c == ' ' || c == '\t' || c == '\r') continue;
      if (c != '\n') return ReadToken();
      const Location end = Here();
      ++line_;
      line_start_ = position_ + 1;
      if (depth_ > 0) continue;
      ++position_;
      return {Token::Kind::kEndOfLine, {}, end};
    }
    return {Token::Kind::kEndOfText, {}, Here()};
  }

 private:
  Location Here() const {
    return Location::Text(line_, static_cast<uint32_t>(position_ - line_start_ + 1));
  }

  Token ReadToken() {
    Token token{Token::Kind::kSymbol, {}, Here()};
    const std::string_view rest = text_.substr(position_);
    if (rest[0] == '"') return {Token::Kind::kString, ReadString(), token.location};
    size_t length = 1;
    if (rest.starts_with("->")) {
      length = 2;
    } else if (IsWordCharacter(rest[0])) {
      token.kind = Token::Kind::kWord;
      length = std::find_if_not(rest.begin(), rest.end(), IsWordCharacter) - rest.begin();
    } else if (rest[0] == '(' || rest[0] == '[' || rest[0] == '{') {
      ++depth_;
    } else if (rest[0] == ')' || rest[0] == ']' || rest[0] == '}') {
      --depth_;
    } else {
      length = std::max<size_t>(Utf8Length(rest), 1);
    }
    token.text = rest.substr(0, length);
    position_ += length;
    return token;
  }

  std::string ReadString() {
    const Location start = Here();
    std::string text;
    for (++position_; position_ < text_.size() && text_[position_] != '\n';) {
      const char c = text_[position_++];
      if (c == '"') return text;
      text += c == '\\' ? ReadEscape() : c;
    }
    throw Error("the string has no closing quote", start);
  }

  char ReadEscape() {
    const std::string_view rest = text_.substr(position_, 3);
    if (rest.starts_with('n') || rest.starts_with('"') || rest.starts_with('\\')) {
      ++position_;
      return rest[0] == 'n' ? '\n' : rest[0];
    }
    uint8_t byte = 0;
    if (rest.size() < 3 || rest[0] != 'x' ||
        std::from_chars(rest.data() + 1, rest.data() + 3, byte, 16).ptr != rest.data() + 3) {
      throw Error(R"(expected one of the escapes \n, \", \\ and \xNN)", Here());
    }
    position_ += 3;
    return static_cast<char>(byte);
  }

  std::string_view text_;
  size_t position_ = 0;
  size_t line_start_ = 0;
  uint32_t line_;
  int64_t depth_ = 0;
};

class Parser {
 public:
  Parser(std::string_view text, uint32_t line, Program& program)
      : lexer_(text, line), token_(lexer_.Next()), program_(program) {}

  void ParseProgram() {
    while (token_.kind != Token::Kind::kEndOfText) {
      if (!AtEnd()) ParseStatement();
      if (!AtEnd()) Expected("the end of the line");
      Take();
    }
  }

 private:
  bool AtEnd() const {
    return token_.kind == Token::Kind::kEndOfLine || token_.kind == Token::Kind::kEndOfText;
  }

  Token Take() { return std::exchange(token_, lexer_.Next()); }

  bool Accept(std::string_view spelling) {
    if (!token_.Is(spelling)) return false;
    Take();
    return true;
  }

  [[noreturn]] void Expected(std::string_view what) const {
    throw Error(fmt::format("expected {}, but found {}", what,
                            AtEnd() ? "the end of the line" : Quote(token_.text)),
                token_.location);
  }

  void Expect(std::string_view symbol) {
    if (!Accept(symbol)) Expected(Quote(symbol));
  }

  /// The items up to `close`, with commas between them.
  template <typename Item>
  void ParseList(std::string_view close, const Item& item) {
    if (Accept(close)) return;
    do {
      item();
    } while (Accept(","));
    if (!Accept(close)) Expected("',' or " + Quote(close));
  }

  std::string ParseName(std::string_view what) {
    if (token_.kind != Token::Kind::kWord && token_.kind != Token::Kind::kString) Expected(what);
    return Take().text;
  }

  template <typename T>
  T Parse(std::string_view what) {
    const std::optional<T> number = ParseNumber<T>(token_.text);
    if (!number || token_.kind != Token::Kind::kWord) Expected(what);
    Take();
    return *number;
  }

  template <typename T>
  T ParseInParentheses(std::string_view what) {
    Expect("(");
    const T number = Parse<T>(what);
    Expect(")");
    return number;
  }

  Block& CurrentBlock() {
    return program_.blocks.empty() ? program_.blocks.emplace_back() : program_.blocks.back();
  }

  void ParseStatement() {
    const std::string first = ParseName("'var', 'block', 'version' or an op");
    if (Accept("(")) {
      ParseOp(first);
    } else if (first == "var") {
      ParseVars();
    } else if (first == "block") {
      ParseBlock();
    } else if (first == "version") {
      program_.version = Parse<int64_t>("a version number");
    } else {
      Expected("'(' after the op's type");
    }
  }

  void ParseBlock() {
    const std::string index = std::to_string(program_.blocks.size());
    if (!Accept(index)) Expected("the next block's index, " + index);
    Block& block = program_.blocks.emplace_back();
    if (Accept("parent")) block.parent = Parse<int32_t>("a block's index");
    if (Accept("forward")) block.forward = Parse<int32_t>("a block's index");
  }

  void ParseVars() {
    std::vector<std::pair<Location, Name>> names;
    do {
      const Location location = token_.location;
      names.emplace_back(location, program_.Intern(ParseName("a variable's name")));
    } while (Accept(","));
    Expect(":");
    Var var = ParseDescription();
    for (const auto& [location, name] : names) {
      if (CurrentBlock().Find(name) != nullptr) {
        throw Error(Quote(name.str()) + " is declared twice in this block", location);
      }
      var.name = name;
      CurrentBlock().Declare(var);
    }
  }

  std::optional<VarKind> ParseKind() {
    if (Accept("kind")) return VarKind{ParseInParentheses<uint8_t>("a kind's number")};
    for (const auto& [word, kind] : kVarKindWords) {
      if (Accept(word)) return kind;
    }
    return std::nullopt;
  }

  Var ParseDescription() {
    const std::optional<VarKind> kind = ParseKind();
    Var var{.kind = kind.value_or(VarKind::kTensor)};
    std::optional<DataType> dtype = FindDataTypeByShortName(token_.text);
    if (!dtype) dtype = FindDataType(token_.text);
    if (dtype && CodeOfDataType(*dtype)) {
      Take();
      var.dtype = *dtype;
      Expect("[");
      ParseList("]", [&] {
        // Each name gets a copy. The text may still describe a rank that the reader refuses.
        if (var.dims.size() == 2 * kMaxDimensions)
          throw Error(std::string(kTooManyDimensions), token_.location);
        var.dims.push_back(Parse<int64_t>("a size"));
      });
      if (Accept("lod")) var.lod_level = ParseInParentheses<int32_t>("a LoD level");
    } else if (!kind) {
      Expected("a type such as f32[2,3], or a kind of variable");
    }
    while (!AtEnd()) {
      const auto* const flag = std::find_if(std::begin(kVarFlagWords), std::end(kVarFlagWords),
                                            [&](auto& entry) { return token_.Is(entry.first); });
      if (flag == std::end(kVarFlagWords)) {
        Expected("persistable, parameter, stop_gradient or check_feed");
      }
      Take();
      var.*flag->second = true;
    }
    return var;
  }

  void ParseOp(std::string_view type) {
    Block& block = CurrentBlock();
    Op op{.type = program_.Keep(type),
          .location = Location::Legacy(static_cast<uint32_t>(program_.blocks.size() - 1),
                                       static_cast<uint32_t>(block.ops.size()))};
    ParseSlots(op.inputs);
    if (Accept("->")) {
      Expect("(");
      ParseSlots(op.outputs);
    }
    if (Accept("{")) ParseList("}", [&] { op.attrs.push_back(ParseAttr()); });
    block.ops.push_back(std::move(op));
  }

  void ParseSlots(std::pmr::vector<Slot>& slots) {
    ParseList(")", [&] {
      Slot& slot = slots.emplace_back(Slot{program_.Keep(ParseName("a slot's name"))});
      const auto add = [&] { slot.args.push_back(program_.Intern(ParseName("a variable"))); };
      Expect("=");
      Accept("[") ? ParseList("]", add) : add();
    });
    std::stable_sort(slots.begin(), slots.end(),
                     [](const Slot& a, const Slot& b) { return a.name < b.name; });
  }

  Attr ParseAttr() {
    const std::string_view name = program_.Keep(ParseName("an attribute's name"));
    Expect("=");
    const AttrWord* word = std::find_if(std::begin(kAttrWords), std::end(kAttrWords),
                                        [&](const AttrWord& w) { return token_.Is(w.word); });
    const bool is_named = word != std::end(kAttrWords);
    if (is_named) Take();
    const bool is_list = Accept("[");
    if (!is_named) word = &ImpliedWord();
    AttrValue value{is_list ? word->list : word->single};
    if (is_list) {
      ParseList("]", [&] { ParseItem(word->single, value); });
    } else {
      if (is_named) Expect("(");
      ParseItem(word->single, value);
      if (is_named) Expect(")");
    }
    return {name, program_.Keep(Encode(name, value)), value.kind};
  }

  bool AtBool() const { return token_.Is("true") || token_.Is("false"); }
  bool AtReal() const { return token_.text.find_first_of(".eEn") != std::string::npos; }

  const AttrWord& ImpliedWord() const {
    AttrKind kind = AtReal() ? AttrKind::kFloat : AttrKind::kInt;
    if (AtBool()) kind = AttrKind::kBool;
    if (token_.kind == Token::Kind::kString) kind = AttrKind::kString;
    return *std::find_if(std::begin(kAttrWords), std::end(kAttrWords),
                         [&](const AttrWord& word) { return word.single == kind; });
  }

  void ParseItem(AttrKind kind, AttrValue& value) {
    if (!IsText(kind)) {
      value.numbers.push_back(ParseNumberOf(kind));
      return;
    }
    if (kind == AttrKind::kString && token_.kind != Token::Kind::kString) Expected("a string");
    value.texts.push_back(program_.Keep(ParseName("a variable")));
  }

  Number ParseNumberOf(AttrKind kind) {
    switch (kind) {
      case AttrKind::kBool:
        if (!AtBool()) Expected("true or false");
        return Number::Bool(Take().text == "true");
      case AttrKind::kLong: return Number::Integer(Parse<int64_t>("a 64-bit integer"));
      case AttrKind::kFloat: return Number::Real(Parse<float>("a value such as 1.0 or \"text\""));
      case AttrKind::kDouble: return Number::Real(Parse<double>("a 64-bit real"));
      case AttrKind::kScalar: return ParseScalar();
      default: return Number::Integer(Parse<int32_t>("a 32-bit integer"));
    }
  }

  Number ParseScalar() {
    if (AtBool()) return ParseNumberOf(AttrKind::kBool);
    if (!Accept("complex")) return ParseNumberOf(AtReal() ? AttrKind::kDouble : AttrKind::kLong);
    Expect("(");
    const auto real = Parse<double>("the real part");
    Expect(",");
    const auto imaginary = Parse<double>("the imaginary part");
    Expect(")");
    return Number::Complex(real, imaginary);
  }

  Lexer lexer_;
  Token token_;
  Program& program_;
};

}  // namespace

Program ParseText(std::string_view text, uint32_t first_line) {
  Program program;
  Parser(text, first_line, program).ParseProgram();
  return program;
}

}  // namespace pir::legacy

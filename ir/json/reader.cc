// Reads the structure of PIR JSON: regions, blocks, ops and values. It walks simdjson's index of
// the text without building a tree, and takes keys in any order.
#include <algorithm>
#include <new>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <fmt/core.h>
#include <pirkit/ir/builder.h>
#include <pirkit/ir/json.h>
#include <simdjson.h>

#include "ir/base/hash.h"
#include "ir/base/strings.h"
#include "ir/json/term_reader.h"
#include "ir/json/vocabulary.h"

namespace pir {
namespace json {
namespace {

using Json = simdjson::ondemand::value;
using Object = simdjson::ondemand::object;
using Array = simdjson::ondemand::array;

// A region lies six levels of JSON below the one that holds it, and a term two.
constexpr size_t kMaxDepth = size_t{8} * (kMaxNesting + 16);
constexpr int kUsualNesting = 4;

size_t BracketDepth(std::string_view text) {
  size_t depth = 0;
  size_t deepest = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == '[' || c == '{') deepest = std::max(deepest, ++depth);
    if ((c == ']' || c == '}') && depth > 0) --depth;
  }
  return deepest;
}

// From the numbers of a file to values. Paddle counts results from 1, but any numbering is valid.
class ValueTable {
 public:
  explicit ValueTable(size_t dense_limit) : dense_limit_(dense_limit) {}

  Value& operator[](int64_t number) {
    const auto index = static_cast<size_t>(number);
    if (index >= dense_limit_) return sparse_[number];
    if (index >= dense_.size()) dense_.resize(std::min(2 * index + 64, dense_limit_));
    return dense_[index];
  }

 private:
  size_t dense_limit_;
  std::vector<Value> dense_;
  absl::flat_hash_map<int64_t, Value> sparse_;
};

// A result or a block argument.
struct Definition {
  int64_t number = 0;
  Type type;
  std::optional<std::string_view> keyword;
};

// The fields of an op.
struct OpParts {
  std::string_view tag;
  bool has_results = false;
  size_t num_regions = 0;
  absl::InlinedVector<Value, 8> operands;
  absl::InlinedVector<int64_t, 8> numbers;
  absl::InlinedVector<Type, 8> types;
  absl::InlinedVector<NamedAttribute, 16> attributes;
  bool has_bare_attributes = false;
};

class Reader {
 public:
  Reader(std::string_view text, size_t offset, Program& program)
      : text_(text),
        offset_(offset),
        position_(text_.data()),
        program_(program),
        context_(program.context()),
        terms_(context_),
        values_(text.size() / 16) {
    for (const bool flag : {false, true}) {
      const Attribute element = Attribute::Bool(context_, flag);
      flag_values_[flag ? 1 : 0] = Attribute::Array(context_, {&element, 1});
    }
    for (const ParameterFlag& flag : kParameterFlags) {
      flag_names_.push_back(Symbol::Get(context_, flag.name));
    }
  }

  void Read() {
    if (text_.data() == nullptr || parser_.allocate(text_.size(), kMaxDepth) != simdjson::SUCCESS) {
      throw std::bad_alloc();
    }
    try {
      ReadFile();
    } catch (const Error& error) {
      throw Error(error.diagnostics()[0].message, Here());
    }
  }

 private:
  Location Here() const {
    return Location::Byte(offset_ + static_cast<size_t>(position_ - text_.data()));
  }

  [[noreturn]] static void Fail(simdjson::error_code error, std::string_view expected) {
    switch (error) {
      case simdjson::INCORRECT_TYPE:
      case simdjson::NUMBER_ERROR:
      case simdjson::NO_SUCH_FIELD: throw Error(fmt::format("expected {}", expected));
      case simdjson::UNCLOSED_STRING:
      case simdjson::INCOMPLETE_ARRAY_OR_OBJECT:
        throw Error("the JSON is cut short, or a bracket or a quote is unmatched");
      case simdjson::UTF8_ERROR: throw Error("the JSON is not valid UTF-8");
      case simdjson::UNESCAPED_CHARS: throw Error("a JSON string holds a control character");
      default: throw Error(fmt::format("malformed JSON where {} should be", expected));
    }
  }

  template <typename T>
  static T Need(simdjson::simdjson_result<T> result, std::string_view expected) {
    if (result.error() != simdjson::SUCCESS) Fail(result.error(), expected);
    return std::move(result).value_unsafe();
  }

  // Also remembers the place, for errors.
  Json Visit(simdjson::simdjson_result<Json> result, std::string_view expected) {
    Json json = Need(result, expected);
    position_ = json.raw_json_token().data();
    return json;
  }

  template <typename Take>
  void ForEachItem(Json json, const Take& take) {
    for (auto item : Need(json.get_array(), "an array")) take(Visit(item, "a value"));
  }

  template <typename Take>
  void ForEachField(Object& object, const Take& take) {
    for (auto result : object) {
      simdjson::ondemand::field field = Need(std::move(result), "a key");
      take(Key(field), Visit(Json(field.value()), "a value"));
    }
  }

  // The format's keys need no escapes, so they are read in place.
  static std::string_view Key(const simdjson::ondemand::field& field) {
    const char* const first = field.key().raw();
    const char* last = first;
    for (; *last != '"'; ++last) {
      if (*last == '\\') throw Error("a key holds an escape");
    }
    return {first, last};
  }

  static std::string_view TextOf(Json json, std::string_view expected) {
    return Need(Need(json.get_object(), expected).raw_json(), expected);
  }

  void ReadFile() {
    simdjson::ondemand::document document = Need(parser_.iterate(text_), "a program");
    Object file = Need(document.get_object(), "an object");
    auto header = file.find_field_unordered("base_code");
    if (header.error() == simdjson::NO_SUCH_FIELD) {
      throw Error("this JSON is no PIR program: it lacks the key \"base_code\"");
    }
    ReadHeader(Visit(header, "the key \"base_code\""));
    Need(file.reset(), "an object");
    int programs = 0;
    ForEachField(file, [&](std::string_view key, Json json) {
      if (key != "program") return;
      if (++programs > 1) throw Error("the key \"program\" appears twice");
      ReadOnlyItem(json, "regions", [&](Json region) { ReadRegion(region, *program_.block(), 0); });
    });
    if (programs == 0) throw Error("expected the key \"program\"");
    if (document.current_location().get(position_) == simdjson::SUCCESS) {
      throw Error("text follows the end of the program");
    }
  }

  void ReadHeader(Json json) {
    Object header = Need(json.get_object(), "an object");
    std::string_view magic;
    std::optional<int64_t> version;
    ForEachField(header, [&](std::string_view key, Json value) {
      if (key == "magic") magic = Need(value.get_string(), "a string");
      if (key == "version") version = Need(value.get_int64(), "a version number");
    });
    if (magic != "pir") throw Error("this JSON is no PIR program: its \"magic\" is not \"pir\"");
    if (!version) throw Error("expected the key \"version\"");
    const ReleaseInfo& newest = AllReleases().back();
    if (*version > newest.json_version) {
      throw Error(fmt::format(
          "the file has format version {}, which is newer than this pirkit knows: it reads up to "
          "version {}, of Paddle {}",
          *version, newest.json_version, newest.name));
    }
    if (*version < 1) throw Error(fmt::format("there is no format version {}", *version));
    program_.set_release(
        std::ranges::find(AllReleases(), *version, &ReleaseInfo::json_version)->release);
  }

  // Takes the one item of the array under `wanted`.
  template <typename Take>
  void ReadOnlyItem(Json json, std::string_view wanted, const Take& take) {
    Object object = Need(json.get_object(), "an object");
    int count = 0;
    const auto refuse = [&] { throw Error(fmt::format("\"{}\" must have one item", wanted)); };
    ForEachField(object, [&](std::string_view key, Json items) {
      if (key != wanted) return;
      ForEachItem(items, [&](Json item) {
        if (++count > 1) refuse();
        take(item);
      });
    });
    if (count == 0) refuse();
  }

  void ReadRegion(Json json, Block& block, int depth) {
    // Each level skips over those inside it, so a file that nests far is measured once, early.
    const bool is_suspect = depth == kUsualNesting && !std::exchange(is_measured_, true);
    if (depth > kMaxNesting || (is_suspect && BracketDepth(text_) > kMaxDepth)) {
      throw Error(fmt::format("regions are nested more than {} deep", kMaxNesting));
    }
    ReadOnlyItem(json, "blocks", [&](Json item) { ReadBlock(item, block, depth); });
  }

  void ReadBlock(Json json, Block& block, int depth) {
    Object object = Need(json.get_object(), "a block");
    bool has_args = false;
    bool has_ops = false;
    bool is_postponed = false;
    ForEachField(object, [&](std::string_view key, Json value) {
      if (key == "args" || key == "kwargs") {
        has_args = has_args || key == "args";
        ForEachItem(value, [&](Json item) { ReadArgument(item, block); });
      } else if (key == "ops") {
        if (std::exchange(has_ops, true)) throw Error("the key \"ops\" appears twice");
        is_postponed = !has_args;
        if (!is_postponed) ReadOps(value, block, depth);
      }
    });
    if (!has_ops) throw Error("a block lacks the key \"ops\"");
    if (is_postponed) Revisit(object, "ops", [&](Json ops) { ReadOps(ops, block, depth); });
  }

  // Goes back for a field that needs the others to be read first.
  template <typename Take>
  void Revisit(Object& object, std::string_view wanted, const Take& take) {
    Need(object.reset(), "an object");
    ForEachField(object, [&](std::string_view key, Json value) {
      if (key == wanted) take(value);
    });
  }

  void ReadArgument(Json json, Block& block) {
    const auto [number, type, keyword] = ReadDefinition(json, "#");
    Define(number, keyword ? block.AddKwarg(*keyword, type) : block.AddArg(type));
  }

  Definition ReadDefinition(Json json, std::string_view number_key) {
    Object object = Need(json.get_object(), "a value");
    Definition definition;
    bool has_number = false;
    bool has_type = false;
    ForEachField(object, [&](std::string_view key, Json value) {
      if (key == number_key) {
        definition.number = Need(value.get_int64(), "a value's number");
        has_number = true;
      } else if (key == "TT") {
        definition.type = terms_.ReadType(TextOf(value, "a type"));
        has_type = true;
      } else if (key == "key") {
        definition.keyword = Need(value.get_string(), "a keyword");
      }
    });
    if (!has_number || !has_type) {
      throw Error(fmt::format("a value lacks the key \"{}\"", has_type ? number_key : "TT"));
    }
    return definition;
  }

  void Define(int64_t number, Value value) {
    if (number == 0) return;
    if (std::exchange(values_[number], value)) {
      throw Error(fmt::format("value {} is defined twice", number));
    }
  }

  void ReadOps(Json json, Block& block, int depth) {
    Builder builder(block);
    ForEachItem(json, [&](Json item) { ReadOp(item, builder, depth); });
  }

  void ReadOp(Json json, Builder& builder, int depth) {
    const char* const start = position_;
    builder.set_location(Here());
    Object object = Need(json.get_object(), "an op");
    OpParts parts;
    ForEachField(object, [&](std::string_view key, Json value) { ReadPart(key, value, parts); });
    position_ = start;
    if (parts.tag.empty()) throw Error("an op lacks its name, under the key \"#\"");
    if (!parts.has_results) throw Error("an op lacks its results, under the key \"O\"");
    if (parts.has_bare_attributes != (parts.tag == kParameterTag)) {
      throw Error(fmt::format("the attributes of {} have the wrong form", Quote(parts.tag)));
    }
    const Operation* op =
        builder.Create(NameOf(parts.tag), parts.operands, parts.types,
                       AttributeSet::Get(context_, parts.attributes), parts.num_regions);
    if (parts.num_regions > 0) {
      size_t index = 0;
      Revisit(object, "regions", [&](Json regions) {
        ForEachItem(regions,
                    [&](Json item) { ReadRegion(item, op->region(index++).block(), depth + 1); });
      });
      position_ = start;
    }
    for (size_t i = 0; i < parts.numbers.size(); ++i) Define(parts.numbers[i], op->result(i));
  }

  void ReadPart(std::string_view key, Json json, OpParts& parts) {
    const auto read_result = [&](Json item) {
      const Definition result = ReadDefinition(item, "%");
      parts.numbers.push_back(result.number);
      parts.types.push_back(result.type);
    };
    if (key == "#") {
      parts.tag = Need(json.get_string(), "an op's name");
    } else if (key == "A" || key == "OA" || key == "DA" || key == "QA") {
      ReadAttributes(json, key == "A" ? 0 : kFlagsPerList, parts);
    } else if (key == "I") {
      ForEachItem(json, [&](Json item) { parts.operands.push_back(ReadOperand(item)); });
    } else if (key == "O") {
      parts.has_results = true;
      *position_ == '{' ? read_result(json) : ForEachItem(json, read_result);
    } else if (key == "regions") {
      parts.num_regions += Need(json.count_elements(), "an array");
    }
  }

  Value ReadOperand(Json json) {
    Object object = Need(json.get_object(), "an operand");
    std::optional<int64_t> number;
    ForEachField(object, [&](std::string_view key, Json value) {
      if (key == "%") number = Need(value.get_int64(), "a value's number");
    });
    if (!number) throw Error("an operand lacks the key \"%\"");
    const Value value = values_[*number];
    if (!value && *number != 0) {
      throw Error(fmt::format("value {} is not defined before this use", *number));
    }
    return value;
  }

  // The op's name may come later, so an item's own form tells whether it is a parameter's.
  void ReadAttributes(Json json, size_t first_flag, OpParts& parts) {
    size_t bare = 0;
    ForEachItem(json, [&](Json item) {
      if (*position_ == '{') {
        parts.attributes.push_back(terms_.ReadAttribute(TextOf(item, "an attribute")));
      } else if (bare < kFlagsPerList) {
        const bool flag = Need(item.get_int64(), "an attribute") != 0;
        parts.attributes.push_back({flag_names_[first_flag + bare++], flag_values_[flag ? 1 : 0]});
      } else {
        ++bare;
        const std::string_view name = Need(item.get_string(), "a parameter's name");
        parts.attributes.push_back({parameter_name_, Attribute::String(context_, name)});
        parts.has_bare_attributes = true;
      }
    });
    if (bare != 0 && bare != kFlagsPerList + (first_flag == 0 ? 1 : 0)) {
      throw Error("a parameter has the wrong number of flags");
    }
  }

  OpName NameOf(std::string_view tag) {
    OpName& name = names_[tag];
    if (name) return name;
    const size_t dot = std::min(tag.find('.'), tag.size());
    std::string full(ValueOf(kDialects, tag.substr(0, dot)).value_or(tag.substr(0, dot)));
    full += tag.substr(dot);
    name = OpName::Get(context_, tag == kParameterTag ? kParameterOp : full);
    return name;
  }

  simdjson::padded_string text_;
  size_t offset_;  // Of the text in the file.
  const char* position_;
  bool is_measured_ = false;
  simdjson::ondemand::parser parser_;
  Program& program_;
  Context& context_;
  TermReader terms_;
  ValueTable values_;
  TextMap<OpName> names_;
  Symbol parameter_name_ = Symbol::Get(context_, kParameterName);
  std::vector<Symbol> flag_names_;
  Attribute flag_values_[2];
};

}  // namespace
}  // namespace json

Program ReadJson(std::string_view text) {
  const std::string_view body = StripBom(text);
  if (Trim(body).empty()) throw Error("the JSON is empty");
  Program program;
  json::Reader(body, text.size() - body.size(), program).Read();
  return program;
}

}  // namespace pir

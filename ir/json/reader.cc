// Reads the structure of PIR JSON: regions, blocks, ops and values. It builds no tree of the text,
// and takes keys in any order.
#include <algorithm>
#include <cstring>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <fmt/format.h>
#include <pirkit/ir/builder.h>
#include <pirkit/ir/json.h>

#include "ir/base/hash.h"
#include "ir/base/memory.h"
#include "ir/base/strings.h"
#include "ir/json/cursor.h"
#include "ir/json/repeated_keys.h"
#include "ir/json/spellings.h"
#include "ir/json/term_reader.h"
#include "ir/json/vocabulary.h"

namespace pir {
namespace json {
namespace {

// Unlike `==`, this compiles to a comparison of a few bytes.
template <size_t N>
[[gnu::always_inline]] inline bool Is(std::string_view key, const char (&wanted)[N]) {
  return key.size() == N - 1 && std::memcmp(key.data(), wanted, N - 1) == 0;
}

// Which of an op's lists of attributes a key stands for, in the order that Paddle reads them, or
// -1.
[[gnu::always_inline]] inline int AttributeListOf(std::string_view key) {
  if (Is(key, "A")) return 0;
  if (Is(key, "OA")) return 3;
  if (Is(key, "DA")) return 1;
  return Is(key, "QA") ? 2 : -1;
}

[[noreturn]] void ThrowKeyTwice(std::string_view key) {
  throw Error(fmt::format("the key \"{}\" appears twice", key));
}

// What a list or an object has added to the program cannot be taken back, so a file that overrides
// one is read again without it.
[[gnu::always_inline]] inline void NoteKey(std::string_view key, bool& seen) {
  if (std::exchange(seen, true)) ThrowKeyTwice(key);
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
  SideTable<Value> dense_;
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
  bool has_operands = false;
  bool has_regions = false;
  bool has_attributes[4] = {};                  // By `AttributeListOf`.
  absl::InlinedVector<const char*, 2> regions;  // Where each starts.
  absl::InlinedVector<Value, 8> operands;
  absl::InlinedVector<int64_t, 8> numbers;
  absl::InlinedVector<Type, 8> types;
  absl::InlinedVector<NamedAttribute, 16> attributes;
  struct {
    uint32_t first = 0;
    uint32_t end = 0;
  } lists[4];  // Where each lies in `attributes`.
  bool has_bare_attributes = false;
};

class Reader {
 public:
  Reader(std::string_view text, size_t offset, Program& program, bool ops_last)
      : text_(text),
        offset_(offset),
        ops_last_(ops_last),
        in_(text),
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
    try {
      ReadFile();
    } catch (const Error& error) {
      throw Error(error.diagnostics()[0].message, Here());
    }
  }

  bool missed_value() const { return missed_value_; }

 private:
  Location Here() const {
    return Location::Byte(offset_ + static_cast<size_t>(in_.mark() - text_.data()));
  }

  // Goes back for a value that needed others to be read first.
  template <typename Read>
  void Revisit(const char* start, const Read& read) {
    const char* const end = in_.Rest().data();
    in_.Seek(start);
    in_.set_mark(start);
    read();
    in_.Seek(end);
  }

  void ReadFile() {
    if (!IsUtf8(text_)) throw Error("the JSON is not valid UTF-8");
    const auto read_program = [&] {
      ReadOnlyItem("regions", [&] { ReadRegion(*program_.block(), 0); });
    };
    bool has_header = false;
    bool has_program = false;
    const char* postponed = nullptr;
    in_.ForEachField("an object", [&](std::string_view key) {
      if (key == "base_code") {
        NoteKey(key, has_header);
        return ReadHeader();
      }
      if (key != "program") return in_.Ignore();
      NoteKey(key, has_program);
      if (has_header) return read_program();
      postponed = in_.Skip().data();
    });
    in_.set_mark(text_.data());
    if (!has_header) throw Error("this JSON is no PIR program: it lacks the key \"base_code\"");
    if (!has_program) throw Error("expected the key \"program\"");
    if (postponed != nullptr) Revisit(postponed, read_program);
    if (!in_.Rest().empty()) {
      in_.set_mark(in_.Rest().data());
      throw Error("text follows the end of the program");
    }
  }

  void ReadHeader() {
    std::string_view magic;
    std::optional<int64_t> version;
    in_.ForEachField("an object", [&](std::string_view key) {
      if (key == "magic") {
        magic = in_.String("a string");
      } else if (key == "version") {
        version = in_.Integer("a version number");
      } else {
        in_.Ignore();
      }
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

  // Reads the one item of the array under `wanted`.
  template <typename Read>
  void ReadOnlyItem(std::string_view wanted, const Read& read) {
    bool seen = false;
    int count = 0;
    const auto refuse = [&] { throw Error(fmt::format("\"{}\" must have one item", wanted)); };
    in_.ForEachField("an object", [&](std::string_view key) {
      if (key != wanted) return in_.Ignore();
      NoteKey(key, seen);
      in_.ForEachItem([&] {
        if (++count > 1) refuse();
        read();
      });
    });
    if (count == 0) refuse();
  }

  void ReadRegion(Block& block, int depth) {
    if (depth > kMaxNesting) {
      throw Error(fmt::format("regions are nested more than {} deep", kMaxNesting));
    }
    ReadOnlyItem("blocks", [&] { ReadBlock(block, depth); });
  }

  void ReadBlock(Block& block, int depth) {
    Builder builder(block);
    const auto read_ops = [&] { in_.ForEachItem([&] { ReadOp(builder, depth); }); };
    bool has_args = false;
    bool has_kwargs = false;
    bool has_ops = false;
    const char* postponed = nullptr;
    in_.ForEachField("a block", [&](std::string_view key) {
      if (key == "args" || key == "kwargs") {
        NoteKey(key, key == "args" ? has_args : has_kwargs);
        return in_.ForEachItem([&] { ReadArgument(block); });
      }
      if (key != "ops") return in_.Ignore();
      NoteKey(key, has_ops);
      if (has_args && !ops_last_) return read_ops();
      postponed = in_.Skip().data();
    });
    if (!has_ops) throw Error("a block lacks the key \"ops\"");
    if (postponed != nullptr) Revisit(postponed, read_ops);
  }

  void ReadArgument(Block& block) {
    const auto [number, type, keyword] = ReadDefinition('#');
    Define(number, keyword ? block.AddKwarg(*keyword, type) : block.AddArg(type));
  }

  Definition ReadDefinition(char number_key) {
    Definition definition;
    bool has_number = false;
    bool has_type = false;
    in_.ForEachField("a value", [&](std::string_view key) {
      if (key.size() == 1 && key[0] == number_key) {
        definition.number = in_.Integer("a value's number");
        has_number = true;
      } else if (Is(key, "TT")) {
        definition.type = terms_.ReadType(in_);
        has_type = true;
      } else if (key == "key") {
        definition.keyword = in_.String("a keyword");
      } else {
        in_.Ignore();
      }
    });
    if (!has_type) throw Error("a value lacks the key \"TT\"");
    if (!has_number) throw Error(fmt::format("a value lacks the key \"{}\"", number_key));
    return definition;
  }

  void Define(int64_t number, Value value) {
    if (number == 0) return;
    if (std::exchange(values_[number], value)) {
      throw Error(fmt::format("value {} is defined twice", number));
    }
  }

  void ReadOp(Builder& builder, int depth) {
    const char* const start = in_.mark();
    builder.set_location(Here());
    OpParts parts;
    in_.ForEachField("an op", [&](std::string_view key) { ReadPart(key, parts); });
    in_.set_mark(start);
    if (parts.tag.empty()) throw Error("an op lacks its name, under the key \"#\"");
    if (!parts.has_results) throw Error("an op lacks its results, under the key \"O\"");
    if (parts.has_bare_attributes != (parts.tag == kParameterTag)) {
      throw Error(fmt::format("the attributes of {} have the wrong form", Quote(parts.tag)));
    }
    const Operation* op = builder.Create(NameOf(parts.tag), parts.operands, parts.types,
                                         AttributesOf(parts), parts.regions.size());
    for (size_t i = 0; i < parts.regions.size(); ++i) {
      Revisit(parts.regions[i], [&] { ReadRegion(op->region(i).block(), depth + 1); });
    }
    in_.set_mark(start);
    for (size_t i = 0; i < parts.numbers.size(); ++i) Define(parts.numbers[i], op->result(i));
  }

  // Of two attributes with one name Paddle takes the first.
  AttributeSet AttributesOf(const OpParts& parts) {
    const AttributeSet all = AttributeSet::Get(context_, parts.attributes);
    if (all.entries().size() == parts.attributes.size()) return all;
    std::vector<NamedAttribute> ordered;
    for (const auto [first, end] : parts.lists) {
      ordered.insert(ordered.end(), parts.attributes.begin() + first,
                     parts.attributes.begin() + end);
    }
    std::erase_if(ordered, [](const NamedAttribute& entry) { return !entry.value; });
    std::ranges::reverse(ordered);
    return AttributeSet::Get(context_, ordered);
  }

  void ReadPart(std::string_view key, OpParts& parts) {
    const auto read_result = [&] {
      const Definition result = ReadDefinition('%');
      parts.numbers.push_back(result.number);
      parts.types.push_back(result.type);
    };
    if (Is(key, "#")) {
      parts.tag = in_.String("an op's name");
    } else if (const int list = AttributeListOf(key); list >= 0) {
      NoteKey(key, parts.has_attributes[list]);
      parts.lists[list].first = static_cast<uint32_t>(parts.attributes.size());
      ReadAttributes(list == 0 ? 0 : kFlagsPerList, parts);
      parts.lists[list].end = static_cast<uint32_t>(parts.attributes.size());
    } else if (Is(key, "I")) {
      NoteKey(key, parts.has_operands);
      in_.ForEachItem([&] { parts.operands.push_back(ReadOperand()); });
    } else if (Is(key, "O")) {
      NoteKey(key, parts.has_results);
      in_.Peek() == '{' ? read_result() : in_.ForEachItem(read_result);
    } else if (key == "regions") {
      NoteKey(key, parts.has_regions);
      in_.ForEachItem([&] { parts.regions.push_back(in_.Skip().data()); });
    } else {
      in_.Ignore();
    }
  }

  Value ReadOperand() {
    std::optional<int64_t> number;
    in_.ForEachField("an operand", [&](std::string_view key) {
      if (Is(key, "%")) {
        number = in_.Integer("a value's number");
      } else {
        in_.Ignore();
      }
    });
    if (!number) throw Error("an operand lacks the key \"%\"");
    const Value value = values_[*number];
    if (!value && *number != 0) {
      missed_value_ = true;
      throw Error(fmt::format("value {} is not defined before this use", *number));
    }
    return value;
  }

  // Most ops repeat the whole list of an earlier one. A parameter's is short, and its own.
  void ReadAttributes(size_t first_flag, OpParts& parts) {
    const std::string_view rest = in_.Rest();
    if (rest.starts_with("[]")) return in_.Seek(rest.data() + 2);
    auto& lists = lists_[first_flag == 0 ? 0 : 1];
    const bool has_flags = rest.starts_with("[0") || rest.starts_with("[1");
    if (const auto* const known = has_flags ? nullptr : lists.Take(in_)) {
      for (const NamedAttribute& attribute : *known) parts.attributes.push_back(attribute);
      return;
    }
    const size_t first = parts.attributes.size();
    if (ReadNewAttributes(first_flag, parts) > 0) return;
    lists.Add(in_.Since(rest.data()), {parts.attributes.begin() + first, parts.attributes.end()});
  }

  // The op's name may come later, so an item's own form tells whether it is a parameter's. Gives
  // the number of those.
  size_t ReadNewAttributes(size_t first_flag, OpParts& parts) {
    size_t bare = 0;
    in_.ForEachItem([&] {
      if (in_.Peek() == '{') {
        parts.attributes.push_back(terms_.ReadAttribute(in_));
      } else if (bare < kFlagsPerList) {
        const bool flag = in_.Flag("an attribute");
        parts.attributes.push_back({flag_names_[first_flag + bare++], flag_values_[flag ? 1 : 0]});
      } else {
        ++bare;
        const std::string_view name = in_.String("a parameter's name");
        parts.attributes.push_back({parameter_name_, Attribute::String(context_, name)});
        parts.has_bare_attributes = true;
      }
    });
    if (bare != 0 && bare != kFlagsPerList + (first_flag == 0 ? 1 : 0)) {
      throw Error("a parameter has the wrong number of flags");
    }
    return bare;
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

  std::string_view text_;
  size_t offset_;  // Of the text in the file.
  bool ops_last_;  // Whether a block's ops wait for all its other keys.
  bool missed_value_ = false;
  Cursor in_;
  Program& program_;
  Context& context_;
  TermReader terms_;
  ValueTable values_;
  TextMap<OpName> names_;
  Spellings<std::vector<NamedAttribute>> lists_[2];  // Those under "A", and the others.
  Symbol parameter_name_ = Symbol::Get(context_, kParameterName);
  std::vector<Symbol> flag_names_;
  Attribute flag_values_[2];
};

// Most blocks have no "kwargs", so waiting for that key would mean passing most ops twice. Only a
// file in which an op misses a value is read again in that way.
Program ReadBody(std::string_view body, size_t offset, bool ops_last) {
  {
    Program program;
    Reader reader(body, offset, program, ops_last);
    try {
      reader.Read();
      return program;
    } catch (const Error&) {
      if (ops_last || !reader.missed_value()) throw;
    }
  }
  return ReadBody(body, offset, /*ops_last=*/true);
}

// Nothing if the text has no such field, or is no JSON.
std::optional<std::string> WithoutOverriddenFields(std::string_view body) try {
  std::string blanked = BlankOverriddenFields(body);
  return blanked != body ? std::optional(std::move(blanked)) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace
}  // namespace json

Program ReadJson(std::string_view text) {
  const std::string_view body = StripBom(text);
  if (Trim(body).empty()) throw Error("the JSON is empty");
  const size_t offset = text.size() - body.size();
  try {
    return json::ReadBody(body, offset, /*ops_last=*/false);
  } catch (const Error&) {
    const std::optional<std::string> rest = json::WithoutOverriddenFields(body);
    if (!rest) throw;
    return json::ReadBody(*rest, offset, /*ops_last=*/false);
  }
}

}  // namespace pir

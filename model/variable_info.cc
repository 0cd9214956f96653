#include "model/variable_info.h"

#include <cstdint>
#include <utility>
#include <vector>

#include <pirkit/ir/diagnostic.h>

namespace pir::model {
namespace {

// The opcodes that Python uses for dictionaries of strings and flags, in protocols 2 to 5.
enum class Pickle : uint8_t {
  kMark = '(',
  kStop = '.',
  kByte = 'K',
  kNone = 'N',
  kOldText = 'T',
  kShortOldText = 'U',
  kText = 'X',
  kGet = 'h',
  kLongGet = 'j',
  kPut = 'q',
  kLongPut = 'r',
  kSetItem = 's',
  kSetItems = 'u',
  kDictionary = '}',
  kProtocol = 0x80,
  kTrue = 0x88,
  kFalse = 0x89,
  kShortText = 0x8c,
  kMemoize = 0x94,
  kFrame = 0x95,
};

std::string PickledText(std::string_view text) {
  std::string bytes(1, static_cast<char>(Pickle::kText));
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(text.size() >> shift);
  return bytes.append(text);
}

class Unpickler {
 public:
  explicit Unpickler(std::string_view bytes) : rest_(bytes) {}

  VariableInfo Run() {
    while (Step()) {
    }
    Require(stack_.size() == 1);
    VariableInfo info;
    size_t bytes = 0;
    for (const auto& [name, fields] : ItemsOf(stack_[0])) {
      Require(name.kind == Object::Kind::kText);
      std::string pickled = "}(";
      for (const auto& [key, value] : ItemsOf(fields)) {
        const std::string field = PickledLeaf(key) + PickledLeaf(value);
        // The memo lets a small file repeat a large object.
        Require((bytes += field.size()) <= kMostInfoBytes);
        pickled += field;
      }
      Require((bytes += name.bytes.size()) <= kMostInfoBytes);
      info[std::string(name.bytes)] = pickled + 'u';
    }
    return info;
  }

 private:
  struct Object {
    enum class Kind : uint8_t { kText, kConstant, kDictionary };
    Kind kind;
    std::string_view bytes = {};  // A text, or a constant as it is pickled.
    size_t dictionary = 0;
  };
  using Items = std::vector<std::pair<Object, Object>>;

  static void Require(bool condition) {
    if (!condition) throw Error("it is no dictionary of parameters");
  }

  static std::string PickledLeaf(const Object& object) {
    Require(object.kind != Object::Kind::kDictionary);
    return object.kind == Object::Kind::kText ? PickledText(object.bytes)
                                              : std::string(object.bytes);
  }

  Items& ItemsOf(const Object& object) {
    Require(object.kind == Object::Kind::kDictionary);
    return dictionaries_[object.dictionary];
  }

  std::string_view Take(size_t count) {
    Require(count <= rest_.size());
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  size_t Number(size_t width) {
    size_t number = 0;
    const std::string_view bytes = Take(width);
    for (size_t i = 0; i < width; ++i) number |= size_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
    return number;
  }

  void Put(size_t key) {
    Require(!stack_.empty());
    memo_.insert_or_assign(key, stack_.back());
  }

  void Get(size_t key) {
    Require(memo_.contains(key));
    stack_.push_back(memo_.at(key));
  }

  // The objects from `first` on are keys and values for the dictionary before them.
  void SetItems(size_t first) {
    Require(first >= 1 && first <= stack_.size() && (stack_.size() - first) % 2 == 0);
    Items& items = ItemsOf(stack_[first - 1]);
    for (size_t i = first; i < stack_.size(); i += 2) items.emplace_back(stack_[i], stack_[i + 1]);
    stack_.erase(stack_.begin() + static_cast<ptrdiff_t>(first), stack_.end());
  }

  bool Step() {
    using enum Pickle;
    const std::string_view start = rest_;
    switch (static_cast<Pickle>(Number(1))) {
      case kStop: return false;
      case kProtocol: Take(1); break;
      case kFrame: Take(8); break;
      case kMark: marks_.push_back(stack_.size()); break;
      case kDictionary:
        stack_.push_back({.kind = Object::Kind::kDictionary, .dictionary = dictionaries_.size()});
        dictionaries_.emplace_back();
        break;
      case kShortText:
      case kShortOldText: stack_.push_back({Object::Kind::kText, Take(Number(1))}); break;
      case kText:
      case kOldText: stack_.push_back({Object::Kind::kText, Take(Number(4))}); break;
      case kByte: Take(1); [[fallthrough]];
      case kTrue:
      case kFalse:
      case kNone: stack_.push_back({Object::Kind::kConstant, {start.data(), rest_.data()}}); break;
      case kPut: Put(Number(1)); break;
      case kLongPut: Put(Number(4)); break;
      case kMemoize: Put(memo_.size()); break;
      case kGet: Get(Number(1)); break;
      case kLongGet: Get(Number(4)); break;
      case kSetItem: SetItems(stack_.size() - 2); break;
      case kSetItems:
        Require(!marks_.empty());
        SetItems(marks_.back());
        marks_.pop_back();
        break;
      default: Require(false);
    }
    return true;
  }

  std::string_view rest_;
  std::vector<Object> stack_;
  std::vector<size_t> marks_;
  std::vector<Items> dictionaries_;
  std::map<size_t, Object> memo_;
};

}  // namespace

std::filesystem::path InfoPathOf(const std::filesystem::path& weights) {
  return std::filesystem::path(weights) += ".info";
}

std::optional<VariableInfo> ReadVariableInfo(std::string_view bytes) try {
  return Unpickler(bytes).Run();
} catch (const Error&) {
  return std::nullopt;
}

std::string WriteVariableInfo(const VariableInfo& info) {
  std::string bytes = "\x80\x02}(";
  for (const auto& [name, fields] : info) bytes += PickledText(name) + fields;
  return bytes + "u.";
}

std::string InfoOfConstant(std::string_view name) {
  return "}(" + PickledText("structured_name") + PickledText(name) + PickledText("stop_gradient") +
         static_cast<char>(Pickle::kTrue) + PickledText("trainable") +
         static_cast<char>(Pickle::kFalse) + 'u';
}

}  // namespace pir::model

// A legacy program in memory: blocks of variable declarations, and ops that name the variables.
#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>
#include <pirkit/ir/enums.h>
#include <pirkit/ir/location.h>

#include "ir/base/arena.h"
#include "ir/base/dtypes.h"
#include "ir/base/hash.h"
#include "ir/base/memory.h"
#include "translate/legacy/attribute.h"

namespace pir::legacy {

/// Numbered as on the wire, where these share one range with the dtypes.
enum class VarKind : uint8_t {
  kTensor = 7,
  kSelectedRows = 8,
  kFeedHolder = 9,
  kFetchHolder = 10,
  kStepScopes = 11,
  kRankTable = 12,
  kTensorArray = 13,
  kPlaceList = 14,
  kReader = 15,
  kRaw = 17,
  kTuple = 18,
  kString = 25,
  kStrings = 26,
  kVocabulary = 27,
  kFeedList = 28,
  kSparseCoo = 30,
  kSparseCsr = 31,
};

/// Stands in a slot for a variable that is left out.
inline constexpr std::string_view kEmptyName = "@EMPTY@";

/// A variable's name, interned in its program.
class Name {
 public:
  Name() = default;
  explicit operator bool() const { return id_ != kNone; }
  bool operator==(const Name& other) const { return id_ == other.id_; }
  std::string_view str() const { return {text_, size_}; }
  /// Below `Program::name_count()`.
  uint32_t id() const { return id_; }

 private:
  friend class Program;
  static constexpr uint32_t kNone = ~uint32_t{0};

  Name(std::string_view text, uint32_t id)
      : text_(text.data()), size_(static_cast<uint32_t>(text.size())), id_(id) {}

  const char* text_ = nullptr;
  uint32_t size_ = 0;
  uint32_t id_ = kNone;
};

struct Var {
  Name name;
  VarKind kind = VarKind::kTensor;
  /// Undefined if the declaration describes no tensor.
  DataType dtype = DataType::kUndefined;
  absl::InlinedVector<int64_t, 4> dims = {};
  int32_t lod_level = 0;
  bool persistable = false;
  bool need_check_feed = false;
  bool is_parameter = false;
  bool stop_gradient = false;
  /// Made by a rewrite, and so left out of the parameter map.
  bool synthetic = false;
};

// Abseil moves an empty InlinedVector by copying its unused storage, which GCC takes for a fault.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
/// A named input or output of an op.
struct Slot {
  std::string_view name;
  absl::InlinedVector<Name, 1> args = {};
};
#pragma GCC diagnostic pop

/// Views in an op must outlive the program: use literals, or `Program::Keep`.
struct Op {
  std::string_view type;
  /// Sorted by name, the order in which Paddle visits them.
  std::pmr::vector<Slot> inputs = {};
  std::pmr::vector<Slot> outputs = {};
  std::pmr::vector<Attr> attrs = {};
  /// The op of the file that this one is or stems from.
  Location location = {};

  /// The variables of a slot; none if it is absent. The view goes stale when any slot is set.
  std::span<const Name> Input(std::string_view slot) const;
  std::span<const Name> Output(std::string_view slot) const;
  /// The first variable of a slot. Throws if it has none.
  Name OnlyInput(std::string_view slot) const;
  Name OnlyOutput(std::string_view slot) const;
  void SetInput(std::string_view slot, const std::vector<Name>& args);
  void SetOutput(std::string_view slot, const std::vector<Name>& args);

  const Attr* FindAttr(std::string_view name) const;
  /// An attribute's value, or `fallback` if it is absent. They throw if it is of another sort.
  int64_t GetInt(std::string_view name, int64_t fallback) const;
  bool GetBool(std::string_view name, bool fallback) const;
  double GetReal(std::string_view name, double fallback) const;
  std::string_view GetString(std::string_view name, std::string_view fallback = {}) const;
  std::vector<int64_t> GetInts(std::string_view name) const;
  void RemoveAttr(std::string_view name);
};

class Block {
 public:
  int32_t parent = -1;
  /// For a gradient block, the block whose variables it also sees.
  int32_t forward = -1;
  SideTable<Op> ops;

  std::span<const Var> vars() const { return vars_; }
  /// Adds a declaration, or replaces that of the same name. Pointers to declarations go stale.
  Var& Declare(Var var);
  /// In this block only.
  const Var* Find(Name name) const {
    const uint32_t position = name.id() - first_id_;
    return position < in_order_ ? &vars_[position] : FindOutOfOrder(name);
  }
  void ReserveVars(size_t count) { vars_.reserve(count); }

 private:
  const Var* FindOutOfOrder(Name name) const;

  SideTable<Var> vars_;
  // Names are numbered as they first appear, so a file's declarations mostly have consecutive ids.
  // Only those after the first `in_order_` need an entry in `positions_`.
  uint32_t first_id_ = 0;
  uint32_t in_order_ = 0;
  absl::flat_hash_map<uint32_t, uint32_t> positions_;
};

/// Holds views of the bytes that it was read from, which must outlive it.
class Program {
  // First, so that it is destroyed after the vectors that lie in it.
  std::unique_ptr<Arena> arena_ = std::make_unique<Arena>();

 public:
  Program() = default;
  Program(Program&&) = default;
  Program& operator=(Program&&) = delete;  // It would free the arena before the blocks.

  SideTable<Block> blocks;
  /// Of the Paddle that saved the file, as 2006002 for 2.6.2; 0 if it does not say.
  int64_t version = 0;

  Name Intern(std::string_view text);
  /// Makes no copy, so the text must outlive the program.
  Name InternView(const HashedText& text);
  /// Starts to fetch from memory what `InternView` will need, which in a large program takes
  /// longest.
  void Prefetch(const HashedText& text) const { PrefetchKey(names_, text); }
  void ReserveNames(size_t count) { names_.reserve(count); }
  /// Null if nothing has that name.
  Name FindName(std::string_view text) const;
  uint32_t name_count() const { return static_cast<uint32_t>(names_.size()); }
  /// A copy of `text` that lives as long as the program.
  std::string_view Keep(std::string_view text) { return arena_->Copy(text); }
  Arena& arena() { return *arena_; }

  /// The declaration that `block` sees: its own, its forward block's, or an enclosing block's.
  const Var* FindVar(size_t block, Name name) const {
    const Var* const own = blocks[block].Find(name);
    return own != nullptr ? own : FindOuterVar(block, name);
  }
  Var* FindVar(size_t block, Name name);

  /// Adds or replaces an attribute. The name and the value are copied.
  void SetAttr(Op& op, std::string_view name, const AttrValue& value);

 private:
  const Var* FindOuterVar(size_t block, Name name) const;

  struct NameHash {
    using is_transparent = void;
    size_t operator()(Name name) const { return TextHash()(name.str()); }
    size_t operator()(const HashedText& text) const { return text.hash; }
  };
  struct SameName {
    using is_transparent = void;
    bool operator()(Name a, Name b) const { return a == b; }
    bool operator()(Name name, const HashedText& text) const { return name.str() == text.text; }
    bool operator()(const HashedText& text, Name name) const { return (*this)(name, text); }
  };

  absl::flat_hash_set<Name, NameHash, SameName, TableAllocator<Name>> names_;
};

}  // namespace pir::legacy

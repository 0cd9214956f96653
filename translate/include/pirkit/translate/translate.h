// Translating a legacy program to PIR.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/ir/program.h>
#include <pirkit/translate/definitions.h>

namespace pir {

/// The values that each variable of a legacy program's top block became. Valid while the
/// translated program lives.
class ParamMap {
 public:
  struct Entry {
    std::string_view name;
    /// Every definition, oldest first. An output of a list-valued op maps to the whole vector,
    /// followed by its `builtin.slice` once an op reads it.
    std::span<const Value> values;
  };

  /// In the order of first definition.
  const std::vector<Entry>& entries() const { return entries_; }
  /// None if there is no such variable. Takes linear time.
  std::span<const Value> Find(std::string_view name) const;
  /// Adds a variable. The name and the list are copied into `context`.
  void Add(Context& context, std::string_view name, std::span<const Value> values);
  /// Makes room for `count` variables in all.
  void Reserve(size_t count);
  /// One line, as Python shows Paddle's dictionary in `release`.
  std::string ToString(Release release) const;
  /// Likewise for one value, which may be null.
  static std::string Show(Value value, Release release);

 private:
  std::vector<Entry> entries_;
};

struct TranslateOptions {
  /// The release whose op definitions the program follows.
  Release target = kDefaultRelease;
  /// Carries an op without a rule through as `legacy.TYPE`, instead of refusing the program.
  bool keep_unknown = false;
  /// Turns corrections off, to give Paddle's result even where that is wrong.
  bool like_paddle = false;
  /// By default the built-in ones.
  Definitions definitions = {};
};

/// What `Translate` gives.
struct Translation {
  Program program;
  ParamMap param_map = {};
  /// One note for each upgrade or correction that was applied, with its name as the rule.
  std::vector<Diagnostic> notes = {};
};

/// Translates the bytes of a `.pdmodel`, which may be freed afterwards. Throws `Error`.
Translation Translate(std::string_view bytes, const TranslateOptions& options = {});

}  // namespace pir

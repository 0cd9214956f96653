// Reads and checks a spec's `effects`, `traits` and `renamed` keys.
#pragma once

#include <string_view>
#include <vector>

#include "ir/spec/loader/load_type_rule.h"

namespace pir {

/// What those keys say of an op and of its in-place form, by the names of its fields.
class Meaning {
 public:
  /// A user's entry gets defaults for the keys that it leaves out; see docs/ops-format.md.
  Meaning(const yaml::Entry& entry, const FieldNames& fields, bool is_users, Arena& arena);

  /// Adds it to one form of the op.
  void AddTo(OpSpec& spec, Arena& arena) const;

 private:
  struct Link {
    std::string_view result;
    std::string_view operand;
    bool is_update;
  };

  void ReadEffect(std::string_view item, const yaml::Text& where, const FieldNames& fields,
                  Arena& arena);

  bool has_in_place_form_;
  /// Whether a name that ends in an underscore means that the first result updates the first
  /// operand.
  bool updates_first_ = true;
  bool is_unstated_ = false;
  Effects effects_;
  Traits traits_;
  std::string_view constant_;
  std::vector<std::string_view> written_;
  std::vector<std::string_view> hints_;
  std::vector<Link> links_;
  std::span<const Synonyms> renamed_;
};

}  // namespace pir

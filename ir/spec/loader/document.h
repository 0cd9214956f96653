// A YAML file of op specs and rules, reduced to what the format allows: sections of named entries,
// each a mapping (or a list of mappings) from keys to text.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/ir/diagnostic.h>

#include "ir/base/arena.h"
#include "ir/spec/op_spec.h"

namespace pir::yaml {

/// A scalar, and where it stands.
struct Text {
  std::string_view value;
  std::string_view file = {};
  Location location = {};

  [[noreturn]] void Fail(std::string message) const;
  /// What stands between its commas. Throws if there are too many.
  std::vector<std::string_view> Items() const;
};

struct Entry {
  Text name;
  std::string_view family;
  std::vector<std::pair<Text, Text>> fields;

  const Text* Find(std::string_view key) const;
  /// Throws if there is another key.
  void AllowOnly(std::initializer_list<std::string_view> keys) const;
};

/// An entry that is a list gives several of these in a row, under one name.
struct Document {
  std::vector<Entry> ops;
  std::vector<Entry> rules;

  /// Adds a file's entries, whose text is copied into `arena`. Throws on a fault or a duplicate.
  void Read(std::string_view yaml, std::string_view file, Arena& arena);
};

/// A runtime's profile has the same form, with other sections.
struct ProfileDocument {
  Entry runtime;
  std::vector<Entry> ops;
};
ProfileDocument ReadProfileDocument(std::string_view yaml, std::string_view file, Arena& arena);

/// `3.1`, `3.1..`, `..2.6` or `3.0..3.2`. Faults are reported at `where`.
ReleaseSet ParseReleases(std::string_view range, const Text& where);
/// The `releases` of an entry; all if it has none.
ReleaseSet ReleasesOf(const Entry& entry);

/// The name with its dialect, which is `pd_op` unless it says another.
std::string_view QualifiedOpName(const Text& name, Arena& arena);

/// Throws at `where` unless `literal` is of `type`.
void CheckLiteral(AttrType type, std::string_view literal, const Text& where);

}  // namespace pir::yaml

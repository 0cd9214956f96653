// Reads the types and attributes of PIR JSON.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <pirkit/ir/attribute.h>

#include "ir/json/cursor.h"
#include "ir/json/spellings.h"

namespace pir::json {

/// A file spells the same few types and attributes over and over, so each spelling is parsed once.
/// The cursor's text must outlive the reader. Errors have no location.
class TermReader {
 public:
  explicit TermReader(Context& context);
  ~TermReader();

  Type ReadType(Cursor& cursor);
  /// Reads `{"AT":…,"N":…}`. The value is null where the file has none.
  NamedAttribute ReadAttribute(Cursor& cursor);

 private:
  class Parser;

  std::unique_ptr<Parser> parser_;
  Spellings<Type> types_;
  Spellings<NamedAttribute> attributes_;
};

/// The content of a string, given with its quotes.
std::string Unescape(std::string_view quoted);

/// Whether the text of an opaque type or attribute is one that this reader could have made.
bool IsTerm(std::string_view text);

}  // namespace pir::json

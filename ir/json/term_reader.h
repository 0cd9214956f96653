// Reads the types and attributes of PIR JSON.
#pragma once

#include <memory>
#include <string_view>

#include <pirkit/ir/attribute.h>

#include "ir/base/hash.h"

namespace pir::json {

/// A file spells the same few types and attributes over and over, so each spelling is parsed once.
/// The texts must outlive the reader, and lie in a buffer with simdjson's padding. Errors have no
/// location.
class TermReader {
 public:
  explicit TermReader(Context& context);
  ~TermReader();

  Type ReadType(std::string_view text);
  /// Reads `{"AT":…,"N":…}`. The value is null where the file has none.
  NamedAttribute ReadAttribute(std::string_view text);

 private:
  class Parser;

  std::unique_ptr<Parser> parser_;
  TextMap<Type> types_;
  TextMap<NamedAttribute> attributes_;
};

/// Whether the text of an opaque type or attribute is one that this reader could have made.
bool IsTerm(std::string_view text);

}  // namespace pir::json

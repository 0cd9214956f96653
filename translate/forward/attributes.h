// From legacy attributes to PIR's.
#pragma once

#include "ir/spec/op_spec.h"
#include "translate/legacy/attribute.h"

namespace pir::forward {

/// `value` as an attribute of `type`. Numbers change width, and a lone item and a list of one stand
/// for each other. Throws if the value cannot be read so; `name` is for that message.
Attribute Convert(Context& context, const legacy::AttrValue& value, AttrType type,
                  std::string_view name);

/// What Paddle puts for a missing attribute of `type`, or null if it has nothing.
Attribute ZeroOf(Context& context, AttrType type);

}  // namespace pir::forward

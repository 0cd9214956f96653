// From PIR attributes and constants to legacy attributes.
#pragma once

#include <string>
#include <string_view>

#include <pirkit/ir/operation.h>

#include "translate/legacy/attribute.h"
#include "translate/spec/rule.h"

namespace pir::backward {

/// The legacy kind of a field that has `type` in PIR.
legacy::AttrKind KindOf(const Rule& rule, std::string_view field, AttrType type, Attribute value);

/// Throws if the value does not fit. The result may refer to `context`.
legacy::AttrValue Convert(Context& context, Attribute value, legacy::AttrKind kind);
/// As the kind that the value shows by itself.
legacy::AttrValue Convert(Context& context, Attribute value);

/// The nearest value that `kind` can hold.
Attribute Clamp(Context& context, Attribute value, legacy::AttrKind kind);

/// A number with all its digits, as Paddle's `str_value` has it.
std::string NumberText(Attribute number);

/// An array of numbers, as a tensor of `dtype` holds them.
Attribute AsElements(Context& context, Attribute values, DataType dtype);

/// The elements of a short constant tensor as an array of numbers, rounded to its dtype; null if
/// there are too many for an attribute to stand for it.
Attribute ElementsOf(const Operation& constant);

}  // namespace pir::backward

#include "ir/spec/op_view.h"

namespace pir {

AttributeSet WithDefaults(Context& context, const OpSpec& spec, AttributeSet given) {
  for (const AttributeSpec& field : spec.attributes) {
    if (field.fallback && !given.Find(field.name))
      given = given.With(context, field.name, ParseLiteral(context, field.type, *field.fallback));
  }
  return given;
}

}  // namespace pir

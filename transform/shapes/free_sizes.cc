#include "transform/shapes/free_sizes.h"

#include <algorithm>

#include "semantics/types/propagation.h"
#include "transform/engine/driver.h"
#include "transform/shapes/tracer.h"

namespace pir::transform::shapes {
namespace {

// A size that is alike in all trials may still differ at another, as ceil(n / 32) does. So it is
// left for the type rules to find again, unless `is_exact`.
Type Loosened(Context& context, Type declared, const Shape& shape, bool is_exact) {
  if (!semantics::IsTensor(declared)) return declared;
  if (shape.size() != declared.dims().size() && !HasFreedAxis(shape)) return declared;
  Sizes sizes;
  for (const Axis& axis : shape) {
    const bool stays = axis.size.is_constant() && (is_exact || axis.size.old() == 0);
    sizes.push_back(stays ? axis.size.old() : Size());
  }
  return semantics::WithShape(context, declared, sizes);
}

void Loosen(Context& context, Value value, const Track* track, bool is_exact) {
  if (track == nullptr || track->shapes.empty() || !value.type()) return;
  const Type declared = value.type();
  if (!declared.is(TypeKind::kVector)) {
    // Nothing reads a result such as a saved mean, and the type rules may not know it.
    const bool is_idle = value.use_empty() && !value.is_argument() && value.index() > 0;
    if (is_idle && !HasFreedAxis(track->shapes[0])) return;
    return value.set_type(Loosened(context, declared, track->shapes[0], is_exact || is_idle));
  }
  std::vector<Type> parts(declared.elements().begin(), declared.elements().end());
  for (size_t i = 0; i < std::min(parts.size(), track->shapes.size()); ++i) {
    parts[i] = Loosened(context, parts[i], track->shapes[i], is_exact);
  }
  value.set_type(Type::Vector(context, parts));
}

void LoosenTypes(Program& program, const Tracer& tracer) {
  Context& context = program.context();
  program.block()->Walk([&](Operation& op) {
    const OpSpec* const spec = tracer.specs().Of(op);
    const bool is_exact = op.num_regions() > 0 || op.naming() != Naming::kNone ||
                          (spec != nullptr && spec->type_rule.name == "reshape");
    for (const Value result : op.results())
      Loosen(context, result, tracer.TrackOf(result), is_exact);
    for (size_t i = 0; i < op.num_regions(); ++i) {
      for (const Value arg : op.region(i).block().args())
        Loosen(context, arg, tracer.TrackOf(arg), true);
    }
  });
}

void Record(const Rewriter& e, const Mend& mend, Value old, Mending& mending) {
  const auto numbers =
      mend.form == Mend::Form::kSetting ? e.NumbersIn(e.op().operand(mend.operand)) : std::nullopt;
  mending.has_new_ops |= !numbers;
  if (!numbers) return;
  mending.constants.push_back({&e.op(), e.spec().operands[mend.operand].name, old.defining_op(),
                               Dims(numbers->begin(), numbers->end())});
}

}  // namespace

Mending MakeMends(Program& program, const Tracer& tracer) {
  LoosenTypes(program, tracer);
  Mending mending;
  ValueMap replaced;
  const auto mend_op = [&](Rewriter& e) {
    std::vector<Mend> mends = tracer.MendsOf(e.op());
    if (mends.empty()) return Results();
    for (Mend& mend : mends) {
      for (Item& item : mend.items) {
        if (replaced.contains(item.tensor)) item.tensor = replaced[item.tensor];
      }
    }
    const Results before = e.op().operands();
    Results results = ApplyMends(e, mends);
    for (const Mend& mend : mends) {
      Record(e, mend, mend.operand < before.size() ? before[mend.operand] : Value(), mending);
    }
    return results;
  };
  Log log;
  Driver driver(program, {program.release(), program.release(), tracer.specs().table()}, log);
  driver.Track(&replaced);
  driver.Apply({{"free-sizes", {}, "", mend_op}});
  log.ThrowErrors();
  return mending;
}

}  // namespace pir::transform::shapes

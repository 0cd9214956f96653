#include "transform/shapes/mend.h"

#include "transform/engine/algebra.h"
#include "transform/engine/integer.h"

namespace pir::transform::shapes {
namespace {

Value Measured(Rewriter& e, const Item& item) {
  const auto axis = static_cast<int64_t>(item.axis);
  const Value size = Span(e, ShapeOf(e, item.tensor), axis, axis + 1);
  if (item.number == 1) return size;
  return e.Emit("multiply", {size, e.Scalar(static_cast<double>(item.number), Dtype(size))});
}

// `old` has the items that are kept.
Value ListOf(Rewriter& e, const std::vector<Item>& items, Value old = {}) {
  Integers integers(e);
  std::vector<Integer> list;
  for (size_t i = 0; i < items.size(); ++i) {
    switch (items[i].kind) {
      case Item::Kind::kKept: list.push_back(integers.Item(old, items.size(), i)); break;
      case Item::Kind::kNumber: list.push_back({items[i].number}); break;
      case Item::Kind::kMeasured: list.push_back({{}, Measured(e, items[i])}); break;
    }
  }
  return integers.List(list);
}

void ReplaceSetting(Rewriter& e, const Mend& mend) {
  const Value old = e.op().operand(mend.operand);
  if (e.spec().operands[mend.operand].kind == ValueKind::kScalar) {
    return e.SetOperand(mend.operand, e.Cast(Measured(e, mend.items.at(0)), Dtype(old)));
  }
  const Value list = ListOf(e, mend.items, old);
  e.SetOperand(mend.operand, list);
  // A slice marks the bounds that are not constant.
  if (e.op().attribute("infer_flags") && !e.NumbersIn(list)) {
    e.Set("infer_flags", Dims(mend.items.size(), -1));
  }
}

Value Filled(Rewriter& e, const std::vector<Item>& items) {
  const DataType dtype = e.ResultType().dtype();
  const Value number = e.Scalar(e.Get(e.spec().constant).as_double(), dtype);
  number.defining_op()->set_attribute("place", e.Get("place"));
  return e.Emit("expand", {number, ListOf(e, items)});
}

// Of the ways to give an image's new sizes, `size_tensor` overrules all others.
void Resize(Rewriter& e, const std::vector<Item>& items) {
  e.SetOperand("size_tensor", ListOf(e, items));
  e.SetOperand("out_size", {});
  for (const char* name : {"out_d", "out_h", "out_w"}) e.Set(name, int64_t{-1});
}

}  // namespace

std::vector<Value> ApplyMends(Rewriter& e, const std::vector<Mend>& mends) {
  for (const Mend& mend : mends) {
    const auto applied = [&](std::string_view name, size_t operand) {
      return e.Emit(name, {e.op().operand(operand), ListOf(e, mend.items)});
    };
    switch (mend.form) {
      case Mend::Form::kSetting: ReplaceSetting(e, mend); break;
      case Mend::Form::kAsReshape: return {applied("reshape", 0)};
      case Mend::Form::kAsExpand: return {applied("expand", 0)};
      case Mend::Form::kAsFill: return {Filled(e, mend.items)};
      case Mend::Form::kResize: Resize(e, mend.items); break;
      case Mend::Form::kExpandOperand:
        e.SetOperand(mend.operand, applied("expand", mend.operand));
        break;
    }
  }
  return {};
}

}  // namespace pir::transform::shapes

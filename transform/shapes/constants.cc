// Ops whose constants may be old sizes: they create, repeat, split or resize a tensor.
#include <algorithm>

#include <fmt/format.h>

#include "transform/shapes/tracer.h"

namespace pir::transform::shapes {
namespace {

bool AnyGiven(const std::vector<const Holder*>& sizes) {
  return std::ranges::any_of(sizes, [](const Holder* size) { return size != nullptr; });
}

// Whether both change with the same freed sizes.
bool FollowAlike(const Extent& a, const Extent& b) {
  for (size_t trial = kFirstSingle; trial < a.trials.size(); ++trial) {
    if (a.Follows(trial) != b.Follows(trial)) return false;
  }
  return true;
}

}  // namespace

// Puts the given sizes into the op's setting.
void Tracer::InferWithItems(std::string_view setting, const std::vector<const Holder*>& sizes) {
  const std::optional<size_t> operand = specs().Of(op())->FindOperand(setting);
  if (!AnyGiven(sizes)) return Infer();
  if (!operand) throw Obstacle{fmt::format("its {} cannot be computed at run time", setting)};
  Mend mend{Mend::Form::kSetting, {}, *operand};
  Override given{*operand, {}};
  for (const Holder* size : sizes) {
    mend.items.push_back(size != nullptr ? size->item : Item());
    given.items.push_back(size != nullptr ? std::optional(size->axis.size) : std::nullopt);
  }
  Plan(std::move(mend));
  Infer({given});
}

void Tracer::TraceCreation() {
  const OpSpec& spec = *specs().Of(op());
  const std::vector<Extent> shape = trials_.Setting(op(), "shape");
  const bool is_uniform =
      !spec.constant.empty() && op().attribute(spec.constant).is_real() && op().num_operands() == 0;
  std::vector<const Holder*> sizes;
  for (size_t i = 0; (is_uniform || spec.FindOperand("shape")) && i < shape.size(); ++i) {
    sizes.push_back(AskIfFreed(i, shape[i]));
  }
  if (is_uniform && AnyGiven(sizes)) {
    Mend mend{Mend::Form::kAsFill, {}};
    Shape result;
    for (size_t i = 0; i < shape.size(); ++i) {
      mend.items.push_back(sizes[i] != nullptr ? sizes[i]->item
                                               : Item::Number(shape[i].old().value()));
      result.push_back(sizes[i] != nullptr ? sizes[i]->axis : Axis{shape[i]});
    }
    Plan(std::move(mend));
    trials_.SetShapes(op().result(0), {result});
  } else {
    InferWithItems("shape", sizes);
  }
  Follow();
}

void Tracer::TraceRange() {
  const auto is = [&](std::string_view name, int64_t number) {
    return trials_.Setting(op(), name) == std::vector{trials_.Constant(number)};
  };
  const std::vector<Extent> end = trials_.Setting(op(), "end");
  const bool counts = is("start", 0) && is("step", 1) && end.size() == 1 &&
                      specs().Of(op())->type_rule.arguments.empty();
  InferWithItems("end", {counts ? AskIfFreed(0, end[0], /*repeats=*/false) : nullptr});
  Follow();
}

void Tracer::TraceExpansion() {
  const OpSpec& spec = *specs().Of(op());
  const bool has_setting = spec.FindOperand("shape").has_value();
  const std::optional<size_t> like = spec.FindOperand("y");
  std::vector<Extent> wanted = trials_.Setting(op(), has_setting ? "shape" : "target_shape");
  if (like && op().operand(*like)) {
    wanted.clear();
    for (const Axis& axis : ShapeOf(op().operand(*like))) wanted.push_back(axis.size);
  }
  Shape from = ShapeOf(op().operand(0));
  if (from.size() > wanted.size()) {
    Infer();
    return Follow();
  }
  from.insert(from.begin(), wanted.size() - from.size(), {trials_.Constant(1)});
  // -1 keeps a size.
  const Holder same{{trials_.Constant(-1)}, Item::Number(-1)};
  std::vector<const Holder*> sizes(wanted.size());
  for (size_t i = 0; i < wanted.size(); ++i) {
    const bool keeps = wanted[i].old() == -1;
    if (from[i].size.is_freed()) {
      if (!keeps && wanted[i].is_constant() && wanted[i].old() == from[i].size.old())
        sizes[i] = &same;
    } else if (from[i].size == trials_.Constant(1)) {
      sizes[i] = AskIfFreed(i, keeps ? from[i].size : wanted[i]);
    }
  }
  if (has_setting) {
    InferWithItems("shape", sizes);
  } else if (AnyGiven(sizes) || std::ranges::any_of(wanted, &Extent::is_freed)) {
    // Its attribute holds the old sizes, and some kernels go by that.
    Mend mend{Mend::Form::kAsExpand, {}};
    for (size_t i = 0; i < wanted.size(); ++i) {
      const bool keeps = sizes[i] == &same || wanted[i].old() == -1 || wanted[i] == from[i].size;
      const Extent size = sizes[i] == nullptr ? wanted[i] : sizes[i]->axis.size;
      const bool is_given = sizes[i] != nullptr && sizes[i] != &same;
      const auto item = keeps && !is_given && !size.is_constant() ? same.item : Measure(size);
      if (!item || (!keeps && !(from[i].size == trials_.Constant(1)))) {
        throw Obstacle{"with other sizes, its operand does not expand to its result"};
      }
      mend.items.push_back(*item);
      if (!keeps || is_given) from[i].size = size;
    }
    Plan(std::move(mend));
    trials_.SetShapes(op().result(0), {from});
  } else {
    Infer();
  }
  Follow();
}

void Tracer::TraceTiling() {
  const std::vector<Extent> times = trials_.Setting(op(), "repeat_times");
  const Shape from = ShapeOf(op().operand(0));
  std::vector<const Holder*> sizes(times.size());
  for (size_t i = 0; i < times.size(); ++i) {
    const size_t from_end = times.size() - i;
    if (from_end > from.size() || from[from.size() - from_end].size == trials_.Constant(1)) {
      sizes[i] = AskIfFreed(i, times[i]);
    }
  }
  InferWithItems("repeat_times", sizes);
  Follow();
}

void Tracer::TraceSplit() {
  const std::vector<Extent> sections = trials_.Setting(op(), "sections");
  const std::vector<Extent> axes = trials_.Setting(op(), "axis");
  const Shape from = ShapeOf(op().operand(0));
  const Size axis =
      axes.size() != 1 ? Size() : axes[0].old() + (axes[0].old() < 0 ? std::ssize(from) : 0);
  std::vector<const Holder*> sizes(sections.size());
  if (axis >= 0 && axis < std::ssize(from) && from[axis.value()].size.is_freed()) {
    const Size whole = from[axis.value()].size.old();
    const bool has_rest = std::ranges::count(sections, Size(-1), &Extent::old) > 0;
    for (size_t i = 0; i < sections.size(); ++i) {
      if (sections[i].old() == -1) continue;
      sizes[i] = AskIfFreed(i, sections[i]);
      // The rest would take up any error.
      if (has_rest && sizes[i] == nullptr && sections[i].is_constant() &&
          !IsSurelyConstant(sections[i].old(), whole)) {
        throw Obstacle{fmt::format("its section of {} may or may not follow the old size {}",
                                   sections[i].old().value(), semantics::Str(whole))};
      }
    }
  }
  InferWithItems("sections", sizes);
  // The sections add up, so one of them needs no measuring.
  if (AnyGiven(sizes) && std::ranges::count(sections, Size(-1), &Extent::old) == 0) {
    std::vector<Item>& items = steps_[step_].mends.back().items;
    *std::ranges::find(items, Item::Kind::kMeasured, &Item::kind) = Item::Number(-1);
  }
  Follow();
}

// A constant size of an image is most often that of another, which the export has written out.
void Tracer::TraceResize() {
  Infer();
  const Shape from = ShapeOf(op().operand(0));
  Shape to = ShapeOf(op().result(0));
  if (from.size() < 3 || to.size() != from.size()) return Follow();
  const OpView view(*specs().Of(op()), op().attributes(), specs().release());
  const size_t first = view.ChannelAxis(from.size()) == 1 ? 2 : 1;
  Mend mend{Mend::Form::kResize, {}};
  bool is_mended = false;
  for (size_t i = first; i < first + from.size() - 2; ++i) {
    const Holder* size = nullptr;
    if (!from[i].size.is_freed()) {
      size = AskIfFreed(i, to[i].size, /*repeats=*/false);
    } else if (to[i].size.is_constant()) {
      const auto found = std::ranges::find_if(holders_, [&](const Holder& holder) {
        return holder.axis.size.old() == to[i].size.old() &&
               FollowAlike(holder.axis.size, from[i].size);
      });
      if (found == holders_.end()) {
        throw Obstacle{fmt::format("its new size {} may or may not follow the old size {}",
                                   to[i].size.old().value(), semantics::Str(from[i].size.old()))};
      }
      size = &*found;
    }
    is_mended |= size != nullptr;
    if (size != nullptr) to[i] = size->axis;
    if (const auto item = size != nullptr ? size->item : Measure(to[i].size))
      mend.items.push_back(*item);
  }
  if (is_mended) {
    if (mend.items.size() != from.size() - 2) throw Obstacle{"one of its sizes cannot be computed"};
    Plan(std::move(mend));
    trials_.SetShapes(op().result(0), {to});
  }
  Follow();
}

// A tensor that all samples share, such as a class token or a first state, needs a copy for each
// where it is joined to them.
void Tracer::TraceList() {
  Infer();
  std::vector<Shape> shapes = trials_.ShapesOf(op().result(0));
  for (size_t i = 0; i < shapes.size() && shapes.size() == op().num_operands(); ++i) {
    Mend mend{Mend::Form::kExpandOperand, {}, i};
    for (const Axis& axis : shapes[i]) {
      mend.items.push_back(Item::Number(axis.size.is_constant() ? axis.size.old().value() : -1));
    }
    const bool is_shared =
        std::ranges::none_of(shapes[i], [&](const Axis& axis) { return HoldsSamples(axis.size); });
    for (size_t axis = 0; is_shared && shapes[i].size() > 1 && axis < shapes[i].size(); ++axis) {
      if (!(shapes[i][axis].size.old() == 1)) continue;
      if (const Holder* size =
              AskIfFreed((i * semantics::kMaxLength) + axis, shapes[i][axis].size)) {
        mend.items[axis] = size->item;
        shapes[i][axis] = size->axis;
      }
    }
    if (std::ranges::count(mend.items, Item::Kind::kMeasured, &Item::kind) > 0)
      Plan(std::move(mend));
  }
  if (!steps_[step_].mends.empty()) trials_.SetShapes(op().result(0), shapes);
  Follow();
}

}  // namespace pir::transform::shapes

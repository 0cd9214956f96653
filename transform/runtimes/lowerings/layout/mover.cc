#include "transform/runtimes/lowerings/layout/mover.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "transform/runtimes/profile.h"

namespace pir::transform::layout {
namespace {

constexpr DataType kPosition = DataType::kInt32;

bool IsOpen(const Integer& size) { return !size.known; }

Dims Declared(const Sizes& sizes) {
  Dims dims;
  for (const Integer& size : sizes) dims.push_back(size.known.value_or(kDynamic));
  return dims;
}

int64_t Fitting(double number) {
  if (!(std::abs(number) <= INT32_MAX)) throw Error("a position does not fit int32");
  return static_cast<int64_t>(number);
}

}  // namespace

Sizes Part(const Sizes& sizes, size_t first, size_t end) {
  end = std::min(end, sizes.size());
  return {sizes.begin() + static_cast<int64_t>(std::min(first, end)),
          sizes.begin() + static_cast<int64_t>(end)};
}

Sizes operator+(Sizes front, const Sizes& back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

Dims KnownIntegers(const Rewriter& e, std::string_view operand) {
  const auto numbers = e.NumbersIn(e.Optional(operand));
  if (!numbers) throw Error(fmt::format("{} is no constant", operand));
  Dims integers;
  for (const double number : *numbers) integers.push_back(Fitting(number));
  return integers;
}

int64_t KnownInteger(const Rewriter& e, std::string_view operand) {
  const Dims integers = KnownIntegers(e, operand);
  if (integers.size() != 1) throw Error(fmt::format("{} is not one number", operand));
  return integers[0];
}

Integer Mover::Multiply(Integer a, Integer b) {
  if (a.known && b.known)
    return {Fitting(static_cast<double>(*a.known) * static_cast<double>(*b.known))};
  if (a.known == 1 || b.known == 1) return a.known ? b : a;
  return {{}, e_.Emit("multiply", {Vector({a}), Vector({b})})};
}

Integer Mover::Divide(Integer a, Integer b) {
  if (b.known == 0) throw Error("it divides by zero");
  if (a.known && b.known) return {*a.known / *b.known};
  return b.known == 1 ? a : Integer{{}, e_.Emit("floor_divide", {Vector({a}), Vector({b})})};
}

Integer Mover::Product(const Sizes& sizes) {
  Integer known{1};
  Integer open{1};
  for (const Integer& size : sizes) {
    Integer& product = size.known ? known : open;
    product = Multiply(product, size);
  }
  return Multiply(open, known);
}

Value Mover::Vector(const Sizes& numbers) {
  Results items;
  for (const Integer& number : numbers) {
    if (number.known) {
      items.push_back(e_.Scalar(static_cast<double>(*number.known), kPosition));
    } else {
      if (!number.tensor.type().is(TypeKind::kTensor)) throw Error("a size is no dense tensor");
      const Value item =
          Rank(number.tensor) == 1 ? number.tensor : Reshaped(e_, number.tensor, {1});
      items.push_back(e_.Cast(item, kPosition));
    }
  }
  return Join(items, 0);
}

Sizes Mover::Items(std::string_view operand, size_t count) {
  Sizes items;
  for (size_t i = 0; i < count; ++i) items.push_back(Item(e_.Optional(operand), count, i));
  return items;
}

Sizes Mover::Items(std::string_view operand) {
  const Type type = e_.Optional(operand).type();
  if (type.is(TypeKind::kVector)) return Items(operand, type.elements().size());
  const Value vector = e_.Input(operand);
  const int64_t count = Rank(vector) == 0 ? 1 : type.dims()[0];
  if (count < 0 || count > kHighestRank)
    throw Error(fmt::format("the length of {} is open, or too great", operand));
  return Items(operand, static_cast<size_t>(count));
}

Sizes Mover::SizesOf(Value x) {
  const auto seen = std::ranges::find(sizes_, x, &std::pair<Value, Sizes>::first);
  if (seen != sizes_.end()) return seen->second;
  if (!x.type().is(TypeKind::kTensor)) throw Error("an operand is no dense tensor");
  Value shape;
  Sizes sizes;
  for (int64_t axis = 0; axis < Rank(x); ++axis) {
    const int64_t size = e_.ranges().SureSize(x, axis);
    if (size < 0 && !shape) shape = ShapeOf(e_, x);
    sizes.push_back(size < 0 ? Integer{{}, Span(e_, shape, axis, axis + 1)}
                             : Integer{Fitting(static_cast<double>(size))});
  }
  return sizes_.emplace_back(x, std::move(sizes)).second;
}

Value Mover::Sized(Value x, Sizes sizes) {
  x.set_type(Type::Tensor(e_.context(), Dtype(x), Declared(sizes)));
  sizes_.emplace_back(x, std::move(sizes));
  return x;
}

Sizes Mover::Broadcast(Sizes a, Sizes b) {
  if (a.size() < b.size()) std::swap(a, b);
  b = Sizes(a.size() - b.size(), {1}) + b;
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i] == b[i] || b[i].known == 1 || a[i].known.value_or(1) != 1) continue;
    a[i] = a[i].known || b[i].known ? b[i] : Max(a[i], b[i]);
  }
  return a;
}

Value Mover::ShapeOperand(const Sizes& sizes) {
  return std::ranges::any_of(sizes, IsOpen) ? Vector(sizes) : e_.Integers(Declared(sizes));
}

Value Mover::Reshape(Value x, const Sizes& sizes) {
  const Sizes old = SizesOf(x);
  if (old == sizes) return x;
  if (std::ranges::count(sizes, Integer{0}) != 0) throw Error("a reshape cannot make a size of 0");
  // Paddle reads 0 as the old size, and -1 as what is left.
  Sizes shape = sizes;
  for (size_t i = 0; i < shape.size() && std::ranges::count_if(shape, IsOpen) > 1; ++i) {
    if (i < old.size() && IsOpen(old[i]) && old[i] == shape[i]) shape[i] = {0};
  }
  if (std::ranges::count_if(shape, IsOpen) == 1) *std::ranges::find_if(shape, IsOpen) = {-1};
  const bool is_plain = std::ranges::none_of(shape, IsOpen);
  return Sized(e_.Emit("reshape", {x, ShapeOperand(is_plain ? shape : sizes)}), sizes);
}

Value Mover::Along(Value x, size_t axis, size_t rank) {
  Sizes sizes(rank, {1});
  sizes.at(axis) = Product(SizesOf(x));
  return Reshape(x, sizes);
}

Value Mover::Expand(Value x, const Sizes& sizes) {
  Sizes old = Sizes(sizes.size(), {1}) + SizesOf(x);
  old = Part(old, old.size() - sizes.size());
  x = Reshape(x, old);
  bool is_same = true;
  for (size_t i = 0; i < sizes.size(); ++i)
    is_same &= old[i] == sizes[i] || old[i].known.value_or(1) != 1;
  return is_same ? x : Sized(e_.Emit("expand", {x, ShapeOperand(sizes)}), sizes);
}

Value Mover::Filled(const Sizes& sizes, double number, DataType dtype) {
  if (std::ranges::any_of(sizes, IsOpen))
    return Expand(Filled(Sizes(sizes.size(), {1}), number, dtype), sizes);
  return e_.Emit("full", {},
                 {{"shape", Declared(sizes)},
                  {"value", number},
                  {"dtype", dtype},
                  {"place", Attribute::Of(e_.context(), Place{})}});
}

Value Mover::MoveAxis(Value x, size_t from, size_t to) {
  if (from == to) return x;
  const Sizes old = SizesOf(x);
  if (std::max(from, to) >= old.size()) throw Error("it lacks an axis");
  Dims order(old.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase(order, static_cast<int64_t>(from));
  order.insert(order.begin() + static_cast<int64_t>(to), static_cast<int64_t>(from));
  Sizes sizes;
  for (const int64_t axis : order) sizes.push_back(old[axis]);
  return Sized(e_.Emit("transpose", {x}, {{"perm", order}}), sizes);
}

Value Mover::Join(const Results& parts, size_t axis) {
  if (parts.empty()) throw Error("it has nothing to join");
  if (parts.size() == 1) return parts[0];
  return e_.Emit("concat", {e_.List(parts), e_.Scalar(static_cast<double>(axis), kPosition)});
}

Value Mover::Cut(Value x, size_t axis, Integer first, Integer count) {
  Sizes sizes = SizesOf(x);
  if (axis >= sizes.size()) throw Error("it lacks an axis");
  if (std::exchange(sizes[axis], count) == count) return x;
  const Integer end = first.known == 0 ? count : Add(first, count);
  return Sized(e_.Emit("slice", {x, ShapeOperand({first}), ShapeOperand({end})},
                       {{"axes", Dims{static_cast<int64_t>(axis)}},
                        {"infer_flags", Dims{end.known ? 1 : -1}}}),
               sizes);
}

Value Mover::Take(Value x, size_t axis, Value positions) {
  const Sizes sizes = SizesOf(x);
  const Value list = Flatten(positions);
  const auto around = [&](Value middle) {
    return Part(sizes, 0, axis) + SizesOf(middle) + Part(sizes, axis + 1);
  };
  // Paddle 2 has no gather for bool.
  const Value source = Dtype(x) == DataType::kBool ? e_.Cast(x, kPosition) : x;
  const Value taken =
      e_.Emit("gather", {source, list, e_.Scalar(static_cast<double>(axis), kPosition)});
  return Reshape(Sized(e_.Cast(taken, Dtype(x)), around(list)), around(positions));
}

Value Mover::Select(Value mask, Value then, Value otherwise, const Sizes& sizes) {
  return Sized(
      e_.Emit("where", {Expand(mask, sizes), Expand(then, sizes), Expand(otherwise, sizes)}),
      sizes);
}

Value Mover::Range(Integer count, Integer first, int64_t step) {
  if (count.known == 0) throw Error("some runtimes have no empty range");
  if (count.known == 1) return Vector({first});
  // Paddle2ONNX gives nothing for a range that falls to a computed end.
  if (step < 0 && !count.known)
    return Apply("add", Apply("multiply", Range(count, {0}, 1), Integer{step}), first);
  const Integer length = Multiply(count, {step});
  const Integer end = first.known == 0 ? length : Add(first, length);
  return Sized(
      e_.Emit("arange", {Vector({first}), Vector({end}), Vector({{step}})}, {{"dtype", kPosition}}),
      {count});
}

Value Mover::Apply(std::string_view name, Value positions, Integer number) {
  if ((name == "multiply" && number.known == 1) || (name == "add" && number.known == 0))
    return positions;
  return Apply(name, positions, Vector({number}));
}

Value Mover::Apply(std::string_view name, Value x, Value y) {
  const Sizes sizes = SizesOf(x);
  return Sized(e_.Emit(name, {x, y}), sizes);
}

Value Mover::Positions(Value index, Integer size) {
  const Sizes sizes = Rank(index) == 0 ? Sizes{{1}} : SizesOf(index);
  Value positions = Reshape(index, sizes);
  if (Dtype(positions) != kPosition) positions = Sized(e_.Cast(positions, kPosition), sizes);
  return e_.ranges().MayBeNegative(index) ? Apply("remainder", positions, size) : positions;
}

Results Mover::Coordinates(Value tuples) {
  const Sizes sizes = SizesOf(tuples);
  const size_t last = AxisOf(tuples, -1);
  const int64_t depth = sizes[last].known.value_or(0);
  if (depth == 0 || depth > kHighestRank) throw Error("its number of coordinates is not known");
  const Value rows = Reshape(tuples, {Product(Part(sizes, 0, last)), {depth}});
  Results coordinates;
  for (int64_t i = 0; i < depth; ++i) coordinates.push_back(Flatten(Cut(rows, 1, {i}, {1})));
  return coordinates;
}

Value Mover::FlatPositions(const Results& indices, const Sizes& sizes) {
  if (indices.empty() || indices.size() > sizes.size()) throw Error("its indices do not fit");
  Sizes common = {{1}};
  for (const Value index : indices) common = Broadcast(common, SizesOf(index));
  Value flat = Expand(Positions(indices[0], sizes[0]), common);
  for (size_t i = 1; i < indices.size(); ++i) {
    flat = Apply("multiply", flat, sizes[i]);
    flat = Apply("add", flat, Positions(indices[i], sizes[i]));
  }
  return flat;
}

Value Mover::PositionsAlong(Value x, Value index, size_t axis) {
  const Sizes sizes = SizesOf(x);
  const Sizes counts = SizesOf(index);
  if (counts.size() != sizes.size()) throw Error("its index has another rank");
  const auto strided = [&](Value positions, size_t i) {
    return Apply("multiply", positions, Product(Part(sizes, i + 1)));
  };
  Value flat = strided(Positions(index, sizes[axis]), axis);
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (i == axis || counts[i].known == 1) continue;
    flat = Apply("add", flat, Along(strided(Range(counts[i]), i), i, sizes.size()));
  }
  return flat;
}

// With its place as a last digit, no key equals another.
Value Mover::StableOrder(Value keys, size_t axis) {
  const Sizes sizes = SizesOf(keys);
  const auto wide = [&](Value x) { return e_.Cast(x, DataType::kInt64); };
  const Value base = wide(Vector({sizes[axis]}));
  const Value digits = wide(Along(Range(sizes[axis]), axis, sizes.size()));
  const Value distinct = Apply("add", Apply("multiply", wide(keys), base), digits);
  const Value sorted = e_.Emit("argsort", {distinct}, {{"axis", static_cast<int64_t>(axis)}});
  return Apply("remainder", Sized(sorted, sizes), base);
}

// Each part is taken from `x` and `values` side by side. Adding to its own position what leads from
// there to a value needs no op that overwrites, and does no arithmetic on the elements.
Value Mover::Overwrite(Value x, size_t axis, Value positions, Value values, Value counts) {
  const Integer size = SizesOf(x)[axis];
  Value leads = Apply("subtract", Range(SizesOf(positions)[0], size), positions);
  if (counts) leads = Apply("multiply", leads, counts);
  const Value sources = e_.Emit(
      "scatter_nd_add", {Along(Range(size), 0, 2), Along(positions, 0, 2), Along(leads, 0, 2)});
  Sizes sizes = SizesOf(x);
  sizes[axis] = Add(size, SizesOf(positions)[0]);
  const Value both = Sized(Join({x, values}, axis), sizes);
  return Take(both, axis, Flatten(Sized(sources, {size, {1}})));
}

Value Mover::Own(Value x) {
  const Results operands = e_.op().operands();
  const auto holds = [&](Value operand) {
    return operand == x ||
           (operand.type().is(TypeKind::kVector) && operand.defining_op() != nullptr &&
            std::ranges::count(operand.defining_op()->operands(), x) != 0);
  };
  return std::ranges::any_of(operands, holds) ? e_.Emit("assign", {x}) : x;
}

Results Mover::AsList(Results items) {
  const Type list = e_.ResultType();
  if (list.elements().size() != items.size()) throw Error("its result has another length");
  for (size_t i = 0; i < items.size(); ++i) {
    items[i] = Own(items[i]);
    items[i].set_type(list.elements()[i]);
  }
  return {e_.List(items)};
}

}  // namespace pir::transform::layout

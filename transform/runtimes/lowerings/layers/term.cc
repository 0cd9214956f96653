#include "transform/runtimes/lowerings/layers/term.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include <absl/container/flat_hash_set.h>

#include "ir/core/structure.h"

namespace pir::transform::layers {
namespace {

using Numbers = std::vector<double>;

Term Constant(Rewriter& e, Numbers numbers, DataType dtype, const Dims& shape) {
  Context& context = e.context();
  const Attribute place = Attribute::Of(context, Place{});
  std::vector<Attribute> items;
  for (double& number : numbers) {
    if (dtype == DataType::kFloat32) number = static_cast<float>(number);
    if (!IsFloat(dtype)) number = std::trunc(number);
    items.push_back(Attribute::Float64(context, number));
  }
  if (numbers.size() == 1) {
    return {e, e.Emit("full", {},
                      {{"shape", shape}, {"value", items[0]}, {"dtype", dtype}, {"place", place}})};
  }
  return {e, e.Emit("assign_value", {},
                    {{"shape", shape},
                     {"values", Attribute::Array(context, items)},
                     {"dtype", dtype},
                     {"place", place}})};
}

// The elements of a constant vector.
std::optional<Numbers> Known(const Term& x) {
  if (x.rank() != 1) return std::nullopt;
  std::optional<Numbers> numbers = x.rewriter().NumbersIn(x.value());
  const bool is_whole = numbers && std::ssize(*numbers) == x.value().type().dims()[0];
  return is_whole && !numbers->empty() ? numbers : std::nullopt;
}

std::optional<double> Calculated(std::string_view op, double x, double y) {
  if (op == "add") return x + y;
  if (op == "subtract") return x - y;
  if (op == "multiply") return x * y;
  if (op == "divide" && y != 0) return x / y;
  if (op == "maximum") return std::max(x, y);
  if (op == "minimum") return std::min(x, y);
  if (op == "less_than") return x < y ? 1 : 0;
  return std::nullopt;
}

std::optional<Term> Folded(std::string_view op, const Term& x, const Term& y) {
  const std::optional<Numbers> left = Known(x);
  const std::optional<Numbers> right = Known(y);
  if (!left || !right) return std::nullopt;
  Numbers numbers;
  for (size_t i = 0; i < std::max(left->size(), right->size()); ++i) {
    const auto number = Calculated(op, (*left)[i % left->size()], (*right)[i % right->size()]);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return Vector(x.rewriter(), numbers, x.dtype());
}

// For a mutable attribute.
Value Listed(Rewriter& e, const Lengths& lengths) {
  Dims known;
  Terms parts;
  if (std::ranges::all_of(lengths, &Length::is_known)) {
    for (const Length& length : lengths) known.push_back(length.known());
    return e.Integers(known);
  }
  for (const Length& length : lengths) parts.push_back(length.AsTerm(e, DataType::kInt32));
  return Concat(parts, 0).value();
}

Results ValuesOf(const Terms& terms) {
  Results values;
  for (const Term& term : terms) values.push_back(term.value());
  return values;
}

}  // namespace

Length Term::Size(int64_t axis) const {
  const auto index = static_cast<int64_t>(AxisOf(value_, axis));
  const int64_t size = value_.type().dims()[index];
  if (size != kDynamic) return size;
  return Length({*e_, Span(*e_, ShapeOf(*e_, value_), index, index + 1)});
}

Lengths Term::Sizes() const {
  Lengths sizes;
  for (int64_t axis = 0; axis < rank(); ++axis) sizes.push_back(Size(axis));
  return sizes;
}

Term Term::Apply(std::string_view op, Settings settings) const {
  return {*e_, e_->Emit(op, {value_}, settings)};
}

Term Term::With(std::string_view op, const Term& other) const {
  if (const auto folded = op == "less_than" ? std::nullopt : Folded(op, *this, other))
    return *folded;
  return {*e_, e_->Emit(op, {value_, other.value_})};
}

Term Term::As(DataType other) const {
  if (other == dtype()) return *this;
  const std::optional<Numbers> numbers = Known(*this);
  return numbers ? Vector(*e_, *numbers, other) : Term(*e_, e_->Cast(value_, other));
}

Term Term::Floor() const {
  std::optional<Numbers> numbers = Known(*this);
  if (!numbers) return Apply("floor");
  for (double& number : *numbers) number = std::floor(number);
  return Vector(*e_, *numbers, dtype());
}

Term Term::Below(const Term& other) const {
  const std::optional<Term> folded = Folded("less_than", *this, other);
  return folded ? *folded : With("less_than", other).As(dtype());
}

Term Term::Like(double number) const { return Vector(*e_, {number}, dtype()); }

Term Term::Like(const Length& length) const { return length.AsTerm(*e_, dtype()); }

Term Term::Reduced(std::string_view op, int64_t axis, bool keeps_axis) const {
  return {*e_, Reduce(*e_, op, value_, {static_cast<int64_t>(AxisOf(value_, axis))}, keeps_axis)};
}

Term Term::Times(const Term& matrix, bool is_transposed) const {
  return {*e_, e_->Emit("matmul", {value_, matrix.value_}, {{"transpose_y", is_transposed}})};
}

Term Term::Reshape(const Lengths& sizes) const {
  const std::span<const int64_t> own = value_.type().dims();
  Lengths written = sizes;
  Dims dims;
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i].Is(0) && i >= own.size()) throw Error("its operand has too few axes");
    dims.push_back(!sizes[i].is_known() ? kDynamic : sizes[i].Is(0) ? own[i] : sizes[i].known());
  }
  const auto is_open = [](const Length& size) { return !size.is_known() || size.Is(-1); };
  if (std::ranges::count_if(written, is_open) == 1) *std::ranges::find_if(written, is_open) = -1;
  const Value reshaped = e_->Emit("reshape", {value_, Listed(*e_, written)});
  const std::span<const int64_t> inferred = reshaped.type().dims();
  for (size_t i = 0; i < dims.size() && inferred.size() == dims.size(); ++i)
    dims[i] = std::max(dims[i], inferred[i]);
  if (const std::optional<Numbers> numbers = Known(*this);
      numbers && std::ranges::count(dims, kDynamic) == 0)
    return Constant(*e_, *numbers, dtype(), dims);
  reshaped.set_type(Type::Tensor(e_->context(), dtype(), dims));
  return {*e_, reshaped};
}

Term Term::Split(int64_t axis, const Lengths& sizes) const {
  Lengths all(AxisOf(value_, axis), 0);
  const int64_t next = std::ssize(all) + 1;
  all.insert(all.end(), sizes.begin(), sizes.end());
  for (int64_t later = next; later < rank(); ++later) all.push_back(Size(later));
  return Reshape(all);
}

Term Term::Along(int64_t axis, int64_t rank) const {
  Lengths sizes(rank, 1);
  sizes.at(axis) = -1;
  return Reshape(sizes);
}

Term Term::Transpose(const Dims& order) const { return Apply("transpose", {{"perm", order}}); }

Term Term::Slice(int64_t axis, const Length& start, const Length& end) const {
  const Dims axes = {static_cast<int64_t>(AxisOf(value_, axis))};
  return {*e_, e_->Emit("slice", {value_, Listed(*e_, {start}), Listed(*e_, {end})},
                        {{"axes", axes}, {"infer_flags", Dims{1}}})};
}

Term Term::Take(int64_t axis, const Term& places) const {
  const Value index = (HoldsFloats(places.value_) ? places.As(DataType::kInt32) : places).value_;
  const Value along = e_->Scalar(static_cast<double>(AxisOf(value_, axis)), DataType::kInt32);
  return {*e_, e_->Emit("gather", {value_, index, along})};
}

Term Term::Pad(int64_t axis, int64_t before, int64_t after) const {
  if (before == 0 && after == 0) return *this;
  Dims paddings(2 * rank(), 0);
  paddings[2 * AxisOf(value_, axis)] = before;
  paddings[(2 * AxisOf(value_, axis)) + 1] = after;
  return {*e_,
          e_->Emit("pad", {value_, e_->Scalar(0, DataType::kFloat32)}, {{"paddings", paddings}})};
}

Length::Length(const Term& size) {
  Rewriter& e = size.rewriter();
  if (const std::optional<double> number = e.NumberIn(size.value())) {
    if (!(std::abs(*number) < 0x1p31)) throw Error("a size is too large");
    known_ = static_cast<int64_t>(*number);
    return;
  }
  e_ = &e;
  value_ = (size.rank() == 1 ? size : size.Reshape({1})).As(DataType::kInt32).value();
}

int64_t Length::known() const {
  if (!is_known()) throw Error("it needs a size that is open");
  return known_;
}

Term Length::AsTerm(Rewriter& e, DataType dtype) const {
  return is_known() ? Vector(e, {static_cast<double>(known_)}, dtype) : Term(e, value_).As(dtype);
}

Length Length::Computed(std::string_view op, const Length& other) const {
  Rewriter& e = *(is_known() ? other.e_ : e_);
  return Length(AsTerm(e, DataType::kInt32).With(op, other.AsTerm(e, DataType::kInt32)));
}

Length operator+(const Length& x, const Length& y) {
  if (x.is_known() && y.is_known()) return x.known_ + y.known_;
  return y.Is(0) ? x : x.Computed("add", y);
}

Length operator-(const Length& x, const Length& y) {
  return y.is_known() ? x + -y.known_ : x.Computed("subtract", y);
}

Length operator*(const Length& x, const Length& y) {
  if (!x.is_known() || !y.is_known()) return x.Is(1) ? y : y.Is(1) ? x : x.Computed("multiply", y);
  if (std::abs(static_cast<double>(x.known_) * static_cast<double>(y.known_)) > 0x1p53)
    throw Error("a size is too large");
  return x.known_ * y.known_;
}

Length operator/(const Length& x, const Length& y) {
  if (y.is_known() && y.known_ < 1) throw Error("a stride or a count is not positive");
  if (x.is_known() && y.is_known()) return x.known_ / y.known_;
  return y.Is(1) ? x : x.Computed("floor_divide", y);
}

Terms ItemsOf(Rewriter& e, Value list) {
  Terms items;
  for (const Value item : e.Items(list)) items.emplace_back(e, item);
  return items;
}

Lengths LengthsIn(Rewriter& e, std::string_view name) {
  const Value operand = e.Optional(name);
  Lengths lengths;
  if (operand.type().is(TypeKind::kVector)) {
    for (const Term& item : ItemsOf(e, operand)) lengths.emplace_back(item);
    return lengths;
  }
  const Term vector = InputOf(e, name);
  const std::optional<Numbers> numbers = Known(vector);
  for (int64_t i = 0; i < vector.Size(0).known(); ++i)
    lengths.emplace_back(numbers ? vector.Like((*numbers)[i]) : vector.Slice(0, i, i + 1));
  return lengths;
}

std::vector<double> RealsOf(const Rewriter& e, std::string_view attribute) {
  std::vector<double> numbers;
  const Attribute list = e.Get(attribute);
  for (const Attribute item : list.as_array()) numbers.push_back(item.as_double());
  return numbers;
}

Term Vector(Rewriter& e, const std::vector<double>& numbers, DataType dtype) {
  return Constant(e, numbers, dtype, {std::ssize(numbers)});
}

Term Counting(Rewriter& e, const Length& count, DataType dtype) {
  // Longer vectors would swell the model's file.
  constexpr int64_t kLongestConstant = 4096;
  if (count.is_known() && count.known() < 1) throw Error("it has a size of 0");
  if (count.is_known() && count.known() <= kLongestConstant) {
    Numbers numbers(count.known());
    std::iota(numbers.begin(), numbers.end(), 0);
    return Vector(e, numbers, dtype);
  }
  const Term end = count.AsTerm(e, dtype);
  const Value range = e.Emit("arange", {end.Like(0.0).value(), end.value(), end.Like(1.0).value()},
                             {{"dtype", dtype}});
  range.set_type(Type::Tensor(e.context(), dtype, Dims{count.is_known() ? count.known() : -1}));
  return {e, range};
}

Term Concat(const Terms& parts, int64_t axis) {
  if (parts.size() == 1) return parts[0];
  Rewriter& e = parts.at(0).rewriter();
  const auto along = static_cast<double>(AxisOf(parts[0].value(), axis));
  return {e, e.Emit("concat", {e.List(ValuesOf(parts)), e.Scalar(along, DataType::kInt32)})};
}

Cells CellsOf(Rewriter& e, const Length& rows, const Length& columns) {
  const Term cell = Counting(e, rows * columns);
  const Term width = cell.Like(columns);
  // The half keeps the quotient away from whole numbers, where its rounding would matter.
  const Term row = ((cell + 0.5) / width).Floor();
  return {row, cell - (row * width)};
}

Terms Repeat(const Term& condition, const Terms& values,
             absl::FunctionRef<Terms(const Terms&)> step) {
  Rewriter& e = condition.rewriter();
  Results operands = {condition.value()};
  std::vector<Type> types;
  for (const Term& value : values) {
    // A loop of Paddle's may overwrite what it starts from.
    operands.push_back(value.Apply("assign").value());
    types.push_back(value.value().type());
  }
  Operation& loop = *Builder::Before(e.op()).Create(structure::kWhile, operands, types, {}, 1);
  Block& body = loop.region(0).block();
  Terms arguments;
  for (const Type type : types) arguments.emplace_back(e, body.AddArg(type));
  const Results next = ValuesOf(step(arguments));
  for (size_t i = 0; i < types.size(); ++i) next.at(i + 1).set_type(types[i]);
  while (loop.next() != &e.op()) loop.next()->MoveTo(body);
  Builder(body).Create(structure::kYield, next, {});
  Terms results;
  for (const Value result : loop.results()) results.emplace_back(e, result);
  return results;
}

Results InFixedOrder(Rewriter& e, absl::FunctionRef<Results(Rewriter&)> build) {
  Operation& root = e.op();
  const Operation* const last_old = root.prev();
  Results results = build(e);
  // The last come first, so that an unused op goes before those that it reads.
  std::vector<Operation*> made;
  for (Operation* op = root.prev(); op != last_old; op = op->prev()) {
    for (Operation* inner = op->num_regions() > 0 ? op->region(0).block().last() : nullptr;
         inner != nullptr; inner = inner->prev())
      made.push_back(inner);
    made.push_back(op);
  }
  absl::flat_hash_set<Operation*> unplaced(made.begin(), made.end());
  const auto place = [&](const auto& self, Operation* op) -> void {
    if (unplaced.erase(op) == 0) return;
    for (const Value operand : op->operands()) {
      if (operand) self(self, operand.defining_op());
    }
    if (op->num_regions() > 0) self(self, op->region(0).block().last());
    op->MoveTo(*op->parent(), op->parent() == root.parent() ? &root : nullptr);
  };
  for (const Value result : results) {
    if (result) place(place, result.defining_op());
  }
  for (Operation* const op : made) {
    if (unplaced.contains(op)) op->Erase();
  }
  return results;
}

}  // namespace pir::transform::layers

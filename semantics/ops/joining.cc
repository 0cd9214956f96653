// Ops that take or make a vector of tensors.
#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/moves.h"

namespace pir::semantics::joining {
namespace {

// The elements of a vector are those of its tensors, end to end.
void Combine(Query& op) {
  const size_t count = op.num_operands();
  std::vector<TensorType>& list = op.result().list.emplace();
  for (size_t i = 0; i < count; ++i) list.push_back(TensorTypeOf(op.TypeOf(i)));
  if (count > kMaxLength) return;
  Elements all;
  for (size_t i = 0; i < count; ++i) {
    const std::optional<Elements> elements = op.ElementsOf(i);
    if (!elements) return;
    all.insert(all.end(), elements->begin(), elements->end());
  }
  op.result().elements = std::move(all);
}

// Results are the vector's tensors, from `index` on if the op has one.
void Unpack(Query& op) {
  op.result() = {};
  if (!op.TypeOf(0)) return;
  const std::span<const Type> types = op.TypeOf(0).elements();
  const std::optional<Elements> all = op.ElementsOf(0);
  const auto has_one = [](Type type) { return type && Product(SizesOf(type.dims())) == 1; };
  const bool is_one_each =
      all && all->size() == types.size() && std::ranges::all_of(types, has_one);
  const size_t first = op.Has("index") ? Known(op.Int("index")) : 0;
  const size_t left = types.size() - std::min(first, types.size());
  for (size_t i = 0; i < left && i < op.num_results(); ++i) {
    ResultType& result = op.result(i);
    result = {TensorTypeOf(types[first + i])};
    result.exact = types[first + i];
    if (is_one_each) result.elements = Elements{(*all)[first + i]};
  }
}

// The shape that all of `list` have, apart from the size at `free_axis`.
Sizes CommonShape(Query& op, const std::vector<TensorType>& list, std::optional<size_t> free_axis) {
  Sizes shape = *list[0].shape;
  for (const TensorType& tensor : list) {
    op.result().dtype = CommonType(op.result().dtype, tensor.dtype);
    Sizes other = *tensor.shape;
    if (free_axis && other.size() == shape.size()) other[*free_axis] = {};
    if (Conflict(shape, other)) {
      // Kernels pass over an empty tensor, whatever its shape.
      if (HasZero(shape) || HasZero(*tensor.shape)) throw Undecided{};
      Fail("V324",
           fmt::format("the shapes {} and {} do not fit together", Str(shape), Str(*tensor.shape)));
    }
    for (size_t i = 0; i < shape.size(); ++i) shape[i] = shape[i].Or(other[i]);
  }
  return shape;
}

void Concatenate(Query& op) {
  const std::vector<TensorType> list = op.List(0);
  const size_t rank = list[0].shape->size();
  op.Set(Sizes(rank));
  const size_t axis = Axis(op.Int("axis"), rank);
  Sizes shape = CommonShape(op, list, axis);
  shape[axis] = 0;
  for (const TensorType& tensor : list) shape[axis] = shape[axis] + (*tensor.shape)[axis];
  op.Set(shape);
  if (rank == 1) op.result().elements = op.ElementsOf(0);
}

void Stack(Query& op) {
  const std::vector<TensorType> list = op.List(0);
  Sizes shape = CommonShape(op, list, std::nullopt);
  shape.insert(shape.begin() + Axis(op.Int("axis"), shape.size() + 1), std::ssize(list));
  op.Set(shape);
  if (Product(shape) == std::ssize(list)) op.result().elements = op.ElementsOf(0);
}

void AddN(Query& op) {
  std::vector<TensorType> list = op.List(0);
  // Among others, a term of rank 0 stands for one of the shape [1].
  const auto is_number = [](const TensorType& term) { return term.shape->empty(); };
  if (!std::ranges::all_of(list, is_number)) {
    for (TensorType& term : list) term.shape = is_number(term) ? Sizes{1} : term.shape;
  }
  op.Set(CommonShape(op, list, std::nullopt));
}

// `count` parts of one shape. The declared length bounds the list, since `count` can be anything.
void SetEqualParts(Query& op, Size count, const Sizes& shape) {
  op.SetList(0, std::vector<Sizes>(op.ListLength(0, count), shape));
  if (op.Shape(0).size() == 1 && Product(shape) == 1) op.result().elements = op.ElementsOf(0);
}

void SplitEvenly(Query& op) {
  Sizes shape = op.Shape(0, 1);
  const Size count = op.Int("num");
  RequireAtLeast("num", {count}, 1);
  if (!op.Int("axis").known()) return SetEqualParts(op, count, Sizes(shape.size()));
  Size& size = shape[Axis(op.Int("axis"), shape.size())];
  if (size % count != 0) {
    Fail("V325", fmt::format("a size of {} does not divide into {} parts", Str(size), Str(count)));
  }
  size = size / count;
  SetEqualParts(op, count, shape);
}

void SplitBySections(Query& op) {
  Sizes shape = op.Shape(0, 1);
  const Sizes sections = op.Ints("sections");
  RequireAtLeast("sections", sections, -1);
  const size_t axis = Axis(op.Int("axis"), shape.size());
  Size rest = shape[axis];
  for (const Size section : sections) rest = section == -1 ? rest : rest - section;
  const auto open = std::count_if(sections.begin(), sections.end(), [](Size s) { return s == -1; });
  if (open > 1 || rest < 0 || (open == 0 && rest != 0)) {
    Fail("V325", fmt::format("sections {} do not add up to {}", Str(sections), Str(shape[axis])));
  }
  std::vector<Sizes> parts;
  for (const Size section : sections) {
    shape[axis] = section == -1 ? rest : section;
    parts.push_back(shape);
  }
  op.SetList(0, std::move(parts));
}

void Split(Query& op) { op.Has("sections") ? SplitBySections(op) : SplitEvenly(op); }

void Unstack(Query& op) {
  Sizes shape = op.Shape(0, 1);
  const size_t axis = Axis(op.Int("axis"), shape.size());
  const Size count = shape[axis];
  shape.erase(shape.begin() + axis);
  SetEqualParts(op, count, shape);
}

void Meshgrid(Query& op) {
  const std::vector<TensorType> list = op.List(0);
  if (list.size() > kMaxLength) return;
  Sizes shape;
  for (const TensorType& tensor : list) shape.push_back(Product(*tensor.shape));
  op.SetList(0, std::vector<Sizes>(list.size(), shape));
}

void BroadcastEach(Query& op) {
  const std::vector<TensorType> list = op.List(0);
  Sizes shape;
  for (const TensorType& tensor : list) shape = Broadcast(shape, *tensor.shape);
  op.SetList(0, std::vector<Sizes>(list.size(), shape));
}

void Multiplex(Query& op) {
  Sizes shape = CommonShape(op, op.List(0), std::nullopt);
  if (shape.empty()) Fail("V310", "inputs must have rank 1 or more");
  shape[0] = op.Indices(1, 2, 2)[0];
  op.Set(shape);
}

// A negative length takes all from `start_index` on.
void PartialConcat(Query& op) {
  const std::vector<TensorType> list = op.List(0);
  const Sizes shape = CommonShape(op, list, std::nullopt);
  if (shape.size() != 2) Fail("V310", "x must hold matrices");
  const Size start = op.Int("start_index");
  const Size left = start < 0 ? 0 - start : shape[1] - start;
  const Size length = op.Int("length") < 0 ? left : op.Int("length");
  if (length > left || left > shape[1])
    Fail("V326", fmt::format("the columns that it takes lie outside a shape of {}", Str(shape)));
  op.Set({shape[0], length * std::ssize(list)});
}

constexpr TypeFunction kTypeRules[] = {
    {"broadcast_each", BroadcastEach},
    {"multiplex", Multiplex},
    {"partial_concat", PartialConcat},
    {"combine", Combine},
    {"unpack", Unpack},
    {"concat", Concatenate},
    {"stack", Stack},
    {"add_n", AddN},
    {"split", Split},
    {"unstack", Unstack},
    {"meshgrid", Meshgrid},
};

void MakeVector(Call& op) {
  std::vector<Tensor> items;
  for (size_t i = 0; i < op.num_operands(); ++i)
    items.push_back(op.Has(i) ? op.Input(i) : Tensor());
  op.Set(std::move(items));
}

void TakeFromVector(Call& op) {
  const std::vector<Tensor>& items = op.Items();
  const int64_t first = op.Has("index") ? op.Int("index") : 0;
  for (size_t i = 0; i < op.num_results(); ++i)
    op.Set(i, items[Checked(first + static_cast<int64_t>(i), std::ssize(items))]);
}

// Joining rows joins their sequences too.
Lod JoinedLod(const std::vector<Tensor>& parts) {
  Lod lod(parts[0].lod().size(), {0});
  for (const Tensor& part : parts) {
    if (part.lod().size() != lod.size()) return {};
    for (size_t level = 0; level < lod.size(); ++level) {
      const auto before = lod[level].back();
      for (size_t i = 1; i < part.lod()[level].size(); ++i)
        lod[level].push_back(before + part.lod()[level][i]);
    }
  }
  return lod;
}

void Join(Call& op) {
  Tensor out = JoinAlong(op, op.Items(), op.Int("axis"));
  if (AxisAmong(op.Int("axis"), out.shape().size()) == 0) out.set_lod(JoinedLod(op.Items()));
  op.Set(std::move(out));
}

// The parts of the operand that have these sizes along the axis.
std::vector<Tensor> Parts(const Call& op, const Dims& sizes) {
  const Tensor& x = op.Input();
  const size_t axis = AxisAmong(op.Int("axis"), x.shape().size());
  std::vector<Tensor> parts;
  int64_t first = 0;
  for (const int64_t size : sizes) {
    parts.push_back(Extract(op, x, View::Whole(x.shape()).Narrow(axis, first, size)));
    if (axis != 0) parts.back().set_lod(x.lod());
    first += size;
  }
  return parts;
}

// The declaration bounds the number of parts, which an empty tensor does not.
size_t NumParts(const Call& op, int64_t count) {
  const size_t declared = op.Declared(0).elements().size();
  if (std::cmp_not_equal(count, declared))
    throw Error(fmt::format("it makes {} tensors, but is declared with {}", count, declared));
  return declared;
}

void CutApart(Call& op) {
  const int64_t size = AroundAxis(op.Input().shape(), op.Int("axis"))[1];
  if (!op.Has("sections")) {
    const size_t count = NumParts(op, op.Int("num"));
    return op.Set(Parts(op, Dims(count, size / std::max<int64_t>(op.Int("num"), 1))));
  }
  Dims sizes = op.Ints("sections");
  std::ranges::replace(sizes, -1, size - std::reduce(sizes.begin(), sizes.end()) - 1);
  op.Set(Parts(op, sizes));
}

void TakeApart(Call& op) {
  Dims shape = op.Input().shape();
  const auto axis = shape.begin() + static_cast<int64_t>(AxisAmong(op.Int("axis"), shape.size()));
  std::vector<Tensor> parts = Parts(op, Dims(NumParts(op, *axis), 1));
  shape.erase(axis);
  for (Tensor& part : parts) part = part.Reshaped(shape);
  op.Set(std::move(parts));
}

void MakeGrids(Call& op) {
  Dims shape;
  for (const Tensor& line : op.Items()) shape.push_back(line.size());
  std::vector<Tensor> grids;
  for (const Tensor& line : op.Items()) {
    Dims strides(shape.size());
    strides[grids.size()] = 1;
    grids.push_back(op.Strided(line, shape, strides));
  }
  op.Set(std::move(grids));
}

void StretchEach(Call& op) {
  Dims shape;
  for (const Tensor& x : op.Items()) shape = BroadcastShape(shape, x.shape());
  std::vector<Tensor> out;
  for (const Tensor& x : op.Items()) out.push_back(op.Broadcasted(x, shape));
  op.Set(std::move(out));
}

// Row i of the result is row i of the tensor that index i names.
void ChooseRows(Call& op) {
  const std::vector<Tensor>& choices = op.Items();
  const auto index = op.As<int64_t>("index");
  const Dims shape = op.ResultShape();
  const int64_t width = AroundAxis(shape, 0)[2];
  Canvas out(op, choices[0].dtype(), shape);
  for (int64_t i = 0; i < shape[0]; ++i)
    out.Copy(i * width, choices[Checked(index(i, 0), std::ssize(choices))], i * width, width);
  op.Set(out.tensor());
}

void JoinColumns(Call& op) {
  const int64_t length = op.ResultShape()[1] / std::ssize(op.Items());
  const int64_t start = op.Int("start_index");
  std::vector<Tensor> parts;
  for (const Tensor& x : op.Items())
    parts.push_back(
        Extract(op, x, View::Whole(x.shape()).Narrow(1, Wrapped(start, x.shape()[1]), length)));
  op.Set(JoinAlong(op, parts, 1));
}

constexpr Kernel kKernels[] = {
    {"builtin.combine", MakeVector},
    {"builtin.slice builtin.split", TakeFromVector},
    {"concat", Join},
    {"stack", [](Call& op) { op.Set(StackAlong(op, op.Items(), op.Int("axis"))); }},
    {"split split_with_num", CutApart},
    {"unstack unbind", TakeApart},
    {"meshgrid", MakeGrids},
    {"broadcast_tensors", StretchEach},
    {"multiplex", ChooseRows},
    {"partial_concat", JoinColumns},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::joining

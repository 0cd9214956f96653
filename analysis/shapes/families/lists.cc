// Ops that take or make a vector of tensors.
#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "analysis/shapes/family.h"

namespace pir::shapes {
namespace {

void Combine(Site& site) {
  const size_t count = site.op().num_operands();
  std::vector<Tensor>& list = site.result().list.emplace();
  for (size_t i = 0; i < count; ++i) list.push_back(TensorOf(site.TypeOf(i)));
  if (count > kMaxLength) return;
  Elements all;
  for (size_t i = 0; i < count; ++i) {
    const std::optional<Elements> elements = site.ElementsOf(i);
    if (!elements || (count > 1 && elements->size() != 1)) return;
    all.insert(all.end(), elements->begin(), elements->end());
  }
  site.result().elements = std::move(all);
}

// Results are the vector's tensors, from `index` on if the op has one.
void Unpack(Site& site) {
  site.result() = {};
  if (!site.TypeOf(0)) return;
  const std::span<const Type> types = site.TypeOf(0).elements();
  const std::optional<Elements> all = site.ElementsOf(0);
  const size_t first = site.Has("index") ? Known(site.Int("index")) : 0;
  const size_t left = types.size() - std::min(first, types.size());
  for (size_t i = 0; i < left && i < site.op().num_results(); ++i) {
    Result& result = site.result(i);
    result = {TensorOf(types[first + i])};
    result.exact = types[first + i];
    if (all && all->size() == types.size()) result.elements = Elements{(*all)[first + i]};
  }
}

// The shape that all of `list` have, apart from the size at `free_axis`.
Sizes CommonShape(Site& site, const std::vector<Tensor>& list, std::optional<size_t> free_axis) {
  Sizes shape = *list[0].shape;
  for (const Tensor& tensor : list) {
    site.result().dtype = CommonType(site.result().dtype, tensor.dtype);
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

// The elements of the tensors in the first operand, end to end, such as the parts of a shape.
std::optional<Elements> JoinedElements(const Site& site) {
  const Operation* combine = site.op().operand(0).defining_op();
  if (combine == nullptr || combine->name() != "builtin.combine") return site.ElementsOf(0);
  if (combine->num_operands() > kMaxLength) return std::nullopt;
  Elements all;
  for (const Value part : combine->operands()) {
    const std::optional<Elements> elements = site.ElementsOf(part);
    if (!elements) return std::nullopt;
    all.insert(all.end(), elements->begin(), elements->end());
  }
  return all;
}

void Concatenate(Site& site) {
  const std::vector<Tensor> list = site.List(0);
  const size_t rank = list[0].shape->size();
  site.Set(Sizes(rank));
  const size_t axis = Axis(site.Int("axis"), rank);
  Sizes shape = CommonShape(site, list, axis);
  shape[axis] = 0;
  for (const Tensor& tensor : list) shape[axis] = shape[axis] + (*tensor.shape)[axis];
  site.Set(shape);
  if (rank == 1) site.result().elements = JoinedElements(site);
}

void Stack(Site& site) {
  const std::vector<Tensor> list = site.List(0);
  Sizes shape = CommonShape(site, list, std::nullopt);
  shape.insert(shape.begin() + Axis(site.Int("axis"), shape.size() + 1), std::ssize(list));
  site.Set(shape);
  site.result().elements = site.ElementsOf(0);
}

void AddN(Site& site) { site.Set(CommonShape(site, site.List(0), std::nullopt)); }

// `count` parts of one shape. The declared length bounds the list, since `count` can be anything.
void SetEqualParts(Site& site, Size count, const Sizes& shape) {
  const size_t declared = site.DeclaredLength(0);
  if (count != static_cast<int64_t>(declared)) {
    Fail("V304", fmt::format("the result is declared with {} tensors, but the op makes {}",
                             declared, Str(count)));
  }
  site.SetList(0, std::vector<Sizes>(declared, shape));
  if (site.Shape(0).size() == 1 && Product(shape) == 1) site.result().elements = site.ElementsOf(0);
}

void SplitEvenly(Site& site) {
  Sizes shape = site.Shape(0, 1);
  const Size count = site.Int("num");
  RequireAtLeast("num", {count}, 1);
  if (!site.Int("axis").known()) return SetEqualParts(site, count, Sizes(shape.size()));
  Size& size = shape[Axis(site.Int("axis"), shape.size())];
  if (size % count != 0) {
    Fail("V325", fmt::format("a size of {} does not divide into {} parts", Str(size), Str(count)));
  }
  size = size / count;
  SetEqualParts(site, count, shape);
}

void SplitBySections(Site& site) {
  Sizes shape = site.Shape(0, 1);
  const Sizes sections = site.Ints("sections");
  RequireAtLeast("sections", sections, -1);
  const size_t axis = Axis(site.Int("axis"), shape.size());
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
  site.SetList(0, std::move(parts));
}

void Split(Site& site) { site.Has("sections") ? SplitBySections(site) : SplitEvenly(site); }

void Unstack(Site& site) {
  Sizes shape = site.Shape(0, 1);
  const size_t axis = Axis(site.Int("axis"), shape.size());
  const Size count = shape[axis];
  shape.erase(shape.begin() + axis);
  SetEqualParts(site, count, shape);
}

void Meshgrid(Site& site) {
  const std::vector<Tensor> list = site.List(0);
  if (list.size() > kMaxLength) return;
  Sizes shape;
  for (const Tensor& tensor : list) shape.push_back(Product(*tensor.shape));
  site.SetList(0, std::vector<Sizes>(list.size(), shape));
}

// The result is one of the operands after the first.
void Select(Site& site) {
  site.result() = {};
  Sizes shape = site.Shape(1);
  const DataType dtype = site.Dtype(1);
  for (size_t i = 2; i < site.op().num_operands(); ++i) {
    const Sizes other = site.Shape(i);
    if (site.Dtype(i) != dtype)
      Fail("V311", fmt::format("the operands mix {} and {}", Name(dtype), Name(site.Dtype(i))));
    if (other.size() != shape.size()) return;
    for (size_t j = 0; j < shape.size(); ++j) shape[j] = shape[j] == other[j] ? shape[j] : Size();
  }
  site.result() = {{dtype, shape}};
}

constexpr Family kListsFamilies[] = {
    {"combine", Combine, true}, {"unpack", Unpack, true}, {"concat", Concatenate},
    {"stack", Stack},           {"add_n", AddN},          {"split", Split},
    {"unstack", Unstack},       {"meshgrid", Meshgrid},   {"select", Select, true},
};

}  // namespace

std::span<const Family> ListFamilies() { return kListsFamilies; }

}  // namespace pir::shapes

// Ops that choose among values, keep them in arrays and stacks, or only pass them on.
#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/moves.h"
#include "semantics/kernels/offsets.h"

namespace pir::semantics::control {
namespace {

// The result is one of the operands after the first.
void Select(Query& op) {
  op.result() = {};
  Sizes shape = op.Shape(1);
  const DataType dtype = op.Dtype(1);
  for (size_t i = 2; i < op.num_operands(); ++i) {
    const Sizes other = op.Shape(i);
    if (op.Dtype(i) != dtype)
      Fail("V311", fmt::format("the operands mix {} and {}", Name(dtype), Name(op.Dtype(i))));
    if (other.size() != shape.size()) return;
    for (size_t j = 0; j < shape.size(); ++j) shape[j] = shape[j] == other[j] ? shape[j] : Size();
  }
  op.result() = {{dtype, shape}};
}

void EachLikeLast(Query& op) {
  for (size_t i = 0; i < op.num_results(); ++i) op.SetLike(i, op.num_operands() - 1);
}

// An array takes any tensor, whatever it declares, so nothing is known of one that is read from it.
void OfArray(Query& op) {
  if (const std::optional<size_t> sizes = op.spec().FindResult("out_index"))
    op.result(*sizes) = {{DataType::kInt32, Sizes(1)}};
  if (op.spec().results[0].kind == ValueKind::kTensor) op.result() = {};
  if (op.Has("i")) op.Indices(op.Operand("i"));
}

constexpr TypeFunction kTypeRules[] = {
    {"select", Select}, {"copies", EachLikeLast}, {"array", OfArray}};

// A legacy variable that no op has set is passed on as nothing.
Datum Given(const Call& op, size_t operand) { return op.Has(operand) ? op.Any(operand) : Datum(); }

void PassOn(Call& op) { op.Set(Given(op, 0)); }

void SelectInput(Call& op) {
  op.Set(Given(op, 1 + Checked(op.Int("mask"), static_cast<int64_t>(op.num_operands()) - 1)));
}

void SelectOutput(Call& op) {
  op.Set(static_cast<size_t>(Checked(op.Int("mask"), static_cast<int64_t>(op.num_results()))),
         Given(op, 1));
}

void Assert(Call& op) {
  if (op.Int("cond") == 0) throw Error("its condition is false");
}

const Tensor& Written(const std::vector<Tensor>& array, int64_t index) {
  const Tensor& item = array[Checked(index, std::ssize(array))];
  if (!item) throw Error(fmt::format("nothing has been written to place {} of the array", index));
  return item;
}

void WriteToArray(Call& op) {
  std::vector<Tensor>& array = op.Items();
  const int64_t index = op.Int("i");
  if (index < 0) ThrowOutOfRange(index, std::ssize(array));
  // The places that it skips count against the limit on memory.
  if (index > std::ssize(array)) op.Allocate(Count({index}) * sizeof(Tensor));
  if (index >= std::ssize(array)) array.resize(index + 1);
  array[index] = op.Input("x");
}

void PopFromArray(Call& op) {
  std::vector<Tensor>& array = op.Items();
  const int64_t index = Wrapped(op.Int("index"), std::ssize(array));
  op.Set(1, Written(array, index));
  array.erase(array.begin() + index);
}

void JoinArray(Call& op) {
  const std::vector<Tensor>& array = op.Items();
  if (array.empty()) throw Error("its array is empty");
  const int64_t axis = op.Int("axis");
  op.Set(op.Flag("use_stack") ? StackAlong(op, array, axis) : JoinAlong(op, array, axis));
  if (!op.IsUsed(1)) return;
  const Array<int64_t> sizes = op.Unfilled<int64_t>({std::ssize(array)});
  for (int64_t i = 0; i < sizes.size(); ++i) sizes[i] = AroundAxis(array[i].shape(), axis)[1];
  op.Set(1, sizes);
}

void SliceArray(Call& op) {
  const std::vector<Tensor>& array = op.Items();
  const auto place = [&](int64_t at) {
    return array.begin() +
           std::clamp<int64_t>(at < 0 ? at + std::ssize(array) : at, 0, std::ssize(array));
  };
  const auto first = place(op.Int("starts"));
  op.Set(std::vector<Tensor>(first, std::max(first, place(op.Int("ends")))));
}

void ArrayLike(Call& op) {
  std::vector<Tensor> array = op.Items();
  for (Tensor& item : array) {
    if (item) item = op.Broadcasted(ScalarOf(item.dtype(), op.Real("val")), item.shape());
  }
  op.Set(std::move(array));
}

// The interpreter makes a stack, its inlet and its outlet one value.
void Push(Call& op) {
  for (size_t i = 1; i < op.num_operands(); ++i) op.Items().push_back(op.Input(i));
}

void Pop(Call& op) {
  std::vector<Tensor>& stack = op.Items();
  if (stack.size() < op.num_results()) throw Error("its stack is empty");
  for (size_t i = op.num_results(); i-- > 0; stack.pop_back()) op.Set(i, stack.back());
}

// The offsets are those of y, or else its elements, or else `target_lod`.
void ResetOffsets(Call& op) {
  const Tensor& x = op.Input();
  if (x.shape().empty()) ThrowWrongRank(x.shape(), 1);
  Lod lod = op.Has("y") ? op.Input("y").lod() : Lod();
  if (lod.empty()) {
    const Dims offsets = op.Ints(op.OneOf({"y", "target_lod"}));
    if (op.Flag("append")) lod = x.lod();
    lod.emplace_back(offsets.begin(), offsets.end());
  }
  Between(lod.back(), x.shape()[0]);
  op.Set(WithLod(x, std::move(lod)));
}

constexpr Kernel kKernels[] = {
    {"lod_reset", ResetOffsets},
    {"fetch assign assign_out assign_array share_data copy_to depend print memcpy memcpy_d2h "
     "memcpy_h2d "
     "memcpy_d2h_multi_io shadow_feed shadow_feed_tensors enable_check_model_nan_inf "
     "disable_check_model_nan_inf",
     PassOn},
    {"builtin.shadow_output builtin.set_parameter", [](Call&) {}},
    {"select_input", SelectInput},
    {"select_output", SelectOutput},
    {"assert", Assert},
    {"create_array cf.stack_create", [](Call& op) { op.Set(std::vector<Tensor>()); }},
    {"create_array_like", ArrayLike},
    {"array_write", WriteToArray},
    {"array_read", [](Call& op) { op.Set(Written(op.Items(), op.Int("i"))); }},
    {"slice_array_dense",
     [](Call& op) {
       op.Set(Written(op.Items(), Wrapped(op.Int("starts"), std::ssize(op.Items()))));
     }},
    {"slice_array", SliceArray},
    {"array_pop", PopFromArray},
    {"array_length lod_array_length",
     [](Call& op) { op.Set(op.New<int64_t>({1}, std::ssize(op.Items()))); }},
    {"array_to_tensor", JoinArray},
    {"cf.tuple_push", Push},
    {"cf.tuple_pop", Pop},
    {"cf.has_elements", [](Call& op) { op.Set(op.New<bool>({1}, !op.Items().empty())); }},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::control

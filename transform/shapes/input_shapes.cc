#include <pirkit/transform/input_shapes.h>

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include "ir/base/strings.h"
#include "semantics/types/propagation.h"
#include "transform/engine/driver.h"
#include "transform/shapes/free_sizes.h"
#include "transform/shapes/tracer.h"

namespace pir {
namespace semantics {
namespace {

bool IsInput(const Operation& op) {
  return (op.naming() == Naming::kData || op.naming() == Naming::kFeed) && op.given_name() &&
         op.num_results() == 1;
}

[[noreturn]] void ThrowNoInput(const Block& top, std::string_view name) {
  constexpr size_t kMaxListed = 12;
  std::string listed;
  size_t count = 0;
  for (const Operation& op : top) {
    if (!IsInput(op) || ++count > kMaxListed) continue;
    listed += (count > 1 ? ", " : "") + Quote(*op.given_name());
  }
  if (count > kMaxListed) listed += fmt::format(" and {} more", count - kMaxListed);
  throw Error(fmt::format("the program has no input {}; {}", Quote(name),
                          count == 0 ? "it has none at all" : "it has " + listed));
}

Type InputType(const Operation& op, const InputShape& input) {
  const Type declared = op.result(0).type();
  const std::string name = Quote(input.name);
  if (!IsTensor(declared)) throw Error(fmt::format("input {} is not a tensor", name));
  for (const int64_t dim : input.dims) {
    if (dim < kDynamic && dim != kAnySize)
      throw Error(fmt::format("input {} cannot have a size of {}", name, dim));
  }
  Sizes shape = SizesOf(input.dims);
  const Sizes own = SizesOf(declared.dims());
  if (Conflict(shape, own)) {
    throw Error(
        fmt::format("input {} has the shape {}, so it cannot be {}", name, Str(own), Str(shape)),
        op.location());
  }
  Size count = 1;
  for (size_t i = 0; i < shape.size(); ++i) {
    shape[i] = shape[i].Or(own[i]);
    count = count * shape[i].Or(1);
  }
  if (!count.known()) throw Error(fmt::format("input {} would have too many elements", name));
  return WithShape(op.context(), declared, shape);
}

InputTypes FindInputs(const Block& top, std::span<const InputShape> inputs) {
  InputTypes types;
  for (const InputShape& input : inputs) {
    const size_t before = types.size();
    for (const Operation* op : top.OpsNamed(input.name)) {
      if (IsInput(*op) && !types.emplace(op, InputType(*op, input)).second) {
        throw Error(fmt::format("input {} is given two shapes", Quote(input.name)));
      }
    }
    if (types.size() == before) ThrowNoInput(top, input.name);
  }
  return types;
}

// Some legacy programs contradict themselves whatever the inputs are. That is not the shapes'
// fault.
void RequireNoNewFailure(const Program& program, const SpecTable& specs, const Propagation& after) {
  if (after.failures.empty()) return;
  const Propagation before = Propagate(program, specs, {});
  absl::flat_hash_set<const Operation*> old;
  for (const auto& failure : before.failures) old.insert(failure.first);
  for (const auto& [op, contradiction] : after.failures) {
    if (old.contains(op)) continue;
    throw Error(
        std::vector<Diagnostic>{{.message = fmt::format("the input shapes do not suit {}: {}",
                                                        op->name(), contradiction.message),
                                 .location = op->location(),
                                 .rule = std::string(contradiction.rule)}});
  }
}

// Empty unless a size is to be freed that is not dynamic already.
std::vector<transform::shapes::FreedInput> FindFreed(const Block& top, const InputTypes& types,
                                                     std::span<const InputShape> shapes) {
  absl::flat_hash_map<std::string_view, std::span<const int64_t>> given;
  for (const InputShape& shape : shapes) given[shape.name] = shape.dims;
  std::vector<transform::shapes::FreedInput> inputs;
  bool frees = false;
  for (const Operation& op : top) {
    if (!IsInput(op) || !IsTensor(op.result(0).type())) continue;
    const Type type = types.contains(&op) ? types.at(&op) : op.result(0).type();
    const std::span<const int64_t> wanted = given[*op.given_name()];
    auto& input = inputs.emplace_back();
    input = {&op, {type.dims().begin(), type.dims().end()}, {}};
    for (size_t i = 0; i < input.dims.size(); ++i) {
      input.is_freed.push_back(i < wanted.size() && wanted[i] == kAnySize && input.dims[i] >= 0);
      frees |= input.is_freed[i];
      if (input.is_freed[i] && input.dims[i] == 0) {
        throw Error(fmt::format("input {} is empty, so nothing shows what follows from its sizes",
                                Quote(*op.given_name())));
      }
    }
  }
  if (!frees) inputs.clear();
  return inputs;
}

void Retype(Program& program, const SpecTable& specs, const InputTypes& inputs,
            const Propagation& propagation) {
  const auto retype = [&](transform::Rewriter& e) {
    const Operation& op = e.op();
    for (const Value result : op.results()) result.set_type(propagation.facts.type(result));
    for (size_t i = 0; i < op.num_regions(); ++i) {
      for (const Value arg : op.region(i).block().args()) arg.set_type(propagation.facts.type(arg));
    }
    if (!inputs.contains(&op)) return;
    if (op.naming() == Naming::kData)
      e.op().set_attribute("shape", Attribute::IntArray(op.context(), e.ResultType().dims()));
    e.Edited();
  };
  transform::Log log;
  transform::Driver(program, {program.release(), program.release(), specs}, log)
      .Apply({transform::Editing("input-shapes", {}, retype)});
}

}  // namespace
}  // namespace semantics

transform::Mending transform::SetAndFreeInputShapes(Program& program,
                                                    std::span<const InputShape> given,
                                                    const SpecTable& specs) {
  semantics::InputTypes inputs = semantics::FindInputs(*program.block(), given);
  semantics::Propagation propagation = semantics::Propagate(program, specs, inputs);
  semantics::RequireNoNewFailure(program, specs, propagation);
  Mending mending;
  if (const auto freed = semantics::FindFreed(*program.block(), inputs, given); !freed.empty()) {
    mending = shapes::MakeMends(program, *shapes::FindMends(program, specs, freed));
    for (const shapes::FreedInput& input : freed) {
      semantics::Sizes sizes = semantics::SizesOf(input.dims);
      for (size_t i = 0; i < sizes.size(); ++i)
        sizes[i] = input.is_freed[i] ? semantics::Size() : sizes[i];
      if (inputs.contains(input.op))
        inputs[input.op] = semantics::WithShape(program.context(), inputs[input.op], sizes);
    }
    propagation = semantics::Propagate(program, specs, inputs);
  }
  semantics::Retype(program, specs, inputs, propagation);
  return mending;
}

void SetInputShapes(Program& program, std::span<const InputShape> shapes, const SpecTable& specs) {
  transform::SetAndFreeInputShapes(program, shapes, specs);
}

}  // namespace pir

// Values, ops and blocks. Where Paddle's Python classes have the same method, it has their name.
#include <algorithm>
#include <functional>
#include <map>

#include <fmt/format.h>
#include <nanobind/stl/map.h>
#include <pirkit/ir/builder.h>

#include "python/bindings/handles.h"

namespace pir::python {
namespace {

using namespace nb::literals;
using MaybeValue = std::optional<ValueRef>;
using MaybeType = std::optional<TypeRef>;
using Attributes = std::map<std::string, nb::object>;

Context& ContextOf(const Owner& owner) { return owner->model.program.context(); }

Type Import(const Owner& owner, const MaybeType& type) {
  return type ? type->type.CopyTo(ContextOf(owner)) : Type();
}

int Height(const Operation& op) {
  int height = 0;
  for (size_t i = 0; i < op.num_regions(); ++i) {
    height = std::max(height, 1);
    for (const Operation& inner : op.region(i).block())
      height = std::max(height, 1 + Height(inner));
  }
  return height;
}

// Readers enforce the same limit, so that all code may recurse over regions.
void CheckNesting(const Block* block, int height) {
  for (; block->parent_op() != nullptr && height > 0; block = block->parent_op()->parent())
    ++height;
  if (height > kMaxNesting) {
    throw Error(fmt::format("regions are nested deeper than the limit of {}", kMaxNesting));
  }
}

void Move(const OpRef& op, Block& block, Operation* before) {
  CheckNesting(&block, Height(*op.get()));
  op.get()->MoveTo(block, before);
}

OpRef CreateOp(const BlockRef& self, const std::string& name,
               const std::vector<MaybeValue>& operands, const std::vector<MaybeType>& result_types,
               const std::optional<Attributes>& attrs, size_t num_blocks,
               const std::optional<OpRef>& before) {
  CheckNesting(self.get(), num_blocks > 0 ? 1 : 0);
  Context& context = ContextOf(self.owner);
  std::vector<NamedAttribute> entries;
  for (const auto& [key, value] : attrs.value_or(Attributes())) {
    entries.push_back({Symbol::Get(context, key), ToAttribute(*self.owner, name, key, value)});
  }
  std::vector<Value> values;
  for (const MaybeValue& operand : operands) values.push_back(Unwrap(operand));
  std::vector<Type> types;
  for (const MaybeType& type : result_types) types.push_back(Import(self.owner, type));
  Builder builder(*self.get(), before ? before->get() : nullptr);
  return {self.owner,
          builder.Create(name, values, types, AttributeSet::Get(context, entries), num_blocks)};
}

template <typename T>
nb::class_<Ref<T>> DeclareRef(nb::module_& module, const char* name, const char* doc) {
  return nb::class_<Ref<T>>(module, name, doc)
      .def(
          "__eq__", [](const Ref<T>& self, const Ref<T>& other) { return self.item == other.item; },
          nb::is_operator(), nb::sig("def __eq__(self, other: object, /) -> bool"))
      .def("__hash__", [](const Ref<T>& self) { return std::hash<T>()(self.item); })
      .def_prop_ro(
          "erased", [](const Ref<T>& self) { return IsErased(self.item); },
          "Whether it has been erased. Any other use then raises Error.");
}

void DefineValue(nb::class_<ValueRef>& value) {
  value
      .def(
          "type",
          [](const ValueRef& self) {
            const Type type = self.get().type();
            return type ? MaybeType({self.owner, type}) : std::nullopt;
          },
          "None for a result that the op does not produce.")
      .def(
          "set_type",
          [](const ValueRef& self, const MaybeType& type) {
            self.get().set_type(Import(self.owner, type));
          },
          "type"_a.none())
      .def(
          "get_defining_op",
          [](const ValueRef& self) { return self.Maybe(self.get().defining_op()); },
          "None for an argument.")
      .def(
          "index", [](const ValueRef& self) { return self.get().index(); },
          "Which result or positional argument this is.")
      .def_prop_ro("block",
                   [](const ValueRef& self) { return BlockRef{self.owner, self.get().block()}; })
      .def(
          "all_used_ops",
          [](const ValueRef& self) {
            std::vector<OpRef> users;
            for (const Use& use : self.get().uses()) users.push_back({self.owner, use.owner()});
            return users;
          },
          "The op of each use, newest first.")
      .def("use_empty", [](const ValueRef& self) { return self.get().use_empty(); })
      .def(
          "replace_all_uses_with",
          [](const ValueRef& self, const MaybeValue& other) {
            self.get().ReplaceAllUsesWith(Unwrap(other));
          },
          "value"_a.none())
      .def("__repr__", [](const ValueRef& self) {
        if (self.item.erased()) return std::string("Value(erased)");
        return ParamMap::Show(self.item, self.owner->model.program.release());
      });
}

void DefineOperation(nb::class_<OpRef>& op) {
  op.def("name", [](const OpRef& self) { return self.get()->name(); })
      .def_prop_ro(
          "location", [](const OpRef& self) { return self.get()->location().ToString(); },
          "Where in its source the op is, as diagnostics say it.")
      .def(
          "operands_source",
          [](const OpRef& self) {
            std::vector<MaybeValue> values;
            for (const Value value : self.get()->operands()) values.push_back(self.Maybe(value));
            return values;
          },
          "The values that the op reads. An absent one is None.")
      .def(
          "operand_source",
          [](const OpRef& self, size_t index) { return self.Maybe(self.get()->operand(index)); },
          "index"_a)
      .def(
          "set_operand",
          [](const OpRef& self, size_t index, const MaybeValue& value) {
            self.get()->set_operand(index, Unwrap(value));
          },
          "index"_a, "value"_a.none())
      .def("results", [](const OpRef& self) { return self.All(self.get()->results()); })
      .def(
          "result",
          [](const OpRef& self, size_t index) {
            return ValueRef{self.owner, self.get()->result(index)};
          },
          "index"_a)
      .def(
          "attrs",
          [](const OpRef& self) {
            nb::dict attributes;
            for (const auto& [name, value] : self.get()->attributes()) {
              attributes[nb::cast(name.str())] = ToPython(self.owner, value);
            }
            return attributes;
          },
          nb::sig("def attrs(self) -> dict[str, typing.Any]"), "A copy of the attributes.")
      .def(
          "set_attr",
          [](const OpRef& self, const std::string& name, const nb::object& value,
             const std::optional<std::string>& kind) {
            Operation& target = *self.get();
            target.set_attribute(name, value.is_none()
                                           ? Attribute()
                                           : ToAttribute(*self.owner, target.name(), name, value,
                                                         target.attribute(name), kind));
          },
          "name"_a, "value"_a.none(), "kind"_a = nb::none(),
          "None removes the attribute. `kind`, such as 'i64' or 'f32[]', overrides the op's spec.")
      .def(
          "blocks",
          [](const OpRef& self) {
            std::vector<BlockRef> blocks;
            for (size_t i = 0; i < self.get()->num_regions(); ++i) {
              blocks.push_back({self.owner, &self.item->region(i).block()});
            }
            return blocks;
          },
          "The block of each region.")
      .def("get_parent_block",
           [](const OpRef& self) { return BlockRef{self.owner, self.get()->parent()}; })
      .def(
          "move_before",
          [](const OpRef& self, const OpRef& other) {
            Move(self, *other.get()->parent(), other.item);
          },
          "op"_a)
      .def(
          "move_to_block_end",
          [](const OpRef& self, const BlockRef& block) { Move(self, *block.get(), nullptr); },
          "block"_a)
      .def(
          "erase", [](const OpRef& self) { self.get()->Erase(); },
          "Removes the op for good. Raises Error if a result is still used.")
      .def("__repr__", [](const OpRef& self) {
        return fmt::format("Operation({}{})", self.item->name(),
                           self.item->erased() ? ", erased" : "");
      });
}

void DefineBlock(nb::class_<BlockRef>& block) {
  block
      .def_prop_ro(
          "ops",
          [](const BlockRef& self) {
            std::vector<OpRef> ops;
            for (Operation& op : *self.get()) ops.push_back({self.owner, &op});
            return ops;
          },
          "A list of the ops as they are now.")
      .def(
          "walk",
          [](const BlockRef& self) {
            std::vector<OpRef> ops;
            self.get()->Walk([&](Operation& op) { ops.push_back({self.owner, &op}); });
            return ops;
          },
          "A list of the ops at any depth, each ahead of those inside it.")
      .def_prop_ro("parent_op",
                   [](const BlockRef& self) { return self.Maybe(self.get()->parent_op()); })
      .def("args", [](const BlockRef& self) { return self.All(self.get()->args()); })
      .def("kwargs",
           [](const BlockRef& self) {
             std::map<std::string, ValueRef> values;
             for (const Value value : self.get()->kwargs()) {
               values.emplace(*value.keyword(), ValueRef{self.owner, value});
             }
             return values;
           })
      .def(
          "add_arg",
          [](const BlockRef& self, const TypeRef& type) {
            return ValueRef{self.owner, self.get()->AddArg(Import(self.owner, type))};
          },
          "type"_a)
      .def(
          "add_kwarg",
          [](const BlockRef& self, const std::string& keyword, const TypeRef& type) {
            return ValueRef{self.owner, self.get()->AddKwarg(keyword, Import(self.owner, type))};
          },
          "keyword"_a, "type"_a)
      .def(
          "erase_arg",
          [](const BlockRef& self, const ValueRef& value) { self.get()->EraseArg(value.get()); },
          "value"_a, "Erases an unused argument of either kind.")
      .def(
          "create_op", &CreateOp, "name"_a, "operands"_a = nb::tuple(),
          "result_types"_a = nb::tuple(), "attrs"_a = nb::none(), nb::kw_only(), "num_blocks"_a = 0,
          "before"_a = nb::none(),
          "Adds an op ahead of `before`, or at the end. Only `verify` checks it against its spec.");
}

}  // namespace

void BindGraph(nb::module_& module) {
  auto value = DeclareRef<Value>(module, "Value", "An op's result or a block's argument.");
  auto op = DeclareRef<Operation*>(module, "Operation", "A node of a program.");
  auto block = DeclareRef<Block*>(module, "Block", "A list of ops, with its arguments.");
  DefineValue(value);
  DefineOperation(op);
  DefineBlock(block);
}

}  // namespace pir::python

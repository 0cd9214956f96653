// What Python objects hold. Each shares ownership of its program, so none can dangle.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>
#include <pirkit/model/model.h>

#include "python/bindings/casters.h"

namespace pir::python {

namespace nb = nanobind;

/// A program with its weights, its parameter map and the definitions that it was read with.
struct Document {
  Model model;
  Definitions definitions;
};
using Owner = std::shared_ptr<Document>;

struct ProgramRef {
  Owner owner;
  Program& get() const { return owner->model.program; }
};

inline bool IsErased(Value value) { return value.erased(); }
inline bool IsErased(const Operation* op) { return op->erased(); }
inline bool IsErased(const Block* block) {
  return block->parent_op() != nullptr && block->parent_op()->erased();
}

template <typename T>
struct Ref {
  Owner owner;
  T item;

  /// The item, for any use but comparing it.
  T get() const {
    if (IsErased(item)) throw Error("this part of the program has been erased");
    return item;
  }
  /// Another part of the same program, or None for null.
  template <typename U>
  std::optional<Ref<U>> Maybe(U other) const {
    return other ? std::optional<Ref<U>>({owner, other}) : std::nullopt;
  }
  template <typename Values>
  std::vector<Ref<Value>> All(const Values& values) const {
    std::vector<Ref<Value>> refs;
    for (const Value value : values) refs.push_back({owner, value});
    return refs;
  }
};
using ValueRef = Ref<Value>;
using OpRef = Ref<Operation*>;
using BlockRef = Ref<Block*>;

/// None is the null value.
inline Value Unwrap(const std::optional<ValueRef>& value) { return value ? value->get() : Value(); }

/// A type may be of any program, or of one made only to hold it. It is copied where it is used.
struct TypeRef {
  Owner owner;
  Type type;
};

Owner NewDocument(Program program, Definitions definitions = {});
/// Throws ValueError unless `name` is as `--target` spells it.
Release ReleaseNamed(const std::string& name);
/// A class of `pirkit._records`.
inline nb::object Record(const char* name) {
  return nb::module_::import_("pirkit._records").attr(name);
}
/// A list of `pirkit.Diagnostic`.
nb::list ToPython(std::span<const Diagnostic> diagnostics);

nb::object ToPython(const Owner& owner, Attribute attribute);
/// The attribute `name` of the op `op_name`. Its kind is `kind` if that is given, else what the
/// op's spec says, else that of `current`, else the one that suits the Python value.
Attribute ToAttribute(const Document& document, std::string_view op_name, std::string_view name,
                      nb::handle value, Attribute current = {},
                      const std::optional<std::string>& kind = {});

void BindTypes(nb::module_& module);
void BindGraph(nb::module_& module);
void BindProgram(nb::module_& module);
void BindReports(nb::module_& module);
void BindRunning(nb::module_& module);
void BindNameAnalysis(nb::module_& module);

}  // namespace pir::python

// One rule, read backwards.
#include <algorithm>
#include <cmath>
#include <string>

#include <absl/container/inlined_vector.h>
#include <fmt/format.h>

#include "transform/engine/constants.h"
#include "translate/backward/attributes.h"
#include "translate/backward/exporter.h"

namespace pir::backward {
namespace {

using legacy::AttrValue;
using Kind = legacy::AttrKind;
using Ids = std::vector<VarId>;

// A legacy op that holds a tensor's elements has an attribute for each dtype.
struct TypedValues {
  std::string_view name;
  DataType dtype;
  Kind kind;
};
constexpr TypedValues kTypedValues[] = {{"bool_values", DataType::kBool, Kind::kInts},
                                        {"int32_values", DataType::kInt32, Kind::kInts},
                                        {"int64_values", DataType::kInt64, Kind::kLongs},
                                        {"fp32_values", DataType::kFloat32, Kind::kFloats},
                                        {"fp64_values", DataType::kFloat64, Kind::kDoubles}};

class Step {
 public:
  Step(Exporter& exporter, const Operation& op, const Plan& plan)
      : exporter_(exporter),
        variables_(exporter.variables()),
        context_(op.context()),
        op_(op),
        plan_(plan),
        spec_(*plan.spec),
        rule_(*plan.rule),
        made_(exporter.MakeOp(Keep(rule_.type), {}, {})) {}

  legacy::Op Run(std::vector<std::pair<legacy::Name, legacy::Name>>& copies) && {
    CheckCount(spec_.operands, op_.num_operands(), "operands");
    CheckCount(spec_.results, op_.num_results(), "results");
    for (size_t i = 0; i < spec_.operands.size(); ++i)
      About(spec_.operands[i].name, [&] { WriteOperand(i); });
    for (const AttributeSpec& attribute : spec_.attributes)
      About(attribute.name, [&] { WriteAttribute(attribute); });
    for (const Binding& added : rule_.adds) About(added.field, [&] { Add(added); });
    for (size_t i = 0; i < spec_.results.size(); ++i) WriteResult(i, copies);
    for (const Binding& output : rule_.outputs) FillOutput(output);
    ListEmptySlots();
    if (rule_.handler == Handler::kXShapeGrad) PassShapeOfInput();
    return std::move(made_);
  }

 private:
  template <typename Work>
  static void About(std::string_view field, const Work& work) {
    try {
      work();
    } catch (const Error& error) {
      throw Error(fmt::format("'{}': {}", field, error.diagnostics()[0].message));
    }
  }

  static void CheckCount(std::span<const ValueSpec> specs, size_t count, std::string_view what) {
    const bool is_open = !specs.empty() && specs.back().variadic;
    if (is_open ? count + 1 < specs.size() : count != specs.size())
      throw Error(fmt::format("it has {} {}, but its spec has {}", count, what, specs.size()));
  }

  std::string_view Keep(std::string_view text) { return exporter_.out().Intern(text).str(); }
  void Set(std::string_view name, const AttrValue& value) {
    exporter_.out().SetAttr(made_, name, value);
  }

  // The variables at a position of the spec, which for a variadic one are all the rest.
  Ids OperandIds(size_t index) {
    if (!spec_.operands[index].variadic) return variables_.Of(op_.operand(index));
    return variables_.Of(std::span<const Value>(op_.operands()).subspan(index));
  }
  Ids ResultIds(size_t index) {
    if (!spec_.results[index].variadic) return variables_.Of(op_.result(index));
    return variables_.Of(std::span<const Value>(op_.results()).subspan(index));
  }

  void WriteOperand(size_t index) {
    const Plan::Operand& operand = plan_.operands[index];
    const Ids ids = OperandIds(index);
    if (operand.is_mutable) {
      if (op_.operand(index).type()) WriteMutable(spec_.operands[index], operand, ids);
    } else if (!operand.slot.empty() && !ids.empty()) {
      made_.SetInput(Keep(operand.slot), Tensors(ids, operand.dtype));
    }
  }

  // Paddle's own exports list every input slot, and `paddle.jit.load` looks some up by name.
  void ListEmptySlots() {
    for (const Binding& blank : rule_.blanks) {
      if (made_.FindAttr(blank.field) == nullptr) made_.SetInput(Keep(blank.field), {});
    }
    for (size_t i = 0; i < plan_.operands.size(); ++i) {
      const Plan::Operand& operand = plan_.operands[i];
      if (Lookup(rule_.needs, spec_.operands[i].name)) continue;
      for (const std::string_view slot :
           {std::string_view(operand.slot), operand.list_slot, operand.tensor_slot}) {
        if (!slot.empty() && made_.Input(slot).empty()) made_.SetInput(Keep(slot), {});
      }
    }
  }

  // A constant integer is made anew where a cast would be needed, or where readers would cast it.
  Names Tensors(const Ids& ids, std::optional<DataType> dtype, bool clamps = false) {
    Names names;
    for (const VarId id : ids) {
      const Type type = variables_[id].type;
      const bool needs_cast = dtype && (!type || type.dtype() != dtype);
      const std::optional<int64_t> known = needs_cast || clamps ? KnownInteger(id) : std::nullopt;
      if (known && (std::in_range<int32_t>(*known) ? needs_cast : clamps)) {
        names.push_back(exporter_.Integer(std::clamp<int64_t>(*known, INT32_MIN, INT32_MAX),
                                          dtype.value_or(type.dtype())));
      } else if (known && dtype == DataType::kInt32 && needs_cast) {
        throw Error(fmt::format("{} does not fit i32", *known));
      } else {
        const legacy::Name name = exporter_.NameOf(id);
        names.push_back(needs_cast ? exporter_.Cast(name, type, *dtype) : name);
      }
    }
    return names;
  }

  std::optional<int64_t> KnownInteger(VarId id) {
    const Attribute known = Folded({id});
    if (!known || known.as_array().size() != 1 || !known.as_array()[0].is_integer()) return {};
    return known.as_array()[0].as_int();
  }

  // The elements of all the variables, or null unless each is a constant.
  Attribute Folded(const Ids& ids) {
    std::vector<Attribute> items;
    for (const VarId id : ids) {
      const Operation* const constant = variables_.ConstantIn(id);
      const Attribute elements = constant != nullptr ? ElementsOf(*constant) : Attribute();
      if (!elements || ids.size() == 1) return elements;
      items.insert(items.end(), elements.as_array().begin(), elements.as_array().end());
    }
    return Attribute::Array(context_, items);
  }

  // Whether an attribute gives the op what the constant would. A tensor keeps every digit.
  bool Fits(std::string_view field, Attribute value, Kind kind) const {
    if (Lookup(rule_.clamps, field)) return true;
    if (kind != Kind::kFloat) return true;
    if (!value.is_real()) return false;
    const double real = value.as_double();
    return static_cast<float>(real) == real || std::isnan(real);
  }

  void WriteMutable(const ValueSpec& spec, const Plan::Operand& operand, const Ids& ids) {
    const bool is_ints = spec.kind == ValueKind::kInts;
    const bool has_attribute = !Lookup(rule_.omits, spec.name);
    const AttrType type = is_ints ? AttrType::kIntArray : AttrType::kScalar;
    const Kind kind = KindOf(rule_, spec.name, type, {});
    Attribute value = has_attribute ? Folded(ids) : Attribute();
    if (value && !is_ints) value = value.as_array().size() == 1 ? value.as_array()[0] : Attribute();
    if (value && Fits(spec.name, value, kind)) return WriteField(spec.name, value, kind);

    const std::string_view spellings = rule_.Attributes(spec.name);
    const std::string_view attribute = spellings.substr(0, spellings.find('|'));
    if (operand.list_slot.empty() && operand.tensor_slot.empty()) {
      const bool is_vector = ids.size() > 1;
      AttrValue names{is_vector ? Kind::kVars : Kind::kVar};
      for (const legacy::Name name : Tensors(ids, operand.dtype)) names.texts.push_back(name.str());
      if (names.texts.empty()) throw Error("it holds no tensor");
      return Set(attribute, names);
    }
    const size_t listed = WriteTensors(operand, ids, Lookup(rule_.clamps, spec.name).has_value());
    if (!has_attribute) return;
    // Readers want the attribute all the same. Paddle puts -1 for each item of a list.
    if (Lookup(rule_.blanks, attribute)) return Set(attribute, AttrValue::Ints({}, kind));
    if (is_ints) {
      std::vector<int64_t> items(listed, -1);
      for (size_t i = 0; i < listed && listed == ids.size(); ++i) {
        const Attribute item = Attribute::Int64(context_, KnownInteger(ids[i]).value_or(-1));
        items[i] = Clamp(context_, item, kind).as_int();
      }
      return Set(attribute, AttrValue::Ints(items, kind));
    }
    Set(attribute,
        Convert(context_, ParseLiteral(context_, type, spec.fallback.value_or("0")), kind));
  }

  // Gives the length of the list, or 0 if one tensor holds all the items.
  size_t WriteTensors(const Plan::Operand& operand, const Ids& ids, bool clamps) {
    if (ids.empty()) throw Error("it holds no tensor");
    const Type first = variables_[ids[0]].type;
    const bool is_list = ids.size() > 1 || HasOneElement(first);
    if (is_list && !operand.list_slot.empty()) {
      made_.SetInput(Keep(operand.list_slot), Tensors(ids, operand.dtype, clamps));
      return ids.size();
    }
    if (operand.tensor_slot.empty()) {
      const Names items = Unstack(Tensors(ids, operand.dtype)[0], first, operand.dtype);
      made_.SetInput(Keep(operand.list_slot), items);
      return items.size();
    }
    const DataType dtype = operand.dtype.value_or(DataType::kInt64);
    made_.SetInput(Keep(operand.tensor_slot), ids.size() > 1
                                                  ? Names{Join(Tensors(ids, dtype), dtype)}
                                                  : Tensors(ids, operand.dtype));
    return 0;
  }

  Names Unstack(legacy::Name whole, Type type, std::optional<DataType> dtype) {
    constexpr int64_t kMaxItems = 4096;
    if (!type || type.dims().size() != 1 || type.dims()[0] < 1 || type.dims()[0] > kMaxItems)
      throw Error("the legacy op takes a list, so the tensor's length must be known");
    Names items;
    for (int64_t i = 0; i < type.dims()[0]; ++i)
      items.push_back(exporter_.Scratch(dtype.value_or(type.dtype()), std::vector<int64_t>{1}));
    exporter_.Emit("split", {{"X", {whole}}}, {{"Out", items}},
                   {{"axis", AttrValue::Int(0)},
                    {"num", AttrValue::Int(static_cast<int32_t>(items.size()))},
                    {"sections", AttrValue::Ints({})}});
    return items;
  }

  // Gives the result, and the XShape that legacy readers want with it.
  std::pair<legacy::Name, legacy::Name> Flatten(legacy::Name name, DataType dtype, Dims dims) {
    const legacy::Name flat = exporter_.Scratch(dtype, std::vector<int64_t>{kDynamic});
    const legacy::Name xshape = XShape(dtype, dims);
    exporter_.Emit("reshape2", {{"X", {name}}}, {{"Out", {flat}}, {"XShape", {xshape}}},
                   {{"shape", AttrValue::Ints({-1})}});
    return {flat, xshape};
  }

  legacy::Name Join(Names items, DataType dtype) {
    // Items of rank 0 and of rank 1 may be mixed.
    for (legacy::Name& item : items) item = Flatten(item, dtype, {}).first;
    const legacy::Name whole = exporter_.Scratch(dtype, std::vector<int64_t>{std::ssize(items)});
    exporter_.Emit("concat", {{"X", items}}, {{"Out", {whole}}}, {{"axis", AttrValue::Int(0)}});
    return whole;
  }

  void WriteAttribute(const AttributeSpec& attribute) {
    const Attribute value = AttributeOf(op_, attribute);
    if (value) given_.emplace_back(attribute.name, value);
    // A legacy op runs where the executor does, unless the rule gives its place a kind.
    const bool is_place = attribute.type == AttrType::kPlace;
    if (Lookup(rule_.omits, attribute.name) || Lookup(rule_.constants, attribute.name) ||
        (is_place && !Lookup(rule_.kinds, attribute.name)) || (!value && attribute.optional))
      return;
    if (!value) throw Error("it is missing");
    WriteField(attribute.name, value, KindOf(rule_, attribute.name, attribute.type, value));
  }

  // Of several legacy names it writes the first, and the one for the result's dtype.
  void WriteField(std::string_view field, Attribute value, Kind kind) {
    given_.emplace_back(field, value);
    if (Lookup(rule_.clamps, field)) value = Clamp(context_, value, kind);
    const std::vector<std::string_view> names = Split(rule_.Attributes(field), "|");
    bool is_written = false;
    for (const std::string_view name : names) {
      const auto* const typed = std::ranges::find(kTypedValues, name, &TypedValues::name);
      if (typed == std::end(kTypedValues)) {
        if (name != names[0]) continue;
        Set(name, Convert(context_, value, kind));
      } else {
        if (typed->dtype != TypeOfResult().dtype()) {
          // Lite reads the list of every dtype.
          if (names[0] == kTypedValues[0].name) Set(name, AttrValue{typed->kind});
          continue;
        }
        // The placeholder that `to_static` gives a loop's unset variable fits no integer.
        const Attribute held =
            typed->kind == Kind::kFloats ? value : AsElements(context_, value, typed->dtype);
        Set(name, Convert(context_, Clamp(context_, held, typed->kind), typed->kind));
      }
      is_written = true;
    }
    if (!is_written) {
      throw Error(fmt::format("the legacy op {} cannot hold {}", rule_.type,
                              pir::Name(TypeOfResult().dtype())));
    }
  }

  Type TypeOfResult() const {
    if (!op_.result(0).type()) throw Error("its result has no type");
    return op_.result(0).type();
  }

  void Add(const Binding& added) {
    const auto kinds = LegacyKindNames();
    const auto is_empty_list = [&](std::string_view kind) {
      return added.value == std::string(kind) + "[]";
    };
    if (const auto kind = std::ranges::find_if(kinds, is_empty_list); kind != kinds.end())
      return Set(added.field, AttrValue{static_cast<Kind>(kind - kinds.begin())});
    const std::optional<Derivation> derivation = Derivation::Parse(added.value);
    const Attribute value = derivation
                                ? Derive(*derivation)
                                : ParseLiteral(context_, TypeOfAdded(added.value), added.value);
    if (value) Set(added.field, Convert(context_, value));
  }

  // Null if the op lacks the field, as a gradient may that inherits its rule.
  Attribute Derive(const Derivation& derivation) const {
    const auto entry = std::ranges::find(given_, derivation.field, [](auto& e) { return e.first; });
    const Attribute given = entry != given_.end() ? entry->second : Attribute();
    Type type;
    if (const auto operand = spec_.FindOperand(derivation.field))
      type = op_.operand(*operand).type();
    if (const auto result = spec_.FindResult(derivation.field)) type = op_.result(*result).type();
    using enum Derivation::Function;
    switch (derivation.function) {
      case kDtype: return type ? Attribute::Of(context_, type.dtype()) : Attribute();
      case kDims: return type ? Attribute::IntArray(context_, type.dims()) : Attribute();
      case kEmpty:
        return Attribute::Bool(
            context_,
            given && transform::Coerce(context_, given, AttrType::kI64s).as_array().empty());
      case kOnes: {
        if (!given) return {};
        const size_t count = transform::Coerce(context_, given, AttrType::kI64s).as_array().size();
        return Attribute::IntArray(context_, std::vector<int64_t>(count, 1));
      }
      case kText: return Attribute::String(context_, given ? NumberText(given) : "");
      case kOnCpu:
        return Attribute::Bool(context_, given && given.as_place().device == Device::kCPU);
    }
    return {};
  }

  // Such a kernel needs its extra outputs: without its mask, dropout drops nothing.
  bool IsTraining() const {
    const auto is = [&](std::string_view name, bool value) {
      return op_.attribute(name) == Attribute::Bool(context_, value);
    };
    return (is("is_test", false) || is("trainable_statistics", true)) &&
           !is("use_global_stats", true);
  }

  void WriteResult(size_t index, std::vector<std::pair<legacy::Name, legacy::Name>>& copies) {
    const Plan::Result& result = plan_.results[index];
    const std::string_view field = spec_.results[index].name;
    const Ids ids = ResultIds(index);
    if (ids.empty() || Lookup(rule_.omits, field) || Lookup(rule_.needs, field)) return;
    if (Lookup(rule_.extras, field) && op_.result(index).use_empty() && !IsTraining()) return;
    Names names = exporter_.NamesOf(ids);
    // A legacy kernel sizes its output before it reads, so an input may not change type under it.
    if (result.updates && !plan_.operands[*result.updates].slot.empty()) {
      const Type type = op_.result(index).type();
      const Type before = op_.operand(*result.updates).type();
      if (type.is(TypeKind::kTensor) && before && !Lookup(rule_.outputs, result.slot) &&
          (type.dtype() != before.dtype() || !std::ranges::equal(type.dims(), before.dims()))) {
        copies.emplace_back(exporter_.Scratch(type), names[0]);
        names[0] = copies.back().first;
      }
    }
    made_.SetOutput(Keep(result.slot), names);
  }

  legacy::Name XShape(DataType dtype, Dims dims) {
    std::vector<int64_t> with_zero = {0};
    with_zero.insert(with_zero.end(), dims.begin(), dims.end());
    return exporter_.Scratch(dtype, with_zero);
  }

  // An output that PIR has dropped, or that this op leaves out.
  void FillOutput(const Binding& output) {
    if (!made_.Output(output.field).empty()) return;
    const Type main = op_.num_operands() != 0 ? op_.operand(0).type() : Type();
    const DataType dtype = main.is_shaped() ? main.dtype() : DataType::kFloat32;
    Names names;
    if (const auto operand = spec_.FindOperand(output.value)) {
      names = exporter_.NamesOf(OperandIds(*operand));
    } else if (output.field == "XShape") {
      names = {XShape(dtype, main ? main.dims() : Dims())};
    } else {
      names = {exporter_.Scratch(dtype, std::vector<int64_t>{kDynamic})};
    }
    made_.SetOutput(Keep(output.field), names);
  }

  // PIR's gradient takes the forward op's input, and the legacy one only its XShape.
  void PassShapeOfInput() {
    const Type type = op_.operand(0).type();
    if (!type.is(TypeKind::kTensor)) throw Error("its first operand is no dense tensor");
    made_.SetInput("XShape", {Flatten(made_.OnlyInput("X"), type.dtype(), type.dims()).second});
    std::erase_if(made_.inputs, [](const legacy::Slot& slot) { return slot.name == "X"; });
  }

  Exporter& exporter_;
  Variables& variables_;
  Context& context_;
  const Operation& op_;
  const Plan& plan_;
  const OpSpec& spec_;
  const Rule& rule_;
  legacy::Op made_;
  // The attributes and the constant operands, by their names in PIR.
  absl::InlinedVector<std::pair<std::string_view, Attribute>, 16> given_;
};

}  // namespace

legacy::Op ApplyRule(Exporter& exporter, const Operation& op, const Plan& plan,
                     std::vector<std::pair<legacy::Name, legacy::Name>>& copies) {
  return Step(exporter, op, plan).Run(copies);
}

}  // namespace pir::backward

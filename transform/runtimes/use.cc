#include "transform/runtimes/use.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "ir/base/strings.h"
#include "ir/core/ports.h"
#include "ir/core/structure.h"
#include "transform/engine/constants.h"

namespace pir::transform {
namespace {

using Suspicion = Fact::Suspicion;

// The last field stands for all further values of a variadic op.
const ValueSpec* FieldAt(std::span<const ValueSpec> fields, size_t index) {
  return fields.empty() ? nullptr : &fields[std::min(index, fields.size() - 1)];
}

bool IsAttributeUse(const ProgramSpecs& specs, const Operation& op, size_t operand) {
  const OpSpec* const spec = specs.Of(op);
  const ValueSpec* const field = spec != nullptr ? FieldAt(spec->operands, operand) : nullptr;
  return field != nullptr && field->is_mutable_attribute();
}

std::optional<std::vector<double>> NumbersOfAttribute(Attribute attribute) {
  if (attribute.is(AttrKind::kIntArray))
    return std::vector<double>(attribute.as_int_array().begin(), attribute.as_int_array().end());
  std::vector<double> numbers;
  for (const Attribute item :
       attribute.is(AttrKind::kArray) ? attribute.as_array() : std::span(&attribute, 1)) {
    if (!item.is_real()) return std::nullopt;
    numbers.push_back(item.as_double());
  }
  return numbers;
}

class FactList {
 public:
  void Add(std::string_view subject, std::string_view value, Suspicion suspicion) {
    facts_.push_back({fmt::format("{}={}", subject, value), suspicion});
  }
  void Add(std::string_view subject, std::string_view value, bool is_rare = true) {
    Add(subject, value, is_rare ? Suspicion::kRare : Suspicion::kOrdinary);
  }

  // `prefix` is empty, or a field's name and a dot.
  void AddType(const std::string& prefix, Type type) {
    for (const Type item : type ? type.elements() : std::span<const Type>()) AddType(prefix, item);
    if (!type.is(TypeKind::kTensor) || type.dtype() == DataType::kUndefined) return;
    const std::span<const int64_t> dims = type.dims();
    const Suspicion rare = prefix.empty() ? Suspicion::kRareType : Suspicion::kRare;
    Add(prefix + "dtype", Name(type.dtype()),
        type.dtype() == DataType::kFloat32 ? Suspicion::kOrdinary : rare);
    Add(prefix + "rank", std::to_string(dims.size()),
        dims.empty() || dims.size() > 4 ? rare : Suspicion::kOrdinary);
    for (size_t axis = 0; axis < dims.size() && !prefix.empty(); ++axis) {
      if (dims[axis] == kDynamic) Add(prefix + "size", "open");
      if (dims[axis] == kDynamic && axis > 0) Add(prefix + "size", "open-inner");
      if (dims[axis] == 0) Add(prefix + "size", "zero");
    }
  }

  void AddNumbers(std::string_view field, const std::vector<double>& numbers) {
    if (numbers.empty()) Add(field, "empty");
    if (numbers.size() > 1) Add(field, "several", false);
    for (const double number : numbers) {
      if (number != numbers[0]) Add(field, "unequal");
      if (number < 0) Add(field, "negative");
      if (std::abs(number) >= std::numeric_limits<int32_t>::max()) Add(field, "huge");
      if (number >= 0) Add(field, number == 0 ? "zero" : number == 1 ? "one" : "positive", false);
    }
  }

  void AddAttribute(const Operation& op, const AttributeSpec& field) {
    const Attribute usual =
        field.fallback ? ParseLiteral(op.context(), field.type, *field.fallback) : Attribute();
    const Attribute value = op.attribute(field.name) ? op.attribute(field.name) : usual;
    if (!value || field.is_hint) return;
    const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (value.is(AttrKind::kBool)) {
      Add(field.name, value.as_bool() ? "true" : "false", usual ? value != usual : value.as_bool());
    } else if (value.is(AttrKind::kDataType)) {
      Add(field.name, Name(value.as_dtype()), value.as_dtype() != DataType::kFloat32);
    } else if (value.is(AttrKind::kString)) {
      if (!value.as_string().empty() && std::ranges::all_of(value.as_string(), is_letter))
        Add(field.name, value.as_string(), value != usual);
    } else if (const auto numbers = NumbersOfAttribute(value)) {
      AddNumbers(field.name, *numbers);
      if (usual && numbers != NumbersOfAttribute(usual)) Add(field.name, "changed");
    }
  }

  void AddOperand(const ProgramSpecs& specs, const ValueSpec& field, Value value) {
    if (field.optional) Add(field.name, value.type() ? "given" : "absent", !!value.type());
    if (!value.type()) return;
    const std::optional<std::vector<double>> numbers = NumbersIn(specs, value);
    if (numbers) AddNumbers(field.name, *numbers);
    if (numbers && field.is_mutable_attribute()) return Add(field.name, "constant", false);
    AddType(fmt::format("{}.", field.name), value.type());
    if (field.is_mutable_attribute())
      return Add(field.name, value.type().is(TypeKind::kVector) ? "list" : "computed");
    const Operation* const maker = value.defining_op();
    const bool is_stored = maker != nullptr && IsStored(*maker);
    Add(field.name, numbers ? "constant" : is_stored ? "weight" : "computed", false);
    if (maker != nullptr)
      Add(fmt::format("{}.from", field.name), OpUse(*maker, specs).name(), Suspicion::kNeighbour);
  }

  std::vector<Fact> Sorted() && {
    std::ranges::stable_sort(facts_, {}, &Fact::text);
    const auto repeated = std::ranges::unique(facts_, {}, &Fact::text);
    facts_.erase(repeated.begin(), repeated.end());
    return std::move(facts_);
  }

 private:
  std::vector<Fact> facts_;
};

// An op's further results, such as XShape or a mask, matter only if they are read.
bool IsResultOfNote(const Operation& op, size_t index) {
  return index == 0 || !op.result(index).use_empty();
}

FactList TypesOf(const Operation& op, const ProgramSpecs& specs) {
  FactList facts;
  for (size_t i = 0; i < op.num_operands(); ++i) {
    if (!IsAttributeUse(specs, op, i)) facts.AddType("", op.operand(i).type());
  }
  for (size_t i = 0; i < op.num_results(); ++i) {
    if (IsResultOfNote(op, i)) facts.AddType("", op.result(i).type());
  }
  return facts;
}

}  // namespace

bool OpUse::IsVisible() const {
  using namespace structure;
  const std::string_view full = op_.name();
  if (full == kCombine || full == kSplit || full == kSlice || full == kYield ||
      op_.naming() == Naming::kShadowOutput || specs_.Has(op_, Effect::kHint))
    return false;
  // A parameter that is not stored, such as an rnn's dropout state, holds no tensor.
  if (op_.naming() == Naming::kParameter) return IsStored(op_);
  if (op_.num_results() != 1 || op_.num_operands() != 0 || !NumbersIn(specs_, op_.result(0)))
    return true;
  const auto uses = op_.result(0).uses();
  return !std::all_of(uses.begin(), uses.end(), [&](const Use& use) {
    return IsAttributeUse(specs_, *use.owner(), use.index());
  });
}

std::string_view OpUse::name() const {
  constexpr std::string_view kDialect = "pd_op.";
  std::string_view name = op_.name() == structure::kFeed ? structure::kData : op_.name();
  if (!name.starts_with(kDialect)) return name;
  name.remove_prefix(kDialect.size());
  if (name.ends_with('_')) name.remove_suffix(1);
  return name;
}

std::vector<Fact> OpUse::TypeFacts() const { return TypesOf(op_, specs_).Sorted(); }

std::vector<Fact> OpUse::Facts() const {
  FactList facts = TypesOf(op_, specs_);
  const OpSpec* const spec = specs_.Of(op_);
  if (spec == nullptr) return std::move(facts).Sorted();
  for (size_t i = 0; i < op_.num_operands() && !spec->operands.empty(); ++i)
    facts.AddOperand(specs_, *FieldAt(spec->operands, i), op_.operand(i));
  for (size_t i = 0; i < op_.num_results() && !spec->results.empty(); ++i) {
    if (!IsResultOfNote(op_, i)) continue;
    const std::string_view field = FieldAt(spec->results, i)->name;
    if (i > 0) facts.Add(field, "used");
    facts.AddType(fmt::format("{}.", field), op_.result(i).type());
  }
  // The attributes of a port are only its name, its column and its type.
  for (size_t i = 0; i < spec->attributes.size() && op_.naming() == Naming::kNone; ++i)
    facts.AddAttribute(op_, spec->attributes[i]);
  if (specs_.WritesAny(op_)) facts.Add("form", "in-place");
  for (const Form& form : AllForms()) {
    if (form.ops.find(name()) != std::string_view::npos &&
        std::ranges::count(Split(form.ops, " "), name()) != 0 && form.holds(*this))
      facts.Add("form", form.name, Suspicion::kForm);
  }
  return std::move(facts).Sorted();
}

Value OpUse::Operand(std::string_view name) const {
  const OpSpec* const spec = specs_.Of(op_);
  const std::optional<size_t> index = spec != nullptr ? spec->FindOperand(name) : std::nullopt;
  return index && *index < op_.num_operands() ? op_.operand(*index) : Value();
}

std::optional<std::vector<double>> OpUse::Numbers(std::string_view name) const {
  if (const Value operand = Operand(name)) return NumbersIn(specs_, operand);
  return NumbersOfAttribute(op_.attribute(name));
}

bool OpUse::Flag(std::string_view name) const {
  const Attribute flag = op_.attribute(name);
  return flag.is_integer() && flag.as_int() != 0;
}

std::string_view OpUse::Text(std::string_view name) const {
  const Attribute text = op_.attribute(name);
  return text.is(AttrKind::kString) ? text.as_string() : std::string_view();
}

const Forms& AllForms() {
  static const Forms all = [] {
    Forms forms;
    for (const Forms& group : {ArithmeticForms(), LayerForms(), LayoutForms(), StructureForms()})
      forms.insert(forms.end(), group.begin(), group.end());
    return forms;
  }();
  return all;
}

}  // namespace pir::transform

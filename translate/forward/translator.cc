#include "translate/forward/translator.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/base/strings.h"
#include "translate/forward/handlers.h"
#include "translate/forward/step.h"

namespace pir::forward {
namespace {

using legacy::VarKind;

// Opaque for the kinds that hold no data.
TypeKind TypeKindOf(VarKind kind) {
  switch (kind) {
    case VarKind::kTensor: return TypeKind::kTensor;
    case VarKind::kSelectedRows: return TypeKind::kSelectedRows;
    case VarKind::kTensorArray: return TypeKind::kTensorArray;
    case VarKind::kSparseCoo: return TypeKind::kSparseCoo;
    case VarKind::kSparseCsr: return TypeKind::kSparseCsr;
    default: return TypeKind::kOpaque;
  }
}

// For the kinds that PIR has no type for.
std::string_view OpaqueTypeName(VarKind kind) {
  switch (kind) {
    case VarKind::kStepScopes: return "legacy.step_scopes";
    case VarKind::kRankTable: return "legacy.rank_table";
    case VarKind::kReader: return "legacy.reader";
    case VarKind::kString:
    case VarKind::kStrings: return "legacy.strings";
    case VarKind::kVocabulary: return "legacy.vocabulary";
    default: return "legacy.raw";
  }
}

void Dispatch(Step& step, Handler handler) {
  switch (handler) {
    case Handler::kNone: step.Create(); break;
    case Handler::kBroadcast: TranslateBroadcast(step); break;
    case Handler::kBroadcastGrad: TranslateBroadcastGrad(step); break;
    case Handler::kData: TranslateData(step); break;
    case Handler::kFeed: TranslateFeed(step); break;
    case Handler::kFetch: TranslateFetch(step); break;
    case Handler::kFull: TranslateFull(step); break;
    case Handler::kFullWithTensor: TranslateFullWithTensor(step); break;
    case Handler::kIf: TranslateIf(step); break;
    case Handler::kIfGrad: TranslateIfGrad(step); break;
    case Handler::kLookupTable: TranslateLookupTable(step); break;
    case Handler::kMatmul: TranslateMatmul(step); break;
    case Handler::kMul: TranslateMul(step); break;
    case Handler::kMulGrad: TranslateMulGrad(step); break;
    case Handler::kRandint: TranslateRandint(step); break;
    case Handler::kRange: TranslateRange(step); break;
    case Handler::kRnn: TranslateRnn(step); break;
    case Handler::kSelectInput: TranslateSelectInput(step); break;
    case Handler::kSelectOutput: TranslateSelectOutput(step); break;
    case Handler::kShadowOutput: TranslateShadowOutput(step); break;
    case Handler::kWhile: TranslateWhile(step); break;
    case Handler::kXShapeGrad: TranslateXShapeGrad(step); break;
  }
}

}  // namespace

bool HoldsData(VarKind kind) { return TypeKindOf(kind) != TypeKind::kOpaque; }

Translator::Translator(const legacy::Program& source, const TranslateOptions& options,
                       Program& program)
    : source_(source),
      options_(options),
      program_(program),
      scope_(source.name_count()),
      emitter_(program.context(), options.definitions.specs(), options.target),
      flags_(program.context()),
      builder_(*program.block()),
      empty_(source.FindName(legacy::kEmptyName)),
      claimed_blocks_(source.blocks.size()),
      last_reader_(source.name_count()),
      parameter_op_(OpName::Get(program.context(), "builtin.parameter")),
      parameter_name_(Symbol::Get(program.context(), "parameter_name")) {}

std::span<Plan> Translator::PlansFor(std::string_view type) {
  const auto [entry, is_new] = plans_.try_emplace(type);
  if (!is_new) return entry->second;
  const SpecTable& specs = options_.definitions.specs();
  for (const Rule& rule : options_.definitions.rules().Find(type)) {
    if (rule.direction == Direction::kExport || !rule.releases.contains(options_.target)) continue;
    if (const OpSpec* const spec = specs.Find(rule.op, options_.target)) {
      entry->second.emplace_back(context(), options_, rule, *spec);
    }
  }
  return entry->second;
}

void Translator::TranslateOps() {
  for (const legacy::Op& op : source_.blocks[block_].ops) {
    SetLocation(op.location);
    try {
      TranslateOp(op);
    } catch (const Error& error) {
      Diagnostic fault = error.diagnostics()[0];
      // An op of a sub-block has placed its own error.
      if (fault.location.kind() != Location::Kind::kUnknown && fault.location != op.location) throw;
      throw Error(fmt::format("{}: {}", Quote(op.type), fault.message), op.location);
    }
  }
}

void Translator::TranslateOp(const legacy::Op& op) {
  const std::span<Plan> plans = PlansFor(op.type);
  for (Plan& plan : plans) {
    const auto holds = [&](const Condition& condition) { return Holds(condition, op); };
    if (!std::all_of(plan.rule->when.begin(), plan.rule->when.end(), holds)) continue;
    Step step(*this, op, plan);
    Dispatch(step, plan.rule->handler);
    return;
  }
  if (!options_.keep_unknown)
    throw Error("no rule fits this form of the op; --keep-unknown carries it through");
  CarryThrough(*this, op);
}

bool Translator::Holds(const Condition& condition, const legacy::Op& op) const {
  const std::string_view name = condition.names;
  switch (condition.kind) {
    case Condition::Kind::kInput: {
      const std::vector<std::string_view> slots = Split(name, "|");
      return std::any_of(slots.begin(), slots.end(),
                         [&](std::string_view slot) { return !op.Input(slot).empty(); });
    }
    case Condition::Kind::kAttribute: return op.GetInt(name, 0) > 0;
    case Condition::Kind::kArray: {
      const auto args = op.Input(name).empty() ? op.Output(name) : op.Input(name);
      return !args.empty() && Var(args[0]).kind == VarKind::kTensorArray;
    }
    case Condition::Kind::kDefined: return scope_.Has(op.OnlyOutput(name));
  }
  return false;
}

size_t Translator::ClaimSubBlock(const legacy::Op& op) {
  if (op.FindAttr("sub_block") == nullptr) throw Error("the attribute 'sub_block' is missing");
  const int64_t index = op.GetInt("sub_block", 0);
  if (index < 0 || index >= static_cast<int64_t>(claimed_blocks_.size())) {
    throw Error(fmt::format("its sub-block is block {}, but the last is block {}", index,
                            claimed_blocks_.size() - 1));
  }
  if (index == 0 || claimed_blocks_[index]) {
    throw Error(
        fmt::format("its sub-block, block {}, holds this op or belongs to another: blocks must not "
                    "form a cycle or be shared",
                    index));
  }
  claimed_blocks_[index] = true;
  return static_cast<size_t>(index);
}

Translator::Position Translator::Enter(size_t index, Block& block) {
  if (++depth_ > kMaxNesting)
    throw Error(fmt::format("blocks nest deeper than the limit of {}", kMaxNesting));
  scope_.Enter();
  Builder inner(block);
  inner.set_location(location_);
  return {std::exchange(block_, index), std::exchange(builder_, inner), location_};
}

void Translator::Leave(const Position& outer) {
  --depth_;
  scope_.Leave();
  block_ = outer.block;
  builder_ = outer.builder;
  location_ = outer.location;
}

const legacy::Var& Translator::Var(legacy::Name name) const {
  const legacy::Var* const var = FindVar(name);
  if (var == nullptr) throw Error("the variable " + Quote(name.str()) + " is not declared");
  return *var;
}

Type Translator::TypeOf(const legacy::Var& var) {
  const legacy::Var* const last = std::exchange(last_typed_, &var);
  if (last == nullptr || last->kind != var.kind || last->dtype != var.dtype ||
      !std::ranges::equal(last->dims, var.dims, std::equal_to<>()))
    last_type_ = NewType(var);
  return last_type_;
}

Type Translator::NewType(const legacy::Var& var) const {
  const TypeKind kind = TypeKindOf(var.kind);
  if (kind == TypeKind::kOpaque) return Type::Opaque(context(), OpaqueTypeName(var.kind));
  // A declaration without a dtype has the code 0, which is bool's.
  const DataType dtype = var.dtype == DataType::kUndefined ? DataType::kBool : var.dtype;
  if (kind == TypeKind::kTensorArray) return emitter_.ArrayOf(dtype);
  return Type::Shaped(context(), {.kind = kind, .dtype = dtype, .dims = var.dims});
}

Value Translator::ReadData(legacy::Name name) {
  if (name == empty_) throw Error("a variable that it needs is left out, as " + Quote(name.str()));
  const Value value = Read(name);
  CheckIsData(name, value.type());
  return value;
}

void Translator::CheckIsData(legacy::Name name, Type type) const {
  if (!type.is(TypeKind::kOpaque)) return;
  const VarKind kind = Var(name).kind;
  if (kind == VarKind::kString || kind == VarKind::kStrings || kind == VarKind::kVocabulary ||
      kind == VarKind::kRaw)
    return;
  throw Error(fmt::format("the variable {} holds no tensor: its kind is {}", Quote(name.str()),
                          static_cast<int>(kind)));
}

Value Translator::Read(legacy::Name name) {
  if (name == empty_) return {};
  if (!scope_.Has(name)) EnsureDefined(name);
  const Definition definition = scope_.Find(name);
  if (definition.element < 0) return definition.value;
  const Value element = builder_.Slice(definition.value, static_cast<size_t>(definition.element));
  scope_.Define(name, {element});
  return element;
}

void Translator::EnsureDefined(legacy::Name name) {
  if (scope_.Has(name) || name == empty_) return;
  const legacy::Var& var = Var(name);
  const Type type = TypeOf(var);
  const bool is_local = source_.blocks[0].Find(name) != &var;
  if (is_local && opaque_block != nullptr) {
    const Value known = opaque_block->kwarg(name.str());
    scope_.Define(name, {known ? known : opaque_block->AddKwarg(name.str(), type)});
    return;
  }
  if (is_local && var.kind == VarKind::kTensorArray) {
    scope_.Define(name, {emitter_.CreateArray(builder_, type.dtype())});
    return;
  }

  Block& top = *program_.block();
  Builder front(top, top.first());
  front.set_location(location_);
  if (!HoldsData(var.kind)) {
    scope_.DefineInTop(name, {top.AddKwarg(name.str(), type)});
  } else if (var.persistable) {
    DefineParameter(var, front);
  } else if (var.kind == VarKind::kTensorArray) {
    scope_.DefineInTop(name, {emitter_.CreateArray(front, type.dtype())});
  } else {
    scope_.DefineInTop(name, {emitter_.Data(front, name.str(), type.dtype(), type.dims())});
  }
}

void Translator::DefineParameter(const legacy::Var& var, Builder& where) {
  const auto [persistable, stop_gradient] = flags_.Of(var);
  const NamedAttribute entries[] = {
      {parameter_name_, Attribute::String(context(), var.name.str())}, persistable, stop_gradient};
  // Each has attributes of its own, so it gets its flags at once and leaves no unused set behind.
  const size_t count = source_.blocks[0].Find(var.name) == &var ? std::size(entries) : 1;
  const Type type[] = {TypeOf(var)};
  const AttributeSet attributes = AttributeSet::Get(context(), std::span(entries, count));
  scope_.DefineInTop(var.name, {where.Create(parameter_op_, {}, type, attributes)->result(0)});
}

void Translator::MarkInputs(const legacy::Op& op) {
  for (const legacy::Slot& slot : op.inputs) {
    for (const legacy::Name name : slot.args) last_reader_[name.id()] = &op;
  }
}

bool Translator::WritesOwnInput(const legacy::Op& op) {
  MarkInputs(op);
  for (const legacy::Slot& slot : op.outputs) {
    for (const legacy::Name name : slot.args) {
      if (IsMarkedInput(op, name)) return true;
    }
  }
  return false;
}

}  // namespace pir::forward

#include <algorithm>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include "translate/forward/handlers.h"

namespace pir::forward {
namespace {

using legacy::Name;
using Names = std::vector<Name>;

// The variables of a slot that a region can yield.
Names DataVariables(const Translator& translator, std::span<const Name> slot) {
  Names names;
  for (const Name name : slot) {
    if (!translator.IsEmpty(name) && HoldsData(translator.Var(name).kind)) names.push_back(name);
  }
  return names;
}

std::vector<Value> ReadAll(Translator& translator, std::span<const Name> names) {
  std::vector<Value> values;
  for (const Name name : names) values.push_back(translator.ReadData(name));
  return values;
}

void DefineAll(Translator& translator, std::span<const Name> names, const Operation& op) {
  for (size_t i = 0; i < names.size(); ++i) translator.scope().Define(names[i], {op.result(i)});
}

// A value of the right dtype for a variable that a branch must yield, but has no value for.
Value Placeholder(Translator& translator, Type type) {
  Block& block = translator.builder().block();
  Builder front(block, block.first());
  front.set_location(block.parent_op()->location());
  if (type.is(TypeKind::kTensorArray)) return translator.emit().CreateArray(front, type.dtype());
  std::vector<int64_t> dims;
  for (const int64_t size : type.dims()) dims.push_back(size < 0 ? 1 : size);
  return translator.emit().Zeros(front, type.dtype(), dims);
}

// Ends a branch. It gives the types that it yields.
std::vector<Type> Yield(Translator& translator, const Names& names,
                        const std::vector<Type>& types) {
  std::vector<Value> values;
  std::vector<Type> yielded;
  for (size_t i = 0; i < names.size(); ++i) {
    if (!translator.scope().Has(names[i]))
      translator.scope().Define(names[i], {Placeholder(translator, types[i])});
    yielded.push_back(values.emplace_back(translator.Read(names[i])).type());
  }
  translator.builder().Create("cf.yield", values, {});
  return yielded;
}

// Inside a gradient branch, a gradient goes by the name it had before it was made unique.
Name InnerName(const Translator& translator, Name outer) {
  const Name inner =
      translator.source().FindName(outer.str().substr(0, outer.str().find("@RENAME@block")));
  return inner ? inner : outer;
}

BranchStack* StackOf(Translator& translator, const legacy::Op* forward) {
  const auto found = translator.branch_stacks.find(forward);
  return found == translator.branch_stacks.end() || found->second.names.empty() ? nullptr
                                                                                : &found->second;
}

// A legacy branch has no alternative. The one made up for it yields what the variables held before.
template <typename Body>
void MakeIf(const Step& step, const Names& outputs, const Names& yielded, const Body& body) {
  Translator& translator = step.translator();
  const size_t index = translator.ClaimSubBlock(step.op());
  std::vector<Type> types;
  for (const Name name : outputs) types.push_back(translator.TypeOf(name));
  const Value condition[] = {translator.ReadData(step.op().OnlyInput("Cond"))};
  const AttributeSet attributes = AttributeSet::Get(
      step.context(), {{"fake_false_branch", Attribute::Bool(step.context(), true)}});
  const Operation* const made = step.builder().Create("pd_op.if", condition, types, attributes, 2);
  translator.InBlock(index, made->region(0).block(), [&] {
    body();
    types = Yield(translator, yielded, types);
  });
  translator.InBlock(index, made->region(1).block(), [&] { Yield(translator, yielded, types); });
  DefineAll(translator, outputs, *made);
}

// Ahead of the outermost op being translated, where a gradient branch can see it too.
Builder InTopBlock(const Step& step) {
  Builder builder = step.builder();
  while (Operation* const holder = builder.block().parent_op()) builder = Builder::Before(*holder);
  return builder;
}

void EnsureAllDefined(const Step& step, std::string_view slot) {
  for (const Name name : DataVariables(step.translator(), step.op().Input(slot)))
    step.translator().EnsureDefined(name);
}

const legacy::Block* SubBlock(const legacy::Program& program, const legacy::Op& op) {
  const legacy::Attr* const attr = op.FindAttr("sub_block");
  if (attr == nullptr || attr->kind != legacy::AttrKind::kBlock) return nullptr;
  const int64_t index = op.GetInt("sub_block", -1);
  return index > 0 && index < std::ssize(program.blocks) ? &program.blocks[index] : nullptr;
}

// What `backward` reads before writing and `forward` writes, once for each read.
Names SharedVariables(const legacy::Block& forward, const legacy::Block& backward) {
  absl::flat_hash_set<uint32_t> available;
  for (const legacy::Op& op : forward.ops) {
    for (const legacy::Slot& slot : op.outputs) {
      for (const Name name : slot.args) available.insert(name.id());
    }
  }
  Names shared;
  for (const legacy::Op& op : backward.ops) {
    for (const legacy::Slot& slot : op.inputs) {
      for (const Name name : slot.args) {
        if (available.contains(name.id())) shared.push_back(name);
      }
    }
    for (const legacy::Slot& slot : op.outputs) {
      for (const Name name : slot.args) available.erase(name.id());
    }
  }
  return shared;
}

}  // namespace

void FindBranchStacks(Translator& translator) {
  const legacy::Program& program = translator.source();
  struct Branch {
    const legacy::Op* op = nullptr;
    const legacy::Block* block = nullptr;
  };
  absl::flat_hash_map<uint32_t, Branch> branches;
  // Ops that share a block are refused later. Until then, each block is read only once.
  absl::flat_hash_set<const legacy::Block*> seen;
  const auto claim = [&](const legacy::Op& op) {
    const legacy::Block* const block = SubBlock(program, op);
    return seen.insert(block).second ? block : nullptr;
  };
  for (const legacy::Block& block : program.blocks) {
    for (const legacy::Op& op : block.ops) {
      if (op.type == "conditional_block" && !op.Output("Scope").empty()) {
        branches[op.Output("Scope")[0].id()] = {&op, claim(op)};
      } else if (op.type == "conditional_block_grad" && !op.Input("Scope").empty()) {
        Branch& branch = branches[op.Input("Scope")[0].id()];
        translator.forward_branches[&op] = branch.op;
        const legacy::Block* const forward = std::exchange(branch.block, nullptr);
        const legacy::Block* const backward = claim(op);
        if (forward != nullptr && backward != nullptr)
          translator.branch_stacks[branch.op].names = SharedVariables(*forward, *backward);
      }
    }
  }
}

void TranslateIf(Step& step) {
  Translator& translator = step.translator();
  Context& context = step.context();
  EnsureAllDefined(step, "Input");
  BranchStack* const stack = StackOf(translator, &step.op());
  Value inlet;
  if (stack != nullptr) {
    const Operation* const created = InTopBlock(step).Create(
        "cf.stack_create", {},
        {Type::Unit(context, TypeKind::kStack), Type::Unit(context, TypeKind::kInlet),
         Type::Unit(context, TypeKind::kOutlet)});
    inlet = created->result(1);
    stack->outlet = created->result(2);
  }
  const Names outputs = DataVariables(translator, step.op().Output("Out"));
  MakeIf(step, outputs, outputs, [&] {
    translator.TranslateOps();
    if (stack == nullptr) return;
    // Some outputs, such as XShape, have no value in PIR.
    std::erase_if(stack->names, [&](Name name) { return !translator.scope().Has(name); });
    std::vector<Value> values = ReadAll(translator, stack->names);
    stack->types.clear();
    for (const Value value : values) stack->types.push_back(value.type());
    values.insert(values.begin(), inlet);
    step.builder().Create("cf.tuple_push", values, {});
  });
}

void TranslateIfGrad(Step& step) {
  Translator& translator = step.translator();
  for (const std::string_view slot : {"Input", "Out", "Out@GRAD"}) EnsureAllDefined(step, slot);
  const Names outputs = DataVariables(translator, step.op().Output("Input@GRAD"));
  Names yielded;
  for (const Name name : outputs) yielded.push_back(InnerName(translator, name));
  const BranchStack* const stack = StackOf(translator, translator.forward_branches[&step.op()]);
  MakeIf(step, outputs, yielded, [&] {
    if (stack != nullptr && stack->outlet) {
      DefineAll(translator, stack->names,
                *step.builder().Create("cf.tuple_pop", std::span(&stack->outlet, 1), stack->types));
    }
    translator.TranslateOps();
  });
}

void TranslateWhile(Step& step) {
  Translator& translator = step.translator();
  const size_t index = translator.ClaimSubBlock(step.op());
  const Name condition = step.op().OnlyInput("Condition");
  Names carried = DataVariables(translator, step.op().Output("Out"));
  std::erase(carried, condition);
  Names names = carried;
  names.insert(names.begin(), condition);

  const std::vector<Value> operands = ReadAll(translator, names);
  std::vector<Type> types;
  for (size_t i = 1; i < operands.size(); ++i) types.push_back(operands[i].type());
  const Operation* const made = step.builder().Create("pd_op.while", operands, types, {}, 1);
  Block& body = made->region(0).block();
  translator.InBlock(index, body, [&] {
    for (size_t i = 0; i < carried.size(); ++i)
      translator.scope().Define(carried[i], {body.AddArg(types[i])});
    translator.TranslateOps();
    step.builder().Create("cf.yield", ReadAll(translator, names), {});
  });
  DefineAll(translator, carried, *made);
}

void TranslateSelectInput(Step& step) {
  Translator& translator = step.translator();
  const auto names = step.op().Input("X");
  if (names.size() < 2)
    throw Error(fmt::format("the input 'X' needs two variables, but has {}", names.size()));
  const Value mask = translator.ReadData(step.op().OnlyInput("Mask"));
  std::vector<Value> operands = ReadAll(translator, names);
  Type type = operands[0].type();
  if (const Type other = operands[1].type(); other != type && type.is(TypeKind::kTensor)) {
    // The sizes that both agree on.
    std::vector<int64_t> dims(std::min(type.dims().size(), other.dims().size()));
    for (size_t i = 0; i < dims.size(); ++i)
      dims[i] = type.dims()[i] == other.dims()[i] ? type.dims()[i] : kDynamic;
    // `cond` makes up a value, of any dtype, for a variable that only the other branch sets.
    for (size_t i = 0; i < 2 && type.dtype() != other.dtype(); ++i) {
      const Operation* const maker = operands[i].defining_op();
      if (!names[i].str().starts_with("undefined_var_") || maker == nullptr ||
          maker->name() != "pd_op.assign_value")
        continue;
      operands[i].set_type(i == 0 ? other : type);
      break;
    }
    // Paddle neither translates nor loads any other mix.
    if (other.is(TypeKind::kTensor) && operands[0].type().dtype() != operands[1].type().dtype()) {
      if (translator.options().keep_unknown) return CarryThrough(translator, step.op());
      throw Error(
          fmt::format("it chooses between {} and {}, but a PIR value has one dtype; --keep-unknown "
                      "carries it through",
                      pir::Name(type.dtype()), pir::Name(other.dtype())));
    }
    type = Type::Tensor(step.context(), type.dtype(), dims);
  }
  operands.insert(operands.begin(), mask);
  step.Redefine("Out",
                step.builder().Create(step.spec().name, operands, std::span(&type, 1))->result(0));
}

void TranslateSelectOutput(Step& step) {
  Translator& translator = step.translator();
  const Value operands[] = {translator.ReadData(step.op().OnlyInput("Mask")),
                            translator.ReadData(step.op().OnlyInput("X"))};
  const auto outputs = step.op().Output("Out");
  const std::vector<Type> types(outputs.size(), operands[1].type());
  DefineAll(translator, outputs, *step.builder().Create(step.spec().name, operands, types));
}

}  // namespace pir::forward

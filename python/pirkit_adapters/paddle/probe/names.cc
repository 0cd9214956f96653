// Paddle's own name analysis behind C functions, compiled against an installed wheel. Programs,
// blocks, ops and values travel as pointers. Nothing here uses pirkit.
#include <ctime>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "paddle/fluid/pir/dialect/kernel/ir/kernel_dialect.h"
#include "paddle/pir/include/core/block_argument.h"
#include "paddle/pir/include/core/builtin_attribute.h"
#include "paddle/pir/include/core/builtin_type.h"
#include "paddle/pir/include/core/ir_context.h"
#include "paddle/pir/include/core/ir_mapping.h"
#include "paddle/pir/include/core/program.h"
#include "paddle/pir/include/dialect/control_flow/ir/cf_dialect.h"

// The wheel exports these, but does not ship their header.
namespace pir::utils::name_analysis {
using Values = std::unordered_map<std::string, Value>;
std::optional<std::string> GetValueInputName(Value), TryGetValueFirstName(Value);
std::vector<std::string> GetValueOutputNames(Value), GetValueAllNames(Value);
std::string GetValueFirstName(Value);
bool HasOnlyOneValueName(Value);
Value GetParameterValueByName(const Program&, const std::string&);
Value GetOutputValueByName(const Program&, const std::string&);
Value GetValueByNameInPhiKernelProgram(const Program&, const std::string&);
Values GetAllParameterValues(const Program&), GetAllNamedValues(const Program&);
void SetValueName(Value, std::string);
std::map<std::string, std::string> RenameValue(Value, const std::string&, Block*);
}  // namespace pir::utils::name_analysis

namespace {

namespace na = pir::utils::name_analysis;
using pir::Block;
using pir::Operation;
using pir::Program;
using pir::Value;
using Handle = pir::detail::ValueImpl*;

// Receives a result, one name or value or both at a time.
using Sink = void (*)(const char* name, const void* handle);

struct Call {
  Program* program;
  Value value;
  std::string name;
  Block* block;
};

void Emit(Sink sink, const std::string& name) { sink(name.c_str(), nullptr); }
void Emit(Sink sink, Value value) { sink(nullptr, value.impl()); }
void Emit(Sink sink, bool truth) { sink(truth ? "true" : "false", nullptr); }
void Emit(Sink sink, const std::optional<std::string>& name) {
  if (name) Emit(sink, *name);
}
template <typename Key, typename Item>
void Emit(Sink sink, const std::pair<Key, Item>& entry) {
  Emit(sink, entry.first);
  Emit(sink, entry.second);
}
template <typename Range, typename = typename Range::allocator_type>
void Emit(Sink sink, const Range& items) {
  for (const auto& item : items) Emit(sink, item);
}

// Hands `use` a function object that makes the call so named.
template <typename Use>
void Select(const std::string& function, const Use& use) {
#define PROBE(Name, ...) \
  if (function == #Name) use([](const Call& c) { return na::Name(__VA_ARGS__); })
  PROBE(GetValueInputName, c.value);
  PROBE(GetValueOutputNames, c.value);
  PROBE(GetValueAllNames, c.value);
  PROBE(TryGetValueFirstName, c.value);
  PROBE(GetValueFirstName, c.value);
  PROBE(HasOnlyOneValueName, c.value);
  PROBE(GetParameterValueByName, *c.program, c.name);
  PROBE(GetOutputValueByName, *c.program, c.name);
  PROBE(GetValueByNameInPhiKernelProgram, *c.program, c.name);
  PROBE(GetAllParameterValues, *c.program);
  PROBE(GetAllNamedValues, *c.program);
  PROBE(RenameValue, c.value, c.name, c.block);
#undef PROBE
  if (function == "SetValueName")
    use([](const Call& c) { return na::SetValueName(c.value, c.name), true; });
}

pir::IrContext* Context() { return pir::IrContext::Instance(); }
pir::Type AnyType() { return pir::Float32Type::get(Context()); }

}  // namespace

extern "C" {

// Returns false if Paddle throws.
bool call(const char* function, Program* program, Handle value, const char* name, Block* block,
          Sink sink) try {
  Select(function, [&](const auto& run) { Emit(sink, run({program, value, name, block})); });
  return true;
} catch (const std::exception&) {
  return false;
}

// The processor seconds that `count` calls take. They take turns with the two names.
double time_calls(const char* function, Program* program, Handle value, const char* name,
                  const char* other_name, size_t count) {
  const Call calls[] = {{program, value, name, program->block()},
                        {program, value, other_name, program->block()}};
  const std::clock_t start = std::clock();
  Select(function, [&](const auto& run) {
    for (size_t i = 0; i < count; ++i) run(calls[i % 2]);
  });
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

// Programs are never freed: Paddle aborts over the uses that an edited one may be left with.
Program* new_program() {
  Context()->GetOrRegisterDialect<paddle::dialect::KernelDialect>();
  Context()->GetOrRegisterDialect<pir::ControlFlowDialect>();
  return new Program(Context());
}
Program* clone_program(Program* program) {
  pir::IrMapping mapping;
  return (new std::shared_ptr<Program>(program->Clone(mapping)))->get();
}
Block* top_block(Program* program) { return program->block(); }

// Null if Paddle has no such op. Its results all have one type, which name analysis never reads.
Operation* append_op(Block* block, const char* name, const Handle* operands, size_t num_operands,
                     size_t num_results, size_t num_regions) {
  const pir::OpInfo info = Context()->GetRegisteredOpInfo(name);
  if (!info) return nullptr;
  Operation* const op =
      Operation::Create({operands, operands + num_operands}, {},
                        std::vector(num_results, AnyType()), info, num_regions, {},
                        /*verify=*/false);
  for (size_t i = 0; i < num_regions; ++i) op->region(i).emplace_back();
  block->push_back(op);
  return op;
}
void set_string(Operation* op, const char* key, const char* text) {
  op->set_attribute(key, pir::StrAttribute::get(Context(), text));
}
void set_tensor_name(Operation* op, const char* key, const char* text) {
  op->set_attribute(key, pir::TensorNameAttribute::get(Context(), text));
}
void set_other(Operation* op, const char* key) {
  op->set_attribute(key, pir::Int32Attribute::get(Context(), 0));
}

void list_ops(Block* block, Sink sink) {
  for (Operation& op : *block) sink(nullptr, &op);
}
void list_args(Block* block, Sink sink) { Emit(sink, block->args()); }
void list_kwargs(Block* block, Sink sink) {
  for (const auto& [keyword, value] : block->kwargs()) sink(keyword.c_str(), value.impl());
}
void list_blocks(Operation* op, Sink sink) {
  for (size_t i = 0; i < op->num_regions(); ++i) sink(nullptr, &op->region(i).front());
}
void list_operands(Operation* op, Sink sink) { Emit(sink, op->operands_source()); }
void list_results(Operation* op, Sink sink) { Emit(sink, op->results()); }

Handle add_arg(Block* block) { return block->AddArg(AnyType()).impl(); }
Handle add_kwarg(Block* block, const char* keyword) {
  return block->AddKwarg(keyword, AnyType()).impl();
}
void erase_arg(Block* block, Handle value) {
  for (uint32_t i = 0; i < block->args_size(); ++i) {
    if (block->arg(i) == Value(value)) block->EraseArg(i);
  }
}
void mark(Handle value) {
  Value(value).set_attribute("mark", pir::BoolAttribute::get(Context(), true));
}
bool is_marked(Handle value) { return static_cast<bool>(Value(value).attribute("mark")); }
void set_operand(Operation* op, Handle value) { op->operand(0).set_source(value); }
void replace_all_uses(Handle from, Handle to) { Value(from).ReplaceAllUsesWith(to); }
void move_before(Operation* op, Operation* before) { op->MoveTo(before->GetParent(), *before); }
void erase(Operation* op) { op->Erase(); }

}  // extern "C"

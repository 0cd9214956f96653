#include "translate/backward/exporter.h"

#include <algorithm>
#include <string>

#include <fmt/format.h>
#include <pirkit/ir/text.h>

#include "translate/backward/attributes.h"

namespace pir::backward {
namespace {

using legacy::AttrValue;
using legacy::VarKind;

// Readers take the rules for tensors of rank 0 from this.
constexpr int64_t kWrittenVersion = 2006002;

VarKind KindOfVariable(Type type) {
  constexpr std::pair<std::string_view, VarKind> kOpaque[] = {
      {"legacy.step_scopes", VarKind::kStepScopes}, {"legacy.rank_table", VarKind::kRankTable},
      {"legacy.reader", VarKind::kReader},          {"legacy.strings", VarKind::kStrings},
      {"legacy.vocabulary", VarKind::kVocabulary},  {"legacy.raw", VarKind::kRaw}};
  if (!type) throw Error("a value that it passes on has no type");
  switch (type.kind()) {
    case TypeKind::kTensor: return VarKind::kTensor;
    case TypeKind::kSelectedRows: return VarKind::kSelectedRows;
    case TypeKind::kTensorArray: return VarKind::kTensorArray;
    case TypeKind::kSparseCoo: return VarKind::kSparseCoo;
    case TypeKind::kSparseCsr: return VarKind::kSparseCsr;
    default: break;
  }
  for (const auto& [text, kind] : kOpaque) {
    if (type.text() == text) return kind;
  }
  throw Error("no legacy variable has the type " + Quote(ToString(type)));
}

bool StopsGradient(Value value) {
  const Operation* const op = value.defining_op();
  const Attribute flags = op != nullptr ? op->attribute("stop_gradient") : Attribute();
  if (!flags.is(AttrKind::kArray) || value.index() >= flags.as_array().size()) return false;
  const Attribute flag = flags.as_array()[value.index()];
  return flag.is_integer() && flag.as_int() != 0;
}

}  // namespace

Exporter::Exporter(Program& program, Plans& plans, Faults& faults)
    : program_(program), plans_(plans), faults_(faults), variables_(program, plans, faults) {}

legacy::Program Exporter::Run() && {
  Block& top = *program_.block();
  out_.version = kWrittenVersion;
  out_.blocks.emplace_back();
  block_indices_[&top] = 0;
  // Made-up names must avoid these.
  for (const Value argument : top.kwargs()) out_.Intern(*argument.keyword());
  top.Walk([&](const Operation& op) {
    if (const auto name = op.given_name()) out_.Intern(*name);
  });
  // An input or a parameter is declared with its own type, whatever else comes to bear its name.
  top.Walk([&](const Operation& op) {
    const Role role = plans_.For(op).role;
    // `paddle.jit.load` fails on an empty parameter, such as an RNN's dropout state, which no op
    // needs.
    const bool is_empty = op.num_results() == 1 && op.result(0).type() &&
                          std::ranges::count(op.result(0).type().dims(), 0) != 0;
    if (role == Role::kInput || (role == Role::kParameter && !is_empty))
      faults_.Guard(op, [&] { NameOf(variables_.Only(op.result(0))); });
  });
  WriteFeeds(*this, program_, faults_);
  WriteBlock(top, [&] { WriteFetches(*this, program_, faults_); });
  return std::move(out_);
}

// To join an array, Paddle makes a variable for each element, by adding digits to the array's name.
legacy::Name Exporter::FreshName(Type type) {
  std::string name;
  do {
    name = fmt::format("tmp_{}{}", next_name_++, type.is(TypeKind::kTensorArray) ? ".array" : "");
  } while (out_.FindName(name));
  return out_.Intern(name);
}

legacy::Var& Exporter::Declare(int32_t block, legacy::Name name, Type type) {
  legacy::Var var{.name = name, .kind = KindOfVariable(type), .dtype = type.dtype()};
  if (type.is_shaped()) {
    // Paddle leaves the dtype of some results open, but a declaration needs one.
    if (var.dtype == DataType::kUndefined) var.dtype = DataType::kFloat32;
    const bool is_float8 =
        var.dtype == DataType::kFloat8E4M3FN || var.dtype == DataType::kFloat8E5M2;
    if (!CodeOfDataType(var.dtype) || is_float8)
      throw Error(fmt::format("Paddle 2 has no dtype {}", pir::Name(var.dtype)));
    var.dims.assign(type.dims().begin(), type.dims().end());
    var.lod_level = static_cast<int32_t>(type.desc().lod.size());
  }
  return out_.blocks[block].Declare(std::move(var));
}

legacy::Name Exporter::NameOf(VarId id) {
  Variable& variable = variables_[id];
  if (variable.name) return variable.name;
  if (!variable.type) return out_.Intern(legacy::kEmptyName);
  const auto home = block_indices_.find(variable.home);
  if (home == block_indices_.end()) throw Error("it reads a value that is not in scope");
  const legacy::Name name =
      variable.label ? out_.Intern(*variable.label) : FreshName(variable.type);
  legacy::Var& var = Declare(home->second, name, variable.type);
  const Operation* const maker = variable.origin.defining_op();
  const Role role = maker != nullptr ? plans_.For(*maker).role : Role::kRule;
  var.persistable = variable.persistable;
  // Paddle 2 checks a parameter's shape as it loads, and its quantisers misdeclare their scales.
  var.is_parameter = role == Role::kParameter && var.persistable && !name.str().ends_with("@scale");
  var.need_check_feed = role == Role::kInput;
  var.stop_gradient = StopsGradient(variable.origin);
  return variable.name = name;
}

Names Exporter::NamesOf(std::span<const VarId> ids) {
  Names names;
  names.reserve(ids.size());
  for (const VarId id : ids) names.push_back(NameOf(id));
  return names;
}

legacy::Name Exporter::Scratch(Type type) {
  legacy::Var& var = Declare(block_, FreshName(type), type);
  var.stop_gradient = true;
  return var.name;
}

legacy::Name Exporter::Scratch(DataType dtype, Dims dims) {
  return Scratch(Type::Tensor(context(), dtype, dims));
}

legacy::Name Exporter::DeclareInTop(std::string_view text, Type type, bool persistable) {
  const legacy::Name name = out_.Intern(text);
  if (out_.blocks[0].Find(name) == nullptr) Declare(0, name, type).persistable = persistable;
  return name;
}

legacy::Op Exporter::MakeOp(std::string_view type, Slots inputs, Slots outputs, Attrs attrs) {
  legacy::Op op{.type = type, .location = location_};
  for (const auto& [slot, names] : inputs) op.SetInput(slot, names);
  for (const auto& [slot, names] : outputs) op.SetOutput(slot, names);
  for (const auto& [name, value] : attrs) out_.SetAttr(op, name, value);
  return op;
}

void Exporter::Append(legacy::Op op) { out_.blocks[block_].ops.push_back(std::move(op)); }

void Exporter::Assign(legacy::Name from, legacy::Name to) {
  if (from != to) Emit("assign", {{"X", {from}}}, {{"Out", {to}}});
}

legacy::Name Exporter::Cast(legacy::Name name, Type type, DataType dtype) {
  if (type && type.dtype() == dtype) return name;
  if (!type.is(TypeKind::kTensor)) throw Error("an operand is no dense tensor");
  const auto code = [&](DataType of) { return Convert(context(), Attribute::Of(context(), of)); };
  const legacy::Name result = Scratch(dtype, type.dims());
  Emit("cast", {{"X", {name}}}, {{"Out", {result}}},
       {{"in_dtype", code(type.dtype())},
        {"out_dtype", code(dtype)},
        {"use_mkldnn", AttrValue::Bool(false)}});
  return result;
}

legacy::Name Exporter::Integer(int64_t value, DataType dtype) {
  constexpr int64_t kOne[] = {1};
  const legacy::Name result = Scratch(dtype, kOne);
  Emit("fill_constant", {}, {{"Out", {result}}},
       {{"shape", AttrValue::Ints({1}, legacy::AttrKind::kLongs)},
        {"dtype", Convert(context(), Attribute::Of(context(), dtype))},
        {"value", AttrValue::Float(static_cast<float>(value))},
        {"str_value", AttrValue::String(fmt::format("{}", value))},
        {"force_cpu", AttrValue::Bool(true)}});
  return result;
}

std::optional<int32_t> Exporter::WriteSubBlock(const Block& block,
                                               const std::function<void()>& finish) {
  const auto index = static_cast<int32_t>(out_.blocks.size());
  const Location location = location_;
  const int32_t outer = std::exchange(block_, index);
  out_.blocks.emplace_back().parent = outer;
  block_indices_[&block] = index;
  WriteBlock(block, [&] {
    location_ = location;
    faults_.Guard(*block.parent_op(), finish);
  });
  block_indices_.erase(&block);
  block_ = outer;
  location_ = location;
  if (!out_.blocks.back().ops.empty() || index + 1 != std::ssize(out_.blocks)) return index;
  out_.blocks.pop_back();
  return std::nullopt;
}

// A constant holds its place with an empty op until the block has shown whether it is read.
void Exporter::WriteBlock(const Block& block, const std::function<void()>& finish) {
  std::vector<std::pair<const Operation*, size_t>> constants;
  for (const Operation& op : block) {
    location_ = op.location();
    const Plan& plan = plans_.For(op);
    if (plan.role == Role::kConstant && !op.use_empty()) {
      constants.emplace_back(&op, out_.blocks[block_].ops.size());
      Append({});
    } else {
      faults_.Guard(op, [&] { WriteOp(op, plan); });
    }
  }
  finish();
  for (const auto& constant : constants) {
    const Operation& op = *constant.first;
    location_ = op.location();
    faults_.Guard(op, [&] {
      const Variable& variable = variables_[variables_.Only(op.result(0))];
      if (!variable.name && !variable.label) return;
      std::vector<std::pair<legacy::Name, legacy::Name>> none;
      legacy::Op made = ApplyRule(*this, op, plans_.For(op), none);
      out_.blocks[block_].ops[constant.second] = std::move(made);
    });
  }
  std::erase_if(out_.blocks[block_].ops, [](const legacy::Op& op) { return op.type.empty(); });
}

void Exporter::WriteOp(const Operation& op, const Plan& plan) {
  if (const std::string obstacle = plan.Obstacle(op); !obstacle.empty()) throw Error(obstacle);
  switch (plan.role) {
    case Role::kRule:
    case Role::kConstant: {
      std::vector<std::pair<legacy::Name, legacy::Name>> copies;
      Append(ApplyRule(*this, op, plan, copies));
      for (const auto& [from, to] : copies) Assign(from, to);
      break;
    }
    case Role::kCarried: return WriteCarried(*this, op);
    case Role::kInput:
      if (block_ != 0) throw Error("an input must be in the top block");
      break;
    case Role::kOutput:
      if (block_ != 0) throw Error("an output must be in the top block");
      return HoldOutput(*this, op);
    case Role::kStore: return WriteStore(*this, op);
    case Role::kIf: return WriteIf(*this, op);
    case Role::kWhile: return WriteWhile(*this, op);
    case Role::kArrayPop: return WriteArrayPop(*this, op);
    // A declaration makes an empty array, and the other ops only tell which variable is meant.
    case Role::kCreateArray:
    case Role::kParameter:
    case Role::kCombine:
    case Role::kSlice:
    case Role::kSplit:
    case Role::kYield:
    case Role::kUnwritable: break;
  }
}

}  // namespace pir::backward

// Writes a legacy program through the messages generated from program.proto.
#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/strings.h"
#include "translate/legacy/document.h"
#include "translate/legacy/wire.h"

namespace pir::legacy {
namespace {

void Fill(wire::Number& message, const Number& number) {
  message.set_kind(static_cast<int32_t>(number.kind));
  switch (number.kind) {
    case Number::Kind::kBool: message.set_flag(number.integer != 0); break;
    case Number::Kind::kInteger: message.set_integer(number.integer); break;
    case Number::Kind::kReal: message.set_real(number.real); break;
    case Number::Kind::kComplex:
      message.mutable_complex()->set_real(number.real);
      message.mutable_complex()->set_imaginary(number.imaginary);
      break;
  }
}

void AddItem(wire::Attribute& message, AttrKind kind, const Number& number) {
  const auto i32 = static_cast<int32_t>(number.integer);
  switch (kind) {
    case AttrKind::kInt: message.set_i32(i32); break;
    case AttrKind::kInts: message.add_i32s(i32); break;
    case AttrKind::kLong: message.set_i64(number.integer); break;
    case AttrKind::kLongs: message.add_i64s(number.integer); break;
    case AttrKind::kBlock: message.set_block(i32); break;
    case AttrKind::kBlocks: message.add_blocks(i32); break;
    case AttrKind::kBool: message.set_flag(number.integer != 0); break;
    case AttrKind::kBools: message.add_flags(number.integer != 0); break;
    case AttrKind::kFloat: message.set_f32(static_cast<float>(number.real)); break;
    case AttrKind::kFloats: message.add_f32s(static_cast<float>(number.real)); break;
    case AttrKind::kDouble: message.set_f64(number.real); break;
    case AttrKind::kDoubles: message.add_f64s(number.real); break;
    case AttrKind::kScalar: Fill(*message.mutable_number(), number); break;
    case AttrKind::kScalars: Fill(*message.add_numbers(), number); break;
    default: throw Error("a text attribute cannot hold a number");
  }
}

void AddItem(wire::Attribute& message, AttrKind kind, std::string_view text) {
  switch (kind) {
    case AttrKind::kString: message.mutable_text()->assign(text); break;
    case AttrKind::kStrings: message.add_texts()->assign(text); break;
    case AttrKind::kVar: message.mutable_variable()->assign(text); break;
    case AttrKind::kVars: message.add_variables()->assign(text); break;
    default: throw Error("a numeric attribute cannot hold text");
  }
}

void Fill(wire::Attribute& message, std::string_view name, const AttrValue& value) {
  message.mutable_name()->assign(name);
  message.set_kind(static_cast<int32_t>(value.kind));
  for (const Number& number : value.numbers) AddItem(message, value.kind, number);
  for (const std::string_view text : value.texts) AddItem(message, value.kind, text);
}

wire::Tensor* TensorOf(wire::VariableType& type, const Var& var) {
  if (var.kind == VarKind::kSelectedRows) return type.mutable_selected_rows();
  if (var.kind == VarKind::kSparseCoo) return type.mutable_sparse_coo();
  if (var.kind == VarKind::kSparseCsr) return type.mutable_sparse_csr();
  wire::LeveledTensor* const leveled =
      var.kind == VarKind::kTensorArray ? type.mutable_array() : type.mutable_dense();
  leveled->set_lod_level(var.lod_level);
  return leveled->mutable_tensor();
}

void Fill(wire::Variable& message, const Var& var) {
  message.mutable_name()->assign(var.name.str());
  message.mutable_type()->set_kind(static_cast<int32_t>(var.kind));
  if (var.dtype != DataType::kUndefined) {
    const std::optional<int32_t> code = CodeOfDataType(var.dtype);
    if (!code) {
      throw Error(fmt::format("the legacy format has no dtype {}, which {} needs",
                              pir::Name(var.dtype), Quote(var.name.str())));
    }
    wire::Tensor* const tensor = TensorOf(*message.mutable_type(), var);
    tensor->set_element(*code);
    for (const int64_t size : var.dims) tensor->add_dims(size);
  }
  if (var.persistable) message.set_persistable(true);
  if (var.need_check_feed) message.set_need_check_feed(true);
  if (var.is_parameter) message.set_is_parameter(true);
  if (var.stop_gradient) message.set_stop_gradient(true);
}

void Fill(wire::Slot& message, const Slot& slot) {
  message.mutable_name()->assign(slot.name);
  for (const Name name : slot.args) message.add_variables()->assign(name.str());
}

void Fill(wire::Op& message, const Op& op) {
  message.mutable_type()->assign(op.type);
  for (const Slot& slot : op.inputs) Fill(*message.add_inputs(), slot);
  for (const Slot& slot : op.outputs) Fill(*message.add_outputs(), slot);
  for (const Attr& attr : op.attrs) Fill(*message.add_attributes(), attr.name, attr.Decode());
}

// Unless a file says that its `set_value` ops are recent, Paddle replaces their `values` with the
// lists that older files have for each dtype.
void MarkOpVersions(wire::Program& message, const Program& program) {
  constexpr int64_t kVersionWithValues = 4;
  for (const Block& block : program.blocks) {
    for (const Op& op : block.ops) {
      if (op.type != "set_value" || op.FindAttr("values") == nullptr) continue;
      wire::Program::OpVersion& entry = *message.mutable_op_versions()->add_entries();
      entry.mutable_type()->assign(op.type);
      entry.mutable_version()->set_number(kVersionWithValues);
      return;
    }
  }
}

}  // namespace

std::string Encode(std::string_view name, const AttrValue& value) {
  wire::Attribute message;
  Fill(message, name, value);
  return message.SerializeAsString();
}

std::string Write(const Program& program) {
  wire::Program message;
  for (const Block& block : program.blocks) {
    wire::Block& out = *message.add_blocks();
    out.set_index(message.blocks_size() - 1);
    out.set_parent(block.parent);
    if (block.forward != -1) out.set_forward_block(block.forward);
    for (const Var& var : block.vars()) Fill(*out.add_variables(), var);
    for (const Op& op : block.ops) Fill(*out.add_ops(), op);
  }
  message.mutable_version()->set_number(program.version);
  MarkOpVersions(message, program);
  std::string bytes;
  if (!message.SerializeToString(&bytes))
    throw Error("the program is larger than the limit of 2 GiB");
  return bytes;
}

}  // namespace pir::legacy

// Reads a legacy program. The case labels are the fields of program.proto.
#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/block.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/file.h"
#include "ir/base/limits.h"
#include "ir/base/strings.h"
#include "translate/legacy/fields.h"
#include "translate/legacy/wire.h"

namespace pir::legacy {
namespace {

// How many items a repeated field has ahead of the first field `stop`, so that no list is moved as
// it grows. An item too short to be valid is not counted, and so the size of the file bounds the
// count.
size_t CountItems(std::string_view message, uint32_t wanted, uint32_t stop = 0) {
  size_t count = 0;
  Fields fields(message);
  for (uint32_t tag = fields.Next(); tag != 0 && tag != stop; tag = fields.Next()) {
    if (tag != wanted) {
      fields.Skip();
    } else if (fields.Bytes().size() >= 2) {
      ++count;
    }
  }
  return count;
}

class Reader {
 public:
  Reader(std::string_view bytes, Program& program) : bytes_(bytes), program_(program) {}

  void ReadProgram() {
    program_.blocks.reserve(CountItems(bytes_, Sized(1)));
    Fields fields(bytes_);
    while (const uint32_t tag = fields.Next()) {
      switch (tag) {
        case Sized(1): ReadBlock(fields.Bytes()); break;
        case Sized(4): ReadVersion(fields.Bytes()); break;
        default: fields.Skip();
      }
    }
  }

  Location At(const char* position) const {
    return Location::Byte(static_cast<uint64_t>(position - bytes_.data()));
  }

 private:
  static constexpr size_t kBatch = 32;

  // Names are interned in batches, so that their look-ups wait for memory together. A name without
  // a slot is that of the newest variable.
  void InternLater(std::string_view text, Slot* slot) {
    program_.Prefetch(names_.emplace_back(text, slot).first);
    if (names_.size() == kBatch) FinishBatch();
  }
  [[gnu::noinline]] void FinishBatch() {
    auto unnamed = vars_.begin();
    for (const auto& [text, slot] : names_) {
      const Name name = program_.InternView(text);
      if (slot != nullptr) {
        slot->args.push_back(name);
      } else {
        (unnamed++)->name = name;
      }
    }
    for (Var& var : vars_) program_.blocks.back().Declare(std::move(var));
    names_.clear();
    vars_.clear();
  }

  void ReadVersion(std::string_view message) {
    Fields fields(message);
    while (const uint32_t tag = fields.Next()) {
      if (tag == Varint(1)) {
        program_.version = fields.Integer();
      } else {
        fields.Skip();
      }
    }
  }

  void ReadBlock(std::string_view message) {
    const auto index = static_cast<uint32_t>(program_.blocks.size());
    Block& block = program_.blocks.emplace_back();
    const size_t vars = CountItems(message, Sized(3), /*stop=*/Sized(4));
    block.ReserveVars(vars);
    // Counting the ops visits the whole file, so that waits until they outnumber the variables.
    block.ops.reserve(vars);
    if (index == 0) {
      program_.ReserveNames(vars);
      program_.arena().Reserve(vars * 2 * sizeof(Slot));
    }

    bool has_index = false;
    Fields fields(message);
    while (const uint32_t tag = fields.Next()) {
      switch (tag) {
        case Varint(1):
          fields.Integer();
          has_index = true;
          break;
        case Varint(2): block.parent = fields.Int32(); break;
        case Sized(3): ReadVar(fields.Bytes()); break;
        case Sized(4): {
          const std::string_view op = fields.Bytes();
          const size_t count = block.ops.size();
          if (count == block.ops.capacity())
            block.ops.reserve(count + 1 + CountItems(fields.rest(), Sized(4)));
          block.ops.push_back(ReadOp(op, Location::Legacy(index, static_cast<uint32_t>(count))));
          break;
        }
        case Varint(5): block.forward = fields.Int32(); break;
        default: fields.Skip();
      }
    }
    FinishBatch();
    if (!has_index) throw WireFault(message.data(), false);
  }

  [[gnu::flatten]] void ReadVar(std::string_view message) {
    Var& var = vars_.emplace_back();
    std::optional<std::string_view> name;
    Fields fields(message);
    while (const uint32_t tag = fields.Next()) {
      switch (tag) {
        case Sized(1): name = fields.Bytes(); break;
        case Sized(2): ReadVarType(fields.Bytes(), var); break;
        case Varint(3): var.persistable = fields.Bool(); break;
        case Varint(4): var.need_check_feed = fields.Bool(); break;
        case Varint(5): var.is_parameter = fields.Bool(); break;
        case Varint(6): var.stop_gradient = fields.Bool(); break;
        default: fields.Skip();
      }
    }
    ReadDescription(var);
    if (!name) throw Error("a variable has no name", At(message.data()));
    InternLater(*name, nullptr);
  }

  // A variable whose kind was changed keeps the description of its former kind too.
  void ReadVarType(std::string_view message, Var& var) {
    Fields fields(message);
    while (const uint32_t tag = fields.Next()) {
      switch (tag) {
        case Varint(1): var.kind = ReadKind(fields.Integer(), message); break;
        case Sized(2): descriptions_.emplace_back(VarKind::kSelectedRows, fields.Bytes()); break;
        case Sized(3): descriptions_.emplace_back(VarKind::kTensor, fields.Bytes()); break;
        case Sized(4): descriptions_.emplace_back(VarKind::kTensorArray, fields.Bytes()); break;
        case Sized(11): descriptions_.emplace_back(VarKind::kSparseCoo, fields.Bytes()); break;
        case Sized(12): descriptions_.emplace_back(VarKind::kSparseCsr, fields.Bytes()); break;
        default: fields.Skip();
      }
    }
  }

  VarKind ReadKind(int64_t code, std::string_view message) const {
    if (std::in_range<uint8_t>(code)) return static_cast<VarKind>(code);
    throw Error(fmt::format("a variable has the unknown kind {}", code), At(message.data()));
  }

  // As in protobuf, a message that is given several times is the sum of its pieces.
  void ReadDescription(Var& var) {
    for (const auto& [kind, message] : descriptions_) {
      if (kind != var.kind) continue;
      const bool has_levels = kind == VarKind::kTensor || kind == VarKind::kTensorArray;
      has_levels ? ReadLeveledTensor(message, var) : ReadTensor(message, var);
    }
    descriptions_.clear();
  }

  void ReadLeveledTensor(std::string_view message, Var& var) {
    Fields fields(message);
    while (const uint32_t tag = fields.Next()) {
      switch (tag) {
        case Sized(1): ReadTensor(fields.Bytes(), var); break;
        case Varint(2): var.lod_level = fields.Int32(); break;
        default: fields.Skip();
      }
    }
  }

  void ReadTensor(std::string_view message, Var& var) {
    Fields fields(message);
    while (const uint32_t tag = fields.Next()) {
      if (tag == Varint(1)) {
        const int64_t code = fields.Integer();
        const std::optional<DataType> dtype = DataTypeOfCode(code);
        if (!dtype && code != static_cast<int64_t>(VarKind::kRaw)) {
          throw Error(fmt::format("a variable has the unknown dtype {}", code), At(message.data()));
        }
        var.dtype = dtype.value_or(DataType::kUndefined);
      } else if (tag == Varint(2) || tag == Sized(2)) {
        fields.Integers([&](int64_t size) { var.dims.push_back(size); });
      } else {
        fields.Skip();
      }
    }
    if (var.dims.size() > kMaxDimensions) {
      throw Error(std::string(kTooManyDimensions), At(message.data()));
    }
  }

  [[gnu::flatten]] Op ReadOp(std::string_view message, Location location) {
    std::string_view type;
    inputs_.clear();
    outputs_.clear();
    attrs_.clear();
    Fields fields(message);
    while (const uint32_t tag = fields.Next()) {
      switch (tag) {
        case Sized(1): inputs_.push_back(fields.Bytes()); break;
        case Sized(2): outputs_.push_back(fields.Bytes()); break;
        case Sized(3): type = fields.Bytes(); break;
        case Sized(4): ReadAttr(fields.Bytes()); break;
        default: fields.Skip();
      }
    }
    if (type.empty()) throw Error("the op has no type", location);
    return {.type = type,
            .inputs = ReadSlots(inputs_),
            .outputs = ReadSlots(outputs_),
            .attrs = {attrs_.begin(), attrs_.end(), &program_.arena()},
            .location = location};
  }

  std::pmr::vector<Slot> ReadSlots(std::span<const std::string_view> messages) {
    std::pmr::vector<Slot> slots(messages.size(), &program_.arena());
    for (size_t i = 0; i < slots.size(); ++i) ReadSlot(messages[i], slots[i]);
    const auto is_late = [](const Slot& a, const Slot& b) { return a.name >= b.name; };
    if (std::adjacent_find(slots.begin(), slots.end(), is_late) != slots.end()) SortAndJoin(slots);
    return slots;
  }

  // Paddle takes slots of one name as one list.
  [[gnu::noinline]] void SortAndJoin(std::pmr::vector<Slot>& slots) {
    FinishBatch();  // It points to the slots.
    std::ranges::stable_sort(slots, {}, &Slot::name);
    size_t last = 0;
    for (size_t i = 1; i < slots.size(); ++i) {
      if (slots[i].name == slots[last].name) {
        slots[last].args.insert(slots[last].args.end(), slots[i].args.begin(), slots[i].args.end());
      } else if (++last != i) {
        slots[last] = std::move(slots[i]);
      }
    }
    slots.resize(last + 1);
  }

  void ReadSlot(std::string_view message, Slot& slot) {
    Fields fields(message);
    while (const uint32_t tag = fields.Next()) {
      switch (tag) {
        case Sized(1): slot.name = fields.Bytes(); break;
        case Sized(2): InternLater(fields.Bytes(), &slot); break;
        default: fields.Skip();
      }
    }
  }

  // Stops at the name and the kind, which come first, and in that order unless a tool changed it.
  void ReadAttr(std::string_view message) {
    std::optional<std::string_view> name;
    std::optional<int64_t> kind;
    Fields fields(message);
    if (fields.NextIs(Sized(1))) name = fields.Bytes();
    if (fields.NextIs(Varint(2))) kind = fields.Integer();
    while (!name || !kind) {
      switch (fields.Next()) {
        case 0: throw Error("an attribute lacks its name or its type", At(message.data()));
        case Sized(1): name = fields.Bytes(); break;
        case Varint(2): kind = fields.Integer(); break;
        default: fields.Skip();
      }
    }
    if (*kind < 0 || *kind > static_cast<int64_t>(AttrKind::kScalars)) {
      throw Error(fmt::format("the attribute {} has the unknown type {}", Quote(*name), *kind),
                  At(message.data()));
    }
    if (*name == "op_callstack") return;
    attrs_.emplace_back(*name, message, static_cast<AttrKind>(*kind));
  }

  std::string_view bytes_;
  Program& program_;
  std::vector<std::pair<VarKind, std::string_view>> descriptions_;
  // Lists are gathered here, so that the arena holds each once, at its final size.
  std::vector<std::string_view> inputs_;
  std::vector<std::string_view> outputs_;
  std::vector<Attr> attrs_;
  // The batch.
  std::vector<std::pair<HashedText, Slot*>> names_;
  std::vector<Var> vars_;
};

// A look-up also climbs from the forward block of each block that it passes.
void CheckSearchLengths(const Program& program, const std::vector<int>& depths) {
  constexpr int kMostSearched = 2 * kMaxNesting;
  for (int32_t index = 0; index < std::ssize(depths); ++index) {
    int searched = 0;
    for (int32_t outer = index; outer >= 0; outer = program.blocks[outer].parent) {
      const int32_t forward = program.blocks[outer].forward;
      searched += 1 + (forward > 0 ? depths[forward] : 0);
    }
    if (searched <= kMostSearched) continue;
    throw Error(fmt::format("block {} sees the variables of more than the limit of {} blocks",
                            index, kMostSearched));
  }
}

// Every look-up of a variable climbs these links, so they must end.
void CheckBlockLinks(Program& program) {
  const auto count = static_cast<int32_t>(program.blocks.size());
  if (count == 0) throw Error("not a legacy program: it has no blocks");
  program.blocks[0].parent = -1;  // Some tools write 0 here.
  for (int32_t index = 0; index < count; ++index) {
    const Block& block = program.blocks[index];
    for (const int32_t link : {block.parent, block.forward}) {
      if (link < -1 || link >= count) {
        throw Error(fmt::format("block {} refers to block {}, but the last is block {}", index,
                                link, count - 1));
      }
    }
  }
  std::vector<int> depths(count);
  for (int32_t index = 0; index < count; ++index) {
    int& depth = depths[index];
    for (int32_t outer = program.blocks[index].parent; outer >= 0;
         outer = program.blocks[outer].parent) {
      if (outer == index) throw Error(fmt::format("the parents of block {} form a cycle", index));
      if (++depth <= kMaxNesting) continue;
      throw Error(
          fmt::format("the parents of block {} form a cycle, or nest deeper than the limit of {}",
                      index, kMaxNesting));
    }
  }
  CheckSearchLengths(program, depths);
}

}  // namespace

Program Read(std::string_view bytes) {
  if (bytes.empty()) throw Error("the file is empty");
  if (bytes.size() > kMaxFileBytes) throw Error("larger than the limit of 2 GiB");
  Program program;
  Reader reader(bytes, program);
  try {
    reader.ReadProgram();
  } catch (const WireFault& fault) {
    throw Error(fault.truncated
                    ? "a field runs past the end of its data: the file is truncated, or is no "
                      "legacy program"
                    : "malformed protobuf: the file is damaged, or is no legacy program",
                reader.At(fault.position));
  }
  CheckBlockLinks(program);
  return program;
}

}  // namespace pir::legacy

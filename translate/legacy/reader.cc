// Reads a legacy program. The case labels are the fields of program.proto.
#include <algorithm>
#include <array>
#include <initializer_list>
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

// How many of each repeated field a message has, so that no list is moved as it grows. An item too
// short to be valid is not counted, and so the counts are bounded by the size of the file.
std::array<size_t, 5> CountItems(std::string_view message, std::initializer_list<uint32_t> wanted) {
  std::array<size_t, 5> counts = {};
  Fields fields(message);
  while (const uint32_t tag = fields.Next()) {
    if (std::ranges::find(wanted, tag) == wanted.end()) {
      fields.Skip();
    } else if (fields.Bytes().size() >= 2) {
      ++counts[tag >> 3];
    }
  }
  return counts;
}

class Reader {
 public:
  Reader(std::string_view bytes, Program& program) : bytes_(bytes), program_(program) {
    vars_.reserve(kBatch);
  }

  void ReadProgram() {
    program_.blocks.reserve(CountItems(bytes_, {Sized(1)})[1]);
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
  static constexpr size_t kLeastOpBytes = 2 * (sizeof(Slot) + sizeof(Name));
  static constexpr size_t kLeastVarBytes = 40;

  // Names are interned in batches, so that their look-ups wait for memory together.
  void InternLater(std::string_view text, Name& name) {
    program_.Prefetch(names_.emplace_back(HashedText(text), &name).first);
    if (names_.size() == kBatch) FinishBatch();
  }
  void FinishBatch() {
    for (const auto& [text, name] : names_) *name = program_.Intern(text);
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
    const auto counts = CountItems(message, {Sized(3), Sized(4)});
    block.ReserveVars(counts[3]);
    block.ops.reserve(counts[4]);
    if (index == 0) {
      program_.ReserveNames(counts[3]);
      program_.arena().Reserve((counts[3] * kLeastVarBytes) + (counts[4] * kLeastOpBytes));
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
        case Sized(4):
          block.ops.push_back(ReadOp(
              fields.Bytes(), Location::Legacy(index, static_cast<uint32_t>(block.ops.size()))));
          break;
        case Varint(5): block.forward = fields.Int32(); break;
        default: fields.Skip();
      }
    }
    FinishBatch();
    if (!has_index) throw WireFault(message.data(), false);
  }

  void ReadVar(std::string_view message) {
    Var& var = vars_.emplace_back(Var{.dims = std::pmr::vector<int64_t>(&program_.arena())});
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
    InternLater(*name, var.name);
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
    dims_.clear();
    for (const auto& [kind, message] : descriptions_) {
      if (kind != var.kind) continue;
      const bool has_levels = kind == VarKind::kTensor || kind == VarKind::kTensorArray;
      has_levels ? ReadLeveledTensor(message, var) : ReadTensor(message, var);
    }
    descriptions_.clear();
    var.dims.assign(dims_.begin(), dims_.end());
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
        fields.Integers([&](int64_t size) { dims_.push_back(size); });
      } else {
        fields.Skip();
      }
    }
    if (dims_.size() > kMaxDimensions) {
      throw Error(std::string(kTooManyDimensions), At(message.data()));
    }
  }

  Op ReadOp(std::string_view message, Location location) {
    std::string_view type;
    inputs_.clear();
    outputs_.clear();
    attrs_.clear();
    Fields fields(message);
    while (const uint32_t tag = fields.Next()) {
      switch (tag) {
        case Sized(1): inputs_.push_back(ReadSlot(fields.Bytes())); break;
        case Sized(2): outputs_.push_back(ReadSlot(fields.Bytes())); break;
        case Sized(3): type = fields.Bytes(); break;
        case Sized(4): ReadAttr(fields.Bytes()); break;
        default: fields.Skip();
      }
    }
    if (type.empty()) throw Error("the op has no type", location);
    return {.type = type,
            .inputs = Sorted(inputs_),
            .outputs = Sorted(outputs_),
            .attrs = {attrs_.begin(), attrs_.end(), &program_.arena()},
            .location = location};
  }

  std::pmr::vector<Slot> Sorted(std::vector<Slot>& slots) {
    const auto is_late = [](const Slot& a, const Slot& b) { return a.name >= b.name; };
    if (std::adjacent_find(slots.begin(), slots.end(), is_late) != slots.end()) SortAndJoin(slots);
    return {std::make_move_iterator(slots.begin()), std::make_move_iterator(slots.end()),
            &program_.arena()};
  }

  // Paddle takes slots of one name as one list.
  void SortAndJoin(std::vector<Slot>& slots) {
    std::ranges::stable_sort(slots, {}, &Slot::name);
    size_t last = 0;
    for (size_t i = 1; i < slots.size(); ++i) {
      if (slots[i].name == slots[last].name) {
        FinishBatch();  // It points into both lists.
        slots[last].args.insert(slots[last].args.end(), slots[i].args.begin(), slots[i].args.end());
      } else if (++last != i) {
        slots[last] = std::move(slots[i]);
      }
    }
    slots.resize(last + 1);
  }

  Slot ReadSlot(std::string_view message) {
    std::string_view name;
    texts_.clear();
    Fields fields(message);
    while (const uint32_t tag = fields.Next()) {
      switch (tag) {
        case Sized(1): name = fields.Bytes(); break;
        case Sized(2): texts_.push_back(fields.Bytes()); break;
        default: fields.Skip();
      }
    }
    Slot slot{name, std::pmr::vector<Name>(texts_.size(), &program_.arena())};
    for (size_t i = 0; i < texts_.size(); ++i) InternLater(texts_[i], slot.args[i]);
    return slot;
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
    attrs_.push_back({*name, message, static_cast<AttrKind>(*kind)});
  }

  std::string_view bytes_;
  Program& program_;
  // Lists are gathered here, so that the arena holds each once, at its final size.
  std::vector<std::pair<VarKind, std::string_view>> descriptions_;
  std::vector<int64_t> dims_;
  std::vector<Slot> inputs_;
  std::vector<Slot> outputs_;
  std::vector<Attr> attrs_;
  std::vector<std::string_view> texts_;
  // The batch. Each variable has its name in it, so `vars_` never grows past its reserve.
  std::vector<std::pair<HashedText, Name*>> names_;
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

// Turns in-place writes into new values.
#include <algorithm>
#include <map>

#include <absl/container/flat_hash_map.h>

#include "transform/runtimes/flow/editor.h"

namespace pir::transform::flow {
namespace {

// A tensor that is written. The results of its writes are other names for it.
struct Buffer {
  std::vector<Value> names;
  /// With an open size wherever those of the names differ.
  Type type;
  std::vector<Operation*> writers = {};
  bool must_stay = false;
};

class Threader {
 public:
  explicit Threader(const Editor& editor) : editor_(editor), specs_(editor.specs()) {}

  bool Run() {
    editor_.top().Walk([&](Operation& op) {
      positions_.emplace(&op, positions_.size());
      NoteWrites(op);
    });
    for (Buffer& buffer : buffers_) buffer.must_stay = buffer.must_stay || IsShared(buffer);
    absl::erase_if(buffer_of_, [&](const auto& entry) { return buffers_[entry.second].must_stay; });
    if (buffer_of_.empty()) return false;
    Contents contents;
    Thread(editor_.top(), contents);
    for (const Buffer& buffer : buffers_) {
      if (!buffer.must_stay)
        std::ranges::for_each(buffer.writers, [&](Operation* op) { MakePlain(*op); });
    }
    return true;
  }

 private:
  /// By the number of a buffer, the result of its latest write.
  using Contents = std::map<size_t, Value>;

  // Null if the op has none.
  const OpSpec* PlainForm(const Operation& op) const {
    const OpSpec* const spec = specs_.Of(op);
    if (spec == nullptr || !op.name().ends_with('_')) return nullptr;
    const bool is_copy = spec->short_name() == "assign_out";
    const OpSpec* const plain = specs_.table().Find(
        is_copy ? structure::kCopy : op.name().substr(0, op.name().size() - 1), specs_.release());
    const bool fits =
        plain != nullptr && plain->results.size() == op.num_results() &&
        (is_copy || plain->Has(Effect::kConstant) || plain->operands.size() == op.num_operands());
    return fits ? plain : nullptr;
  }

  void MakePlain(Operation& op) const {
    const OpSpec& plain = *PlainForm(op);
    Results operands = op.operands();
    operands.resize(plain.operands.size());
    editor_.At(op).Become(plain.name, operands);
  }

  void NoteWrites(Operation& op) {
    for (size_t i = 0; i < op.num_operands(); ++i) {
      const Value old = op.operand(i);
      if (!old.type().is(TypeKind::kTensor) || !specs_.Writes(op, i)) continue;
      const auto [entry, is_new] = buffer_of_.try_emplace(old.id(), buffers_.size());
      if (is_new) buffers_.push_back({{old}, old.type()});
      const size_t number = entry->second;
      Buffer& buffer = buffers_[number];
      const bool is_first = PlainForm(op) != nullptr && specs_.Of(op)->UpdatedBy(0) == i;
      if (!is_first || op.num_results() != 1) buffer.must_stay = true;
      for (const Block* block = op.parent(); block != buffer.names[0].block() && !buffer.must_stay;
           block = block->parent_op()->parent()) {
        if (block->parent_op() == nullptr) break;
        buffer.must_stay = !IsHolder(*block->parent_op());
      }
      buffer.writers.push_back(&op);
      for (const Value result : op.results()) {
        if (specs_.Of(op) == nullptr || specs_.Of(op)->UpdatedBy(result.index()) != i) continue;
        buffer_of_.emplace(result.id(), number);
        buffer.names.push_back(result);
        Widen(buffer, result);
      }
    }
  }

  void Widen(Buffer& buffer, Value name) const {
    if (Dtype(name) != buffer.type.dtype() || Rank(name) != std::ssize(buffer.type.dims())) {
      buffer.must_stay = true;
      return;
    }
    Dims dims(buffer.type.dims().begin(), buffer.type.dims().end());
    for (size_t axis = 0; axis < dims.size(); ++axis)
      dims[axis] = dims[axis] == name.type().dims()[axis] ? dims[axis] : kDynamic;
    buffer.type = Type::Tensor(editor_.top().context(), Dtype(name), dims);
  }

  bool IsReadAfter(Value value, const Operation& op) const {
    return std::any_of(value.uses().begin(), value.uses().end(), [&](const Use& use) {
      return positions_.at(use.owner()) > positions_.at(&op);
    });
  }

  // The op whose results may be the very tensor that `use` reads, or null.
  const Operation* KeeperOf(const Use& use) const {
    const Operation& op = *use.owner();
    if (op.name() == structure::kYield) return op.parent()->parent_op();
    if (IsLoop(op)) return use.index() > 0 ? &op : nullptr;
    const OpSpec* const spec = specs_.Of(op);
    const bool keeps =
        op.name() == structure::kCombine ||
        (spec != nullptr && (spec->Aliases(0, use.index()) || spec->Has(Effect::kHint)));
    return keeps && !specs_.IsWrite(use) ? &op : nullptr;
  }

  // Whether a value under another name may see one of the writes.
  bool IsShared(const Buffer& buffer) const {
    for (const Value name : buffer.names) {
      for (const Use& use : name.uses()) {
        const Operation* const keeper = KeeperOf(use);
        const auto is_seen = [&](const Operation* writer) {
          return positions_.at(writer) > positions_.at(use.owner()) &&
                 !keeper->Holds(*writer->parent()) &&
                 std::ranges::any_of(keeper->results(),
                                     [&](Value kept) { return IsReadAfter(kept, *writer); });
        };
        if (keeper != nullptr && std::ranges::any_of(buffer.writers, is_seen)) return true;
      }
    }
    return IsBorrowed(buffer.names[0], *buffer.writers[0]);
  }

  // Whether `value` is a weight, or may be another tensor that is read after the write.
  bool IsBorrowed(Value value, const Operation& writer) const {
    const Operation* const maker =
        value.is_argument() ? value.block()->parent_op() : value.defining_op();
    if (maker == nullptr || maker->naming() == Naming::kParameter || specs_.Of(*maker) == nullptr)
      return true;
    if (maker->num_regions() > 0 && !IsHolder(*maker)) return true;
    if (IsLoop(*maker)) return IsReadAfter(maker->operand(value.index() + 1), writer);
    for (size_t side = 0; side < maker->num_regions(); ++side) {
      const Value yielded = maker->region(side).block().last()->operand(value.index());
      if (yielded.block() != &maker->region(side).block() && IsReadAfter(yielded, writer))
        return true;
    }
    for (size_t i = 0; i < maker->num_operands(); ++i) {
      const Value source = maker->operand(i);
      const Operation* const list = source.defining_op();
      if (specs_.Of(*maker)->Aliases(value.index(), i) &&
          (!source.type().is(TypeKind::kVector) || IsReadAfter(source, writer) || list == nullptr ||
           list->name() == structure::kCombine))
        return true;
    }
    return false;
  }

  // Gives each reader the latest contents.
  void Thread(Block& block, Contents& contents) {
    for (Operation* const op : OpsIn(block)) {
      for (size_t i = 0; i < op->num_operands(); ++i) {
        const auto found = op->operand(i) ? buffer_of_.find(op->operand(i).id()) : buffer_of_.end();
        if (found == buffer_of_.end()) continue;
        if (contents.contains(found->second)) op->set_operand(i, contents.at(found->second));
      }
      if (op->num_regions() > 0) ThreadThrough(*op, contents);
      if (op->erased() || op->num_results() != 1 || !buffer_of_.contains(op->result(0).id()))
        continue;
      if (specs_.WritesAny(*op)) contents[buffer_of_.at(op->result(0).id())] = op->result(0);
    }
  }

  // Each buffer from outside that is written inside becomes a variable.
  void ThreadThrough(Operation& original, Contents& contents) {
    Operation* holder = &original;
    const size_t own = holder->num_results();
    std::vector<size_t> carried;
    for (size_t number = 0; number < buffers_.size(); ++number) {
      const Buffer& buffer = buffers_[number];
      const auto is_inside = [&](const Operation* op) { return holder->Holds(*op->parent()); };
      if (buffer.must_stay || holder->Holds(*buffer.names[0].block()) ||
          std::ranges::none_of(buffer.writers, is_inside))
        continue;
      const Results before = ValuesOf(*holder);
      const Value first = contents.contains(number) ? contents.at(number) : buffer.names[0];
      holder = &WithVariable(*holder, first, buffer.type);
      Rename(before, *holder);
      carried.push_back(number);
    }
    for (size_t side = 0; side < holder->num_regions(); ++side) {
      Block& body = holder->region(side).block();
      Contents inner = contents;
      for (size_t i = 0; i < carried.size() && IsLoop(*holder); ++i)
        inner[carried[i]] = body.args()[own + i];
      Thread(body, inner);
      for (size_t i = 0; i < carried.size(); ++i) {
        const size_t place = body.last()->num_operands() - carried.size() + i;
        if (inner.contains(carried[i])) body.last()->set_operand(place, inner.at(carried[i]));
      }
    }
    for (size_t i = 0; i < carried.size(); ++i) contents[carried[i]] = holder->result(own + i);
  }

  // Its results, and then its arguments.
  static Results ValuesOf(const Operation& holder) {
    Results values = holder.results();
    for (const Value argument : holder.region(0).block().args()) values.push_back(argument);
    return values;
  }

  // A holder's own values may be buffers too.
  void Rename(const Results& before, const Operation& holder) {
    const Results after = ValuesOf(holder);
    for (size_t i = 0; i < before.size(); ++i) {
      const auto found = buffer_of_.find(before[i].id());
      if (found == buffer_of_.end()) continue;
      const size_t number = found->second;
      buffers_[number].names[0] = after[before[i].is_argument() ? i + 1 : i];
      buffer_of_.emplace(buffers_[number].names[0].id(), number);
    }
  }

  const Editor& editor_;
  const ProgramSpecs& specs_;
  std::vector<Buffer> buffers_;
  /// By the number of a value.
  absl::flat_hash_map<uint32_t, size_t> buffer_of_;
  absl::flat_hash_map<const Operation*, size_t> positions_;
};

}  // namespace

bool ThreadWrites(const Editor& editor) { return Threader(editor).Run(); }

}  // namespace pir::transform::flow

#include "ir/core/storage.h"

#include <algorithm>
#include <limits>
#include <memory>

namespace pir {
namespace {

struct NamingOp {
  std::string_view op;
  Naming naming;
  std::string_view attribute;
};

constexpr NamingOp kNamingOps[] = {
    {"builtin.parameter", Naming::kParameter, "parameter_name"},
    {"builtin.set_parameter", Naming::kSetParameter, "parameter_name"},
    {"builtin.shadow_output", Naming::kShadowOutput, "output_name"},
    {"builtin.constant", Naming::kConstant, "value"},
    {"pd_op.data", Naming::kData, "name"},
    {"pd_op.feed", Naming::kFeed, "name"},
    {"pd_op.fetch", Naming::kFetch, "name"},
    {"pd_kernel.phi_kernel", Naming::kKernel, "name"},
};

void CheckSize(std::string_view bytes) {
  if (bytes.size() > std::numeric_limits<uint32_t>::max()) {
    throw Error("a name, type or attribute is larger than the limit of 4 GiB");
  }
}

}  // namespace

namespace detail {

Storage::~Storage() {
  for (Region* const region : regions_) std::destroy_at(region);
}

Region& Storage::NewRegion(Operation* parent_op) {
  return *regions_.emplace_back(new (arena_.Allocate(sizeof(Region))) Region(*this, parent_op));
}

Storage::Key Storage::KeyOf(Family family, uint8_t kind, std::string_view bytes) {
  return {static_cast<uint32_t>(TextHash()(bytes) + kind), static_cast<uint8_t>(family), kind,
          bytes};
}

const Node* Storage::NewNode(const Key& key) {
  auto* const node = new (arena_.Allocate(sizeof(Node) + key.bytes.size()))
      Node{node_count_++, static_cast<uint32_t>(key.bytes.size()), key.hash, key.family, key.kind};
  key.bytes.copy(reinterpret_cast<char*>(node + 1), key.bytes.size());
  return node;
}

const Node* Storage::Intern(Family family, uint8_t kind, std::string_view bytes) {
  CheckSize(bytes);
  const Key key = KeyOf(family, kind, bytes);
  return *nodes_.lazy_emplace(key, [&](const auto& construct) { construct(NewNode(key)); });
}

// A set is looked for first at its youngest value. So the many sets that each hold a name of their
// own never enter the table, where in a large program every insertion waits for memory.
const Node* Storage::InternSet(std::span<const NamedAttribute> entries) {
  const auto age = [](const NamedAttribute& entry) { return entry.value.id(); };
  const Node*& first = NodeOf(std::ranges::max(entries, {}, age).value).first_set;
  const std::string_view bytes(reinterpret_cast<const char*>(entries.data()), entries.size_bytes());
  CheckSize(bytes);
  if (first == nullptr) first = NewNode({0, static_cast<uint8_t>(Family::kAttributeSet), 0, bytes});
  return first->text() == bytes ? first : Intern(Family::kAttributeSet, 0, bytes);
}

const Node* Storage::Find(Family family, uint8_t kind, std::string_view bytes) const {
  const auto found = nodes_.find(KeyOf(family, kind, bytes));
  return found == nodes_.end() ? nullptr : *found;
}

const OpInfo* Storage::InternOp(std::string_view name) {
  if (const auto found = ops_.find(name); found != ops_.end()) return found->second;
  OpInfo* info = arena_.New(OpInfo{Symbol::Get(*this, name), this, Naming::kNone, {}});
  for (const NamingOp& naming : kNamingOps) {
    if (naming.op != name) continue;
    info->naming = naming.naming;
    info->name_attribute = naming.attribute;
  }
  ops_.emplace(info->name.str(), info);
  return info;
}

}  // namespace detail

using detail::Storage;

Symbol Symbol::Get(Context& context, std::string_view text) {
  return Wrap(Storage::Of(context).Intern(detail::Family::kSymbol, 0, text));
}

OpName OpName::Get(Context& context, std::string_view name) {
  OpName handle;
  handle.info_ = Storage::Of(context).InternOp(name);
  return handle;
}

uint32_t Context::interned_count() const { return Storage::Of(*this).node_count_; }

uint32_t Context::value_count() const { return Storage::Of(*this).value_count_; }

size_t Context::memory_bytes() const {
  const Storage& storage = Storage::Of(*this);
  size_t bytes = storage.arena_.capacity() + TableBytes(storage.nodes_) +
                 (storage.regions_.capacity() * sizeof(void*));
  for (const Region* const region : storage.regions_) bytes += region->block().memory_bytes();
  return bytes;
}

}  // namespace pir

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

}  // namespace

namespace detail {

Storage::~Storage() {
  for (Region* const region : regions_) std::destroy_at(region);
}

Region& Storage::NewRegion(Operation* parent_op) {
  return *regions_.emplace_back(new (arena_.Allocate(sizeof(Region))) Region(*this, parent_op));
}

const Node* Storage::Intern(Family family, uint8_t kind, std::string_view bytes) {
  if (bytes.size() > std::numeric_limits<uint32_t>::max()) {
    throw Error("a name, type or attribute is larger than the limit of 4 GiB");
  }
  const auto hash = static_cast<uint32_t>(TextHash()(bytes) + kind);
  const Key key{hash, static_cast<uint8_t>(family), kind, bytes};
  const auto id = static_cast<uint32_t>(nodes_.size());
  return *nodes_.lazy_emplace(key, [&](const auto& construct) {
    auto* node = new (arena_.Allocate(sizeof(Node) + bytes.size()))
        Node{id, static_cast<uint32_t>(bytes.size()), hash, key.family, kind};
    std::copy(bytes.begin(), bytes.end(), reinterpret_cast<char*>(node + 1));
    construct(node);
  });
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

uint32_t Context::interned_count() const {
  return static_cast<uint32_t>(Storage::Of(*this).nodes_.size());
}

uint32_t Context::value_count() const { return Storage::Of(*this).value_count_; }

size_t Context::memory_bytes() const {
  const Storage& storage = Storage::Of(*this);
  size_t bytes = storage.arena_.capacity() + TableBytes(storage.nodes_) +
                 (storage.regions_.capacity() * sizeof(void*));
  for (const Region* const region : storage.regions_) bytes += region->block().memory_bytes();
  return bytes;
}

}  // namespace pir

#include <pirkit/ir/program.h>

#include <pirkit/ir/builder.h>

#include "ir/core/storage.h"

namespace pir {

Program::Program(Release release)
    : storage_(std::make_unique<detail::Storage>()),
      top_(&storage_->NewRegion(nullptr).block()),
      release_(release) {}

Program::Program(Program&&) noexcept = default;
Program& Program::operator=(Program&&) noexcept = default;
Program::~Program() = default;

Context& Program::context() const { return *storage_; }

Program Program::Clone() const {
  Program copy(release_);
  ValueMap map;
  Builder(*copy.block()).CloneContents(*top_, map);
  return copy;
}

}  // namespace pir

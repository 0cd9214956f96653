#include "semantics/run/variable.h"

#include <pirkit/ir/diagnostic.h>

namespace pir::semantics {

const std::shared_ptr<Datum>& Variable::Read() {
  // A part of a vector may have been written since the vector was made.
  for (size_t i = 0; i < parts_.size() && datum_->items; ++i) {
    if (!parts_[i]) continue;
    const Tensor& now = parts_[i]->datum_->tensor;
    const Tensor& before = datum_->items->at(i);
    if (now.elements() == before.elements() && now.shape() == before.shape() &&
        now.lod() == before.lod())
      continue;
    if (datum_.use_count() > 1) datum_ = std::make_shared<Datum>(*datum_);
    datum_->items->at(i) = now;
  }
  return datum_;
}

Datum& Variable::Write() {
  if (views_.use_count() > 1)
    throw Error("it writes to memory that a view shares, which pirkit cannot follow");
  if (Read().use_count() > 1) datum_ = std::make_shared<Datum>(*datum_);
  parts_.clear();
  return *datum_;
}

const Variable::Ptr& Variable::Part(size_t index) {
  if (!datum_->items) throw Error("its operand is not a list of tensors");
  parts_.resize(datum_->items->size());
  Ptr& part = parts_[Checked(static_cast<int64_t>(index), std::ssize(parts_))];
  if (!part) part = std::make_shared<Variable>(Datum{(*datum_->items)[index]});
  return part;
}

void Variable::Overlap(Variable& other) {
  if (!other.views_) other.views_ = std::make_shared<bool>();
  views_ = other.views_;
}

}  // namespace pir::semantics

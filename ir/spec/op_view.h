// An op's attributes by name, without the op. Type rules, kernels and patterns all read them so.
#pragma once

#include <initializer_list>
#include <string_view>

#include "ir/spec/op_spec.h"

namespace pir {

class OpView {
 public:
  /// `release` is the one whose kernels say what the op means.
  OpView(const OpSpec& spec, AttributeSet attributes, Release release)
      : spec_(&spec), attributes_(attributes), release_(release) {}

  const OpSpec& spec() const { return *spec_; }
  AttributeSet attributes() const { return attributes_; }
  Release release() const { return release_; }
  bool Has(Quirk quirk) const { return spec_->Has(quirk, release_); }

  /// Null if absent.
  Attribute attribute(std::string_view name) const { return attributes_.Find(name); }
  /// False if absent.
  bool Flag(std::string_view name) const {
    const Attribute flag = attribute(name);
    return flag.is_integer() && flag.as_int() != 0;
  }
  /// Empty if absent.
  std::string_view Text(std::string_view name) const {
    const Attribute text = attribute(name);
    return text.is(AttrKind::kString) ? text.as_string() : std::string_view();
  }
  /// Where `data_format` puts the channels of a tensor of `rank`, which is at least 2.
  size_t ChannelAxis(size_t rank) const {
    const std::string_view format = Text(attribute("data_format") ? "data_format" : "data_layout");
    return format.size() > 2 && format.ends_with('C') ? rank - 1 : 1;
  }

 private:
  const OpSpec* spec_;
  AttributeSet attributes_;
  Release release_;
};

/// `given`, and the spec's default for each attribute that it lacks.
AttributeSet WithDefaults(Context& context, const OpSpec& spec, AttributeSet given);

}  // namespace pir

// Strings cross as UTF-8. A model's names may hold any bytes, so those that are not UTF-8 become
// lone surrogates and back, as in Python's file names. Do not also include nanobind's own casters.
#pragma once

#include <string>
#include <string_view>

#include <nanobind/nanobind.h>

namespace nanobind::detail {

template <>
struct type_caster<std::string_view> {  // NOLINT(readability-identifier-naming)
  NB_TYPE_CASTER(std::string_view, const_name("str"))

  static handle from_cpp(std::string_view text, rv_policy /*policy*/,
                         cleanup_list* /*cleanup*/) noexcept {
    return PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()),
                                "surrogateescape");
  }
};

template <>
struct type_caster<std::string> {  // NOLINT(readability-identifier-naming)
  NB_TYPE_CASTER(std::string, const_name("str"))

  bool from_python(handle source, uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    if (!PyUnicode_Check(source.ptr())) return false;
    const auto encoded =
        steal<bytes>(PyUnicode_AsEncodedString(source.ptr(), "utf-8", "surrogateescape"));
    if (!encoded.is_valid()) {
      PyErr_Clear();
      return false;
    }
    value.assign(encoded.c_str(), encoded.size());
    return true;
  }

  static handle from_cpp(std::string_view text, rv_policy policy, cleanup_list* cleanup) noexcept {
    return type_caster<std::string_view>::from_cpp(text, policy, cleanup);
  }
};

}  // namespace nanobind::detail

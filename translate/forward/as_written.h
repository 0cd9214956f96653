// Translation for the interpreter, which has the kernels of every release.
#pragma once

#include <string_view>

#include <pirkit/translate/translate.h>

namespace pir::forward {

/// `Translate`, without the remedies for ops that the target computes in another way. So the
/// program is right only with the kernels of `transform::kLegacyMeaning`.
Translation TranslateAsWritten(std::string_view bytes, const TranslateOptions& options);

/// Whether a note of `Translate` tells of such a remedy, or warns that there is none.
bool IsAboutRemedy(const Diagnostic& note);

}  // namespace pir::forward

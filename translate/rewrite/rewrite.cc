#include "translate/rewrite/rewrite.h"

namespace pir::rewrite {

std::span<const Info> All() { return {}; }
const Info* FindUpgrade(std::string_view /*type*/) { return nullptr; }
void Before(legacy::Program& /*program*/, const TranslateOptions& /*options*/,
            std::vector<Diagnostic>& /*notes*/) {}
void After(Translation& /*translation*/, const legacy::Program& /*program*/,
           const TranslateOptions& /*options*/) {}

}  // namespace pir::rewrite

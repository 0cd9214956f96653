// The vocabulary that the parser and the printer of the legacy text form share.
#pragma once

#include <string_view>
#include <utility>

#include "translate/legacy/program.h"

namespace pir::legacy {

inline constexpr std::pair<std::string_view, VarKind> kVarKindWords[] = {
    {"tensor", VarKind::kTensor},
    {"selected_rows", VarKind::kSelectedRows},
    {"feed_holder", VarKind::kFeedHolder},
    {"fetch_holder", VarKind::kFetchHolder},
    {"step_scopes", VarKind::kStepScopes},
    {"rank_table", VarKind::kRankTable},
    {"array", VarKind::kTensorArray},
    {"place_list", VarKind::kPlaceList},
    {"reader", VarKind::kReader},
    {"raw", VarKind::kRaw},
    {"tuple", VarKind::kTuple},
    {"string", VarKind::kString},
    {"strings", VarKind::kStrings},
    {"vocabulary", VarKind::kVocabulary},
    {"feed_list", VarKind::kFeedList},
    {"sparse_coo", VarKind::kSparseCoo},
    {"sparse_csr", VarKind::kSparseCsr},
};

inline constexpr std::pair<std::string_view, bool Var::*> kVarFlagWords[] = {
    {"persistable", &Var::persistable},
    {"parameter", &Var::is_parameter},
    {"stop_gradient", &Var::stop_gradient},
    {"check_feed", &Var::need_check_feed},
};

/// `word(item)` is an attribute of the kind `single`, and `word[item, ...]` one of the kind `list`.
struct AttrWord {
  std::string_view word;
  AttrKind single;
  AttrKind list;
  /// The word may be left out, since an item's spelling tells it.
  bool implied = false;
};

inline constexpr AttrWord kAttrWords[] = {
    {"i32", AttrKind::kInt, AttrKind::kInts, true},
    {"f32", AttrKind::kFloat, AttrKind::kFloats, true},
    {"bool", AttrKind::kBool, AttrKind::kBools, true},
    {"str", AttrKind::kString, AttrKind::kStrings, true},
    {"i64", AttrKind::kLong, AttrKind::kLongs},
    {"f64", AttrKind::kDouble, AttrKind::kDoubles},
    {"block", AttrKind::kBlock, AttrKind::kBlocks},
    {"var", AttrKind::kVar, AttrKind::kVars},
    {"scalar", AttrKind::kScalar, AttrKind::kScalars},
};

/// Whether a name or a number may hold `c` without quotes.
constexpr bool IsWordCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
         std::string_view("_.@/+-").find(c) != std::string_view::npos;
}

}  // namespace pir::legacy

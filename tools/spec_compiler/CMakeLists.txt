pirkit_executable(pirkit-spec-compiler main.cc)
target_link_libraries(pirkit-spec-compiler PRIVATE pirkit_rule_loader)

pirkit_glob(definitions ${PROJECT_SOURCE_DIR}/ir/ops/*.yaml ${PROJECT_SOURCE_DIR}/translate/rules/*.yaml)
set(specs ${CMAKE_CURRENT_BINARY_DIR}/specs.cc)
set(rules ${CMAKE_CURRENT_BINARY_DIR}/rules.cc)
add_custom_command(OUTPUT ${specs} ${rules}
  COMMAND pirkit-spec-compiler ${specs} ${rules} ${definitions}
  DEPENDS pirkit-spec-compiler ${definitions}
  COMMENT "Compiling op specs and rules")

pirkit_library(pirkit_spec_table ${specs})
target_link_libraries(pirkit_spec_table PUBLIC pirkit_core)
pirkit_library(pirkit_rule_table ${rules})
target_link_libraries(pirkit_rule_table PUBLIC pirkit_spec_table)

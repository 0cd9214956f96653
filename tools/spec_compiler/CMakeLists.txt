if(CMAKE_CROSSCOMPILING)
  set(compiler ${PIRKIT_HOST_BIN}/pirkit-spec-compiler)
  if(NOT EXISTS ${compiler})
    message(FATAL_ERROR "A cross build needs ${compiler}. Build that target for this machine "
      "first, and name its folder in PIRKIT_HOST_BIN.")
  endif()
else()
  set(compiler pirkit-spec-compiler)
  pirkit_executable(${compiler} main.cc)
  target_link_libraries(${compiler} PRIVATE pirkit_rule_loader)
endif()

pirkit_glob(definitions ${PROJECT_SOURCE_DIR}/ir/ops/*.yaml ${PROJECT_SOURCE_DIR}/translate/rules/*.yaml)
set(specs ${CMAKE_CURRENT_BINARY_DIR}/specs.cc)
set(rules ${CMAKE_CURRENT_BINARY_DIR}/rules.cc)
add_custom_command(OUTPUT ${specs} ${rules}
  COMMAND ${compiler} ${specs} ${rules} ${definitions}
  DEPENDS ${compiler} ${definitions}
  COMMENT "Compiling op specs and rules")

pirkit_library(pirkit_spec_table ${specs})
target_link_libraries(pirkit_spec_table PUBLIC pirkit_core)
pirkit_library(pirkit_rule_table ${rules})
target_link_libraries(pirkit_rule_table PUBLIC pirkit_spec_table)

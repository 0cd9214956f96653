set(generated ${CMAKE_CURRENT_BINARY_DIR}/legacy/program.pb)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/legacy)
add_custom_command(OUTPUT ${generated}.cc ${generated}.h
  COMMAND protobuf::protoc --cpp_out=${PROJECT_BINARY_DIR} -I${PROJECT_SOURCE_DIR}
    translate/legacy/program.proto
  DEPENDS legacy/program.proto)
set_source_files_properties(${generated}.cc PROPERTIES COMPILE_OPTIONS -w
  SKIP_UNITY_BUILD_INCLUSION ON)

pirkit_library(pirkit_rule_loader spec/rule.cc spec/loader/load_rules.cc)
target_link_libraries(pirkit_rule_loader PUBLIC pirkit_spec_loader)

pirkit_glob(sources legacy/*.cc forward/*.cc repair/*.cc backward/*.cc)
pirkit_library(pirkit_translate ${sources} spec/catalog.cc spec/definitions.cc spec/describe.cc
  ${generated}.cc)
target_link_libraries(pirkit_translate PUBLIC pirkit_transform
  PRIVATE pirkit_rule_table pirkit_rule_loader protobuf::libprotobuf-lite)
pirkit_optimise(pirkit_translate)
pirkit_batch_by_folder(pirkit_translate)

pirkit_tests(translate pirkit_model protobuf::libprotobuf-lite)

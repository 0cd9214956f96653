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

pirkit_glob(sources legacy/*.cc forward/*.cc rewrite/*.cc backward/*.cc releases/*.cc model/*.cc)
pirkit_library(pirkit_translate ${sources} spec/definitions.cc spec/describe.cc
  ${generated}.cc)
target_link_libraries(pirkit_translate PUBLIC pirkit_analysis
  PRIVATE pirkit_rule_table pirkit_rule_loader protobuf::libprotobuf-lite yaml-cpp::yaml-cpp)

# With one batch for each folder, a new file does not change which others are compiled together.
set_target_properties(pirkit_translate PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source ${sources} spec/definitions.cc spec/describe.cc)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()

pirkit_tests(translate pirkit_translate protobuf::libprotobuf-lite ${CMAKE_DL_LIBS})

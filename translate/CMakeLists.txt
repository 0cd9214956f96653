set(generated ${CMAKE_CURRENT_BINARY_DIR}/legacy/program.pb)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/legacy)
add_custom_command(OUTPUT ${generated}.cc ${generated}.h
  COMMAND protobuf::protoc --cpp_out=${PROJECT_BINARY_DIR} -I${PROJECT_SOURCE_DIR}
    translate/legacy/program.proto
  DEPENDS legacy/program.proto)
set_source_files_properties(${generated}.cc PROPERTIES COMPILE_OPTIONS -w)

pirkit_glob(sources legacy/*.cc forward/*.cc rewrite/*.cc backward/*.cc releases/*.cc model/*.cc)
pirkit_library(pirkit_translate ${sources} ${generated}.cc)
target_link_libraries(pirkit_translate PUBLIC pirkit_analysis PRIVATE protobuf::libprotobuf-lite)

pirkit_tests(translate pirkit_translate protobuf::libprotobuf-lite)

pirkit_glob(sources *.cc)
list(FILTER sources EXCLUDE REGEX "/model/tests/")
pirkit_library(pirkit_model ${sources})
target_link_libraries(pirkit_model PUBLIC pirkit_translate
  PRIVATE protobuf::libprotobuf-lite yaml-cpp::yaml-cpp ZLIB::ZLIB simdjson::simdjson)
pirkit_batch_by_folder(pirkit_model)

pirkit_tests(model pirkit_model protobuf::libprotobuf-lite ${CMAKE_DL_LIBS})

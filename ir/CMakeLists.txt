pirkit_glob(base_sources base/*.cc)
pirkit_library(pirkit_base ${base_sources})

pirkit_glob(sources core/*.cc text/*.cc json/*.cc)
pirkit_library(pirkit_ir ${sources})
target_link_libraries(pirkit_ir PUBLIC pirkit_base PRIVATE simdjson::simdjson)

pirkit_tests(ir pirkit_ir)

add_subdirectory(base/system)

# What the spec compiler needs, and so cannot use the tables that it makes.
pirkit_glob(core_sources base/*.cc core/*.cc)
list(FILTER core_sources EXCLUDE REGEX /base/system/)
pirkit_library(pirkit_core ${core_sources} spec/op_spec.cc spec/op_view.cc spec/program_specs.cc)
target_link_libraries(pirkit_core PUBLIC pirkit_system PRIVATE simdjson::simdjson)
pirkit_optimise(pirkit_core)

pirkit_glob(loader_sources spec/loader/*.cc)
pirkit_library(pirkit_spec_loader ${loader_sources})
target_link_libraries(pirkit_spec_loader PUBLIC pirkit_core PRIVATE yaml-cpp::yaml-cpp)

pirkit_glob(sources text/*.cc json/*.cc)
pirkit_library(pirkit_ir ${sources})
target_link_libraries(pirkit_ir PUBLIC pirkit_spec_table PRIVATE simdjson::simdjson)
pirkit_optimise(pirkit_ir)

pirkit_tests(ir pirkit_ir pirkit_spec_loader)
if(TARGET ir_test)
  pirkit_executable(pirkit-test-child tests/child_main.cc)
  target_link_libraries(pirkit-test-child PRIVATE pirkit_core)
  add_dependencies(ir_test pirkit-test-child)
endif()

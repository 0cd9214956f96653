pirkit_glob(sources *.cc)
list(FILTER sources EXCLUDE REGEX "/transform/tests/")
pirkit_library(pirkit_transform ${sources})
target_link_libraries(pirkit_transform PUBLIC pirkit_analysis)
set_target_properties(pirkit_transform PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

pirkit_tests(transform pirkit_transform)

pirkit_glob(sources names/*.cc verify/*.cc compare/*.cc extract/*.cc)
pirkit_library(pirkit_analysis ${sources})
target_link_libraries(pirkit_analysis PUBLIC pirkit_semantics)

pirkit_tests(analysis pirkit_analysis)

find_package(Eigen3 3.4 CONFIG REQUIRED)

pirkit_glob(families ops/*.cc)
list(TRANSFORM families REPLACE ".*/(.*)\\.cc" "PIRKIT_FAMILY(\\1)" OUTPUT_VARIABLE family_list)
list(JOIN family_list "\n" family_list)
file(CONFIGURE OUTPUT families.inc CONTENT "${family_list}\n")

pirkit_glob(sources types/*.cc tensor/*.cc run/*.cc kernels/*.cc)
pirkit_library(pirkit_semantics family.cc ${sources} ${families})
target_link_libraries(pirkit_semantics PUBLIC pirkit_ir
  PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> Threads::Threads)
# Integer ops wrap on overflow, and no kernel reads errno.
target_compile_options(pirkit_semantics PRIVATE -fwrapv -fno-math-errno)
set_target_properties(pirkit_semantics PROPERTIES UNITY_BUILD OFF)

pirkit_tests(semantics pirkit_semantics pirkit_spec_loader)

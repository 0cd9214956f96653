pirkit_find(Eigen3)

pirkit_glob(families ops/*.cc)
list(TRANSFORM families REPLACE ".*/(.*)\\.cc" "PIRKIT_FAMILY(\\1)" OUTPUT_VARIABLE family_list)
list(JOIN family_list "\n" family_list)
file(CONFIGURE OUTPUT families.inc CONTENT "${family_list}\n")

pirkit_glob(sources types/*.cc tensor/*.cc run/*.cc kernels/*.cc)
pirkit_library(pirkit_semantics family.cc tuned/choice.cc ${sources} ${families})
target_link_libraries(pirkit_semantics PUBLIC pirkit_ir
  PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> Threads::Threads)
# Integer ops wrap on overflow, and no kernel reads errno.
target_compile_options(pirkit_semantics PRIVATE -fwrapv -fno-math-errno)
set_target_properties(pirkit_semantics PROPERTIES UNITY_BUILD_BATCH_SIZE 20)
# At -O2, GCC would vectorise no loop whose length is unknown.
target_compile_options(pirkit_semantics PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
# Nor one that chooses between two sums of floats, for fear of a trap.
target_compile_options(pirkit_semantics PRIVATE -fno-trapping-math)
# No other source should have to parse Eigen's headers.
set_source_files_properties(kernels/fourier.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Compiles tuned/loops.cc as the table `name`, with the other arguments as options. It is optimised
# in every kind of build, so that it keeps no copy of the standard library's inline functions.
function(pirkit_tuned_loops name)
  add_library(pirkit_loops_${name} OBJECT tuned/loops.cc)
  pirkit_configure(pirkit_loops_${name})
  target_link_libraries(pirkit_loops_${name} PRIVATE Eigen3::Eigen)
  target_compile_definitions(pirkit_loops_${name} PRIVATE PIRKIT_LOOPS=k${name} Eigen=Eigen${name} NDEBUG)
  target_compile_options(pirkit_loops_${name} PRIVATE -O2 ${ARGN})
  target_sources(pirkit_semantics PRIVATE $<TARGET_OBJECTS:pirkit_loops_${name}>)
endfunction()

pirkit_tuned_loops(Portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64" AND NOT CMAKE_OSX_ARCHITECTURES MATCHES arm)
  pirkit_tuned_loops(Avx2 -mavx2 -mfma)
  set_source_files_properties(tuned/choice.cc PROPERTIES COMPILE_DEFINITIONS PIRKIT_HAS_AVX2)
  add_test(NAME semantics.Tuned.KeepsAvx2ToItself COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM}
    -DOBJECT=$<TARGET_OBJECTS:pirkit_loops_Avx2> -P ${CMAKE_CURRENT_SOURCE_DIR}/tests/own_symbols.cmake)
endif()

pirkit_tests(semantics pirkit_semantics pirkit_spec_loader)

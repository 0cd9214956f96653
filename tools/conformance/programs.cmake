# The runner and the regen tool, the installed suite, and a test for each topic.
file(RELATIVE_PATH suite_from_bin
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/pirkit/golden)
add_library(pirkit_suite_options STATIC conformance/suite_options.cc)
pirkit_configure(pirkit_suite_options)
target_link_libraries(pirkit_suite_options PUBLIC pirkit_cli pirkit_conformance)
target_compile_definitions(pirkit_suite_options PRIVATE
  PIRKIT_INSTALLED_SUITE="${suite_from_bin}" PIRKIT_SOURCE_SUITE="${PROJECT_SOURCE_DIR}/golden")

foreach(program conformance regen)
  pirkit_executable(pirkit-${program} conformance/${program}_main.cc)
  target_link_libraries(pirkit-${program} PRIVATE pirkit_suite_options)
  add_dependencies(pirkit-${program} pirkit)
  install(TARGETS pirkit-${program})
  if(TARGET conformance_test)
    add_dependencies(conformance_test pirkit-${program})
  endif()
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/golden ${PROJECT_SOURCE_DIR}/conformance/adapters
  ${PROJECT_SOURCE_DIR}/conformance/known_failures
  DESTINATION ${CMAKE_INSTALL_DATADIR}/pirkit PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/python/pirkit_adapters
  DESTINATION ${CMAKE_INSTALL_DATADIR}/pirkit/python PATTERN __pycache__ EXCLUDE)

if(BUILD_TESTING)
  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
  if(PIRKIT_DEPENDENCIES_FROM_SOURCE AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    foreach(program pirkit pirkit-conformance pirkit-regen)
      add_test(NAME self_contained.${program} COMMAND ${CMAKE_COMMAND} -DOBJDUMP=${CMAKE_OBJDUMP}
        -DPROGRAM=$<TARGET_FILE:${program}> -P ${CMAKE_CURRENT_SOURCE_DIR}/tests/self_contained.cmake)
    endforeach()
  endif()
  set(golden ${PROJECT_SOURCE_DIR}/golden)
  file(GLOB topics CONFIGURE_DEPENDS RELATIVE ${golden} ${golden}/*)
  foreach(topic ${topics})
    if(IS_DIRECTORY ${golden}/${topic})
      add_test(NAME golden.${topic} COMMAND ${pirkit_test_bin}/pirkit-conformance ${golden} --filter ${topic})
    endif()
  endforeach()
  if(topics)
    add_test(NAME golden.no_drift COMMAND ${pirkit_test_bin}/pirkit-regen ${golden} --check)
  endif()
  # It runs the suite thousands of times, which takes minutes without optimisation.
  if(topics AND CMAKE_BUILD_TYPE STREQUAL Release)
    add_test(NAME grading COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/tests/grading_test.py
      ${pirkit_test_bin})
  endif()
endif()

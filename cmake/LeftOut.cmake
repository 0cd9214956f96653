# The tests that cannot apply on a platform, each with its reason. docs/platforms.md sums them up.

# A pattern is the end of a source's name, or one for --gtest_filter, or the name of a whole test.
function(pirkit_leave_out reason)
  set_property(GLOBAL APPEND PROPERTY PIRKIT_LEFT_OUT ${ARGN})
  list(JOIN ARGN ", " patterns)
  message(STATUS "Left out, since ${reason}: ${patterns}")
endfunction()

if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  pirkit_leave_out("it replaces functions of glibc" saving_faults_test.cc)
endif()

if(APPLE)
  pirkit_leave_out("macOS has no nameless files, so a killed program leaves a hidden one"
    OrdinaryFiles.AnInterruptionLeavesNothingBehind Processes.AKilledOneLeavesNoDraft)
endif()

if(WIN32)
  pirkit_leave_out("they need the limits, modes, links and named pipes of POSIX" _posix_test.cc)
endif()

get_property(left_out GLOBAL PROPERTY PIRKIT_LEFT_OUT)
file(CONFIGURE OUTPUT CTestCustom.cmake CONTENT "set(CTEST_CUSTOM_TESTS_IGNORE ${left_out})\n")

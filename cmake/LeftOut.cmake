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
  pirkit_leave_out("their adapters are scripts for sh or Python, which Wine cannot pipe to"
    Child/Misbehaving.* Runner.* Bless.* Confirm.* RunnerProgram.ListsAndFilters
    RunnerProgram.AFailureComesWithTheCommandThatRepeatsIt RunnerProgram.SupportingNothingIsNoSuccess
    RunnerProgram.KnownFailuresAreStrict RunnerProgram.AConfirmedCaseCannotBeAKnownFailure
    RunnerProgram.UpdateMendsTheList RunnerProgram.ReportsKeepTextAsTextAndMerge
    RunnerProgram.TheManualsAdapterGetsAScore RunnerProgram.NoChildOutlivesTheRun
    grading released.0.1.commands released.0.1.files released.0.1.protocol
    released.0.2.protocol)
  pirkit_leave_out("they need a dot for Windows"
    GraphCommand.KeepsTheOldPictureIfDotIsMissingOrFails GraphCommand.NamesStayTextInTheSvg)
  pirkit_leave_out("they need the signals, named pipes and closed streams of POSIX"
    OrdinaryFiles.AnInterruptionLeavesNothingBehind
    OrdinaryFiles.AStreamThatCannotBeWrittenKeepsTheExitStatus)
  pirkit_leave_out("the manual shows paths as Linux prints them, and uses its tools" docs)
endif()

if(CMAKE_CROSSCOMPILING_EMULATOR)
  pirkit_leave_out("it would install the emulator's script in place of the program"
    RunnerProgram.AnInstalledRunnerFindsItsSuite)
endif()

get_property(left_out GLOBAL PROPERTY PIRKIT_LEFT_OUT)
file(CONFIGURE OUTPUT CTestCustom.cmake CONTENT "set(CTEST_CUSTOM_TESTS_IGNORE ${left_out})\n")

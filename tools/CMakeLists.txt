pirkit_find(CLI11)
add_subdirectory(spec_compiler)

pirkit_glob(cli_sources cli/*.cc)
add_library(pirkit_cli STATIC ${cli_sources})
pirkit_configure(pirkit_cli)
target_link_libraries(pirkit_cli PUBLIC pirkit_model PRIVATE CLI11::CLI11)
target_compile_definitions(pirkit_cli PRIVATE PIRKIT_VERSION="${PROJECT_VERSION}")

pirkit_glob(commands pirkit/commands/*.cc)
set(command_list "")
foreach(command ${commands})
  get_filename_component(name ${command} NAME_WE)
  string(SUBSTRING ${name} 0 1 initial)
  string(SUBSTRING ${name} 1 -1 rest)
  string(TOUPPER ${initial} initial)
  string(APPEND command_list "PIRKIT_COMMAND(${name}, ${initial}${rest})\n")
endforeach()
file(CONFIGURE OUTPUT commands.inc CONTENT "${command_list}")

pirkit_glob(pirkit_sources pirkit/*.cc)
pirkit_command(pirkit "${pirkit_sources}" pirkit_cli pirkit_conformance)

if(EMSCRIPTEN)
  include(web/program.cmake)
endif()

include(conformance/programs.cmake OPTIONAL)

pirkit_tests(cli pirkit_model)
if(TARGET cli_test)
  add_dependencies(cli_test pirkit)
endif()

if(BUILD_TESTING)
  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
  # Python is named by its file, since a cross build would start its target in the emulator.
  add_test(NAME layers COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/tests/layers_test.py)
  add_test(NAME docs COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/tests/docs_test.py
    ${pirkit_test_bin})
  pirkit_executable(pirkit-types types/main.cc)
  target_link_libraries(pirkit-types PRIVATE pirkit_model)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${pirkit_test_bin})  # These tests look for the programs there.
  add_subdirectory(tests/released)
endif()

# kinds/foo_bar.cc defines FooBarKind().
pirkit_glob(kinds kinds/*.cc)
set(kind_list "")
foreach(kind ${kinds})
  get_filename_component(stem ${kind} NAME_WE)
  string(REPLACE "_" ";" words ${stem})
  set(name "")
  foreach(word ${words})
    string(SUBSTRING ${word} 0 1 initial)
    string(SUBSTRING ${word} 1 -1 rest)
    string(TOUPPER ${initial} initial)
    string(APPEND name ${initial}${rest})
  endforeach()
  string(APPEND kind_list "PIRKIT_KIND(${name})\n")
endforeach()
file(CONFIGURE OUTPUT kinds.inc CONTENT "${kind_list}")

# Each of these becomes a string literal in STEM.inc.
foreach(file reports/page.html regen/unsupported_ops.txt runner/inert_attributes.txt)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  get_filename_component(stem ${file} NAME_WE)
  file(CONFIGURE OUTPUT ${stem}.inc CONTENT "R\"text(@text@)text\"\n" @ONLY)
endforeach()

pirkit_glob(sources cases/*.cc check/*.cc compare/*.cc profiles/*.cc protocol/*.cc regen/*.cc reports/*.cc runner/*.cc
  values/*.cc)
add_library(pirkit_conformance STATIC ${sources} ${kinds})
pirkit_configure(pirkit_conformance)
target_link_libraries(pirkit_conformance PUBLIC pirkit_model
  PRIVATE absl::strings simdjson::simdjson Threads::Threads)
target_compile_definitions(pirkit_conformance PRIVATE PIRKIT_VERSION="${PROJECT_VERSION}")

pirkit_tests(conformance pirkit_conformance)
# The longest test starts first, so that the others run beside it.
file(CONFIGURE OUTPUT costs.cmake CONTENT
  "set_tests_properties(conformance.Lowerings.EachKeepsWhatTheValueCasesCompute PROPERTIES COST 1000)")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/costs.cmake)

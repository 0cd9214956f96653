# Each built-in profile becomes a string literal.
set(literals "")
foreach(runtime openvino lite paddle2onnx)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS runtimes/profiles/${runtime}.yaml)
  file(READ runtimes/profiles/${runtime}.yaml text)
  string(REGEX REPLACE " *#[^\n]*" "" text "${text}")
  string(APPEND literals "R\"yaml(${text})yaml\",\n")
endforeach()
file(CONFIGURE OUTPUT profiles.inc CONTENT "@literals@" @ONLY)

pirkit_glob(sources *.cc)
list(FILTER sources EXCLUDE REGEX "/transform/tests/")
pirkit_library(pirkit_transform ${sources})
target_link_libraries(pirkit_transform PUBLIC pirkit_analysis PRIVATE pirkit_spec_loader)
pirkit_batch_by_folder(pirkit_transform)

pirkit_tests(transform pirkit_transform)

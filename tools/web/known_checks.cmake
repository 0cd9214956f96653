# What protobuf would find out about Emscripten, one slow link at a time. Both are pinned, so the
# answers are fixed.
foreach(name CMAKE_HAVE_LIBC_PTHREAD protobuf_HAVE_BUILTIN_ATOMICS protobuf_HAVE_LD_VERSION_SCRIPT)
  set(${name} 1 CACHE INTERNAL "")
endforeach()

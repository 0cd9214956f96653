# What libzip and protobuf would find out about Emscripten, one slow link at a time. All three are
# pinned, so the answers are fixed. Without this file the build is the same, and a minute longer.
foreach(name FILENO FSEEKO FTELLO LOCALTIME_R NULLABLE SNPRINTF STRCASECMP STRDUP STRTOLL STRTOULL
    EXPLICIT_BZERO STDBOOL_H STDDEF_H STDINT_H STRINGS_H SYS_TYPES_H UNISTD_H INTTYPES_H_LIBZIP
    STDINT_H_LIBZIP SYS_TYPES_H_LIBZIP)
  set(HAVE_${name} 1 CACHE INTERNAL "")
endforeach()

foreach(name _CLOSE _DUP _FDOPEN _FILENO _SETMODE _SNPRINTF _STRDUP _STRICMP _STRTOI64 _STRTOUI64
    _UNLINK ARC4RANDOM CLONEFILE EXPLICIT_MEMSET FICLONERANGE FTS_H GETPROGNAME SETMODE STRICMP
    __INT8_LIBZIP __INT16_LIBZIP __INT32_LIBZIP __INT64_LIBZIP)
  set(HAVE_${name} "" CACHE INTERNAL "")
endforeach()

function(pirkit_known_size bytes)
  foreach(name ${ARGN})
    set(HAVE_${name} 1 CACHE INTERNAL "")
    set(${name} ${bytes} CACHE INTERNAL "")
  endforeach()
endfunction()
pirkit_known_size(1 INT8_T_LIBZIP UINT8_T_LIBZIP)
pirkit_known_size(2 INT16_T_LIBZIP UINT16_T_LIBZIP SHORT_LIBZIP)
pirkit_known_size(4 INT32_T_LIBZIP UINT32_T_LIBZIP INT_LIBZIP LONG_LIBZIP SIZEOF_SIZE_T)
pirkit_known_size(8 INT64_T_LIBZIP UINT64_T_LIBZIP LONG_LONG_LIBZIP SIZEOF_OFF_T)

foreach(name CMAKE_HAVE_LIBC_PTHREAD protobuf_HAVE_BUILTIN_ATOMICS protobuf_HAVE_LD_VERSION_SCRIPT)
  set(${name} 1 CACHE INTERNAL "")
endforeach()

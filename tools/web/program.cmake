# Links `pirkit` as the module that the page's worker runs. src/workers/emscripten.d.ts declares it.
target_link_options(pirkit PRIVATE
  -sMODULARIZE -sENVIRONMENT=worker -sINVOKE_RUN=0 -sDYNAMIC_EXECUTION=0
  -sINCOMING_MODULE_JS_API=instantiateWasm
  -sEXPORTED_RUNTIME_METHODS=callMain,FS,HEAP8,mmapAlloc,ERRNO_CODES
  --js-library=${CMAKE_CURRENT_LIST_DIR}/system.js
  # All that 32 bits can address, and the stack that Linux gives.
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB
  # A higher level would run Binaryen, and conda-forge's is too old for its Emscripten.
  -O1 -sASSERTIONS=0 -Wl,--strip-all)

# The compiler can then vectorise the hottest loops of a check.
target_compile_options(pirkit_loops_Portable PRIVATE -msimd128)

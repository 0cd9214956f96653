// The calls that pirkit links but Emscripten lacks. A page cannot start a program, and no command
// that it runs tries to.
/* global addToLibrary, ERRNO_CODES */
addToLibrary({
  posix_spawnp__deps: ["$ERRNO_CODES"],
  posix_spawnp: () => ERRNO_CODES.ENOSYS,
});

// What the page takes on. docs/web.md states these figures.

/** The archive is one Blob, and a browser that may not use its disk holds 2 GiB of those. */
export const MOST_MODEL_BYTES = 2e9;

/** A program is read whole, and `info` converts it for each destination, in 4 GiB of memory. */
export const MOST_PROGRAM_BYTES = 100e6;

/** A check holds the weights of both models, and their values, in those 4 GiB. */
export const MOST_CHECKED_BYTES = 600e6;
export const CHECK_VALUE_MEMORY = "1G";

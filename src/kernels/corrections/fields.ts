// Byte offsets and sizes that the kernels of the corrections and their wrapper share. AssemblyScript compiles this too.

// A record is all that is kept of one row, in float32. These three are filled in when its label comes.
export const LABEL = 0;
export const LABEL_WEIGHT = 4;
/** How many rows have arrived after it. */
export const AGE = 8;
/**
 * Lines with a number for each class follow: the base's probabilities, the stacker's, and then the stacker's inputs. After
 * them come the row's two differences for each numeric column, and the cell of each counted column, or -1.
 */
export const FIRST_LINE = 16;

// The lines. Those of the counted columns follow, then that of the change model, and then those of the residuals.
export const BASE_LINE = 0;
export const STACKED_LINE = 1;
export const LOG_BASE_LINE = 2;
export const TOKEN_LINE = 3;
export const FIRST_COUNT_LINE = 4;
export const RESIDUALS = 3;

/** The count table has this many cells. A category's classes lie in consecutive ones. */
export const COUNT_CELLS = 524_288;

// A stacker, in float64. Its weights follow, and then the lower triangle of its curvature in a square.
/** The log odds of the stacker against the base. */
export const GATE = 0;
/** Running means of the base's log loss, and of how much less the stacker's is. */
export const BASE_LOSS = 8;
export const GAIN = 16;
export const WEIGHTS = 24;

// The running state, in float32, has this for every four columns. The residuals follow: four counts, and four sums per class.
export const PREVIOUS = 0;
export const MEAN = 16;
export const MEAN_ROWS = 32;
/** The fading sums of the sizes of the two differences, and their count. */
export const STEP_SIZES = 48;
export const GAP_SIZES = 64;
export const SIZE_ROWS = 80;
export const COLUMNS_BYTES = 96;

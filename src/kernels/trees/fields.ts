// Byte offsets and codes that the kernels and their wrappers share. AssemblyScript compiles this file too.

// A node. A leaf has 0 for CHILDREN; the children of a split lie side by side from that address.
export const CHILDREN = 0;
/** Four times the index of the feature that is tested. */
export const COLUMN = 4;
/** float32. Holds the category in a test of kind IS_CATEGORY. */
export const THRESHOLD = 8;
export const TEST = 12;
/** The branch for a missing value. */
export const FALLBACK = 16;
export const BRANCHES = 20;
/** The address of the node's statistics, or 0 until its first row. */
export const STATISTICS = 24;
/** float64, as are the fields after it: the sum of COUNTS. */
export const WEIGHT = 32;
export const WEIGHT_AT_ATTEMPT = 40;
/** By how much weight naive Bayes has been right more often than the majority class. */
export const BAYES_LEAD = 48;
/** A weight for each class. */
export const COUNTS = 56;

// The kinds of test.
export const ABOVE_THRESHOLD = 0;
export const IS_CATEGORY = 1;
export const BY_CATEGORY = 2;

// How a leaf predicts.
export const ADAPTIVE = 0;
export const NAIVE_BAYES = 1;
export const MAJORITY = 2;

// A node's statistics start with these int32. The numeric features' ranges, the nominal features' entries and
// one block for each class follow. A range is the widest that a feature has had in one class, in float32.
export const NUMERIC_FEATURES = 0;
export const NOMINAL_FEATURES = 4;
export const CLASSES_SEEN = 8;
/** The COLUMN of each numeric feature. */
export const NUMERIC_COLUMNS = 16;

// The entry of a nominal feature.
export const ENTRY_COLUMN = 0;
/** Where the feature's table lies in each class's block. */
export const ENTRY_TABLE = 4;
/** The number of categories, rounded up to a multiple of 4. */
export const ENTRY_CELLS = 8;
export const ENTRY_BYTES = 12;

// A class's block. Nothing else in it is valid until SEEN is 1. Its densities, moments and tables follow in that order.
export const SEEN = 0;
export const LOG_PRIOR = 4;
export const DENSITIES = 16;

// The normal densities of four numeric features, in float32. They are derived from the moments.
export const CENTRE = 0;
/** One over the standard deviation. */
export const SCALE = 16;
export const LOG_PEAK = 32;
export const DENSITY_BYTES = 48;

// The moments of four numeric features, in float64, and their ranges, in float32.
export const MOMENT_WEIGHT = 0;
export const MEAN = 32;
export const SQUARES = 64;
export const LOWEST = 96;
export const HIGHEST = 112;
export const MOMENT_BYTES = 128;

// The table of a nominal feature.
/** float64. */
export const TABLE_WEIGHT = 0;
/** One more than the highest category seen. */
export const SPAN = 8;
export const LOG_DIVISOR = 12;
/** A float64 weight for each cell, and then a float32 log(weight + 1) for each. */
export const CELLS = 16;

/** The scratch that a search for splits needs for each threshold that it tries. */
export const CANDIDATE_BYTES = 80;

// The outcome of a search for splits.
/** float32: the best feature's gain, or minus infinity if no feature can split. */
export const BEST_GAIN = 0;
export const SECOND_GAIN = 4;
/** The best feature's position in the node's statistics. Numeric features come first. */
export const BEST_POSITION = 8;
/** float32: a threshold, a category, or -1 for a branch for each category. */
export const BEST_THRESHOLD = 12;
/** float32: the gain at each position. */
export const GAINS = 16;

// The bits that tell how a tree did on a row that it was given to learn.
export const RIGHT_BEFORE = 1;
export const WRONG_AFTER = 2;
/** The row's weight was above 0. */
export const LEARNED = 4;
/** The row's leaf has waited its grace period. */
export const ATTEMPT_DUE = 8;

/** Row weights are drawn from a table of this many quantiles. */
export const WEIGHT_QUANTILES = 4096;

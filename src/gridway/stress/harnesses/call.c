// Comes after the file under test, whose main has been renamed.

#undef int

long long gridway_call(char ***gridway_words, int *gridway_counts, int **gridway_widths) { return GRIDWAY_CALL; }

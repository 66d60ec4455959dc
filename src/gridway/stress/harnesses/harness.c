// Calls a function that takes C strings, through call.c. It is compiled separately from the user's file, as C or as C++.
// GRIDWAY_KINDS has a letter for each argument: `l` for a list of strings, and `s` for one string.

#include <string.h>

#include "calls.h"

#define ARITY (sizeof GRIDWAY_KINDS - 1)

long long gridway_call(char ***words, int *counts, int **widths);

static int take_count(void) {
    int count = 0;
    if (scanf("%d", &count) != 1) gridway_give_up();
    return count;
}

// Each block has its exact size, so that a sanitizer detects an access past either end.
static char *take_word(void) {
    static char word[4096];
    if (scanf("%4095s", word) != 1) gridway_give_up();
    return strcpy((char *)malloc(strlen(word) + 1), word);
}

int main(void) {
    int calls = take_count();
    char ***words = (char ***)calloc(calls * ARITY, sizeof *words);
    int *counts = (int *)calloc(calls * ARITY, sizeof *counts);
    int **widths = (int **)calloc(calls * ARITY, sizeof *widths);
    for (size_t at = 0; at < calls * ARITY; at++) {
        counts[at] = GRIDWAY_KINDS[at % ARITY] == 'l' ? take_count() : 1;
        words[at] = (char **)malloc(counts[at] * sizeof **words);
        widths[at] = (int *)malloc(counts[at] * sizeof **widths);
        for (int row = 0; row < counts[at]; row++) widths[at][row] = strlen(words[at][row] = take_word());
    }
    for (int call = 0; call < calls; call++) {
        size_t at = call * ARITY;
        if (gridway_enter_call(call)) gridway_answer(gridway_call(words + at, counts + at, widths + at));
    }
    return 0;
}

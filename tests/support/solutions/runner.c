/* The maze runner. It is correct unless one of the faults is defined when it is compiled. */
#include <stdio.h>
#include <string.h>

#ifdef SMALL_MAP
#define SIDE 50
#else
#define SIDE 100
#endif

#ifdef SHORT_DISTANCES
typedef unsigned char Distance;
#else
typedef int Distance;
#endif

static const int down[] = {0, 1, 0, -1}, right[] = {1, 0, -1, 0};
/* The arrays are flat and oversized, so that SMALL_MAP fails in the same way on every platform. */
static char map[101 * 101], seen[101 * 101];
static Distance steps[101 * 101];
static int height, width, best;

static int is_open(int row, int col) {
#ifdef ROWS_FOR_COLUMNS
    if (row < 0 || row >= height || col < 0 || col >= height) return 0;
#else
    if (row < 0 || row >= height || col < 0 || col >= width) return 0;
#endif
    return map[row * SIDE + col] != '#' && !seen[row * SIDE + col];
}

#ifdef EVERY_ROUTE
static void walk(int row, int col, int so_far) {
    if (map[row * SIDE + col] == 'E') {
        if (best < 0 || so_far < best) best = so_far;
        return;
    }
    seen[row * SIDE + col] = 1;
    for (int way = 0; way < 4; way++)
        if (is_open(row + down[way], col + right[way])) walk(row + down[way], col + right[way], so_far + 1);
    seen[row * SIDE + col] = 0;
}
#else
static void walk(int row, int col, int so_far) {
    static int rows[101 * 101], cols[101 * 101];
    int tail = 1;
    rows[0] = row, cols[0] = col, steps[0] = so_far, seen[row * SIDE + col] = 1;
    for (int head = 0; head < tail && best < 0; head++) {
        if (map[rows[head] * SIDE + cols[head]] == 'E') best = steps[head];
        for (int way = 0; way < 4; way++) {
            row = rows[head] + down[way], col = cols[head] + right[way];
            if (!is_open(row, col)) continue;
#ifdef SMALL_QUEUE
            if (tail == 1000) continue;
#endif
            seen[row * SIDE + col] = 1;
            rows[tail] = row, cols[tail] = col, steps[tail++] = steps[head] + 1;
        }
    }
}
#endif

int main(void) {
    int cases, start_row = 0, start_col = 0;
    if (scanf("%d", &cases) != 1) return 1;
    while (cases--) {
        if (scanf("%d %d", &height, &width) != 2) return 1;
        for (int row = 0; row < height; row++)
            for (int col = 0; col < width; col++) {
                if (scanf(" %c", &map[row * SIDE + col]) != 1) return 1;
                if (map[row * SIDE + col] == 'S') start_row = row, start_col = col;
            }
#ifndef KEPT_BETWEEN_CASES
        memset(seen, 0, sizeof seen);
#endif
        best = -1;
        walk(start_row, start_col, 0);
        printf("%d\n", best);
    }
    return 0;
}

/* How cell sizes and slopes change the cost of a step.
 *
 * Tobler's factor, exp(3.5 * (|slope + 0.05| - 0.05)), is the greater of 2^t and exp(-0.35) / 2^t, where the exponent t
 * is the slope times 3.5 / ln 2. The power comes from a Pade approximant of degree 5, whose relative error is under
 * 1e-15. It needs no library, so slope_factors.h repeats the same operations in vectors and gets the same bits. One
 * evaluation serves both directions of a step. */
#ifndef GRIDWAY_SURFACE_H
#define GRIDWAY_SURFACE_H
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define EXPONENT_PER_SLOPE 5.049432643111372
#define MAX_EXPONENT (100 * EXPONENT_PER_SLOPE) /* A steeper slope counts as this one, so that no total overflows. */
#define DOWNHILL_SHARE 0.7046880897187134
#define MIN_FACTOR 0.839457 /* Just under exp(-0.175). */
/* Adding this rounds a small number to a whole one, which the low bits then hold. */
#define WHOLE_ROUNDER 6755399441055744.0
#define PADE_EVEN_2 233.11332587262808
#define PADE_EVEN_0 4366.753609773061
#define PADE_ODD_5 0.023104906018664842
#define PADE_ODD_3 20.197730572445487
#define PADE_ODD_1 1513.4014764070803

/* A step's span is 3 * rows + columns, signs aside. The tables go on past the grid's rows, as if those wrapped. */
enum { SPANS = 8, ROWS_BEFORE = 2, ROWS_AFTER = 8 };

typedef struct {
    const float *floats; /* The heights are in one of these two, or in neither. */
    const double *doubles;
    int has_heights;
    int32_t row_mask; /* All ones if sizes are by row, and else 0. */
    /* By span and upper row: the level length if sizes are by row and else 1, and the exponent for a rise of 1. */
    const double *scales, *rates;
    int64_t stride;
    double forbidden_exponent; /* The smallest exponent that is too steep. */
} SurfaceData;

static inline int64_t table_place(const SurfaceData *surface, int32_t row, int dy, int dx) {
    return (3 * abs(dy) + abs(dx)) * surface->stride + ROWS_BEFORE + (row & surface->row_mask) + (dy < 0 ? dy : 0);
}

static inline double height_at(const SurfaceData *surface, int64_t cell) {
    return surface->floats ? surface->floats[cell] : surface->doubles[cell];
}

static inline double shifted_exponent(double value, uint64_t change) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits += change;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

/* Infinity if the step is too steep, or if a height is NaN. */
static inline double slope_factor(const SurfaceData *surface, double exponent) {
    if (!(fabs(exponent) < surface->forbidden_exponent)) return INFINITY;
    if (fabs(exponent) > MAX_EXPONENT) exponent = copysign(MAX_EXPONENT, exponent);
    double rounded = exponent + WHOLE_ROUNDER, rest = exponent - (rounded - WHOLE_ROUNDER), square = rest * rest;
    double even = (square + PADE_EVEN_2) * square + PADE_EVEN_0;
    double odd = ((square * PADE_ODD_5 + PADE_ODD_3) * square + PADE_ODD_1) * rest;
    uint64_t whole;
    memcpy(&whole, &rounded, sizeof whole);
    double up = shifted_exponent((even + odd) / (even - odd), whole << 52);
    double down = shifted_exponent((even - odd) / (even + odd), 0 - (whole << 52)) * DOWNHILL_SHARE;
    return up > down ? up : down;
}

/* A forbidden step costs infinity even on cells of zero cost. */
static inline double with_factor(double cost, double factor) {
    double product = cost * factor;
    return product < INFINITY ? product : INFINITY;
}

#endif

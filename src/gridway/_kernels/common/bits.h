/* Bit scans and prefetching, for each compiler. The word that is scanned must not be zero. */
#ifndef GRIDWAY_BITS_H
#define GRIDWAY_BITS_H
#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>
static __inline int lowest_bit(uint64_t word) { unsigned long at; _BitScanForward64(&at, word); return (int)at; }
static __inline int highest_bit(uint64_t word) { unsigned long at; _BitScanReverse64(&at, word); return (int)at; }
static __inline void prefetch(const void *place) { (void)place; }
#else
static inline int lowest_bit(uint64_t word) { return __builtin_ctzll(word); }
static inline int highest_bit(uint64_t word) { return 63 ^ __builtin_clzll(word); }
static inline void prefetch(const void *place) { __builtin_prefetch(place); }
#endif

#endif

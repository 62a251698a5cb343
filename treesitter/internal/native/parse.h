#ifndef TESTVET_PARSE_H
#define TESTVET_PARSE_H

#include <stdint.h>

#include "arena.h"

// tv_entry and its flags mirror syntax.Entry.
typedef struct {
  uint16_t symbol;
  uint8_t field, flags;
  uint32_t parent, end, lo, hi;
} tv_entry;
enum { TV_NAMED = 1, TV_MISSING = 2, TV_ERROR = 4, TV_EXTRA = 8 };

enum { TV_OK, TV_TIMEOUT, TV_TOO_DEEP, TV_NO_MEMORY, TV_BAD_LANGUAGE };

typedef struct {
  tv_entry *entries; // the caller frees them
  uint32_t count;
  int status;
  bool has_error;
} tv_result;

tv_result tv_parse(tv_arena *arena, const void *language, const char *text, uint32_t length, uint64_t timeout_micros,
                   uint32_t max_depth);

#endif

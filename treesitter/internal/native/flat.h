// The flat tree, and the two ways to get it. Both give the same tree of valid code.
#ifndef TESTVET_FLAT_H
#define TESTVET_FLAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// tv_entry and its flags mirror syntax.Entry.
typedef struct {
  uint16_t symbol;
  uint8_t field, flags;
  uint32_t parent, end, lo, hi;
} tv_entry;
enum { TV_NAMED = 1, TV_MISSING = 2, TV_ERROR = 4, TV_EXTRA = 8 };

enum { TV_MAX_DEPTH = 2000 };

enum { TV_OK, TV_GAVE_UP, TV_TIMEOUT, TV_TOO_DEEP, TV_NO_MEMORY, TV_BAD_LANGUAGE };

typedef struct {
  tv_entry *entries; // the caller frees them
  uint32_t count;
  int status;
  bool has_error;
} tv_result;

// tv_new_arena returns memory for tv_parse_valid, which the caller frees, or NULL.
void *tv_new_arena(size_t size);

// tv_parse_valid runs the grammar's tables itself, with its nodes in the arena. It keeps nothing
// for error recovery or for edits, which makes it several times as fast as the runtime, and gives
// up on a syntax error or when the work outgrows the text.
tv_result tv_parse_valid(const void *language, const char *text, uint32_t length, void *arena, size_t arena_size);

// tv_parse_any uses the tree-sitter runtime, which recovers from errors.
tv_result tv_parse_any(const void *language, const char *text, uint32_t length, uint64_t timeout_micros);

#endif

#include "arena.h"

#include <stdlib.h>
#include <string.h>

#include "runtime.h"

// A cgo call stays on one thread. Other users of the runtime in this process see NULL.
static _Thread_local tv_arena *current;

// Each block follows a header that holds its size.
enum { HEADER = 8 };

static size_t padded(size_t size) { return (size + 7) & ~(size_t)7; }

static size_t *header(void *block) { return (size_t *)((char *)block - HEADER); }

static bool holds(const tv_arena *arena, const void *block) {
  return arena && (uintptr_t)block - (uintptr_t)arena->base < arena->size;
}

// The runtime does not check for NULL.
static void *or_abort(void *block, size_t size) {
  if (!block && size) abort();
  return block;
}

static void *arena_malloc(size_t size) {
  tv_arena *arena = current;
  if (arena) {
    if (HEADER + padded(size) < arena->size - arena->used) {
      void *block = arena->base + arena->used + HEADER;
      *header(block) = padded(size);
      arena->used += HEADER + padded(size);
      return block;
    }
    arena->spilled = true;
  }
  return or_abort(malloc(size), size);
}

static void *arena_calloc(size_t count, size_t size) { return memset(arena_malloc(count * size), 0, count * size); }

static void arena_free(void *block) {
  if (!holds(current, block)) free(block);
}

static void *arena_realloc(void *block, size_t size) {
  if (!block) return arena_malloc(size);
  tv_arena *arena = current;
  if (!holds(arena, block)) return or_abort(realloc(block, size), size);
  size_t old = *header(block);
  if (size <= old) return block;
  bool is_last = (char *)block + old == arena->base + arena->used;
  if (is_last && padded(size) - old < arena->size - arena->used) {
    arena->used += padded(size) - old;
    *header(block) = padded(size);
    return block;
  }
  return memcpy(arena_malloc(size), block, old);
}

void tv_install_allocator(void) { ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free); }

void tv_arena_use(tv_arena *arena) {
  if (arena) {
    arena->used = 0;
    arena->spilled = false;
  }
  current = arena;
}

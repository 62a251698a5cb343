// A bump allocator for the tree-sitter runtime: a parse allocates, and one reset frees it all.
#ifndef TESTVET_ARENA_H
#define TESTVET_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  char *base;
  size_t used, size;
  bool spilled; // it was full, so some of the tree came from malloc
} tv_arena;

void tv_install_allocator(void);

// tv_arena_use empties an arena and makes this thread allocate from it. NULL means malloc again.
void tv_arena_use(tv_arena *arena);

#endif

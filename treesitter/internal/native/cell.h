// A cell is a syntax node and a place on a parse stack at once. Cells never change, so the stacks
// that explore an ambiguity share whatever lies below their fork.
#ifndef TESTVET_CELL_H
#define TESTVET_CELL_H

#include "flat.h"
#include "tables.h"

// Cells refer to one another by index. Cell 0 is the bottom of every stack.
typedef struct {
  uint32_t below;      // on the stack, and so the previous sibling once both are reduced
  uint32_t last_child; // the children are this cell and those below it, down to the parent's floor
  uint32_t floor;
  uint32_t lo, hi;
  int32_t precedence; // the dynamic precedence of the whole subtree
  uint16_t symbol, state, production;
  uint8_t child_count; // extras left out
  bool extra;
} Cell;

static inline uint32_t skip_extras(const Cell *cells, uint32_t i) {
  while (cells[i].extra) i = cells[i].below;
  return i;
}

// tv_settle reports whether two stacks hold the same states, and so have the same future.
// If they do, it leaves the better one in kept.
bool tv_settle(const Cell *cells, uint32_t *kept, uint32_t other);

// tv_flatten_cells flattens a stack that holds the root and the extras around it.
tv_result tv_flatten_cells(const Tables *tables, const Cell *cells, uint32_t cell_count, uint32_t top, uint32_t length);

#endif

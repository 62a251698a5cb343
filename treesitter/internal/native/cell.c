#include "cell.h"

#include <stdlib.h>

// Pending is a cell that is yet to be written, with what its ancestors say about it.
typedef struct {
  uint32_t cell, parent;
  uint16_t alias, depth;
  uint8_t field;
} Pending;

static uint8_t field_of(const Tables *tables, uint16_t production, uint8_t child, uint8_t otherwise) {
  unsigned first = tables->production_fields[production].first;
  for (unsigned i = first; i < first + tables->production_fields[production].count; i++) {
    if (tables->fields[i].child == child && !tables->fields[i].inherited) return tables->fields[i].field;
  }
  return otherwise;
}

// push_children pushes from last to first, so that the first is popped next.
static Pending *push_children(const Tables *tables, const Cell *cells, const Cell *owner, Pending shared, Pending *top) {
  uint8_t child = owner->child_count;
  for (uint32_t i = owner->last_child; i != owner->floor; i = cells[i].below, top++) {
    *top = shared;
    top->cell = i;
    if (cells[i].extra) {
      top->field = 0;
    } else if (child--, owner->production != 0) {
      top->alias = tables->aliases[owner->production * tables->aliases_per_production + child];
      top->field = field_of(tables, owner->production, child, shared.field);
    }
  }
  return top;
}

// adopt_extras makes the root the parent of the extras before and after it.
static Pending *adopt_extras(const Tables *tables, const Cell *cells, uint32_t top_cell, tv_entry *root, Pending *top) {
  Pending *bottom = top;
  for (uint32_t i = top_cell; i != 0; i = cells[i].below) {
    if (cells[i].extra) {
      *top++ = (Pending){.cell = i, .depth = 1};
    } else {
      root->symbol = tables->public_symbols[cells[i].symbol];
      top = push_children(tables, cells, &cells[i], (Pending){.depth = 1}, top);
    }
  }
  if (top > bottom) root->lo = cells[top[-1].cell].lo;
  return top;
}

tv_result tv_flatten_cells(const Tables *tables, const Cell *cells, uint32_t cell_count, uint32_t top_cell, uint32_t length) {
  tv_entry *entries = malloc(cell_count * sizeof *entries);
  Pending *pending = malloc(cell_count * sizeof *pending);
  tv_result result = {.entries = entries, .count = 1, .status = entries && pending ? TV_OK : TV_NO_MEMORY};
  Pending *top = pending;
  if (result.status == TV_OK) {
    entries[0] = (tv_entry){.flags = TV_NAMED, .end = 1, .lo = length, .hi = length};
    top = adopt_extras(tables, cells, top_cell, entries, top);
  }
  while (top > pending) {
    Pending next = *--top;
    const Cell *cell = &cells[next.cell];
    uint16_t symbol = next.alias ? next.alias : cell->symbol;
    if (next.alias || tables->symbols[symbol].visible) {
      if (next.depth > TV_MAX_DEPTH) {
        result.status = TV_TOO_DEEP;
        break;
      }
      uint8_t flags = (tables->symbols[symbol].named ? TV_NAMED : 0) | (cell->extra ? TV_EXTRA : 0);
      entries[result.count] = (tv_entry){tables->public_symbols[symbol], next.field, flags, next.parent, result.count + 1, cell->lo, cell->hi};
      next = (Pending){.parent = result.count++, .depth = next.depth + 1};
    }
    top = push_children(tables, cells, cell, next, top);
  }
  for (uint32_t i = result.count - 1; i > 0; i--) {
    tv_entry *parent = &entries[entries[i].parent];
    if (parent->end < entries[i].end) parent->end = entries[i].end;
  }
  free(pending);
  return result;
}

// Chooses between two readings of the same text.
#include "cell.h"

enum { MAX_COMPARED_DEPTH = 64 };

static uint32_t under(const Cell *cells, uint32_t i) { return skip_extras(cells, cells[i].below); }

static int compare_cells(const Cell *cells, uint32_t a, uint32_t b, unsigned depth);

// compare_runs compares the cells from a and b down to a's floor; the leftmost difference counts.
static int compare_runs(const Cell *cells, uint32_t a, uint32_t b, uint32_t floor, unsigned depth) {
  int order = 0;
  floor = skip_extras(cells, floor);
  for (a = skip_extras(cells, a), b = skip_extras(cells, b); a != b && a != floor; a = under(cells, a), b = under(cells, b)) {
    int here = compare_cells(cells, a, b, depth);
    if (here != 0) order = here;
  }
  return order;
}

// has_operator reports whether a cell has so many children, and a token before the last: -a has two, a - b three.
static bool has_operator(const Cell *cells, uint32_t i, unsigned children) {
  return cells[i].child_count == children && cells[under(cells, skip_extras(cells, cells[i].last_child))].child_count == 0;
}

// compare_cells orders subtrees as the runtime does: by symbol, number of children, and children.
// Before the children it prefers the longer subtree, which reads a - b < c as (a - b) < c. Before all it
// prefers an infix operation to a prefix one, which reads await a < b as (await a) < b.
static int compare_cells(const Cell *cells, uint32_t a, uint32_t b, unsigned depth) {
  int order = cells[a].symbol - cells[b].symbol;
  if (order != 0 && has_operator(cells, a, 3) && has_operator(cells, b, 2)) return -1;
  if (order != 0 && has_operator(cells, a, 2) && has_operator(cells, b, 3)) return 1;
  if (order == 0) order = cells[a].child_count - cells[b].child_count;
  if (order == 0) order = (cells[a].hi < cells[b].hi) - (cells[a].hi > cells[b].hi);
  if (order != 0 || depth == MAX_COMPARED_DEPTH) return order;
  return compare_runs(cells, cells[a].last_child, cells[b].last_child, cells[a].floor, depth + 1);
}

bool tv_settle(const Cell *cells, uint32_t *kept, uint32_t other) {
  int32_t lead = 0;
  uint32_t a = skip_extras(cells, *kept), b = skip_extras(cells, other);
  for (; a != b; a = under(cells, a), b = under(cells, b)) {
    if (cells[a].state != cells[b].state || a == 0 || b == 0) return false;
    lead += cells[b].precedence - cells[a].precedence;
  }
  if (lead > 0 || (lead == 0 && compare_runs(cells, *kept, other, a, 0) > 0)) *kept = other;
  return true;
}

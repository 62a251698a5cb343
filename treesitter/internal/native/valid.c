// An LR parser for tree-sitter's tables. At a conflict it forks the stack; forks die at the first
// token that they cannot take, and of two that meet again the grammar's precedence keeps one.
#include <stdlib.h>
#include <string.h>

#include "cell.h"
#include "lexeme.h"

enum { MAX_STACKS = 32, LOOKUP_SLOTS = 2048, MAX_READS_PER_BYTE = 64 };

typedef struct { uint32_t length; char bytes[]; } ScannerState;

typedef struct {
  uint32_t top, offset;
  const ScannerState *scanner_state;
} Stack;

typedef struct {
  uint16_t symbol;
  bool is_keyword;
  uint32_t lo, hi;
  const ScannerState *scanner_state; // after the token
} Token;

typedef struct {
  const Tables *tables;
  Input input;
  void *scanner;
  KnownLexemes *known;

  // The arena holds cells from its start and scanner states from its end.
  Cell *cells;
  uint32_t cell_count;
  char *states;

  Stack stacks[MAX_STACKS];
  unsigned stack_count, fork_depth;
  uint32_t accepted; // the top of the stack that took the whole text
  bool gave_up;

  struct { uint32_t key; uint16_t value; } lookups[LOOKUP_SLOTS]; // a cache of the sparse table
} Parser;

// Tables

static uint16_t search_sparse(const Tables *tables, uint16_t state, uint16_t symbol) {
  const uint16_t *row = tables->sparse_table + tables->sparse_rows[state - tables->dense_state_count];
  for (unsigned groups = *row++; groups > 0; groups--, row += 2 + row[1]) {
    for (unsigned i = 0; i < row[1]; i++) {
      if (row[2 + i] == symbol) return row[0];
    }
  }
  return 0;
}

// lookup returns the index of a token's actions, or the state that follows a rule.
static inline uint16_t lookup(Parser *p, uint16_t state, uint16_t symbol) {
  if (state < p->tables->dense_state_count) return p->tables->dense_table[state * p->tables->symbol_count + symbol];
  uint32_t key = (uint32_t)state << 16 | symbol, slot = (key * 0x9e3779b1u >> 16) % LOOKUP_SLOTS;
  if (p->lookups[slot].key != key) {
    p->lookups[slot].key = key;
    p->lookups[slot].value = search_sparse(p->tables, state, symbol);
  }
  return p->lookups[slot].value;
}

// Arena

static bool has_room(Parser *p, size_t size) {
  if ((size_t)(p->states - (char *)(p->cells + p->cell_count)) < size) p->gave_up = true;
  return !p->gave_up;
}

static inline uint32_t add_cell(Parser *p, Cell cell) {
  if (!has_room(p, sizeof cell)) return 0;
  p->cells[p->cell_count] = cell;
  return p->cell_count++;
}

static bool is_state(const ScannerState *state, const char *bytes, uint32_t length) {
  return state->length == length && (length == 0 || memcmp(state->bytes, bytes, length) == 0);
}

static const ScannerState *save_scanner(Parser *p, const ScannerState *previous) {
  char bytes[SCANNER_STATE_SIZE];
  uint32_t length = p->tables->scanner.serialize(p->scanner, bytes);
  size_t size = sizeof(ScannerState) + (length + 3) / 4 * 4;
  if (is_state(previous, bytes, length) || !has_room(p, size)) return previous;
  ScannerState *state = (ScannerState *)(p->states -= size);
  state->length = length;
  memcpy(state->bytes, bytes, length);
  return state;
}

// Tokens

static bool scan_external(Parser *p, const Stack *stack, uint16_t lex_state, Token *token) {
  const Tables *tables = p->tables;
  Input *input = &p->input;
  tables->scanner.deserialize(p->scanner, stack->scanner_state->bytes, stack->scanner_state->length);
  tv_input_start(input, stack->offset);
  bool found = tables->scanner.scan(p->scanner, &input->lexer, tables->scanner.valid_tokens + lex_state * tables->external_token_count);
  tv_input_finish(input, stack->offset);
  if (found) *token = (Token){tables->scanner.symbols[input->lexer.symbol], false, input->lo, input->hi, save_scanner(p, stack->scanner_state)};
  return found;
}

static bool read_token(Parser *p, const Stack *stack, Token *token) {
  const Tables *tables = p->tables;
  uint16_t state = p->cells[stack->top].state;
  if (tables->lex_states[state].external && scan_external(p, stack, tables->lex_states[state].external, token)) return true;

  Lexeme lexeme = tv_lex(p->known, tables, tables->lex_states[state].internal, &p->input, stack->offset);
  bool is_keyword = lexeme.keyword && lookup(p, state, lexeme.keyword);
  *token = (Token){is_keyword ? lexeme.keyword : lexeme.symbol, is_keyword, lexeme.lo, lexeme.hi, stack->scanner_state};
  return lexeme.found;
}

// Stacks

static inline void add_stack(Parser *p, Stack stack) {
  for (Stack *rival = p->stacks; rival < p->stacks + p->stack_count; rival++) {
    if (rival->offset == stack.offset && is_state(rival->scanner_state, stack.scanner_state->bytes, stack.scanner_state->length) &&
        tv_settle(p->cells, &rival->top, stack.top)) {
      return;
    }
  }
  if (p->stack_count == MAX_STACKS) {
    p->gave_up = true;
    return;
  }
  p->stacks[p->stack_count++] = stack;
}

// lift_extras copies the extras from top down to floor onto a new parent.
static uint32_t lift_extras(Parser *p, uint32_t top, uint32_t floor, uint32_t parent) {
  uint32_t first = p->cell_count;
  for (uint32_t i = top; i != floor; i = p->cells[i].below) {
    Cell extra = p->cells[i];
    extra.state = p->cells[parent].state;
    extra.below = extra.below == floor ? parent : p->cell_count + 1;
    add_cell(p, extra);
  }
  return first;
}

static inline uint32_t reduce(Parser *p, uint32_t top, const Action *action, bool ends_extra) {
  const Cell *cells = p->cells;
  uint32_t last = action->reduce.child_count ? skip_extras(cells, top) : top, floor = last, lo = cells[last].hi;
  int32_t precedence = action->reduce.precedence;
  for (unsigned left = action->reduce.child_count; left > 0; floor = cells[floor].below) {
    left -= !cells[floor].extra;
    lo = cells[floor].lo;
    precedence += cells[floor].precedence;
  }
  uint16_t state = lookup(p, cells[floor].state, action->reduce.symbol);
  uint32_t parent = add_cell(p, (Cell){
      .below = floor, .last_child = last, .floor = floor, .lo = lo, .hi = cells[last].hi, .precedence = precedence,
      .symbol = action->reduce.symbol, .state = state, .production = action->reduce.production,
      .child_count = action->reduce.child_count, .extra = ends_extra && state == cells[floor].state});
  return last == top ? parent : lift_extras(p, top, last, parent);
}

static inline void shift(Parser *p, uint32_t top, const Action *action, const Token *token) {
  uint16_t state = action->shift.extra ? p->cells[top].state : action->shift.state;
  Cell leaf = {.below = top, .lo = token->lo, .hi = token->hi, .symbol = token->symbol, .state = state, .extra = action->shift.extra};
  add_stack(p, (Stack){add_cell(p, leaf), token->hi, token->scanner_state});
}

// feed reduces a stack until it can take the token, and adds every stack that results.
static void feed(Parser *p, uint32_t top, Token token) {
  while (!p->gave_up) {
    const Action *list = &p->tables->actions[lookup(p, p->cells[top].state, token.symbol)];
    const Action *last = list + list->count;
    if (list->count == 0) {
      if (!token.is_keyword) return;
      token.is_keyword = false;
      token.symbol = p->tables->word_symbol;
      continue;
    }
    if (last->type == SHIFT && last->shift.repetition) last--; // only incremental parsing takes it
    for (const Action *fork = list + 1; fork < last && fork->type == REDUCE; fork++) {
      if (++p->fork_depth > MAX_STACKS) p->gave_up = true;
      feed(p, reduce(p, top, fork, false), token);
      p->fork_depth--;
    }
    if (last->type == REDUCE) {
      top = reduce(p, top, last, false);
      continue;
    }
    if (last->type == SHIFT) {
      shift(p, top, last, &token);
    } else if (p->accepted == 0 || !tv_settle(p->cells, &p->accepted, top)) {
      p->accepted = top;
    }
    return;
  }
}

// step advances the stack that is furthest behind by one token.
static void step(Parser *p) {
  Stack *behind = p->stacks;
  for (Stack *other = behind + 1; other < p->stacks + p->stack_count; other++) {
    if (other->offset < behind->offset) behind = other;
  }
  Stack stack = *behind;
  *behind = p->stacks[--p->stack_count];

  uint16_t state = p->cells[stack.top].state;
  Token token;
  if (p->tables->lex_states[state].internal == NO_LEXING) {
    stack.top = reduce(p, stack.top, &p->tables->actions[lookup(p, state, END_OF_FILE) + 1], true);
    add_stack(p, stack);
  } else if (read_token(p, &stack, &token)) {
    feed(p, stack.top, token);
  }
}

void *tv_new_arena(size_t size) {
  void *arena = malloc(sizeof(KnownLexemes) + size);
  return arena ? memset(arena, 0, sizeof(KnownLexemes)) : NULL;
}

tv_result tv_parse_valid(const void *language, const char *text, uint32_t length, void *arena, size_t arena_size) {
  static const ScannerState initial = {0};
  const Tables *tables = language;
  if (tables->abi != ABI || !arena) return (tv_result){.status = TV_GAVE_UP};
  Cell *cells = (Cell *)((KnownLexemes *)arena + 1);
  Parser p = {
      .tables = tables, .input = tv_input(text, length), .scanner = tables->scanner.create(),
      .known = arena, .cells = cells, .states = (char *)(cells + arena_size / sizeof(Cell)),
  };
  add_stack(&p, (Stack){add_cell(&p, (Cell){.state = START_STATE}), 0, &initial});
  while (p.stack_count > 0 && !p.gave_up) {
    step(&p);
    if (p.input.read > ((uint64_t)length + 4096) * MAX_READS_PER_BYTE) p.gave_up = true;
  }
  tables->scanner.destroy(p.scanner);
  if (p.gave_up || p.accepted == 0) return (tv_result){.status = TV_GAVE_UP};
  return tv_flatten_cells(tables, p.cells, p.cell_count, p.accepted, length);
}

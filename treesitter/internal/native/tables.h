// The tables and lexers that tree-sitter generates for a grammar, as ABI 14 lays them out.
#ifndef TESTVET_TABLES_H
#define TESTVET_TABLES_H

#include <stdbool.h>
#include <stdint.h>

enum { ABI = 14, START_STATE = 1, END_OF_FILE = 0, SCANNER_STATE_SIZE = 1024 };

// The lex state of a parse state that ends a compound extra, such as PHP's ?> <?php.
enum { NO_LEXING = UINT16_MAX };

typedef struct Lexer {
  int32_t lookahead;
  uint16_t symbol;
  void (*advance)(struct Lexer *, bool skip);
  void (*mark_end)(struct Lexer *);
  uint32_t (*get_column)(struct Lexer *);
  bool (*is_at_included_range_start)(const struct Lexer *);
  bool (*eof)(const struct Lexer *);
} Lexer;

enum { SHIFT, REDUCE, ACCEPT };

// A list of actions starts with an element that holds only their count.
typedef union {
  uint8_t count, type;
  struct { uint8_t type; uint16_t state; bool extra, repetition; } shift;
  struct { uint8_t type, child_count; uint16_t symbol; int16_t precedence; uint16_t production; } reduce;
} Action;

typedef struct {
  uint32_t abi, symbol_count, alias_count, token_count, external_token_count;
  uint32_t state_count, dense_state_count, production_count, field_count;
  uint16_t aliases_per_production;
  const uint16_t *dense_table, *sparse_table;
  const uint32_t *sparse_rows;
  const Action *actions;
  const char *const *symbol_names, *const *field_names;
  const struct { uint16_t first, count; } *production_fields;
  const struct { uint16_t field; uint8_t child; bool inherited; } *fields;
  const struct { bool visible, named, supertype; } *symbols;
  const uint16_t *public_symbols, *alias_map, *aliases;
  const struct { uint16_t internal, external; } *lex_states;
  bool (*lex)(Lexer *, uint16_t state);
  bool (*lex_keyword)(Lexer *, uint16_t state);
  uint16_t word_symbol;
  struct {
    const bool *valid_tokens;
    const uint16_t *symbols;
    void *(*create)(void);
    void (*destroy)(void *);
    bool (*scan)(void *, Lexer *, const bool *valid);
    unsigned (*serialize)(void *, char *);
    void (*deserialize)(void *, const char *, unsigned);
  } scanner;
} Tables;

#endif

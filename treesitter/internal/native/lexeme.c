#include "lexeme.h"

#include <string.h>

static inline bool is_word(uint8_t c) { return (uint8_t)((c | 0x20) - 'a') < 26 || (uint8_t)(c - '0') < 10 || c == '_' || c == '$'; }

// slot_for hashes what the lexer will probably read. A wrong guess only costs time.
static KnownLexeme *slot_for(KnownLexemes *known, const Tables *tables, uint16_t state, const uint8_t *text) {
  const unsigned most = sizeof known->slots[0].bytes - 4;
  unsigned i = 0;
  while (i < most && text[i] <= ' ') i++;
  uint32_t hash = ((tables->state_count << 10) + state) * 61 + i;
  if (is_word(text[i])) {
    for (; i < most && is_word(text[i]); i++) hash = hash * 33 + text[i];
  } else {
    hash = hash * 33 + text[i++];
    for (; i < most && (text[i] == '=' || text[i] == '>'); i++) hash = hash * 33 + text[i];
  }
  hash = (hash * 33 + text[i]) * 0x9e3779b1u;
  return &known->slots[(hash >> 16) % (sizeof known->slots / sizeof known->slots[0])];
}

// run_lexers leaves in last the offset of the furthest character that they saw.
static Lexeme run_lexers(const Tables *tables, uint16_t state, Input *input, uint32_t offset, uint32_t *last) {
  tv_input_start(input, offset);
  bool found = tables->lex(&input->lexer, state);
  tv_input_finish(input, offset);
  Lexeme lexeme = {.symbol = input->lexer.symbol, .lo = input->lo, .hi = input->hi, .found = found};
  *last = input->at;
  if (found && lexeme.symbol == tables->word_symbol && lexeme.symbol != END_OF_FILE) {
    tv_input_start(input, lexeme.lo);
    if (tables->lex_keyword(&input->lexer, 0) && input->hi == lexeme.hi) lexeme.keyword = input->lexer.symbol;
    if (input->at > *last) *last = input->at;
  }
  return lexeme;
}

Lexeme tv_lex(KnownLexemes *known, const Tables *tables, uint16_t state, Input *input, uint32_t offset) {
  const uint32_t room = sizeof known->slots[0].bytes;
  const uint8_t *text = input->text + offset;
  uint32_t last;
  if (offset == 0 || input->length - offset < room) return run_lexers(tables, state, input, offset, &last);

  KnownLexeme *slot = slot_for(known, tables, state, text);
  if (slot->tables == tables && slot->state == state && memcmp(slot->bytes, text, slot->length) == 0) {
    input->read += slot->length - 1;
    return (Lexeme){slot->symbol, slot->keyword, offset + slot->lo, offset + slot->hi, slot->found};
  }
  Lexeme lexeme = run_lexers(tables, state, input, offset, &last);
  if (last - offset < room && input->text[last] < 0x80) { // a longer character goes on past last
    *slot = (KnownLexeme){tables, state, lexeme.symbol, lexeme.keyword, lexeme.found, lexeme.lo - offset, lexeme.hi - offset, last - offset + 1, {0}};
    memcpy(slot->bytes, text, room);
  }
  return lexeme;
}

// The grammars' generated lexers are compiled without optimisation. What they find depends only on
// their state and on the bytes that they read, and code repeats itself, so it is remembered.
#ifndef TESTVET_LEXEME_H
#define TESTVET_LEXEME_H

#include "input.h"

typedef struct {
  uint16_t symbol;
  uint16_t keyword; // what the word is if the parser can take a keyword, or 0
  uint32_t lo, hi;
  bool found;
} Lexeme;

typedef struct {
  const Tables *tables;
  uint16_t state, symbol, keyword;
  bool found;
  uint8_t lo, hi, length; // from where the lexer started
  uint8_t bytes[46];      // all that it saw, with the character at which it stopped
} KnownLexeme;

// KnownLexemes starts as zeros, and serves any number of texts and grammars in turn.
typedef struct { KnownLexeme slots[8192]; } KnownLexemes;

Lexeme tv_lex(KnownLexemes *known, const Tables *tables, uint16_t state, Input *input, uint32_t offset);

#endif

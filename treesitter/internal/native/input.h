// Feeds UTF-8 text to a grammar's lexers.
#ifndef TESTVET_INPUT_H
#define TESTVET_INPUT_H

#include "tables.h"

typedef struct {
  Lexer lexer; // first, so that the callbacks can cast
  const uint8_t *text;
  uint32_t length;
  uint32_t at, next; // the offsets of the lookahead and of the character after it
  uint32_t lo, hi;   // of the token
  uint64_t read;     // bytes in all, which exceeds the length as lexers look ahead
} Input;

Input tv_input(const char *text, uint32_t length);

// tv_input_start gets ready for a token at an offset, and tv_input_finish settles its span.
void tv_input_start(Input *input, uint32_t offset);
void tv_input_finish(Input *input, uint32_t offset);

#endif

#include "input.h"

enum { NOT_UTF8 = -1, BYTE_ORDER_MARK = 0xfeff };

static const uint32_t UNMARKED = UINT32_MAX;

static void decode_multibyte(Input *input) {
  static const int32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  const uint8_t *bytes = input->text + input->at;
  unsigned size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
  input->lexer.lookahead = NOT_UTF8;
  if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || size > input->length - input->at) return;
  int32_t c = bytes[0] & (0x7f >> size);
  for (unsigned i = 1; i < size; i++) {
    if ((bytes[i] & 0xc0) != 0x80) return;
    c = c << 6 | (bytes[i] & 0x3f);
  }
  if (c < least[size] || c > 0x10ffff || (c >= 0xd800 && c <= 0xdfff)) return;
  input->lexer.lookahead = c;
  input->next = input->at + size;
}

static inline void move_to(Input *input, uint32_t offset) {
  input->at = input->next = offset;
  if (offset == input->length) {
    input->lexer.lookahead = 0;
    return;
  }
  input->next++;
  input->lexer.lookahead = input->text[offset];
  if (input->text[offset] >= 0x80) decode_multibyte(input);
}

static void advance(Lexer *lexer, bool skip) {
  Input *input = (Input *)lexer;
  if (skip) input->lo = input->next;
  move_to(input, input->next);
}

static void mark_end(Lexer *lexer) { ((Input *)lexer)->hi = ((Input *)lexer)->at; }

static bool eof(const Lexer *lexer) { return ((const Input *)lexer)->at == ((const Input *)lexer)->length; }

static bool is_at_start(const Lexer *lexer) { return ((const Input *)lexer)->at == 0; }

static uint32_t get_column(Lexer *lexer) {
  const Input *input = (Input *)lexer;
  uint32_t column = 0;
  for (uint32_t i = input->at; i > 0 && input->text[i - 1] != '\n'; i--) column += (input->text[i - 1] & 0xc0) != 0x80;
  return column;
}

Input tv_input(const char *text, uint32_t length) {
  Lexer lexer = {.advance = advance, .mark_end = mark_end, .get_column = get_column, .is_at_included_range_start = is_at_start, .eof = eof};
  return (Input){.lexer = lexer, .text = (const uint8_t *)text, .length = length};
}

void tv_input_start(Input *input, uint32_t offset) {
  input->lexer.symbol = 0;
  input->lo = offset;
  input->hi = UNMARKED;
  move_to(input, offset);
  if (offset == 0 && input->lexer.lookahead == BYTE_ORDER_MARK) advance(&input->lexer, true);
}

void tv_input_finish(Input *input, uint32_t offset) {
  if (input->hi == UNMARKED) input->hi = input->at;
  if (input->lo > input->hi) input->lo = input->hi;
  input->read += input->at - offset;
}

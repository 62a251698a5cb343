// Turns GDScript's line breaks and indentation into tokens.
//
// Each token has no width and stands right after the last code before it, so several can follow
// one another at a line break, and no node ends in blank space. The parser says which tokens it
// can take. Inside brackets it can take none, except in the body of a lambda: that is how
// indentation comes back to life there, with no count of brackets.
#include <string.h>

#include "parser.h"

enum Token {
  NEXT_LINE,      // another line of this block follows
  NEXT_BRANCH,    // an elif or else of this if follows
  INDENT,         // a block starts
  DEDENT,         // a block ends
  LINE_END,       // a body that began on the line of its colon ends
  COMMA,          // never made here: it tells whether a comma continues the statement or ends a lambda
  ERROR_RECOVERY, // in no rule, so it is valid only when every token is
};

enum { TAB_WIDTH = 4, MAX_BLOCKS = TREE_SITTER_SERIALIZATION_BUFFER_SIZE / sizeof(uint16_t) };

typedef struct {
  unsigned count;
  uint16_t indents[MAX_BLOCKS]; // of the open blocks, innermost last
} Scanner;

// Gap is the blank space and comments before the next code.
typedef struct {
  bool breaks_line;
  uint16_t indent; // of the next code, if breaks_line
} Gap;

static bool is_line_break(int32_t c) { return c == '\n' || c == '\r'; }

static bool is_name_character(int32_t c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c > 0xa0;
}

static Gap skip_gap(TSLexer *lexer) {
  Gap gap = {0};
  for (bool in_comment = false; !lexer->eof(lexer); lexer->advance(lexer, true)) {
    int32_t c = lexer->lookahead;
    if (is_line_break(c)) {
      gap = (Gap){.breaks_line = true};
      in_comment = false;
    } else if (in_comment || c == '#') {
      in_comment = true;
    } else if (c != ' ' && c != '\t' && c != '\f' && c != '\v' && c != 0xa0) {
      break;
    } else if (gap.indent < UINT16_MAX - TAB_WIDTH) {
      gap.indent += c == '\t' ? TAB_WIDTH : 1;
    }
  }
  return gap;
}

static bool skip_branch_keyword(TSLexer *lexer) {
  char word[6] = {0};
  for (unsigned i = 0; i < sizeof word - 1 && is_name_character(lexer->lookahead); i++) {
    word[i] = lexer->lookahead < 0x80 ? (char)lexer->lookahead : '_';
    lexer->advance(lexer, true);
  }
  return strcmp(word, "else") == 0 || strcmp(word, "elif") == 0;
}

static bool emit(TSLexer *lexer, enum Token token) {
  lexer->result_symbol = token;
  return true;
}

static bool open_block(Scanner *scanner, TSLexer *lexer, uint16_t indent) {
  if (scanner->count == MAX_BLOCKS) return false;
  scanner->indents[scanner->count++] = indent;
  return emit(lexer, INDENT);
}

static bool close_block(Scanner *scanner, TSLexer *lexer) {
  if (scanner->count == 0) return false;
  scanner->count--;
  return emit(lexer, DEDENT);
}

// resynchronize offers the parser the start of the next line, so that an error spoils few lines.
static bool resynchronize(Scanner *scanner, TSLexer *lexer, Gap gap, uint16_t current) {
  if (lexer->eof(lexer) || (gap.breaks_line && gap.indent < current)) return close_block(scanner, lexer);
  if (!gap.breaks_line || gap.indent > current) return false;
  lexer->mark_end(lexer); // after an error, the parser ignores a token of no width
  return emit(lexer, NEXT_LINE);
}

bool tree_sitter_gdscript_external_scanner_scan(void *payload, TSLexer *lexer, const bool *valid) {
  if (!valid[NEXT_LINE] && !valid[INDENT] && !valid[DEDENT] && !valid[LINE_END]) return false;
  Scanner *scanner = payload;
  uint16_t current = scanner->count > 0 ? scanner->indents[scanner->count - 1] : 0;
  lexer->mark_end(lexer);
  Gap gap = skip_gap(lexer);
  if (valid[ERROR_RECOVERY]) return resynchronize(scanner, lexer, gap, current);

  int32_t next = lexer->lookahead;
  bool ends_all = lexer->eof(lexer) || next == ')' || next == ']' || next == '}' || (next == ',' && !valid[COMMA]);
  if (!ends_all && !gap.breaks_line) return false;
  bool ends_block = ends_all || gap.indent < current;

  if (valid[INDENT] && !ends_all && gap.indent > current) return open_block(scanner, lexer, gap.indent);
  if (valid[NEXT_BRANCH] && !ends_block && skip_branch_keyword(lexer)) return emit(lexer, NEXT_BRANCH);
  if (valid[LINE_END]) return emit(lexer, LINE_END);
  if (ends_block) return valid[DEDENT] && close_block(scanner, lexer);
  return valid[NEXT_LINE] && emit(lexer, NEXT_LINE);
}

void *tree_sitter_gdscript_external_scanner_create(void) { return calloc(1, sizeof(Scanner)); }

void tree_sitter_gdscript_external_scanner_destroy(void *payload) { free(payload); }

unsigned tree_sitter_gdscript_external_scanner_serialize(void *payload, char *buffer) {
  const Scanner *scanner = payload;
  unsigned length = scanner->count * sizeof *scanner->indents;
  memcpy(buffer, scanner->indents, length);
  return length;
}

void tree_sitter_gdscript_external_scanner_deserialize(void *payload, const char *buffer, unsigned length) {
  Scanner *scanner = payload;
  scanner->count = length / sizeof *scanner->indents;
  if (length > 0) memcpy(scanner->indents, buffer, length);
}

// Parses with the tree-sitter runtime, which recovers from syntax errors.
#include <stdlib.h>

#include "flat.h"

// Importing github.com/smacker/go-tree-sitter links these. Its headers are out of reach, so the
// two layouts belong to its version; a test compares our trees with those of its Go API.
typedef struct { uint32_t context[4]; const void *id, *tree; } Node;
typedef struct { const void *tree, *id; uint32_t context[3]; } Cursor;

void *ts_parser_new(void);
void ts_parser_delete(void *parser);
bool ts_parser_set_language(void *parser, const void *language);
void ts_parser_set_timeout_micros(void *parser, uint64_t timeout);
void *ts_parser_parse_string(void *parser, const void *old_tree, const char *text, uint32_t length);
void ts_tree_delete(void *tree);
Node ts_tree_root_node(const void *tree);
uint32_t ts_node_descendant_count(Node), ts_node_start_byte(Node), ts_node_end_byte(Node);
uint16_t ts_node_symbol(Node);
bool ts_node_is_named(Node), ts_node_is_missing(Node), ts_node_is_extra(Node), ts_node_has_error(Node);
Cursor ts_tree_cursor_new(Node);
void ts_tree_cursor_delete(Cursor *);
Node ts_tree_cursor_current_node(const Cursor *);
uint16_t ts_tree_cursor_current_field_id(const Cursor *);
bool ts_tree_cursor_goto_first_child(Cursor *), ts_tree_cursor_goto_next_sibling(Cursor *), ts_tree_cursor_goto_parent(Cursor *);
uint32_t ts_language_symbol_count(const void *);

static tv_entry entry_at(const Cursor *cursor, uint16_t error_symbol) {
  Node node = ts_tree_cursor_current_node(cursor);
  uint16_t symbol = ts_node_symbol(node);
  bool is_error = symbol == UINT16_MAX;
  return (tv_entry){
      .symbol = is_error ? error_symbol : symbol,
      .field = ts_tree_cursor_current_field_id(cursor),
      .flags = (ts_node_is_named(node) ? TV_NAMED : 0) | (ts_node_is_missing(node) ? TV_MISSING : 0) |
               (is_error ? TV_ERROR : ts_node_is_extra(node) ? TV_EXTRA : 0),
      .lo = ts_node_start_byte(node),
      .hi = ts_node_end_byte(node),
  };
}

static tv_result flatten(Node root, uint16_t error_symbol) {
  tv_entry *entries = malloc(ts_node_descendant_count(root) * sizeof *entries);
  if (!entries) return (tv_result){.status = TV_NO_MEMORY};
  tv_result result = {.entries = entries, .has_error = ts_node_has_error(root)};
  Cursor cursor = ts_tree_cursor_new(root);
  uint32_t parent = 0, depth = 0;
  do {
    tv_entry *entry = &entries[result.count++];
    *entry = entry_at(&cursor, error_symbol);
    entry->parent = parent;
    entry->end = result.count;
    if (ts_tree_cursor_goto_first_child(&cursor)) {
      parent = result.count - 1;
      if (++depth > TV_MAX_DEPTH) result.status = TV_TOO_DEEP;
      continue;
    }
    for (; depth > 0 && !ts_tree_cursor_goto_next_sibling(&cursor); depth--) {
      ts_tree_cursor_goto_parent(&cursor);
      entries[parent].end = result.count;
      parent = entries[parent].parent;
    }
  } while (depth > 0 && result.status == TV_OK);
  ts_tree_cursor_delete(&cursor);
  return result;
}

tv_result tv_parse_any(const void *language, const char *text, uint32_t length, uint64_t timeout_micros) {
  tv_result result = {.status = TV_BAD_LANGUAGE};
  void *parser = ts_parser_new();
  if (ts_parser_set_language(parser, language)) {
    ts_parser_set_timeout_micros(parser, timeout_micros);
    void *tree = ts_parser_parse_string(parser, NULL, text, length);
    result = tree ? flatten(ts_tree_root_node(tree), ts_language_symbol_count(language)) : (tv_result){.status = TV_TIMEOUT};
    ts_tree_delete(tree);
  }
  ts_parser_delete(parser);
  return result;
}

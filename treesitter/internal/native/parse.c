#include "parse.h"

#include <stdlib.h>

#include "runtime.h"

static tv_result flatten(Node root, uint16_t error_symbol, uint32_t max_depth) {
  tv_entry *entries = malloc(ts_node_descendant_count(root) * sizeof *entries);
  if (!entries) return (tv_result){.status = TV_NO_MEMORY};
  tv_result result = {.entries = entries, .has_error = ts_node_has_error(root)};
  Cursor cursor = ts_tree_cursor_new(root);
  uint32_t parent = 0, depth = 0;
  do {
    Node node = ts_tree_cursor_current_node(&cursor);
    uint16_t symbol = ts_node_symbol(node);
    bool is_error = symbol == UINT16_MAX;
    entries[result.count] = (tv_entry){
        .symbol = is_error ? error_symbol : symbol,
        .field = ts_tree_cursor_current_field_id(&cursor),
        .flags = (ts_node_is_named(node) ? TV_NAMED : 0) | (ts_node_is_missing(node) ? TV_MISSING : 0) |
                 (is_error ? TV_ERROR : ts_node_is_extra(node) ? TV_EXTRA : 0),
        .parent = parent,
        .end = result.count + 1,
        .lo = ts_node_start_byte(node),
        .hi = ts_node_end_byte(node),
    };
    result.count++;
    if (ts_tree_cursor_goto_first_child(&cursor)) {
      parent = result.count - 1;
      if (++depth > max_depth) result.status = TV_TOO_DEEP;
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

tv_result tv_parse(tv_arena *arena, const void *language, const char *text, uint32_t length, uint64_t timeout_micros,
                   uint32_t max_depth) {
  tv_arena_use(arena);
  tv_result result = {.status = TV_BAD_LANGUAGE};
  void *parser = ts_parser_new(), *tree = NULL;
  if (ts_parser_set_language(parser, language)) {
    ts_parser_set_timeout_micros(parser, timeout_micros);
    tree = ts_parser_parse_string(parser, NULL, text, length);
    result = tree ? flatten(ts_tree_root_node(tree), ts_language_symbol_count(language), max_depth)
                  : (tv_result){.status = TV_TIMEOUT};
  }
  ts_parser_delete(parser); // external scanners use plain malloc
  if (tree && arena->spilled) ts_tree_delete(tree);
  tv_arena_use(NULL);
  return result;
}

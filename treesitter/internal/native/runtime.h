// The part of the tree-sitter runtime that we call. Importing github.com/smacker/go-tree-sitter
// links the definitions; its headers are out of reach, so the layouts here belong to its version.
#ifndef TESTVET_RUNTIME_H
#define TESTVET_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct { uint32_t context[4]; const void *id, *tree; } Node;
typedef struct { const void *tree, *id; uint32_t context[3]; } Cursor;

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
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
uint32_t ts_language_symbol_count(const void *), ts_language_field_count(const void *);

#endif

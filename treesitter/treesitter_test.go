package treesitter

import "testing"

func TestParseChoosesTheGrammarByExtension(t *testing.T) {
	for path, text := range map[string]string{"a.ts": "const n = <number>x // cast", "a.JS": "<p/> // element", "a.php": "<?php f(); // call"} {
		tree, err := Parse(path, text)
		if err != nil || len(tree.Errors) > 0 || tree.Root().Kind() != "program" {
			t.Errorf("%s: tree %v, error %v", path, tree, err)
		}
	}
}

package config

import _ "embed"

// SchemaFileName is where `testvet init --schema` puts the schema.
const SchemaFileName = ".testvet.schema.json"

// SchemaComment points the YAML language server, which most editors use, at the schema.
const SchemaComment = "# yaml-language-server: $schema=./" + SchemaFileName

//go:embed template.yml
var template string

// Template returns a config that changes nothing, with examples in comments.
func Template() string { return template }

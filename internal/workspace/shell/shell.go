// Package shell reads command lines and scripts as a shell would, without running them.
package shell

import (
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Parse reads a script in bash's dialect.
func Parse(text string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(text), "")
}

// Command is one program with its arguments. Quotes are gone, and nothing is expanded.
type Command struct {
	Env       []string // NAME=VALUE, from before the program
	Words     []string
	Tolerated bool // its failure does not fail the script, as in `lint || true`
}

// Split reads a line that is one command. It refuses what only a shell could do.
func Split(line string) (Command, error) {
	file, err := Parse(line)
	if err != nil {
		return Command{}, fmt.Errorf("the command cannot be read (%w); check its quotes", err)
	}
	if len(file.Stmts) == 0 {
		return Command{}, errEmpty
	}
	first := file.Stmts[0]
	call, isCall := first.Cmd.(*syntax.CallExpr)
	if !isCall || len(file.Stmts) > 1 || first.Background || first.Negated || len(first.Redirs) > 0 || expands(call) {
		return Command{}, errors.New("no shell reads this command, so it cannot hold operators, redirections or variables; put it in a script, or use sh -c '...'")
	}
	if len(call.Args) == 0 {
		return Command{}, errEmpty
	}
	return commandOf(line, call), nil
}

var errEmpty = errors.New("the command is empty; name a program")

// expands passes over double quotes, whose content may be meant for `sh -c`.
func expands(call *syntax.CallExpr) (found bool) {
	syntax.Walk(call, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.DblQuoted:
			return false
		case *syntax.ParamExp, *syntax.CmdSubst, *syntax.ArithmExp, *syntax.ProcSubst:
			found = true
		}
		return !found
	})
	return found
}

// Commands returns the commands of a script in the order of its text, those of every branch included.
func Commands(script string) ([]Command, error) {
	file, err := Parse(script)
	if err != nil {
		return nil, err
	}
	return commandsIn(script, file, false), nil
}

func commandsIn(text string, root syntax.Node, tolerated bool) (found []Command) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.BinaryCmd:
			if node.Op == syntax.OrStmt {
				fallback := commandsIn(text, node.Y, tolerated)
				found = append(append(found, commandsIn(text, node.X, tolerated || !endsInFailure(fallback))...), fallback...)
				return false
			}
		case *syntax.CallExpr:
			if command := commandOf(text, node); len(command.Words) > 0 {
				command.Tolerated = tolerated
				found = append(found, command)
			}
		}
		return true
	})
	return found
}

func endsInFailure(commands []Command) bool {
	if len(commands) == 0 {
		return false
	}
	last := strings.Join(commands[len(commands)-1].Words, " ")
	return last == "false" || strings.HasPrefix(last, "exit") && last != "exit 0"
}

func commandOf(text string, call *syntax.CallExpr) (command Command) {
	for _, assign := range call.Assigns {
		value := ""
		if assign.Value != nil {
			value = unquote(text, assign.Value.Parts, false)
		}
		command.Env = append(command.Env, assign.Name.Value+"="+value)
	}
	for _, word := range call.Args {
		command.Words = append(command.Words, unquote(text, word.Parts, false))
	}
	return command
}

// unquote leaves what a shell would expand as it is written.
func unquote(text string, parts []syntax.WordPart, inQuotes bool) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(unescape(part.Value, inQuotes))
		case *syntax.SglQuoted:
			value, _ := expand.Literal(nil, &syntax.Word{Parts: []syntax.WordPart{part}}) // quoted text has nothing that can fail
			word.WriteString(value)
		case *syntax.DblQuoted:
			word.WriteString(unquote(text, part.Parts, true))
		default:
			word.WriteString(text[min(int(part.Pos().Offset()), len(text)):min(int(part.End().Offset()), len(text))])
		}
	}
	return word.String()
}

func unescape(literal string, inQuotes bool) string {
	var plain strings.Builder
	for at := 0; at < len(literal); at++ {
		if literal[at] == '\\' && at+1 < len(literal) && (!inQuotes || strings.IndexByte("\"\\$`", literal[at+1]) >= 0) {
			at++
		}
		plain.WriteByte(literal[at])
	}
	return plain.String()
}

package terminal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/base/escape"
)

// ErrNoAnswer means that the input ended before the question was answered.
var ErrNoAnswer = errors.New("the question was not answered")

// Prompter asks questions. Each ends with the context's error as soon as the context is
// cancelled, which is what Ctrl-C does; the Prompter must not be used after that.
type Prompter struct {
	in  *bufio.Reader
	out io.Writer
}

// NewPrompter reads answers from in. Check Is(in) first if nobody may be there to answer.
func NewPrompter(in io.Reader, out io.Writer) *Prompter { return &Prompter{bufio.NewReader(in), out} }

// Line asks for one line of text, and returns it trimmed.
func (p *Prompter) Line(ctx context.Context, question string) (string, error) {
	fmt.Fprint(p.out, escape.Terminal(question)+" ")
	answers := make(chan string, 1)
	go func() {
		defer close(answers)
		if line, err := p.in.ReadString('\n'); err == nil || line != "" {
			answers <- strings.TrimSpace(line)
		}
	}()
	select {
	case <-ctx.Done():
		fmt.Fprintln(p.out)
		return "", ctx.Err()
	case answer, ok := <-answers:
		if !ok {
			fmt.Fprintln(p.out)
			return "", ErrNoAnswer
		}
		return answer, nil
	}
}

// Confirm asks for yes or no. An empty answer gives the fallback.
func (p *Prompter) Confirm(ctx context.Context, question string, fallback bool) (bool, error) {
	hint := " [y/N]"
	if fallback {
		hint = " [Y/n]"
	}
	for {
		answer, err := p.Line(ctx, question+hint)
		if err != nil {
			return false, err
		}
		switch strings.ToLower(answer) {
		case "":
			return fallback, nil
		case "y", "yes":
			return true, nil
		case "n", "no":
			return false, nil
		}
		fmt.Fprintln(p.out, "Answer y or n.")
	}
}

// Choose lists the choices and returns the index of the one picked, by number or by a start that
// only one has. An empty answer picks the first.
func (p *Prompter) Choose(ctx context.Context, question string, choices ...string) (int, error) {
	fmt.Fprintln(p.out, escape.Terminal(question))
	for i, choice := range choices {
		fmt.Fprintf(p.out, "  %d) %s\n", i+1, escape.Terminal(choice))
	}
	for {
		answer, err := p.Line(ctx, "Choice [1]:")
		if err != nil {
			return 0, err
		}
		if index, ok := pick(answer, choices); ok {
			return index, nil
		}
		fmt.Fprintf(p.out, "Answer with a number from 1 to %d.\n", len(choices))
	}
}

func pick(answer string, choices []string) (index int, ok bool) {
	if answer == "" {
		return 0, true
	}
	if number, err := strconv.Atoi(answer); err == nil {
		return number - 1, number >= 1 && number <= len(choices)
	}
	matches := 0
	for i, choice := range choices {
		if strings.HasPrefix(strings.ToLower(choice), strings.ToLower(answer)) {
			index = i
			matches++
		}
	}
	return index, matches == 1
}

package terminal

import (
	"io"
	"os"

	"github.com/fatih/color"
)

// Style colours text. The zero Style leaves it plain.
type Style struct{ Colored bool }

// StyleFor colours a terminal, and standard output or error wherever they lead if FORCE_COLOR
// is set. NO_COLOR overrides both.
func StyleFor(w io.Writer) Style {
	if os.Getenv("NO_COLOR") != "" {
		return Style{}
	}
	if force := os.Getenv("FORCE_COLOR"); force != "" {
		target := underlying(w)
		return Style{Colored: force != "0" && force != "false" && (target == os.Stdout || target == os.Stderr)}
	}
	return Style{Colored: Is(w) && os.Getenv("TERM") != "dumb"}
}

// Bold marks what the eye should find first.
func (s Style) Bold(text string) string { return s.paint(text, color.Bold) }

// Dim marks what can be passed over.
func (s Style) Dim(text string) string { return s.paint(text, color.Faint) }

// Red marks an error or a failure.
func (s Style) Red(text string) string { return s.paint(text, color.FgRed, color.Bold) }

// Yellow marks a warning.
func (s Style) Yellow(text string) string { return s.paint(text, color.FgYellow, color.Bold) }

// Green marks success.
func (s Style) Green(text string) string { return s.paint(text, color.FgGreen, color.Bold) }

// Cyan marks a note or a hint.
func (s Style) Cyan(text string) string { return s.paint(text, color.FgCyan) }

func (s Style) paint(text string, attributes ...color.Attribute) string {
	if !s.Colored || text == "" {
		return text
	}
	brush := color.New(attributes...)
	brush.EnableColor()
	return brush.Sprint(text)
}

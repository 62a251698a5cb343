package link

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

// constant follows a value to the expression that gives it, through variables that never change.
func (l *linker) constant(v *model.Value, in *frame) (*model.Value, *frame) {
	for range maxDepth {
		switch {
		case v.Is(model.Ref) && v.Var.Param > 0:
			argument, caller, bound := in.argument(v.Var)
			switch {
			case !bound, slices.ContainsFunc(v.Var.Writes, func(write model.Write) bool { return write.At != nil }):
				return nil, nil
			case argument != nil:
				v, in = argument, caller
			default:
				v = defaultOf(v.Var)
			}
		case v.Is(model.Ref), v.Is(model.Member) && v.Var != nil:
			v = v.Var.Only()
		case v.Is(model.Member), v.Is(model.Index):
			found := l.origin(v, in)
			return found.value, found.frame
		case v.Is(model.Call) && l.API(v).Has(model.Pure) && l.API(v).Keeps:
			v = l.API(v).OperandOf(v) // a conversion that keeps the value
		default:
			return v, in
		}
	}
	return nil, nil
}

// Number implements model.Resolver.
func (l *linker) Number(v *model.Value) (float64, bool) { return l.number(v, nil) }

func (l *linker) number(v *model.Value, in *frame) (float64, bool) {
	defer l.leave()
	if !l.enter() {
		return 0, false
	}
	v, in = l.constant(v, in)
	if v.Is(model.Number) {
		return v.Num, true
	}
	if !v.Is(model.Op) {
		return 0, false
	}
	left, ok := l.number(v.Arg(0), in)
	if !ok || len(v.Args) == 1 {
		return -left, ok && v.Name == "-"
	}
	right, ok := l.number(v.Arg(1), in)
	switch v.Name {
	case "+":
		return left + right, ok
	case "-":
		return left - right, ok
	case "*":
		return left * right, ok
	case "/":
		return left / right, ok && right != 0
	case "<<":
		return left * math.Exp2(right), ok
	}
	return 0, false
}

// Text implements model.Resolver.
func (l *linker) Text(v *model.Value) string { return l.text(v, nil) }

func (l *linker) text(v *model.Value, in *frame) string {
	defer l.leave()
	if !l.enter() {
		return model.Unknown
	}
	v, in = l.constant(v, in)
	if v.Is(model.String) {
		return v.Name
	}
	if number, ok := l.number(v, in); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	if !v.Is(model.Template) && (!v.Is(model.Op) || v.Name != "+") {
		return model.Unknown
	}
	const maxLength = 4096
	var text strings.Builder
	for _, part := range v.Args {
		if text.WriteString(l.text(part, in)); text.Len() > maxLength {
			return text.String()[:maxLength] + model.Unknown
		}
	}
	return strings.ReplaceAll(text.String(), model.Unknown+model.Unknown, model.Unknown)
}

// Field implements model.Resolver.
func (l *linker) Field(object *model.Value, name string) *model.Value {
	defer l.leave()
	record := l.origin(object, nil).value
	if !l.enter() || !record.Is(model.Record) {
		return nil
	}
	for _, field := range slices.Backward(record.Args) {
		if field.Is(model.Field) && field.Name == name {
			return field.X
		}
		if field.Is(model.Spread) {
			if found := l.Field(field.X, name); found != nil {
				return found
			}
		}
	}
	return nil
}

// Varies implements model.Resolver.
func (l *linker) Varies(v *model.Value) bool {
	for part := range flow.Sources(v) {
		if l.API(part).Has(model.Clock | model.Random) {
			return true
		}
	}
	return false
}

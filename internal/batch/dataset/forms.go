package dataset

import "slices"

// Form is a way to write a file, or to damage one of its records.
type Form string

// The forms of a well-formed file.
const (
	Plain        Form = ""
	BOM          Form = "bom"
	CRLF         Form = "crlf"
	BlankLines   Form = "blank-lines"
	NoFinalBreak Form = "no-final-break"
	AllQuoted    Form = "all-quoted"
	OtherKeys    Form = "keys-reversed"
)

// The forms of a malformed file.
const (
	ZeroBytes     Form = "zero-bytes"
	NoHeader      Form = "no-header"
	WrongHeader   Form = "wrong-header"
	WrongFirst    Form = "wrong-first-name"
	MissingColumn Form = "missing-column"
	ExtraColumn   Form = "extra-column"
	Delimiter     Form = "wrong-delimiter"
	UTF16         Form = "utf-16"
	OtherColumns  Form = "columns-reversed" // a job that finds columns by name may read it instead
)

// The kinds of damage to one record, which make the file malformed. Delimiter is one too.
const (
	ShortRow   Form = "short-row"
	LongRow    Form = "long-row"
	EmptyExtra Form = "trailing-delimiter"
	OpenQuote  Form = "open-quote"
	AfterQuote Form = "text-after-quote"
	BadBytes   Form = "bad-bytes"
	CutShort   Form = "cut-short"
	NotObject  Form = "not-object"
	ByteShort  Form = "short-record"
	ByteLong   Form = "long-record"
	SpaceAfter Form = "trailing-space"
)

// Known reports whether a file can be written in this form, and its records damaged in their ways.
func (f File) Known() bool {
	forms := []Form{ZeroBytes, NoHeader, WrongHeader, WrongFirst, MissingColumn, ExtraColumn, Delimiter, UTF16, OtherColumns}
	damages := []Form{Plain, ShortRow, LongRow, EmptyExtra, OpenQuote, AfterQuote, BadBytes, CutShort, NotObject, Delimiter, ByteShort, ByteLong, SpaceAfter}
	return (f.Form.wellFormed() || slices.Contains(forms, f.Form)) &&
		!slices.ContainsFunc(f.Records, func(r Record) bool { return !slices.Contains(damages, r.Damage) })
}

func (f Form) wellFormed() bool {
	return slices.Contains([]Form{Plain, BOM, CRLF, BlankLines, NoFinalBreak, AllQuoted, OtherKeys}, f)
}

// Malformed reports whether the file is meant to be refused as a whole.
func (f File) Malformed() bool {
	return !f.Form.wellFormed() || slices.ContainsFunc(f.Records, func(r Record) bool { return r.Damage != Plain })
}

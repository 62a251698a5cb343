package lsp

import (
	"net/url"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

// This file holds the part of the Language Server Protocol 3.17 that the server speaks.

const (
	codeServerNotInitialized = -32002
	syncWholeText            = 1
	messageTypeError         = 1

	severityError       = 1
	severityWarning     = 2
	severityInformation = 3

	kindQuickFix = "quickfix"
	kindFixAll   = "source.fixAll.testvet"
)

// position counts from 0, and Character is in UTF-16 code units.
type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

func (p position) before(other position) bool {
	return p.Line < other.Line || p.Line == other.Line && p.Character < other.Character
}

type textRange struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

// touches counts the ends, since a cursor is an empty range that may sit on one.
func (r textRange) touches(other textRange) bool {
	return !r.End.before(other.Start) && !other.End.before(r.Start)
}

func rangeOf(at finding.Location) textRange {
	convert := func(p source.Position) position { return position{max(p.Line-1, 0), max(p.Column-1, 0)} }
	start, end := convert(at.Start), convert(at.End)
	if end.before(start) {
		end = start
	}
	return textRange{start, end}
}

type workspaceFolder struct {
	URI string `json:"uri"`
}

type initializeParams struct {
	RootURI          string            `json:"rootUri"`
	WorkspaceFolders []workspaceFolder `json:"workspaceFolders"`
	Capabilities     struct {
		TextDocument abilities `json:"textDocument"`
	} `json:"capabilities"`
}

// abilities are the optional parts of the protocol that the editor has declared.
type abilities struct {
	CodeAction struct {
		Literals *struct{} `json:"codeActionLiteralSupport"`
	} `json:"codeAction"`
	Hover struct {
		Formats []string `json:"contentFormat"`
	} `json:"hover"`
}

type foldersParams struct {
	Event struct {
		Added   []workspaceFolder `json:"added"`
		Removed []workspaceFolder `json:"removed"`
	} `json:"event"`
}

// documentParams is the union of the parameters of the textDocument methods.
type documentParams struct {
	TextDocument struct {
		URI     string `json:"uri"`
		Version int    `json:"version"`
		Text    string `json:"text"`
	} `json:"textDocument"`
	ContentChanges []struct {
		Range *textRange `json:"range"`
		Text  string     `json:"text"`
	} `json:"contentChanges"`
	Position position  `json:"position"`
	Range    textRange `json:"range"`
	Context  struct {
		Only []string `json:"only"`
	} `json:"context"`
}

type diagnostic struct {
	Range              textRange            `json:"range"`
	Severity           int                  `json:"severity"`
	Code               string               `json:"code,omitempty"`
	Source             string               `json:"source"`
	Message            string               `json:"message"`
	RelatedInformation []relatedInformation `json:"relatedInformation,omitempty"`
}

type relatedInformation struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type location struct {
	URI   string    `json:"uri"`
	Range textRange `json:"range"`
}

type publishParams struct {
	URI         string       `json:"uri"`
	Version     *int         `json:"version,omitempty"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type codeAction struct {
	Title       string        `json:"title"`
	Kind        string        `json:"kind"`
	Diagnostics []diagnostic  `json:"diagnostics,omitempty"`
	IsPreferred bool          `json:"isPreferred,omitempty"`
	Edit        workspaceEdit `json:"edit"`
}

type workspaceEdit struct {
	Changes map[string][]textEdit `json:"changes"`
}

type textEdit struct {
	Range   textRange `json:"range"`
	NewText string    `json:"newText"`
}

type hover struct {
	Contents markupContent `json:"contents"`
	Range    textRange     `json:"range"`
}

type markupContent struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

// pathOf returns the path that a URI names, or "" if it names no file, as for an untitled buffer.
func pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || parsed.Path == "" {
		return ""
	}
	path := parsed.Path
	if runtime.GOOS == "windows" {
		if parsed.Host != "" {
			path = "//" + parsed.Host + path
		} else if len(path) > 2 && path[2] == ':' {
			path = strings.ToUpper(path[1:2]) + path[2:] // editors differ in the drive letter's case
		}
	}
	return filepath.Clean(filepath.FromSlash(path))
}

func uriOf(path string) string {
	path = filepath.ToSlash(path)
	if !strings.HasPrefix(path, "/") {
		path = "/" + path
	}
	return (&url.URL{Scheme: "file", Path: path}).String()
}

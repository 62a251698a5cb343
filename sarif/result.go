package sarif

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"strings"

	gosarif "github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

const (
	maxMessage = 8 << 10 // a runner's message can hold a whole DOM
	maxRelated = 100     // GitHub keeps no more
)

func newResult(found finding.Finding, ruleIndex uint, files *sources) *gosarif.Result {
	result := &gosarif.Result{
		RuleID:    &found.Rule,
		RuleIndex: &ruleIndex,
		Level:     new(level(found.Level)),
		Locations: []*gosarif.Location{newLocation(found.Location, files)},
	}
	message := inert(shorten(cmp.Or(found.Message, found.Rule), maxMessage))
	if found.Help != "" {
		message = addSentence(message, "Help: "+inert(shorten(found.Help, maxMessage)))
	}
	for i, related := range found.Related[:min(len(found.Related), maxRelated)] {
		text := cmp.Or(related.Message, related.Location.File, "related")
		location := newLocation(related.Location, files)
		location.Id, location.Message = new(uint(i+1)), gosarif.NewTextMessage(inert(text))
		result.RelatedLocations = append(result.RelatedLocations, location)
		message = addSentence(message, fmt.Sprintf("See: [%s](%d)", brackets.Replace(text), i+1))
	}
	result.Message.Text = &message
	if found.Fingerprint != "" {
		result.PartialFingerprints = map[string]any{"testvet/v1": found.Fingerprint}
	}
	if fix := newFix(found, files); fix != nil {
		result.Fixes = []*gosarif.Fix{fix}
	}
	result.Properties = gosarif.Properties{}
	if found.Test.Name != "" {
		result.Properties["test"] = found.Test.Name
	}
	if found.Test.Variant != "" {
		result.Properties["variant"] = found.Test.Variant
	}
	if found.Evidence.Reason != "" {
		result.Properties["reason"], result.Properties["confidence"] = found.Evidence.Reason, string(found.Evidence.Confidence)
	}
	if found.Wait > 0 {
		result.Properties["waitMs"] = found.Wait.Milliseconds()
	}
	maps.Copy(result.Properties, found.Properties)
	return result
}

// addSentence closes the text first, since GitHub cuts a title at the first full stop.
func addSentence(text, sentence string) string {
	return strings.TrimRight(text, ". \n") + ". " + strings.TrimSuffix(sentence, ".") + "."
}

var brackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)

// inert keeps users' text from being read as a link.
func inert(text string) string {
	if strings.Contains(text, "](") {
		return brackets.Replace(text)
	}
	return text
}

func newLocation(at finding.Location, files *sources) *gosarif.Location {
	at.Start.Line = max(at.Start.Line, 1)
	if at.Start.Column == 0 || at.End.Line < at.Start.Line || at.End.Column == 0 {
		at = restOfLine(at, files.get(at.File))
	}
	place := &gosarif.PhysicalLocation{ArtifactLocation: artifact(at.File), Region: newRegion(at)}
	return &gosarif.Location{PhysicalLocation: place}
}

// restOfLine completes a location that came with a line only, or without an end.
func restOfLine(at finding.Location, file *source.File) finding.Location {
	if file == nil || at.Start.Line > file.LineCount() {
		at.End = source.Position{}
		return at
	}
	span := file.Line(at.Start.Line)
	span.Lo = file.Offset(at.Start)
	span.Lo = span.Hi - uint32(len(strings.TrimLeft(file.Slice(span), " \t")))
	return finding.Locate(file, span)
}

func newRegion(at finding.Location) *gosarif.Region {
	region := &gosarif.Region{StartLine: &at.Start.Line}
	if at.Start.Column > 0 {
		region.StartColumn = &at.Start.Column
	}
	if at.End.Line > 0 {
		region.EndLine, region.EndColumn = &at.End.Line, &at.End.Column
	}
	return region
}

func artifact(path string) *gosarif.ArtifactLocation {
	return gosarif.NewSimpleArtifactLocation((&url.URL{Path: cmp.Or(path, ".")}).String())
}

// sources remembers the last file read, as findings come file by file.
type sources struct {
	read func(path string) string
	last *source.File
}

// get returns nil if the text is not known.
func (s *sources) get(path string) *source.File {
	if s.read == nil {
		return nil
	}
	if s.last == nil || s.last.Path != path {
		s.last = &source.File{Path: path, Text: s.read(path)}
	}
	if s.last.Text == "" {
		return nil
	}
	return s.last
}

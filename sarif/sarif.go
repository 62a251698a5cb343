// Package sarif writes testvet's reports as a SARIF 2.1.0 log that GitHub code scanning, the
// VS Code viewer and reviewdog accept. The reports' types are internal, and no part of its promise.
package sarif

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	gosarif "github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/testvet/testvet/internal/base/finding"
)

// Options are all optional.
type Options struct {
	// Version is the version of the tool.
	Version string
	// Category is put before each report's own category, to tell uploads for one commit apart.
	Category string
	// Source returns a file's text as UTF-8, or "". It lets fixes be fitted to their consumers.
	Source func(path string) string
	// Warn is told when the log is more than GitHub shows or accepts.
	Warn func(message string)
}

// GitHub rejects a log over any of these but shownResults, past which it drops results.
const (
	maxRuns         = 20
	maxResults      = 25_000
	maxGzippedBytes = 10_000_000
	shownResults    = 5_000
)

const schemaURI = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// Write writes one log with a run for each report. It stays within GitHub's limits by merging
// the runs past the 20th and leaving out the least severe results, and says so in the log.
func Write(w io.Writer, options Options, reports ...finding.Report) error {
	reports = withinRunLimit(reports)
	longest := 0
	for _, report := range reports {
		longest = max(longest, len(report.Findings))
	}
	for limit := min(longest, maxResults); ; limit /= 2 {
		log, warnings, err := encode(options, reports, limit)
		if err != nil {
			return err
		}
		if limit > 1 && len(log) > maxGzippedBytes && gzippedSize(log) > maxGzippedBytes {
			continue
		}
		for _, warning := range warnings {
			if options.Warn != nil {
				options.Warn(warning)
			}
		}
		_, err = w.Write(log)
		return err
	}
}

func encode(options Options, reports []finding.Report, limit int) (log []byte, warnings []string, err error) {
	document := gosarif.Report{Version: string(gosarif.Version210), Schema: schemaURI}
	categories := map[string]int{}
	for _, report := range reports {
		if warning := limitResults(&report, limit); warning != "" {
			warnings = append(warnings, warning)
			report.Notices = append(slices.Clip(report.Notices), finding.Notice{Message: warning})
		}
		run := newRun(options, report)
		if id := automationID(options.Category, report.Category, categories); id != "" {
			run.AutomationDetails = &gosarif.RunAutomationDetails{ID: &id}
		}
		document.Runs = append(document.Runs, run)
	}
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	err = encoder.Encode(document)
	return buffer.Bytes(), warnings, err
}

func limitResults(report *finding.Report, limit int) (warning string) {
	const advice = "use --baseline, or switch rules off"
	switch count := len(report.Findings); {
	case count > limit:
		report.Findings = finding.WorstFirst(report.Findings)[:limit]
		return fmt.Sprintf("the SARIF run holds the %d most severe of %d results, to stay within GitHub's limits; %s", limit, count, advice)
	case count > shownResults:
		return fmt.Sprintf("the SARIF run holds %d results, of which GitHub keeps %d; %s", count, shownResults, advice)
	}
	return ""
}

// automationID ends in a slash, without which GitHub sees no category, and is unique in the log.
func automationID(prefix, category string, used map[string]int) string {
	id := strings.Trim(strings.Trim(prefix, "/")+"/"+strings.Trim(category, "/"), "/")
	if used[id]++; used[id] > 1 {
		id = strings.TrimPrefix(fmt.Sprintf("%s/%d", id, used[id]), "/")
	}
	if id == "" {
		return ""
	}
	return id + "/"
}

func withinRunLimit(reports []finding.Report) []finding.Report {
	if len(reports) == 0 {
		return []finding.Report{{}}
	}
	if len(reports) <= maxRuns {
		return reports
	}
	properties := map[string]any{}
	rest := finding.Report{Category: "testvet/others", Properties: properties}
	for _, report := range reports[maxRuns-1:] {
		rest.Rules = append(rest.Rules, report.Rules...)
		rest.Findings = append(rest.Findings, report.Findings...)
		rest.Notices = append(rest.Notices, report.Notices...)
		rest.Incomplete = rest.Incomplete || report.Incomplete
		if len(report.Properties) > 0 {
			properties[report.Category] = report.Properties
		}
	}
	return append(slices.Clone(reports[:maxRuns-1]), rest)
}

func gzippedSize(data []byte) int {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(data) // a bytes.Buffer does not fail
	_ = packer.Close()
	return packed.Len()
}

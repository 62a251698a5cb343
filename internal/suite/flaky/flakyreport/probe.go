package flakyreport

import (
	"fmt"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/suite/flaky"
)

func addTrigger(all *report.Fields, trigger *flaky.Trigger) {
	all.Add("trigger", report.Plain, string(trigger.Kind)+": "+trigger.Detail)
	if with, without := trigger.With, trigger.Without; with.Runs > 0 {
		all.Add("failed", report.Prose, fmt.Sprintf("%d of %s with it, %d of %d without", with.Failed, report.Count(with.Runs, "run"), without.Failed, without.Runs))
	} else if without.Runs > 0 {
		all.Add("failed", report.Prose, fmt.Sprintf("%d of %s", without.Failed, report.Count(without.Runs, "run")))
	}
	if trigger.Text != "" {
		all.Add("source", report.Code, place(trigger.Source)+": "+gist(trigger.Text))
	}
}

func probeEvidence(probe *flaky.Coverage) string {
	text := fmt.Sprintf("a probe of %s, with %s in %s", report.Count(probe.Files, "file"), report.Count(probe.Executions, "test execution"), probe.Spent.Round(time.Second))
	switch {
	case probe.FilesProbed < probe.Files:
		return text + fmt.Sprintf("; %d of the files did not get even the likeliest conditions", probe.Files-probe.FilesProbed)
	case probe.Finished:
		return text
	}
	return text + "; it stopped at the budget"
}

func triedSection(probe *flaky.Coverage) report.Section {
	table := report.Table{Columns: []string{"Condition", "Tests", "Not tried"}}
	for _, tried := range probe.Kinds {
		table.Add(string(tried.Kind), fmt.Sprint(tried.Tests), strings.Join(tried.Gaps, "; "))
	}
	return report.Section{Title: "What was tried", Blocks: []report.Block{table}}
}

type jsonRate struct {
	Failed int `json:"failed"`
	Runs   int `json:"runs"`
}

type jsonTrigger struct {
	Kind       condition.Kind `json:"kind"`
	Detail     string         `json:"detail"`
	Conditions []string       `json:"conditions,omitempty"`
	With       jsonRate       `json:"with,omitzero"`
	Without    jsonRate       `json:"without,omitzero"`
	File       string         `json:"file,omitempty"`
	Line       int            `json:"line,omitempty"`
}

func newJSONTrigger(trigger *flaky.Trigger) *jsonTrigger {
	if trigger == nil {
		return nil
	}
	entry := &jsonTrigger{trigger.Kind, trigger.Detail, nil, jsonRate(trigger.With), jsonRate(trigger.Without), trigger.Source.File, trigger.Source.Start.Line}
	for _, one := range trigger.Conditions {
		entry.Conditions = append(entry.Conditions, one.String())
	}
	return entry
}

type jsonProbe struct {
	BudgetSeconds float64     `json:"budgetSeconds"`
	Seconds       float64     `json:"seconds"`
	Finished      bool        `json:"finished"`
	Executions    int         `json:"executions"`
	Files         int         `json:"files"`
	FilesProbed   int         `json:"filesProbed"`
	Conditions    []jsonTried `json:"conditions"`
}

type jsonTried struct {
	Kind  condition.Kind `json:"kind"`
	Tests int            `json:"tests"`
	Gaps  []string       `json:"notTried,omitempty"`
}

func newJSONProbe(probe *flaky.Coverage) *jsonProbe {
	if probe == nil {
		return nil
	}
	entry := &jsonProbe{probe.Budget.Seconds(), probe.Spent.Round(100 * time.Millisecond).Seconds(), probe.Finished, probe.Executions, probe.Files, probe.FilesProbed, nil}
	for _, tried := range probe.Kinds {
		entry.Conditions = append(entry.Conditions, jsonTried(tried))
	}
	return entry
}

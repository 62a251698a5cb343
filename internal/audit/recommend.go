package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Recommendation is one thing worth doing.
type Recommendation struct {
	Number                   int
	Concern                  Concern
	Title, Why, Cost, Lesson string
	Actions                  []Action // the most rewarding first

	leverage float64
}

// Action fixes one check.
type Action struct {
	Label       string // as in "2b"
	Check       *Check
	Section     Section
	Instruction string
	Files       []FileCount // in the order in which to fix them
	FirstEffort string      // for the first FirstFiles
	Effort      string      // until the check holds
	Example     *Example

	installs bool
	leverage float64
}

// FirstFiles is how many files make up an action's smallest fix.
const FirstFiles = 3

// recommend picks the headlines by leverage, so that a trifle of philosophy does not push out a
// real risk, and then ranks them by concern.
func (s *subject) recommend(results []graded, checks []Check) []Recommendation {
	var all []Recommendation
	for i := range results {
		result := &results[i]
		mendedWithTestIDs := result.id == "priority-one-queries" && failing(checks, "test-id-queries-rare")
		if !checks[i].fails() || result.unavoidable || mendedWithTestIDs {
			continue
		}
		about := cmp.Or(result.otherTheme, result.theme)
		at := slices.IndexFunc(all, func(r Recommendation) bool { return r.Title == about.title })
		if at < 0 {
			at = len(all)
			all = append(all, Recommendation{Concern: about.concern, Title: about.title, Why: about.why, Cost: about.cost, Lesson: about.lesson})
		}
		all[at].Actions = append(all[at].Actions, s.action(result, &checks[i]))
	}
	for i := range all {
		slices.SortStableFunc(all[i].Actions, func(a, b Action) int { return cmp.Compare(b.leverage, a.leverage) })
		for j, action := range all[i].Actions {
			all[i].leverage += action.leverage / float64(1+j) // many small actions do not outweigh a large one
		}
		// The rest needs the tools.
		slices.SortStableFunc(all[i].Actions, func(a, b Action) int { return laterUnless(a.installs) - laterUnless(b.installs) })
	}
	slices.SortStableFunc(all, func(a, b Recommendation) int { return cmp.Compare(b.leverage, a.leverage) })
	slices.SortStableFunc(all[:min(Headlines, len(all))], func(a, b Recommendation) int { return cmp.Compare(a.Concern, b.Concern) })
	for i := range all {
		all[i].Number = i + 1
		for j := range all[i].Actions {
			all[i].Actions[j].Label = strconv.Itoa(i+1) + string(rune('a'+j))
		}
	}
	return all
}

func laterUnless(first bool) int {
	if first {
		return 0
	}
	return 1
}

func failing(checks []Check, id string) bool {
	return slices.ContainsFunc(checks, func(check Check) bool { return check.ID == IDPrefix+id && check.fails() })
}

func (s *subject) action(result *graded, check *Check) Action {
	action := Action{Check: check, Section: result.section, Instruction: result.instruction(), Example: s.example(result)}
	action.installs = result.reach == 1 && strings.HasPrefix(action.Instruction, "Install ")
	index := map[string]int{}
	for i := range result.places {
		file := result.places[i].Location.File
		if _, seen := index[file]; !seen {
			index[file] = len(action.Files)
			action.Files = append(action.Files, FileCount{Path: file})
		}
		action.Files[index[file]].Count++
	}
	places := max(1, cmp.Or(result.toFix, len(result.places)))
	first := max(1, min(places, Total(action.Files[:min(FirstFiles, len(action.Files))])))
	action.FirstEffort, action.Effort = effort(result.minutes*float64(first)), effort(result.minutes*float64(places))
	// A gap in a quarter of the files counts in full; a smaller one by the root of its share.
	action.leverage = result.impact * (0.1 + 0.9*math.Sqrt(min(1, 4*result.reach)))
	if result.status == Partial && !result.soft && result.layer != Layers()[0].ID {
		action.leverage *= 0.6
	}
	return action
}

func effort(minutes float64) string {
	switch {
	case minutes <= 20:
		return "minutes"
	case minutes <= 80:
		return "about an hour"
	case minutes <= 270:
		return "half a day"
	case minutes <= 600:
		return "a day"
	case minutes <= 2400:
		return "several days"
	}
	return "weeks"
}

// Select returns the recommendations and actions that items such as "1" and "2b" name, or all
// for no items.
func (r *Report) Select(items []string) ([]Recommendation, error) {
	if len(items) == 0 {
		return r.Recommendations, nil
	}
	var chosen []Recommendation
	unmatched := map[string]bool{}
	for _, item := range items {
		unmatched[strings.ToLower(strings.TrimSpace(item))] = true
	}
	for _, recommendation := range r.Recommendations {
		number := strconv.Itoa(recommendation.Number)
		recommendation.Actions = slices.DeleteFunc(slices.Clone(recommendation.Actions), func(action Action) bool {
			wanted := unmatched[number] || unmatched[action.Label]
			delete(unmatched, action.Label)
			return !wanted
		})
		if delete(unmatched, number); len(recommendation.Actions) > 0 {
			chosen = append(chosen, recommendation)
		}
	}
	for _, item := range items {
		if unmatched[strings.ToLower(strings.TrimSpace(item))] {
			return nil, fmt.Errorf("there is no item %q among %s; name items as the report does, as in --plan=1,2b",
				item, counted(len(r.Recommendations), "recommendation"))
		}
	}
	return chosen, nil
}

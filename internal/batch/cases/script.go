package cases

import (
	"slices"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/explore"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/spec"
)

// step is a transition taken from one of its states.
type step struct {
	from string
	*spec.Transition
}

func takes(t *spec.Transition) func(*oracle.Verdict) bool {
	return func(v *oracle.Verdict) bool { return explore.Valid(v) && v.Transitions[0] == t }
}

// findPaths finds the shortest way to each state, over the transitions that some record can take.
func (g *generator) findPaths() {
	g.paths, g.onward = map[string][]step{spec.None: nil}, map[string][]*spec.Transition{}
	for _, state := range g.States {
		if g.Possible(state, explore.Valid) {
			g.live = append(g.live, state)
		}
	}
	if g.Spec.States == nil {
		return
	}
	for _, t := range g.Spec.States.Transitions {
		for _, from := range t.From {
			if g.Possible(from, takes(t)) {
				g.onward[from] = append(g.onward[from], t)
			}
		}
	}
	for queue := []string{spec.None}; len(queue) > 0; queue = queue[1:] {
		for _, t := range g.onward[queue[0]] {
			if _, reached := g.paths[t.To]; !reached {
				g.paths[t.To] = append(slices.Clone(g.paths[queue[0]]), step{queue[0], t})
				queue = append(queue, t.To)
			}
		}
	}
}

// script builds a case's rows and files, and keeps the keys of its records apart.
type script struct {
	*generator
	before    []dataset.Row
	runs      []dataset.File
	keys      map[string]bool
	seeded    bool // states are prepared in the database, not by earlier records
	subjects  int
	exercised []string
	lastTrace int // where the last record's part of exercised starts
	breaks    []string
	undecided *spec.Requirement
}

func (g *generator) script() *script {
	return &script{generator: g, runs: make([]dataset.File, 1), keys: map[string]bool{}}
}

func (s *script) file() *dataset.File { return &s.runs[len(s.runs)-1] }

func (s *script) last() *dataset.Record { return &s.file().Records[len(s.file().Records)-1] }

func (s *script) nextRun() { s.runs = append(s.runs, dataset.File{}) }

// separate makes room for an invalid record, and reports whether there is any. Where one stops the
// file, it would hide what the job makes of the others, so each gets a run.
func (s *script) separate() bool {
	const maxRuns = 100
	if !s.job.Invalid.Aborts {
		return len(s.file().Records) < max(s.volume()*9/10, maxRuns)
	}
	if !s.empty() && len(s.runs) < maxRuns {
		s.nextRun()
	}
	return s.empty()
}

func (g *generator) keyOf(cells []string) map[int]string { return pick(cells, g.job.Key.Fields) }

func pick(cells []string, fields []int) map[int]string {
	key := map[int]string{}
	for _, field := range fields {
		key[field] = cells[field]
	}
	return key
}

// claim reserves a record's key, changing its free parts if it is taken. It returns nil if no key
// is left with which the record is treated as before.
func (s *script) claim(v *oracle.Verdict, fixed map[int]string) *oracle.Verdict {
	if len(s.job.Key.Fields) == 0 {
		return v
	}
	cells, changed := v.Cells, v
	for try := 0; s.keys[oracle.Key(s.Spec, cells)] || changed != v && s.Signature(changed) != s.Signature(v); try++ {
		cells = slices.Clone(cells)
		free := false
		for _, field := range s.job.Key.Fields {
			if _, isFixed := fixed[field]; !isFixed {
				cells[field], free = s.Samplers[field].Typical(), true
			}
		}
		// The last free key of n takes about n draws.
		if !free || try > 100+12*len(s.keys) {
			return nil
		}
		if !s.keys[oracle.Key(s.Spec, cells)] {
			changed = oracle.Judge(s.Spec, cells, v.State)
		}
	}
	s.keys[oracle.Key(s.Spec, cells)] = true
	return changed
}

// prepare brings a record's key into the state in which the record was judged.
func (s *script) prepare(v *oracle.Verdict) {
	if v.State == spec.None {
		return
	}
	path, reachable := s.paths[v.State]
	var records []*oracle.Verdict
	for _, step := range path {
		records = append(records, s.Find(explore.Query{Fixed: s.keyOf(v.Cells), States: []string{step.from}, Wants: takes(step.Transition)}))
	}
	if !reachable || s.seeded || slices.Contains(records, nil) {
		s.seed(v.Cells, v.State)
		return
	}
	for _, record := range records {
		s.write(record, false)
	}
}

// seed puts a row into the database, with the key of some cells and other values of its own.
func (s *script) seed(cells []string, state string) {
	if maker := s.Find(explore.Query{Fixed: s.keyOf(cells), States: s.live, Wants: explore.Valid}); maker != nil {
		cells = maker.Cells
	}
	s.before = append(s.before, dataset.Row{Values: cells, State: state})
}

// write appends a record whose key is ready.
func (s *script) write(v *oracle.Verdict, subject bool) {
	record := dataset.Record{Values: v.Cells, Subject: subject}
	for _, broken := range v.Breaks {
		record.Breaks = append(record.Breaks, broken.String())
	}
	s.noteBreaks(record.Breaks...)
	if v.Undecided != nil {
		s.undecided = v.Undecided
	}
	if s.lastTrace = len(s.exercised); subject {
		s.subjects++
		s.exercised = append(s.exercised, s.Applying(v)...)
		if v.Accepted() && len(v.Transitions) > 0 {
			s.exercised = append(s.exercised, v.Transitions[0].ID)
		}
	}
	s.file().Records = append(s.file().Records, record)
}

func (s *script) noteBreaks(breaks ...string) {
	for _, broken := range breaks {
		if !slices.Contains(s.breaks, broken) {
			s.breaks = append(s.breaks, broken)
		}
	}
}

// place adds a record under a key of its own, after whatever leads to its state. It returns the
// record as written, or nil.
func (s *script) place(v *oracle.Verdict, fixed map[int]string, subject bool) *oracle.Verdict {
	if v == nil {
		return nil
	}
	if v = s.claim(v, fixed); v != nil {
		s.prepare(v)
		s.write(v, subject)
	}
	return v
}

// ordinary adds a valid record, in a new row if the job creates any.
func (s *script) ordinary(subject bool) *oracle.Verdict {
	return s.place(s.Find(explore.Query{States: s.live, Wants: explore.Valid}), nil, subject)
}

// advance adds a record that takes a key's row one transition further, if there is one.
func (s *script) advance(v *oracle.Verdict, subject bool) *oracle.Verdict {
	if v == nil || len(s.onward[v.NewState()]) == 0 {
		return nil
	}
	choices := s.onward[v.NewState()]
	wants := takes(choices[s.Random.IntN(len(choices))])
	next := s.Find(explore.Query{Fixed: s.keyOf(v.Cells), States: []string{v.NewState()}, Wants: wants})
	if next != nil {
		s.write(next, subject)
	}
	return next
}

// spoil replaces a value of the last record, which was valid, so that the job has this one reason to refuse it.
func (s *script) spoil(field int, value string, constraint spec.Constraint) {
	record := s.last()
	s.exercised = s.exercised[:min(s.lastTrace, len(s.exercised))] // no rule applies to it now
	record.Values = slices.Clone(record.Values)
	record.Values[field] = value
	if record.Open = constraint == ""; !record.Open {
		broken := oracle.Break{Requirement: s.Spec.Inputs[field].ID, Constraint: constraint}.String()
		record.Breaks = append(record.Breaks, broken)
		s.noteBreaks(broken)
	}
}

// surround puts a valid record before and after the others, to show that they are not affected.
func (s *script) surround() *script {
	middle := s.file().Records
	s.file().Records = nil
	s.ordinary(false)
	s.file().Records = append(s.file().Records, middle...)
	s.ordinary(false)
	return s
}

// empty reports whether the script has no record yet.
func (s *script) empty() bool { return len(s.file().Records) == 0 }

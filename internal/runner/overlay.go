package runner

// Overlay is changed files that a trial runs in place of the user's, whose tree never sees them.
type Overlay struct {
	Files   map[string][]byte // by path from the root; in Go they may be new
	Preload string            // a script that each Node or PHP process loads first
}

package audit

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

const (
	graphFile    = "graphify-out/graph.json"
	maxGraphSize = 256 << 20
)

// readGraph loads the nearest dependency graph at or above a folder, if there is one. A file's
// centrality is the number of edges between its nodes and those of other files.
func readGraph(root, dir string) (*Graph, []finding.Notice) {
	name := path.Join(dir, graphFile)
	file, err := source.Read(filepath.Join(root, filepath.FromSlash(name)), name, maxGraphSize)
	if errors.Is(err, fs.ErrNotExist) {
		if dir == "." {
			return nil, nil
		}
		return readGraph(root, path.Dir(dir))
	}
	type edge struct{ Source, Target json.RawMessage }
	var stored struct {
		Commit string `json:"built_at_commit"`
		Nodes  []struct {
			ID   json.RawMessage
			File string `json:"source_file"`
		}
		Links, Edges []edge
	}
	if err == nil && (json.Unmarshal([]byte(file.Text), &stored) != nil || len(stored.Nodes) == 0) {
		err = errors.New("it is not a graph of nodes and links, so components are ranked by their importers; build it again")
	}
	if err != nil {
		return nil, []finding.Notice{{File: name, Message: err.Error()}}
	}
	files := map[string]string{}
	for _, node := range stored.Nodes {
		inRoot, absolute := strings.CutPrefix(filepath.ToSlash(node.File), filepath.ToSlash(root)+"/")
		if !absolute {
			inRoot = path.Join(dir, inRoot)
		}
		files[string(node.ID)] = inRoot
	}
	graph := &Graph{Revision: cmp.Or(stored.Commit, finding.Fingerprint(file.Text)), centrality: map[string]int{}}
	for _, link := range append(stored.Links, stored.Edges...) {
		if from, to := files[string(link.Source)], files[string(link.Target)]; from != to {
			graph.centrality[from]++
			graph.centrality[to]++
		}
	}
	return graph, nil
}

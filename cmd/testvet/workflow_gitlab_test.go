package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

type gitlabJob struct {
	Stage, When  string
	Parallel     int
	Script       []string
	Rules        []struct{ If string }
	Dependencies []string
	Artifacts    struct {
		When  string
		Paths []string
	}
	Cache struct {
		Key, Policy, When string
		Fallbacks         []string `yaml:"fallback_keys"`
		Paths             []string
	}
}

func TestGitLabWorkflow(t *testing.T) {
	var top map[string]yaml.Node
	var outline struct{ Stages []string }
	workflowAfter(t, "### The gate on GitLab", &top)
	workflowAfter(t, "### The gate on GitLab", &outline)
	playThrough(t, func(p *pipeline) {
		for _, stage := range outline.Stages {
			wasGreen, earlier := len(p.red) == 0, slices.Collect(maps.Values(p.artifacts))
			for name, node := range top {
				var job gitlabJob
				if node.Decode(&job) != nil || job.Stage != stage || !wasGreen && job.When != "always" {
					continue
				}
				for index := range max(job.Parallel, 1) {
					if !p.gitlabJob(name, job, index+1, earlier) {
						p.red[name] = true
					}
				}
			}
		}
	})
}

func (p *pipeline) gitlabJob(name string, job gitlabJob, index int, artifacts []string) bool {
	source, branch := "push", "main"
	if p.base != "" {
		source, branch = "merge_request_event", "change"
	}
	if job.Rules != nil && job.Rules[0].If != `$CI_PIPELINE_SOURCE == "`+source+`"` {
		return true
	}
	folder, key := p.TempDir(), strings.ReplaceAll(job.Cache.Key, "$CI_COMMIT_REF_SLUG", branch)
	p.checkOut(folder)
	var cache string
	for _, wanted := range append([]string{key}, job.Cache.Fallbacks...) {
		for _, saved := range slices.Backward(p.caches) {
			if saved[0] == wanted {
				cache = cmp.Or(cache, saved[1])
			}
		}
	}
	for _, packed := range append([]string{cache}, artifacts...) {
		if packed != "" && (packed == cache || job.Dependencies == nil) {
			p.unpack(packed, folder)
		}
	}
	passed := p.shell(folder, strings.Join(job.Script, "\n"),
		fmt.Sprint("CI_NODE_INDEX=", index), fmt.Sprint("CI_NODE_TOTAL=", job.Parallel), "CI_MERGE_REQUEST_DIFF_BASE_SHA="+p.base)
	if passed || job.Artifacts.When == "always" {
		p.artifacts[fmt.Sprint(name, index)] = p.pack(folder, job.Artifacts.Paths...)
		summary, _ := os.ReadFile(filepath.Join(p.artifacts[fmt.Sprint(name, index)], "summary.md"))
		p.summary += string(summary)
	}
	if key != "" && job.Cache.Policy != "pull" && (passed || job.Cache.When == "always") {
		p.caches = append(p.caches, [2]string{key, p.pack(folder, job.Cache.Paths...)})
	}
	return passed
}

package shelf

import (
	"maps"
	"slices"
	"sort"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
)

func TestTitles(t *testing.T) {
	var titles []string
	for title := range Titles() {
		titles = append(titles, title)
	}
	assert.Len(t, titles, 2)
	assert.ElementsMatch(t, []string{"Emma", "Kim"}, titles)
	assert.Equal(t, []string{"Emma", "Kim"}, titles)       // want "depends on the order.*sort.Slice.*ElementsMatch"
	assert.Equal(t, "Emma Kim", strings.Join(titles, " ")) // want "depends on the order"
	sort.Strings(titles)
	assert.Equal(t, []string{"Emma", "Kim"}, titles)
}

func TestPages(t *testing.T) {
	pages := make(map[string]int)
	Count(pages)
	assert.Equal(t, []int{3, 4}, slices.Collect(maps.Values(pages))) // want "depends on the order"
	assert.Equal(t, []int{3}, slices.Collect(maps.Values(pages)))
	assert.Equal(t, []int{3, 4}, slices.Sorted(maps.Values(pages)))
}

func TestRows(t *testing.T) {
	var rows []string
	for _, row := range Rows() {
		rows = append(rows, row)
	}
	assert.Equal(t, []string{"top", "bottom"}, rows)
}

func TestLabels(t *testing.T) {
	opened, _ := Open()
	var labels []string
	for label := range opened.Labels {
		labels = append(labels, label)
	}
	if diff := cmp.Diff([]string{"new", "rare"}, labels); diff != "" { // want "depends on the order"
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"new", "rare"}, labels, inAnyOrder); diff != "" {
		t.Error(diff)
	}
}

package shelf

import (
	"slices"
	"strings"
	"testing"
)

func labels(crate map[string]int) (all []string) {
	for label := range crate {
		all = append(all, label)
	}
	return all
}

func TestLabelsFromHelper(t *testing.T) {
	if !slices.Equal(labels(Crate()), []string{"fig", "plum"}) { // want "order"
		t.Fatal("wrong labels")
	}
}

func TestLabelsAsText(t *testing.T) {
	var text strings.Builder
	for label := range map[string]int{"fig": 1, "plum": 2} {
		text.WriteString(label)
	}
	if text.String() != "figplum" { // want "order"
		t.Fatal("wrong labels")
	}
}

func TestPackers(t *testing.T) {
	packed, queued := make(chan int), make(chan int, 2)
	for i := range 2 {
		go func() { packed <- Pack(i) }()
		queued <- i
	}
	var done, asked []int
	for range 2 {
		done = append(done, <-packed)
	}
	for range 2 {
		asked = append(asked, <-queued)
	}
	if !slices.Equal(done, []int{0, 1}) { // want "order"
		t.Fatal(done)
	}
	if !slices.Equal(asked, []int{0, 1}) {
		t.Fatal(asked)
	}
}

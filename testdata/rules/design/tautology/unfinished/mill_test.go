package mill

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestTurns(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Turns() > 0)                        // want "`Expect` is given no matcher"
	Eventually(Turning).WithTimeout(time.Second) // want "`Eventually` is given no matcher"
	Eventually(Turning).WithTimeout(time.Second).Should(BeTrue())
}

func TestOwner(t *testing.T) {
	tenant := Owner()
	if tenant != tenant { // want "with itself"
		t.Fatal("changed")
	}
}

package ticket

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"gotest.tools/v3/assert"
)

func alike(t *testing.T, got, want any) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestReceiptThroughHelper(t *testing.T) {
	alike(t, Print().Second, time.Now().Unix()) // want "expected value"
}

func TestWholeReceipt(t *testing.T) {
	want := Receipt{Second: time.Now().Unix()} // want "expected value"
	assert.DeepEqual(t, Print(), want)
}

func TestReceiptWithMatchers(t *testing.T) {
	RegisterTestingT(t)
	start := time.Now()
	Expect(Print().Second).To(Equal(time.Now().Unix()))                // want "expected value"
	Expect(time.Since(start)).To(BeNumerically("<", time.Millisecond)) // want "budget"
	Expect(time.Since(start)).NotTo(BeNumerically("<", time.Millisecond))
}

func TestReceiptIsFiled(t *testing.T) {
	archive.On("File", time.Now().Unix()).Return(nil) // want "expected value"
}

func TestReceiptIsDueLater(t *testing.T) {
	now := time.Now().Round(time.Second)
	if Print().Due.Before(now.Add(time.Second)) {
		t.Fatal("due too soon")
	}
}

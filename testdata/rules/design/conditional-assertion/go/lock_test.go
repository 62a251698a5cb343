package lock

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWrongKey(t *testing.T) {
	if err := Open("brass"); err != nil {
		assert.ErrorContains(t, err, "does not fit") // want "warning: this assertion is skipped"
	}
}

func TestGuardsAreChecks(t *testing.T) {
	if err := Open("steel"); err != nil {
		t.Fatal(err)
	}
}

func TestTable(t *testing.T) {
	for _, key := range keys {
		t.Run(key.name, func(t *testing.T) {
			err := Open(key.name)
			if key.fits {
				assert.NoError(t, err)
			}
		})
	}
}

func TestAssertionAsCondition(t *testing.T) {
	err := Open("tin")
	if assert.Error(t, err) {
		assert.ErrorContains(t, err, "bent")
	}
}

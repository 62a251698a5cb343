package shelf

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPlucks(t *testing.T) {
	var labels, sorted []string
	db.Model(&Jar{}).Pluck("label", &labels)
	require.Equal(t, []string{"jam", "tea"}, labels) // want "note: "
	db.Model(&Jar{}).Order("label").Pluck("label", &sorted)
	require.Equal(t, []string{"jam", "tea"}, sorted)
}

func TestSelects(t *testing.T) {
	var labels, sorted []string
	db.Select(&labels, "SELECT label FROM jars")
	require.Equal(t, []string{"jam", "tea"}, labels) // want "note: .*ORDER BY"
	db.Select(&sorted, "SELECT label FROM jars ORDER BY label")
	require.Equal(t, []string{"jam", "tea"}, sorted)
}

package mill

import "testing"

func TestPounds(t *testing.T) {
	SetUnit("lb") // want "warning: `SetUnit` changes"
	SetPlaces(2)
	defer Forget()
	SetLocale("de")
	defer SetLocale("en")
	SetGrade("fine") // want "warning: "
	Show("sack")
	if Label() != "2 lb" {
		t.Fatal("wrong label")
	}
}

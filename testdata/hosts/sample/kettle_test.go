package kettle

import (
	"testing"
	"time"
)

func TestBoils(t *testing.T) {
	var kettle Kettle
	kettle.Boil()
	time.Sleep(40 * time.Millisecond)
	if !kettle.Hot() {
		t.Fatal("still cold")
	}
}

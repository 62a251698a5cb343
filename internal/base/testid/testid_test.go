package testid

import "testing"

func TestKeyJoinsSpellingsOfOneTestOnly(t *testing.T) {
	key := ID{File: "a.ts", Name: "cart adds up"}.Key()
	for id, same := range map[ID]bool{
		{File: "a.ts", Name: "cart > adds up"}:                   true,
		{File: "a.ts", Name: " cart › adds\tup"}:                 true,
		{File: "a.ts", Name: "cart>adds up"}:                     false,
		{File: "b.ts", Name: "cart adds up"}:                     false,
		{File: "a.ts", Name: "cart adds up", Variant: "firefox"}: false,
	} {
		if (id.Key() == key) != same {
			t.Errorf("%+v: same = %v, want %v", id, !same, same)
		}
	}
}

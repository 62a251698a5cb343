package till

import "testing"

func TestRowsChangeTheirOwnCopy(t *testing.T) {
	for _, row := range []struct{ want string }{{"a"}, {"b"}} {
		t.Run(row.want, func(t *testing.T) {
			t.Parallel()
			row.want = Complete(&row)
			if Label() != row.want {
				t.Error("wrong label")
			}
		})
	}
}

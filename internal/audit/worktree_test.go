package audit

import "testing"

func TestRepositoryNameHoldsNoSecretOrLocalPath(t *testing.T) {
	for remote, want := range map[string]string{
		"https://bot:s3cret@example.com/acme/shop.git?token=x": "example.com/acme/shop",
		"git@example.com:acme/shop.git":                        "example.com/acme/shop",
		"ssh://git@example.com:2222/acme/shop":                 "example.com/acme/shop",
		"https://bot:s3/cret@example.com/acme/shop":            "",
		"/srv/git/shop.git":                                    "",
		"file:///srv/git/shop.git":                             "",
		`C:\git\shop`:                                          "",
	} {
		if got := repositoryName(remote); got != want {
			t.Errorf("%s: got %q, want %q", remote, got, want)
		}
	}
}

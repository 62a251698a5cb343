package fix

import (
	"os"
	"testing"
)

func TestCurrency(t *testing.T) {
	os.Setenv("CURRENCY", "EUR") // want "t.Setenv"
}

func TestLocale(t *testing.T) {
	if err := os.Setenv("LOCALE", "nb"); err != nil { // want "t.Setenv"
		t.Fatal(err)
	}
}

func TestTheme(t *testing.T) {
	t.Parallel()
	os.Setenv("THEME", "dark") // want "os.Setenv"
}

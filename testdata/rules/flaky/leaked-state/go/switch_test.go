package lamp

import (
	"flag"
	"os"
	"testing"
)

func quiet() (int, func()) {
	old := os.Args
	os.Args = []string{"lamp", "-q"}
	return len(old), func() { os.Args = old }
}

func TestQuiet(t *testing.T) {
	count, undo := quiet()
	defer undo()
	if count == 0 {
		t.Error("no arguments")
	}
}

func TestStaysQuiet(t *testing.T) {
	count, _ := quiet() // want "never put back"
	if count == 0 {
		t.Error("no arguments")
	}
}

func TestFlags(t *testing.T) {
	saved := flag.CommandLine.Usage
	for _, name := range []string{"-a", "-b"} {
		t.Run(name, func(t *testing.T) {
			flag.CommandLine.Usage = func() {}
			if saved == nil {
				t.Error("no usage")
			}
		})
	}
	flag.CommandLine.Usage = saved
}

func TestBareEnvironment(t *testing.T) {
	os.Clearenv()           // want "never put back"
	os.Setenv("LAMP", "on") // want "note: .*never put back"
	if len(os.Environ()) != 1 {
		t.Error("more than one")
	}
}

func TestForgets(t *testing.T) {
	cache = map[string]int{"hall": 1}
	forget()
	if cache != nil {
		t.Error("it remembers")
	}
}

func TestRemembers(t *testing.T) {
	cache = map[string]int{"hall": 1} // want "never put back"
	recall()
	if cache == nil {
		t.Error("it forgot")
	}
}

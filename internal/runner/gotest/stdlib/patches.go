package stdlib

import (
	"fmt"
	"regexp"
)

// point makes a function a place at which a goroutine can be late, before it acts or after.
func point(qualifier, before, after string, functions ...string) func([]byte) ([]byte, error) {
	return atStart(fmt.Sprintf("if %[1]sTestvetPoint != nil { if late := %[1]sTestvetBefore(%q, %q); late != 0 { defer %[1]sTestvetAfter(late) } }",
		qualifier, before, after), functions...)
}

func replace(pattern, replacement string) func([]byte) ([]byte, error) {
	return func(text []byte) ([]byte, error) {
		expression := regexp.MustCompile(pattern)
		if !expression.Match(text) {
			return nil, fmt.Errorf("nothing matches %s", pattern)
		}
		return expression.ReplaceAll(text, []byte(replacement)), nil
	}
}

// importing gives a file a package under a name that it cannot be using already.
func importing(library string) func([]byte) ([]byte, error) {
	return replace(`(?m)^package \w+`, `$0; import testvet "`+library+`"`)
}

const (
	boundedDraw = `(?m)^func (?:Intn|Int31n|Int63n|IntN|Int32N|Int64N|UintN|Uint32N|Uint64N)\(n (\w+)\) \w+ \{`
	floatDraw   = `(?m)^func Float(?:32|64)\(\) (\w+) \{`
	// unseeded spares a test that seeds the global generator of math/rand.
	unseeded    = `_, unseeded := globalRand().src.(*runtimeSource); unseeded`
	boundedEdge = `if edge, ok := testvet.TestvetEdge(); ok && n > 0 { return $1(edge * float64(n)) }`
	floatEdge   = `if edge, ok := testvet.TestvetEdge(); ok { return $1(edge) }`
)

var patches = []patch{
	{file: "runtime/runtime2.go", apply: replace(`(?ms)^(type g struct \{.*?^)\}`, `${1}testvet any }`)},
	{file: "runtime/proc.go", apply: atStart(`if TestvetGo != nil { fn = testvetGo(fn) }`, "newproc")},
	{file: "runtime/proc.go", apply: replace(`newg := newproc1\(fn, gp, pc.*\)`, `$0; newg.testvet = gp.testvet`)},
	{file: "runtime/chan.go", apply: point("", "channel", "signal", "chansend1", "chanrecv1", "chanrecv2", "closechan", "selectnbsend", "selectnbrecv")},
	{file: "runtime/select.go", apply: point("", "channel", "signal", "selectgo")},
	{file: "runtime/time.go", apply: point("", "sleep", "", "timeSleep")},
	{file: "internal/runtime/maps/table.go", optional: true, apply: replace(`it\.entryOffset = rand\(\)`, `$0; if TestvetOffset != 0 { it.entryOffset = TestvetOffset - 1 }`)},

	{file: "sync/mutex.go", apply: importing("runtime")},
	{file: "sync/mutex.go", apply: point("testvet.", "lock", "", "Mutex.Lock")},
	{file: "sync/mutex.go", apply: point("testvet.", "", "unlock", "Mutex.Unlock")},
	{file: "sync/rwmutex.go", apply: importing("runtime")},
	{file: "sync/rwmutex.go", apply: point("testvet.", "lock", "", "RWMutex.Lock", "RWMutex.RLock")},
	{file: "sync/rwmutex.go", apply: point("testvet.", "", "unlock", "RWMutex.Unlock", "RWMutex.RUnlock")},
	{file: "sync/waitgroup.go", apply: importing("runtime")},
	{file: "sync/waitgroup.go", apply: point("testvet.", "", "signal", "WaitGroup.Done", "WaitGroup.Wait")},

	{file: "time/time.go", apply: replace(`sec, nsec, mono := (?:runtimeNow|now)\(\)`, `$0; sec, nsec = testvetNow(sec, nsec)`)},
	{file: "time/sleep.go", apply: atStart(`if d > 0 && d < Hour { d += Duration(TestvetLateness("timer")) }`, "when")},

	{file: "math/rand/rand.go", apply: importing("time")},
	{file: "math/rand/rand.go", apply: replace(`(return |int64\()(runtime_rand\(\))`, `${1}testvet.TestvetSeeded($2)`)},
	{file: "math/rand/rand.go", apply: replace(boundedDraw, `$0 if `+unseeded+` { `+boundedEdge+` };`)},
	{file: "math/rand/rand.go", apply: replace(floatDraw, `$0 if `+unseeded+` { `+floatEdge+` };`)},
	{file: "math/rand/v2/rand.go", apply: importing("time")},
	{file: "math/rand/v2/rand.go", apply: replace(`return (runtime_rand\(\))`, `return testvet.TestvetSeeded($1)`)},
	{file: "math/rand/v2/rand.go", apply: replace(boundedDraw, `$0 `+boundedEdge+`;`)},
	{file: "math/rand/v2/rand.go", apply: replace(floatDraw, `$0 `+floatEdge+`;`)},

	{file: "os/file.go", apply: importing("time")},
	{file: "os/file.go", apply: atStart(`testvet.TestvetUses(name, flag&(O_WRONLY|O_RDWR|O_CREATE) != 0); testvet.TestvetLate("file")`, "OpenFile")},
	{file: "os/file.go", apply: atStart(`testvet.TestvetUses(name, true)`, "Mkdir")},
	{file: "os/file.go", apply: atStart(`testvet.TestvetUses(newpath, true)`, "Rename")},
	{file: "os/path.go", apply: importing("time")},
	{file: "os/path.go", apply: atStart(`testvet.TestvetUses(path, true)`, "MkdirAll", "RemoveAll")},
	{file: "os/stat.go", apply: importing("time")},
	{file: "os/stat.go", apply: atStart(`testvet.TestvetUses(name, false)`, "Stat", "Lstat")},
	{file: "os/dir.go", apply: importing("time")},
	{file: "os/dir.go", apply: atStart(`testvet.TestvetUses(name, false)`, "ReadDir")},
	{file: "os/exec.go", apply: importing("time")},
	{file: "os/exec.go", apply: atStart(`testvet.TestvetNote("spawn", "")`, "StartProcess")},
	// Files are stamped by the real clock.
	{file: "os/types_unix.go", apply: replace(`return fs\.modTime`, `$0.Add(time.TestvetShift())`)},
	{file: "os/file_posix.go", apply: atStart(`atime, mtime = testvetUnshift(atime), testvetUnshift(mtime)`, "Chtimes")},

	{file: "net/dial.go", apply: atStart(`time.TestvetNote("connect", ""); time.TestvetLate("net")`, "Dialer.DialContext")},
	{file: "net/tcpsock_posix.go", apply: importing("time")},
	{file: "net/tcpsock_posix.go", apply: atStart(`testvet.TestvetLate("net"); if laddr != nil { defer testvet.TestvetBound(laddr.Port) }`, "sysListener.listenTCPProto")},
	{file: "net/udpsock_posix.go", apply: importing("time")},
	{file: "net/udpsock_posix.go", apply: atStart(`if laddr != nil { defer testvet.TestvetBound(laddr.Port) }`, "sysListener.listenUDP")},

	{file: "testing/testing.go", apply: atStart(`defer time.TestvetBegin(t.name)()`, "tRunner")},
	{file: "testing/testing.go", apply: atStart(`if _, wanted := time.TestvetAmount("reverse"); wanted { tests = testvetReversed(tests) }`, "runTests")},
	{file: "testing/run_example.go", apply: atStart(`defer time.TestvetBegin(eg.Name)()`, "runExample")},
}

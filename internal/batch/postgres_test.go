//go:build unix

package batch_test

import (
	"database/sql"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/batch"
)

const postgresPassword = "s3cr3t-pw"

// startPostgres runs a server of the test's own on the loopback address, and returns its URL.
func startPostgres(t *testing.T) string {
	t.Helper()
	testenv.Integration(t, "PostgreSQL")
	installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin") // where Debian puts it, off the PATH
	if len(installed) == 0 {
		installed = []string{filepath.Dir(testenv.Program(t, "initdb"))}
	}
	folder, err := os.MkdirTemp("", "testvet-postgres-") // the server's user could not enter t.TempDir
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	attributes := &syscall.SysProcAttr{}
	if owner, err := user.Lookup("postgres"); err == nil && os.Geteuid() == 0 { // it refuses to run as root
		uid, _ := strconv.Atoi(owner.Uid)
		gid, _ := strconv.Atoi(owner.Gid)
		attributes.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		if err := os.Chown(folder, uid, gid); err != nil {
			t.Fatal(err)
		}
	}
	control := func(program string, arguments ...string) {
		command := exec.Command(filepath.Join(installed[0], program), append(arguments, "-D", "data")...)
		command.Dir, command.SysProcAttr = folder, attributes
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", program, err, output)
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port := listener.Addr().(*net.TCPAddr).Port
	_ = listener.Close()
	control("initdb", "--no-sync", "--auth=trust", "--username=tester", "--encoding=UTF8", "--locale=C")
	control("pg_ctl", "start", "--wait", "-l", "log", "-o", fmt.Sprintf("-p %d -h 127.0.0.1 -k %s -c fsync=off", port, folder))
	t.Cleanup(func() { control("pg_ctl", "stop", "--wait", "-m", "immediate") })
	return fmt.Sprintf("postgres://tester:%s@127.0.0.1:%d/postgres", postgresPassword, port)
}

func TestPostgreSQL(t *testing.T) {
	address := startPostgres(t)
	db, err := sql.Open("postgres", address+"?sslmode=disable")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`CREATE TABLE "荷物" AS SELECT 'theirs' AS owner`); err != nil {
		t.Fatal(err)
	}
	cutConnection := "\n| IN-002 | `psql {database} -c \"SELECT pg_terminate_backend(pid) FROM pg_stat_activity " +
		"WHERE datname = current_database() AND pid <> pg_backend_pid()\"` | 再実行すると同じデータベースになる |\n| IN-001"
	for fault, want := range map[string][]string{"none": nil, "overwrites-name": {"ST-002 wrong-rows"}} {
		options := parcels(t, fault, "SQLite", "PostgreSQL", "3,000件", "1000", "\n| IN-001", cutConnection)
		options.DatabaseURL, options.AllowInterruptions = address, true
		report := run(t, narrowed(t, options, ""))
		if got := causes(report); !slices.Equal(got, want) || report.Levels[0].Skipped > 0 {
			t.Errorf("%s: got %v and %+v, want %v", fault, got, report.Levels[0], want)
		}
		if strings.Contains(readFile(t, options.Root, report.Folder, "4_execution_results.json"), postgresPassword) {
			t.Error("the password is in the results")
		}
	}
	var scratch int
	var owner string
	err = db.QueryRow(`SELECT (SELECT count(*) FROM pg_database WHERE datname LIKE 'testvet%'), owner FROM "荷物"`).Scan(&scratch, &owner)
	if err != nil || scratch != 0 || owner != "theirs" {
		t.Errorf("left %d scratch databases, and the user's row as %q: %v", scratch, owner, err)
	}
}

// The schema of claims is as pg_dump wrote it, less its comments.
func TestClaims(t *testing.T) {
	address := startPostgres(t)
	options := phpJob(t, "claims", "none")
	options.DatabaseURL = address
	report := run(t, options)
	if automatic := report.Levels[0]; automatic.Passed != automatic.Cases || len(report.Problems) > 0 {
		t.Errorf("totals %+v, failures %v, problems %v", automatic, causes(report), report.Problems)
	}
	if log := readFile(t, options.Root, report.Folder, "4_execution_log.txt"); strings.Contains(log, "could not be prepared") {
		t.Error("rows with uuid, time and enum columns were not stored")
	}
	options.DatabaseURL = ""
	if again := run(t, resumed(options, report)); again.Totals.Passed != report.Totals.Passed {
		t.Errorf("resumed without a server: %+v", again.Totals)
	}
	plantFaults(t, "claims", func(t *testing.T, fault, line string) batch.Options {
		t.Helper()
		faulty := phpJob(t, "claims", fault)
		faulty.DatabaseURL = address
		return narrowed(t, faulty, line)
	})
}

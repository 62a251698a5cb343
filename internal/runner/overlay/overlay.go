// Package overlay makes a runner read changed files in place of the user's, which stay as they are.
// The files keep their paths, so configs, snapshots, caches and reports work as ever.
package overlay

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/php"
)

var (
	//go:embed preload.cjs
	nodePreload string
	//go:embed prepend.php
	phpPrepend string
)

// servedSuffix names the file that a preload creates beside a stand-in on serving it.
const servedSuffix = ".served"

// Laid is an overlay on disk: the stand-in of each file, by absolute paths.
type Laid map[string]string

// Write puts the stand-ins into a folder.
func Write(job *runner.Job, overlay runner.Overlay, folder string) (Laid, error) {
	laid := Laid{}
	for i, file := range slices.Sorted(maps.Keys(overlay.Files)) {
		standIn := filepath.Join(folder, fmt.Sprint("overlay-", i))
		if err := os.WriteFile(standIn, overlay.Files[file], 0o600); err != nil {
			return nil, err
		}
		laid[job.Tree.Abs(file)] = standIn
	}
	return laid, nil
}

// indexName is the file that lists an overlay, in the form that `go build -overlay` reads.
const indexName = "overlay.json"

// Index lists the overlay in a folder, and returns that file's path.
func (l Laid) Index(folder string) (string, error) {
	table, _ := json.Marshal(struct{ Replace Laid }{l}) // strings always can
	return filepath.Join(folder, indexName), os.WriteFile(filepath.Join(folder, indexName), table, 0o600)
}

// Join adds the overlay that is listed in a folder.
func (l Laid) Join(folder string) error {
	table, err := os.ReadFile(filepath.Join(folder, indexName))
	if err != nil {
		return err
	}
	return json.Unmarshal(table, &struct{ Replace Laid }{l})
}

// Apply writes an overlay into the folder out, and changes a command so that it reads it.
func Apply(job *runner.Job, overlay runner.Overlay, out string, command *runner.Command) (Laid, error) {
	if len(overlay.Files) == 0 {
		return nil, nil
	}
	laid, err := Write(job, overlay, out)
	if err != nil {
		return nil, err
	}
	write := func(name, content string) string {
		file := filepath.Join(out, name)
		err = cmp.Or(err, os.WriteFile(file, []byte(content), 0o600))
		return file
	}
	index, err := laid.Index(out)
	switch job.Stack {
	case "go":
		if len(command.Args) > 1 && slices.Equal(command.Args[:2], job.Program) { // otherwise it runs what was built with the overlay
			command.Args = slices.Insert(command.Args, 2, "-overlay="+index)
		}
		return nil, err // the go command itself is to be trusted
	case "node":
		options := "--require " + strconv.Quote(filepath.ToSlash(write("overlay.cjs", nodePreload)))
		if overlay.Preload != "" {
			options += " --require " + strconv.Quote(filepath.ToSlash(write("preload-of-overlay.cjs", overlay.Preload)))
		}
		command.Env = append(command.Env, "NODE_OPTIONS="+strings.TrimSpace(options+" "+getenv(command, "NODE_OPTIONS")))
	case "php":
		// The variable reaches the processes that artisan and ParaTest start. An empty entry stands for PHP's own folder.
		// The last ini file by name wins, and a cached compilation would be that of the saved file.
		write("Files.php", php.Files)
		write("preload.php", overlay.Preload)
		write("with-overlay.ini", "auto_prepend_file='"+write("overlay.php", phpPrepend)+"'\nopcache.enable_cli=0\n")
		command.Env = append(command.Env, "PHP_INI_SCAN_DIR="+getenv(command, "PHP_INI_SCAN_DIR")+string(os.PathListSeparator)+out)
	default:
		return nil, fmt.Errorf("%s cannot run changed files without their being saved", job.Runner)
	}
	return laid, err
}

func getenv(command *runner.Command, name string) string {
	for _, setting := range slices.Backward(command.Env) {
		if value, found := strings.CutPrefix(setting, name+"="); found {
			return value
		}
	}
	return os.Getenv(name)
}

// Bypassed reports whether a file has a stand-in that the runner never read, as when it loads files natively or in a container.
func (l Laid) Bypassed(file string) bool {
	_, err := os.Stat(l[file] + servedSuffix)
	return l[file] != "" && err != nil
}

package quarantine

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/base/source"
)

// FileName is that of the list, in the project's root. Each line is an entry with its own version,
// so that any union of two branches' lines is a valid file.
const FileName = ".testvet-quarantine.jsonl"

const (
	version = 1
	maxSize = 16 << 20
)

type line struct {
	Version int `json:"version"`
	*Entry
}

// Load reads the list of the project at root, which need not have one.
func Load(root string) (List, error) {
	read, err := source.Read(filepath.Join(root, FileName), FileName, maxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", FileName, err)
	}
	return parse(read.Text)
}

func parse(text string) (list List, err error) {
	for number, written := range strings.Split(text, "\n") {
		if written = strings.TrimSpace(written); written == "" {
			continue
		}
		entry, err := parseLine(written)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", FileName, number+1, err)
		}
		list = append(list, entry)
	}
	return list.sorted(), nil
}

func parseLine(written string) (*Entry, error) {
	if strings.HasPrefix(written, "<<<<<<<") {
		return nil, errors.New("a merge left a conflict here; keep the lines of both sides, and delete the markers")
	}
	next, decoder := line{Entry: &Entry{}}, json.NewDecoder(strings.NewReader(written))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&next)
	_, dateErr := time.Parse(time.DateOnly, next.Until)
	switch {
	case next.Version > version:
		return nil, fmt.Errorf("this entry has version %d, and this testvet reads up to %d; upgrade testvet", next.Version, version)
	case err != nil:
		return nil, fmt.Errorf("this is no entry (%w); write each as JSON on one line, or use `testvet quarantine add`", err)
	case decoder.InputOffset() < int64(len(written)):
		return nil, errors.New("text follows the entry; give each a line of its own, without a comma")
	case next.Version < 1 || next.File == "" || strings.TrimSpace(next.Name) == "":
		return nil, errors.New(`an entry needs "version", "file" and "test"; write it with ` + "`testvet quarantine add`")
	case dateErr != nil:
		return nil, fmt.Errorf(`"until" is %q; write the entry's last day as YYYY-MM-DD`, next.Until)
	}
	next.File, next.Owners = path.Clean(strings.ReplaceAll(next.File, `\`, "/")), append([]string{}, next.Owners...)
	return next.Entry, nil
}

// Save replaces the list of the project at root. An empty one stays a file, so that other branches can add to it.
func (l List) Save(root string) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, entry := range l {
		if err := encoder.Encode(line{version, entry}); err != nil {
			return err
		}
	}
	return atomicfile.Write(filepath.Join(root, FileName), text.Bytes())
}

// MergeByUnion tells git to keep both sides' lines, unless .gitattributes speaks of the list already.
func MergeByUnion(root string) (changed bool, err error) {
	file := filepath.Join(root, ".gitattributes")
	text, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) || bytes.Contains(text, []byte(FileName)) {
		return false, err
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	return true, atomicfile.Write(file, append(text, "/"+FileName+" merge=union\n"...))
}

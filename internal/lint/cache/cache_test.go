package cache

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/testvet/testvet/internal/workspace"
)

// fill gives every field under value a value of its own, so that a field that is added to
// Finding and not to the format fails the round trip.
func fill(value reflect.Value, next *int) {
	*next++
	switch value.Kind() {
	case reflect.Struct:
		for i := range value.NumField() {
			fill(value.Field(i), next)
		}
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 2, 2))
		fill(value.Index(0), next)
		fill(value.Index(1), next)
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem(), next)
	case reflect.Map:
		value.Set(reflect.ValueOf(map[string]any{"lines": 2.0}))
	case reflect.String:
		value.SetString("text " + strconv.Itoa(*next%40))
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Uint8:
		value.SetUint(2)
	case reflect.Uint32:
		value.SetUint(uint64(*next) << 10)
	default:
		value.SetInt(int64(*next) << 10)
	}
}

func fullResult() (result Result) {
	fill(reflect.ValueOf(&result).Elem(), new(int))
	return result
}

func nothingGone(string) bool { return false }

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestResultHoldsUntilAnInputChanges(t *testing.T) {
	for name, c := range map[string]struct {
		edit   string
		digest workspace.Answer
		key    string
		hit    bool
	}{
		"nothing":          {hit: true},
		"an unasked file":  {edit: "other.ts", hit: true},
		"the content":      {digest: workspace.Answer{1}},
		"the settings":     {key: "compat"},
		"a helper":         {edit: "src/helper.ts"},
		"a missing helper": {edit: "src/missing.ts"},
		"a folder":         {edit: "lib/new.ts"},
	} {
		t.Run(name, func(t *testing.T) {
			root, folder := t.TempDir(), t.TempDir()
			for _, name := range []string{"lib", "src"} {
				if err := os.Mkdir(filepath.Join(root, name), 0o700); err != nil {
					t.Fatal(err)
				}
			}
			write(t, filepath.Join(root, "src/helper.ts"), "old")
			tree := workspace.NewTree(root, nil)
			first := Open(folder, tree, "")
			for _, test := range []string{"a.test.ts", "b.test.ts"} {
				files := tree.Record()
				files.List("lib")
				_ = workspace.Share(files, "helpers", func(files *workspace.View) error {
					files.IsFile("src/missing.ts")
					_, err := files.Read("src/helper.ts")
					return err
				})
				first.Put(test, workspace.Answer{}, files.Basis(), fullResult())
			}
			if err := first.Save(nothingGone); err != nil {
				t.Fatal(err)
			}
			if c.edit != "" {
				write(t, filepath.Join(root, c.edit), "new")
			}
			second := Open(folder, workspace.NewTree(root, nil), c.key)
			for _, test := range []string{"a.test.ts", "b.test.ts"} {
				got, basis := second.Get(test, c.digest)
				if hit := basis != nil; hit != c.hit {
					t.Fatalf("%s: hit = %v, want %v", test, hit, c.hit)
				}
				if diff := cmp.Diff(fullResult(), got); c.hit && diff != "" {
					t.Error(diff)
				}
			}
		})
	}
}

func TestSaveKeepsOtherFilesAndDropsThoseGone(t *testing.T) {
	folder, tree := t.TempDir(), workspace.NewTree(t.TempDir(), nil)
	for _, path := range []string{"gone", "kept", "new"} {
		c := Open(folder, tree)
		c.Put(path, workspace.Answer{}, &workspace.Basis{}, Result{})
		if err := c.Save(func(other string) bool { return path == "new" && other == "gone" }); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]bool{"gone": false, "kept": true, "new": true} {
		if _, basis := Open(folder, tree).Get(path, workspace.Answer{}); (basis != nil) != want {
			t.Errorf("%s: hit = %v, want %v", path, !want, want)
		}
	}
}

func TestConcurrentRunsLeaveAWholeCache(t *testing.T) {
	folder, tree := t.TempDir(), workspace.NewTree(t.TempDir(), nil)
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			c := Open(folder, tree)
			c.Put("a", workspace.Answer{}, &workspace.Basis{}, fullResult())
			if err := c.Save(nothingGone); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	got, _ := Open(folder, tree).Get("a", workspace.Answer{})
	if diff := cmp.Diff(fullResult(), got); diff != "" {
		t.Error(diff)
	}
}

func encoded(t testing.TB) []byte {
	var data bytes.Buffer
	if err := encode(&data, map[string]*entry{"a": {basis: &workspace.Basis{Facts: []*workspace.Fact{{}}, Shared: []*workspace.Basis{{}}}, result: fullResult()}}); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestDamageEmptiesTheCache(t *testing.T) {
	data := encoded(t)
	for at := range data {
		flipped := bytes.Clone(data)
		flipped[at] ^= 0x10
		if decode(flipped) != nil || decode(data[:at]) != nil {
			t.Fatalf("damage at byte %d went unnoticed", at)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encoded(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries := decode(binary.LittleEndian.AppendUint32(bytes.Clone(data), crc32.ChecksumIEEE(data)))
		if err := encode(new(bytes.Buffer), entries); err != nil {
			t.Errorf("what was read cannot be written: %v", err)
		}
	})
}

func TestTrimDeletesOnlyOurOldFiles(t *testing.T) {
	folder, now := t.TempDir(), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for name, age := range map[string]time.Duration{
		"newest" + extension: time.Minute, "newer" + extension: time.Hour, "over-size" + extension: 2 * time.Hour,
		".testvet-left.tmp": 2 * time.Hour, ".testvet-busy.tmp": time.Second, "theirs.txt": 2 * maxAge,
	} {
		write(t, filepath.Join(folder, name), "0123456789")
		if err := os.Chtimes(filepath.Join(folder, name), now, now.Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
	left := func() (names []string) {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return names
	}
	trim(folder, 25, now)
	if diff := cmp.Diff([]string{".testvet-busy.tmp", "newer" + extension, "newest" + extension, "theirs.txt"}, left()); diff != "" {
		t.Error(diff)
	}
	trim(folder, 25, now.Add(maxAge))
	if diff := cmp.Diff([]string{"theirs.txt"}, left()); diff != "" {
		t.Error(diff)
	}
}

package debt

import (
	"bytes"
	"encoding/json"
	"slices"
)

type member struct {
	key   string
	value json.RawMessage
}

// saved is an object as it was read, so that writing it back changes only what we changed.
type saved struct {
	members []member // all of them, in order
	known   []member // the fields that we know, as we would have written them
}

// read fills fields, a struct without JSON methods, from an object.
func (s *saved) read(data []byte, fields any) (err error) {
	if err = json.Unmarshal(data, fields); err != nil {
		return err
	}
	if s.members, err = split(data); err != nil {
		return err
	}
	s.known, err = membersOf(fields)
	return err
}

func (s *saved) write(fields any) ([]byte, error) {
	current, err := membersOf(fields)
	if err != nil {
		return nil, err
	}
	members := slices.DeleteFunc(slices.Clone(s.members), func(m member) bool {
		return valueOf(s.known, m.key) != nil && valueOf(current, m.key) == nil
	})
	for _, field := range current {
		if at := slices.IndexFunc(members, func(m member) bool { return m.key == field.key }); at < 0 {
			members = append(members, field)
		} else if !bytes.Equal(valueOf(s.known, field.key), field.value) {
			members[at] = field
		}
	}
	object := []byte{'{'}
	for i, m := range members {
		if i > 0 {
			object = append(object, ',')
		}
		key, err := marshal(m.key, "")
		if err != nil {
			return nil, err
		}
		object = append(append(append(object, key...), ':'), m.value...)
	}
	return append(object, '}'), nil
}

func valueOf(members []member, key string) json.RawMessage {
	for _, m := range members {
		if m.key == key {
			return m.value
		}
	}
	return nil
}

func membersOf(fields any) ([]member, error) {
	data, err := marshal(fields, "")
	if err != nil {
		return nil, err
	}
	return split(data)
}

func split(object []byte) ([]member, error) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	members := []member{}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		var m member
		m.key, _ = token.(string)
		if err := decoder.Decode(&m.value); err != nil {
			return nil, err
		}
		members = append(members, m)
	}
	return members, nil
}

func marshal(value any, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return out.Bytes(), err
}

type (
	fileFields    File
	blockerFields Blocker
	featureFields Feature
	statsFields   Stats
)

// UnmarshalJSON keeps unknown fields.
func (f *File) UnmarshalJSON(data []byte) error { return f.saved.read(data, (*fileFields)(f)) }

// MarshalJSON writes unknown fields back.
func (f *File) MarshalJSON() ([]byte, error) { return f.saved.write((*fileFields)(f)) }

// UnmarshalJSON keeps unknown fields.
func (b *Blocker) UnmarshalJSON(data []byte) error { return b.saved.read(data, (*blockerFields)(b)) }

// MarshalJSON writes unknown fields back.
func (b *Blocker) MarshalJSON() ([]byte, error) { return b.saved.write((*blockerFields)(b)) }

// UnmarshalJSON keeps unknown fields.
func (f *Feature) UnmarshalJSON(data []byte) error { return f.saved.read(data, (*featureFields)(f)) }

// MarshalJSON writes unknown fields back.
func (f *Feature) MarshalJSON() ([]byte, error) { return f.saved.write((*featureFields)(f)) }

// UnmarshalJSON keeps unknown fields.
func (s *Stats) UnmarshalJSON(data []byte) error { return s.saved.read(data, (*statsFields)(s)) }

// MarshalJSON writes unknown fields back.
func (s *Stats) MarshalJSON() ([]byte, error) { return s.saved.write((*statsFields)(s)) }

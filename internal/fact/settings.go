package fact

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Settings is a gateway's settings file. It holds secrets: never print or store it.
type Settings map[string]any

// Lookup returns what is at a dotted path. JSON5's numbers are float64, and YAML's whole ones int.
func (s Settings) Lookup(key string) (value any, found bool) {
	value = map[string]any(s)
	for name := range strings.SplitSeq(key, ".") {
		table, _ := value.(map[string]any)
		value, found = table[name]
	}
	return value, found
}

// Value returns what is at a dotted path, or nil.
func (s Settings) Value(key string) any {
	value, _ := s.Lookup(key)
	return value
}

// Text returns the string at a dotted path, or "".
func (s Settings) Text(key string) string {
	text, _ := s.Value(key).(string)
	return text
}

// Texts returns the strings in the list at a dotted path.
func (s Settings) Texts(key string) []string {
	list, _ := s.Value(key).([]any)
	var texts []string
	for _, item := range list {
		if text, isText := item.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

// Tables returns the tables in the list at a dotted path.
func (s Settings) Tables(key string) []Settings {
	list, _ := s.Value(key).([]any)
	var tables []Settings
	for _, item := range list {
		if table, isTable := item.(map[string]any); isTable {
			tables = append(tables, table)
		}
	}
	return tables
}

// Table returns the table at a dotted path, or nil.
func (s Settings) Table(key string) Settings {
	table, _ := s.Value(key).(map[string]any)
	return table
}

// Entries returns the tables in the table at a dotted path, by their names, which may have dots. An entry that is no table is nil.
func (s Settings) Entries(key string) map[string]Settings {
	entries := map[string]Settings{}
	for name, entry := range s.Table(key) {
		entries[name], _ = entry.(map[string]any)
	}
	return entries
}

// Names returns the sorted keys of the table at a dotted path.
func (s Settings) Names(key string) []string {
	return slices.Sorted(maps.Keys(s.Table(key)))
}

// IsValue reports whether a value of the user's equals one of upstream's.
func IsValue(own any, upstream json.RawMessage) bool {
	var a, b any
	encoded, err := json.Marshal(own)
	return err == nil && json.Unmarshal(encoded, &a) == nil && json.Unmarshal(upstream, &b) == nil && reflect.DeepEqual(a, b)
}

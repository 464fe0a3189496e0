package config

import (
	"bytes"
	"cmp"
	"errors"
	"reflect"
	"regexp"
	"sort"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/xrash/smetrics"
)

// decode fills c from TOML. Its errors never quote a line, which may hold a secret.
func (c *Config) decode(text []byte) error {
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(c)
	var unknown *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &unknown):
		first := unknown.Errors[0]
		line, _ := first.Position()
		return c.wrong(strings.Join(first.Key(), "."), "line %d: no such key; %s", line, suggest(first.Key()))
	case errors.As(err, &malformed):
		line, _ := malformed.Position()
		return c.wrong(cmp.Or(strings.Join(malformed.Key(), "."), keyOn(text, line)), "line %d: %s", line, explain(malformed))
	}
	line := lineOf(text, err)
	return c.wrong(keyOn(text, line), "line %d: %s", line, strings.TrimPrefix(err.Error(), "toml: "))
}

// lineOf finds the line of an error that the TOML library gives no place, such as a number for a length of time.
func lineOf(text []byte, failure error) int {
	lines := bytes.SplitAfter(text, []byte("\n"))
	return sort.Search(len(lines), func(n int) bool {
		err := toml.Unmarshal(bytes.Join(lines[:n], nil), new(Config))
		return err != nil && err.Error() == failure.Error()
	})
}

// keyOn returns the key that a line sets, or nothing.
func keyOn(text []byte, line int) string {
	content := bytes.Split(text, []byte("\n"))[line-1]
	if match := regexp.MustCompile(`^\s*([a-z_.]+)\s*=`).FindSubmatch(content); match != nil {
		return string(match[1])
	}
	return ""
}

// explain adds the mend to the TOML library's message.
func explain(err *toml.DecodeError) string {
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if field := fieldAt(err.Key()); field != nil && strings.HasPrefix(message, "cannot ") {
		return "write " + spelling(field)
	}
	switch {
	case strings.Contains(message, "escape"), strings.Contains(message, "hex"):
		return message + `; put a path with backslashes in single quotes, like 'C:\notes'`
	case len(err.Key()) == 0:
		return message + `; write a line like key = "value", with plain spaces and straight quotes`
	}
	return message
}

func spelling(field reflect.Type) string {
	switch {
	case field.Kind() == reflect.Pointer:
		return spelling(field.Elem())
	case field == reflect.TypeFor[Duration]():
		return `a length of time in quotes, like "90s", "6h" or "3d"`
	case field.Kind() == reflect.Bool:
		return "true or false, without quotes"
	case field.Kind() == reflect.String:
		return "the value in quotes"
	case field.Kind() == reflect.Slice && field.Elem().Kind() == reflect.Struct:
		return "each of them under a heading in double brackets"
	case field.Kind() == reflect.Slice:
		return `a list, like ["a", "b"]`
	case field.Kind() == reflect.Struct:
		return "it as a heading in single brackets"
	}
	return "a whole number, without quotes"
}

// suggest names the key that was probably meant, or else all the keys of its table.
func suggest(key toml.Key) string {
	const closeEnough = 2
	misspelt := strings.ToLower(key[len(key)-1])
	var names []string
	for _, field := range fieldsOf(fieldAt(key[:len(key)-1])) {
		name := field.Tag.Get("toml")
		if smetrics.WagnerFischer(misspelt, name, 1, 1, 1) <= closeEnough {
			return "did you mean " + name + "?"
		}
		names = append(names, name)
	}
	if field := fieldAt(toml.Key{misspelt}); len(key) > 1 && field != nil && len(fieldsOf(field)) == 0 {
		return "move it above the first heading"
	}
	return "the keys here are " + strings.Join(names, ", ")
}

// fieldAt returns the type that a key decodes into, or nil.
func fieldAt(key toml.Key) reflect.Type {
	at := reflect.TypeFor[Config]()
	for _, name := range key {
		fields := fieldsOf(at)
		at = nil
		for _, field := range fields {
			if strings.EqualFold(field.Tag.Get("toml"), name) {
				at = field.Type
			}
		}
	}
	return at
}

func fieldsOf(table reflect.Type) []reflect.StructField {
	for table != nil && (table.Kind() == reflect.Slice || table.Kind() == reflect.Pointer) {
		table = table.Elem()
	}
	if table == nil || table.Kind() != reflect.Struct {
		return nil
	}
	var fields []reflect.StructField
	for _, field := range reflect.VisibleFields(table) {
		if name := field.Tag.Get("toml"); name != "" && name != "-" {
			fields = append(fields, field)
		}
	}
	return fields
}

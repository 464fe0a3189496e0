package keytree

import (
	"slices"
	"strings"
)

// Declare adds what a decoded JSON Schema from the given source file says about k and the keys below it.
func (k *Key) Declare(decoded any, file string) {
	schema, _ := decoded.(map[string]any)
	if schema == nil || strings.Count(k.Path, ".") >= maxDepth {
		return
	}
	for _, name := range listOf(schema["type"]) {
		k.declareType(name, schema)
	}
	for _, choice := range append(listOf(schema["enum"]), schema["const"]) {
		k.declareChoice(choice)
	}
	if value := schema["default"]; value != nil {
		k.Default, k.File = value, file
	}
	if help, given := schema["description"].(string); given {
		k.Help, k.HelpFile = help, file
	}
	for _, combination := range []string{"anyOf", "oneOf", "allOf"} {
		for _, alternative := range listOf(schema[combination]) {
			k.Declare(alternative, file)
		}
	}
	properties, _ := schema["properties"].(map[string]any)
	for name, property := range properties {
		k.Add(name).Declare(property, file)
	}
	if entry, is := schema["additionalProperties"].(map[string]any); is && len(entry) > 0 && len(properties) == 0 {
		k.Add(Any).Declare(entry, file)
	}
	if schema["additionalProperties"] == true && k.Name() == Any { // each entry may have keys of its own
		k.Open = true
	}
	if item, is := schema["items"].(map[string]any); is && item["properties"] != nil {
		k.Add(Any).Declare(item, file)
	}
}

func (k *Key) declareType(name any, schema map[string]any) {
	isFree := schema["enum"] == nil && schema["const"] == nil
	switch name {
	case "boolean":
		if isFree {
			k.Types |= Boolean
		}
	case "number", "integer":
		k.Types |= Number
	case "array":
		k.Types |= List
	case "object":
		k.Types |= Object
	case "string":
		if isFree {
			k.Types |= Text
		}
	}
}

func (k *Key) declareChoice(choice any) {
	switch choice := choice.(type) {
	case bool:
		k.Types |= typeOf(choice)
	case float64:
		k.Types |= Number
	case string:
		if !slices.Contains(k.Choices, choice) {
			k.Choices = append(k.Choices, choice)
		}
	}
}

func listOf(value any) []any {
	if list, is := value.([]any); is || value == nil {
		return slices.Clip(list)
	}
	return []any{value}
}

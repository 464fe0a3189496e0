package openclaw

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/collectors/keytree"
	"observe/internal/fact"
)

// A channel asks a gate whether the agent may take an action, as in isActionEnabled("roles", false).
// The gate is a function that is made in one place and handed around, so the keys are known by these calls alone.

// actionDefaults returns the defaults of the switches under each channel's actions, and the actions that its schema lacks.
func (r *release) actionDefaults() (found []fact.Default, undeclared []string) {
	gateCall := regexp.MustCompile("^\\s*[\"'`](\\w+)[\"'`]\\s*(?:,\\s*(true|false|!0|!1))?[\\s,]*\\)")
	gateDefault := regexp.MustCompile(`\(\s*\w+\s*,\s*\w+\s*=\s*(true|false|!0|!1)[\s,]*\)\s*=>`)
	usual := ""
	for _, d := range r.named("createActionGate") {
		if match := gateDefault.FindStringSubmatch(d.Text); match != nil {
			usual = match[1]
		}
	}
	for _, d := range r.where(func(d *javascript.Declaration) bool { return r.roleOf(d) == gateway && isAboutActions(d) }) {
		for _, callee := range [...]string{"isActionEnabled(", "isEnabled(", "gate("} {
			for _, rest, is := strings.Cut(d.Text, callee); is; _, rest, is = strings.Cut(rest, callee) {
				match := gateCall.FindStringSubmatch(rest)
				if match == nil || match[2]+usual == "" {
					continue
				}
				actions := "channels." + r.ownerOf(d) + ".actions"
				if k := r.keys.Find(actions + "." + match[1]); k == nil && r.keys.Find(actions) != nil {
					undeclared = append(undeclared, actions+"."+match[1])
				} else if k != nil && k.Types == keytree.Boolean {
					found = append(found, fact.Default{Key: k.Path, Path: d.File, Plugin: r.owners[d.Number], In: d.Name, Form: fact.FormFallback, Value: asSwitch(match[2] + usual)})
				}
			}
		}
	}
	return surest(found), undeclared
}

// isAboutActions reports whether a declaration, or one that it uses, is named for actions.
func isAboutActions(d *javascript.Declaration) bool {
	isNamed := func(d *javascript.Declaration) bool { return strings.Contains(d.Name, "Action") }
	return d.HasCode && (isNamed(d) || slices.ContainsFunc(d.Uses, isNamed))
}

// asSwitch returns the boolean that code starts with.
func asSwitch(code string) json.RawMessage {
	return encode(strings.HasPrefix(code, "true") || strings.HasPrefix(code, "!0"))
}

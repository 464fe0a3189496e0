package openclaw

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/collectors/keytree"
	"observe/internal/fact"
)

// The names by which the code that migrates settings is found.
const (
	migrationList   = "LEGACY_CONFIG_MIGRATIONS"
	pluginMigration = "normalizeCompatibilityConfig"
	// channelRepairFolder holds a side program with the migrations of channels, those outside the package too.
	channelRepairFolder = "dist/config-doctor"
)

var (
	validatorName = regexp.MustCompile(`^(validate|prepare)ConfigObject|^readConfigFileSnapshot|^createConfigIO$`)
	rewriterName  = regexp.MustCompile(`^(migrate|strip|removeLegacy|without)`)
	repairerName  = regexp.MustCompile(`(ConfigRepair|CompatibilityMigrations)$`)
	starterName   = regexp.MustCompile(`^startGatewayServer$|^(plan|resolve)StartupConfig`)
)

// addMigrations reads what the release does with old keys, and when.
func (r *release) addMigrations(rules *fact.SettingsRules) {
	var rewriters []*javascript.Declaration
	for _, d := range r.where(func(d *javascript.Declaration) bool {
		return d.IsFunction && strings.Contains(d.Name, "Config") && validatorName.MatchString(d.Name)
	}) {
		rewriters = append(rewriters, rewritersIn(d)...)
	}
	found := migrationSet{whole: true, owner: rules.Owner}
	rules.Rewrites = found.trace(r.program, rewriters)

	callers := r.callersOf(migrationList)
	migrators := slices.Concat(r.named(migrationList), r.named(pluginMigration))
	for _, d := range callers {
		for _, step := range append(slices.Clip(d.Uses), d) {
			if repairerName.MatchString(step.Name) {
				migrators = append(migrators, rewritersIn(step)...)
			}
		}
	}
	rules.Migrations = slices.Concat(found.trace(r.program, migrators), found.trace(r.channelRepairs()))

	rules.Migrations = append(rules.Migrations, movesOfRetiredKeys(rules)...)
	rules.RepairCommand = "openclaw doctor --fix"

	isCalledBy := func(matches func(name string) bool) bool {
		return slices.ContainsFunc(callers, func(d *javascript.Declaration) bool { return matches(d.Name) })
	}
	switch {
	case len(callers) == 0 || !found.whole:
	case isCalledBy(starterName.MatchString):
		rules.MigratesWhen = fact.MigratesAtStart
	default:
		rules.MigratesWhen = fact.MigratesOnRequest
	}
	if isCalledBy(func(name string) bool { return strings.HasSuffix(name, "ConfigForRead") }) {
		rules.Rewrites, rules.Migrations = slices.Concat(rules.Rewrites, rules.Migrations), nil
	}
}

// movesOfRetiredKeys takes a migration that moves parts of a section which is still
// accepted for one that moves the keys which the section refuses by name.
func movesOfRetiredKeys(rules *fact.SettingsRules) (moves []fact.Migration) {
	for _, m := range rules.Migrations {
		if m.Action != fact.MoveKey {
			continue
		}
		section := rules.Schemas[rules.Root]
		for name := range strings.SplitSeq(m.Path, ".") {
			section = rules.Schemas[section.Keys[name]]
		}
		for _, name := range slices.Sorted(maps.Keys(section.Keys)) {
			if rules.Schemas[section.Keys[name]].Type == "never" {
				moves = append(moves, fact.Migration{Path: m.Path + "." + name, Action: fact.MoveKey, To: m.To, Converts: true})
			}
		}
	}
	return moves
}

// rewritersIn returns the functions that d calls and whose names say that they change a few keys.
func rewritersIn(d *javascript.Declaration) []*javascript.Declaration {
	return slices.DeleteFunc(slices.Clone(d.Uses), func(used *javascript.Declaration) bool {
		return !used.IsFunction || !rewriterName.MatchString(used.Name) || used.Name == "migrateLegacyConfig"
	})
}

// callersOf returns the functions that use a name, directly or through a few others that are about migrating.
func (r *release) callersOf(name string) (callers []*javascript.Declaration) {
	const hops = 4
	passesOn := regexp.MustCompile(`^(apply|migrate).*Legacy.*(Migrations|Config)$|ConfigRepair$`)
	names := []string{name}
	for hop := 0; hop < hops && names != nil; hop++ {
		var next []string
		for _, d := range r.where(func(d *javascript.Declaration) bool {
			return d.IsFunction && slices.ContainsFunc(d.Uses, func(used *javascript.Declaration) bool { return slices.Contains(names, used.Name) }) && !slices.Contains(callers, d)
		}) {
			if callers = append(callers, d); passesOn.MatchString(d.Name) {
				next = append(next, d.Name)
			}
		}
		names = next
	}
	return callers
}

// channelRepairs parses the side program that migrates channels. A file that does not parse is left out.
func (r *release) channelRepairs() (*javascript.Program, []*javascript.Declaration) {
	var modules []*javascript.Module
	var migrators []*javascript.Declaration
	for _, name := range slices.Sorted(maps.Keys(r.documents)) {
		if path.Dir(name) != channelRepairFolder {
			continue
		}
		if m, err := new(javascript.Splitter).Module(name, name, r.documents[name], false); err == nil {
			modules = append(modules, m)
			migrators = append(migrators, slices.DeleteFunc(slices.Clone(m.Declarations), func(d *javascript.Declaration) bool { return d.Name != pluginMigration })...)
		}
	}
	return javascript.NewProgram(modules), migrators
}

// migrationSet turns traces into migrations.
type migrationSet struct {
	// whole is cleared when a trace could not be followed to its end.
	whole bool
	owner *fact.OwnerRule
}

// trace returns, each once, the migrations in the given functions and lists of migrations.
func (s *migrationSet) trace(program *javascript.Program, declarations []*javascript.Declaration) (migrations []fact.Migration) {
	seen := map[string]bool{}
	for i, d := range declarations {
		if slices.Contains(declarations[:i], d) {
			continue
		}
		for _, trace := range program.Traces(d, "apply") {
			s.whole = s.whole && !trace.Cut
			for _, m := range slices.DeleteFunc(migrationsOf(trace), s.explainsNothing) {
				if id := string(encode(m)); !seen[id] {
					seen[id], migrations = true, append(migrations, m)
				}
			}
		}
	}
	return migrations
}

// explainsNothing reports whether no refusal could be put down to a migration. One
// about just any key depends on a test that was not understood, unless it keeps the key's name or looks for certain values.
func (s *migrationSet) explainsNothing(m fact.Migration) bool {
	keepsName, namesValues := !m.Converts && strings.HasSuffix(m.To, keytree.Any), m.Action == fact.ReplaceValue && m.Values != nil
	if strings.HasPrefix(m.Path, keytree.Any) || strings.HasSuffix(m.Path, keytree.Any) && !keepsName && !namesValues {
		return true
	}
	return m.Action == fact.ReplaceValue && m.Values == nil && m.Types == nil && (s.owner == nil || m.Path != s.owner.Key)
}

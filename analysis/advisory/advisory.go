// Package advisory works out which security advisories affect an install, and what fixes them.
package advisory

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"observe/analysis/release"
	"observe/analysis/version"
	"observe/internal/fact"
	"observe/internal/profile"
)

// Severity is upstream's rating.
type Severity string

// The severities.
const (
	Critical Severity = "critical"
	High     Severity = "high"
	Medium   Severity = "medium"
	Low      Severity = "low"
	Unrated  Severity = "unknown"
)

// Severities lists them, the worst first.
var Severities = []Severity{Critical, High, Medium, Low, Unrated}

// Serious reports whether it is high or critical.
func (s Severity) Serious() bool { return s == Critical || s == High }

// Question is one install, and the upgrade that is being considered.
type Question struct {
	Profile *profile.Profile
	// From is the version that is asked about. To has an empty Tag when there is no target.
	From, To version.Version
	// UsesPlugin reports whether the plugin with an id is in use; nil when that is not known.
	// Plugins are taken to be at the project's own version.
	UsesPlugin func(id string) bool
	Releases   release.List
	Now        time.Time
}

// Match is an advisory that affects the install, or may.
type Match struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	Package  string   `json:"package"`
	// FixedIn is the first version after the install's that has the fix; nil if upstream names none.
	FixedIn       *string   `json:"fixed_in"`
	FixedByTarget bool      `json:"fixed_by_target"`
	URL           string    `json:"url"`
	Summary       string    `json:"summary"`
	PublishedAt   time.Time `json:"published_at"`
}

// Report answers a Question. Each list has the worst first, and then the newest.
type Report struct {
	// Affecting has each advisory once, under the project's own package if that is affected.
	Affecting []Match
	// Unparsed are those whose range could not be read, so that they may affect the install.
	Unparsed []Match
	// InPlugins counts those that affect only plugins, when it is not known which are in use.
	InPlugins int
	// Nearest is the first stable that fixes all the serious ones that any stable fixes, and
	// NoFix counts the other serious ones. Nearest has an empty Tag if there is nothing to fix.
	Nearest release.Release
	NoFix   int
	// Unknown says why there may be more than these, such as that the source has failed.
	Unknown fact.Cause
}

// FixedByTarget counts those of Affecting that the target fixes.
func (r Report) FixedByTarget() (count int) {
	for _, m := range r.Affecting {
		if m.FixedByTarget {
			count++
		}
	}
	return count
}

// SeriousFixedByTarget counts the high and critical ones among them.
func (r Report) SeriousFixedByTarget() (count int) {
	for _, m := range r.Affecting {
		if m.FixedByTarget && m.Severity.Serious() {
			count++
		}
	}
	return count
}

// Count returns how many of the matches have each severity.
func Count(matches []Match) map[Severity]int {
	counts := map[Severity]int{}
	for _, m := range matches {
		counts[m.Severity]++
	}
	return counts
}

// exposure is the entries of one advisory that concern the install.
type exposure struct {
	entries []*versions
	// fix is the highest of the fixes of those that affect it.
	fix *bound
}

// fixedAt reports whether a later version is known to be rid of it.
func (e exposure) fixedAt(at point) bool {
	return (e.fix == nil || at.compare(e.fix) >= 0) && !slices.ContainsFunc(e.entries, func(v *versions) bool {
		affected, known := v.affect(at)
		return affected || !known
	})
}

// checker is a Question being answered.
type checker struct {
	Question
	parser
	from, to point
	// names are the project's own, present and former, in lower case.
	names []string
}

// Check answers from the advisories that had been published, and not withdrawn, by q.Now.
func Check(advisories []fact.Advisory, q Question) Report {
	if q.From.Tag == "" || q.From.Channel == version.Other {
		return Report{Unknown: fact.VersionUnknown.With()}
	}
	c := checker{Question: q, parser: parser{q.Profile.Classify, map[[2]string]*versions{}}, names: []string{q.Profile.Package}}
	c.from, c.to = c.point(q.From), c.point(q.To)
	for _, repo := range q.Profile.Repos {
		c.names = append(c.names, strings.ToLower(path.Base(repo)))
	}
	var report Report
	var serious []exposure
	for _, a := range advisories {
		if a.PublishedAt.After(q.Now) || !a.WithdrawnAt.IsZero() && !a.WithdrawnAt.After(q.Now) {
			continue
		}
		switch match, e, outcome := c.match(a); outcome {
		case affects:
			if report.Affecting = append(report.Affecting, match); match.Severity.Serious() {
				serious = append(serious, e)
			}
		case unparsed:
			report.Unparsed = append(report.Unparsed, match)
		case inPlugin:
			report.InPlugins++
		}
	}
	slices.SortFunc(report.Affecting, worstFirst)
	slices.SortFunc(report.Unparsed, worstFirst)
	report.Nearest, report.NoFix = c.nearest(serious)
	return report
}

func worstFirst(a, b Match) int {
	return cmp.Or(slices.Index(Severities, a.Severity)-slices.Index(Severities, b.Severity), b.PublishedAt.Compare(a.PublishedAt), cmp.Compare(a.ID, b.ID))
}

// outcome is what an advisory means for the install. The highest of its entries' counts.
type outcome int

const (
	unaffected outcome = iota
	inPlugin
	unparsed
	affects
)

func (c checker) match(a fact.Advisory) (match Match, e exposure, worst outcome) {
	match = Match{ID: a.ID, Severity: severityOf(a.Severity), URL: a.URL, Summary: a.Summary, PublishedAt: a.PublishedAt}
	if len(a.Affected) == 0 {
		return match, e, unparsed
	}
	for _, entry := range a.Affected {
		plugin, concerns := c.owner(entry.Package)
		if !concerns || plugin != "" && c.UsesPlugin != nil && !c.UsesPlugin(plugin) {
			continue
		}
		parsed := c.parse(entry.Range, entry.Patched)
		affected, known := parsed.affect(c.from)
		if plugin != "" && c.UsesPlugin == nil {
			if affected || !known {
				worst = max(worst, inPlugin)
			}
			continue
		}
		e.entries = append(e.entries, parsed)
		switch {
		case affected:
			if worst < affects || plugin == "" {
				worst, match.Package = affects, entry.Package
			}
			e.fix = slices.MaxFunc([]*bound{e.fix, parsed.fixAfter(c.from)}, compareFixes)
		case !known && worst < unparsed:
			worst, match.Package = unparsed, entry.Package
		}
	}
	if e.fix != nil {
		match.FixedIn = &e.fix.Tag
	}
	match.FixedByTarget = worst == affects && c.isUpgrade(c.To) && e.fixedAt(c.to)
	return match, e, worst
}

// compareFixes puts nil, a fix that is not named, first.
func compareFixes(a, b *bound) int {
	var unnamed bound
	return version.Compare(cmp.Or(a, &unnamed).Version, cmp.Or(b, &unnamed).Version)
}

func severityOf(text string) Severity {
	if text == "moderate" {
		return Medium
	} else if slices.Contains(Severities, Severity(text)) {
		return Severity(text)
	}
	return Unrated
}

var separators = strings.NewReplacer("(", ",", "/", ",")

// owner reports whether a package is the project itself or, with its id, one of its plugins.
// Any other, such as a phone app, has numbers of its own. Where the profile
// names no package, none can be ruled out.
func (c checker) owner(name string) (plugin string, concerns bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	if c.Profile.Package == "" || name == "" {
		return "", true
	}
	if scope, id, _ := strings.Cut(name, "/"); strings.HasPrefix(scope, "@") && slices.Contains(c.names, scope[1:]) && !slices.Contains(c.names, id) {
		return id, true
	}
	// Upstream also writes "owner/name", "name (npm)" and "name, former name".
	first, _, _ := strings.Cut(separators.Replace(strings.TrimPrefix(name, "@")), ",")
	return "", slices.Contains(c.names, strings.TrimSpace(first)) || slices.Contains(c.names, path.Base(name))
}

func (c checker) isUpgrade(to version.Version) bool { return version.Compare(to, c.From) > 0 }

// nearest looks on the install's own line and on the main one, and prefers a release's correction to it.
func (c checker) nearest(serious []exposure) (nearest release.Release, noFix int) {
	stables := c.Releases.Where(func(r release.Release) bool {
		return r.IsStable() && (r.Line == c.From.Line || r.Line == version.MainLine) && c.isUpgrade(r.Version)
	})
	if len(serious) == 0 || len(stables) == 0 {
		return nearest, len(serious)
	}
	slices.SortFunc(stables, func(a, b release.Release) int { return version.Compare(a.Version, b.Version) })
	newest := c.point(stables[len(stables)-1].Version)
	fixable := slices.DeleteFunc(slices.Clone(serious), func(e exposure) bool { return !e.fixedAt(newest) })
	// With the last to be fixed first, one look rules out most releases.
	slices.SortFunc(fixable, func(a, b exposure) int { return compareFixes(b.fix, a.fix) })
	for _, r := range stables {
		if len(fixable) == 0 || nearest.Tag != "" && !r.Corrects(nearest.Version) {
			break
		}
		at := c.point(r.Version)
		if !slices.ContainsFunc(fixable, func(e exposure) bool { return !e.fixedAt(at) }) {
			nearest = r
		}
	}
	return nearest, len(serious) - len(fixable)
}

// FixedBy returns the version that upstream names as fixed or, failing that, the target if it is outside the range. It is empty if there is neither.
func (m Match) FixedBy(target string) string {
	switch {
	case m.FixedIn != nil:
		return *m.FixedIn
	case m.FixedByTarget:
		return target
	}
	return ""
}

package defaults

import (
	"slices"
	"strings"

	"observe/analysis/release"
	"observe/analysis/snapshot"
	"observe/analysis/version"
	"observe/internal/fact"
	"observe/internal/format"
	"observe/internal/store"
)

// LoadBreaking gives the project the breaking changes that the notes and changelogs declare along the pairs.
// The first release of a pair is read too, so that what it had already declared is not taken for new.
func (s *Stored) LoadBreaking(pairs []snapshot.Pair) error {
	p := s.project
	if p.Breaking = nil; len(pairs) == 0 {
		return nil
	}
	releases := p.Releases.Where(func(r release.Release) bool {
		return r.Channel == version.Stable && slices.ContainsFunc(pairs, func(pair snapshot.Pair) bool {
			return r.Line == pair.To.Line && version.Compare(r.Version, pair.From.Version) > 0 && version.Compare(r.Version, pair.To.Version) < 0
		})
	})
	for _, pair := range pairs {
		releases = append(releases, pair.From, pair.To)
	}
	slices.SortFunc(releases, func(a, b release.Release) int { return version.Compare(a.Version, b.Version) })
	releases = slices.CompactFunc(releases, func(a, b release.Release) bool { return a.Tag == b.Tag })

	stamp := s.newStamp()
	for _, r := range releases {
		stamp.add(r.Tag, s.attempts.ByVersion[r.Bare()].At.Unix(), s.readers(r), s.notes[r.Tag])
	}
	p.Breaking = cached(s, breakings, stamp.String(), func() (found []release.Breaking) {
		s.view(func(tx *store.Tx) (err error) {
			found, err = readBreaking(tx, p.Name, releases)
			return err
		})
		return found
	})
	return s.err
}

func readBreaking(tx *store.Tx, project string, releases release.List) (found []release.Breaking, err error) {
	seen := map[string]bool{}
	for _, r := range releases {
		texts, err := tx.ReleaseTextsWith(project, r.Tag, r.Bare(), fact.BreakingSigns)
		if err != nil {
			return nil, err
		}
		for _, text := range texts {
			// The same change is in the notes and the changelog, and is reworded at its end.
			// Two in one text that only start alike are two changes.
			declared := slices.DeleteFunc(release.BreakingIn(text, r.Tag), func(b release.Breaking) bool { return seen[startOf(b)] })
			for _, b := range declared {
				isRepeat := seen[startOf(b)] && slices.ContainsFunc(found, func(other release.Breaking) bool { return other.Text == b.Text })
				if !isRepeat {
					seen[startOf(b)], found = true, append(found, b)
				}
			}
		}
	}
	return found, nil
}

func startOf(b release.Breaking) string { return strings.ToLower(format.Cut(b.Text, 60)) }

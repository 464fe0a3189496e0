package verdict

import (
	"slices"
	"strings"

	"observe/analysis/flip"
	"observe/analysis/world"
)

// forUser marks the changes whose keys the user has set.
func forUser(difference flip.Difference, p *world.Project) flip.Difference {
	difference.Changes = slices.Clone(difference.Changes)
	for i, change := range difference.Changes {
		difference.Changes[i].SetByUser = slices.Contains(p.Install.SetKeys, change.Key)
	}
	return difference
}

func snippet(changes []flip.Change, _ *world.Project) string {
	var lines []string
	for _, change := range changes {
		if change.Pin != "" {
			lines = append(lines, change.Pin)
		}
	}
	return strings.Join(lines, "\n")
}

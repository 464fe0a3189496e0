package verdict

import (
	"cmp"
	"slices"
)

// ByUrgency lists the verdicts from the one that asks the most of the user.
var ByUrgency = []Verdict{Review, Unknown, Candidate, Wait, Current}

// Compare orders two verdicts as ByUrgency does.
func Compare(a, b Verdict) int {
	return cmp.Compare(slices.Index(ByUrgency, a), slices.Index(ByUrgency, b))
}

package store

import (
	"cmp"

	"observe/internal/fact"
)

// published is the long lists of a project, which are stored apart from its other facts.
type published struct {
	Releases []fact.Release `json:"releases"`
	Tags     []fact.Tag     `json:"tags"`
	Packages []fact.Package `json:"packages"`
}

// Overview returns a project's facts without its releases, tags, packages and stars.
func (tx *Tx) Overview(name string) (fact.Project, error) {
	var project fact.Project
	err := tx.get("project/"+name, &project)
	return project, err
}

// SetOverview replaces what Overview returns, and leaves the rest as it is stored.
func (tx *Tx) SetOverview(name string, project fact.Project) error {
	project.Releases, project.Tags, project.Packages, project.StarDays = nil, nil, nil, nil
	return tx.put("project/"+name, project)
}

// Project returns all of a project's facts.
func (tx *Tx) Project(name string) (fact.Project, error) {
	project, err := tx.Overview(name)
	var lists published
	listsErr := tx.get("published/"+name, &lists)
	days, daysErr := tx.starDays(name)
	snapshots, snapshotsErr := tx.snapshots(name, "")
	project.Releases, project.Tags, project.Packages = lists.Releases, lists.Tags, lists.Packages
	project.StarDays, project.Snapshots = days, snapshots
	return project, cmp.Or(err, listsErr, daysErr, snapshotsErr)
}

// SetProject replaces a project's facts, apart from its snapshots.
func (tx *Tx) SetProject(name string, project fact.Project) error {
	return cmp.Or(
		tx.SetOverview(name, project),
		tx.put("published/"+name, published{project.Releases, project.Tags, project.Packages}),
		tx.setStarDays(name, project.StarDays),
	)
}

// Notes returns the notes of the GitHub release with that tag.
func (tx *Tx) Notes(name, tag string) (string, error) {
	var notes string
	err := tx.get("notes/"+name+"/"+tag, &notes)
	return notes, err
}

// SetNotes replaces the notes of the GitHub release with that tag.
func (tx *Tx) SetNotes(name, tag, notes string) error { return tx.put("notes/"+name+"/"+tag, notes) }

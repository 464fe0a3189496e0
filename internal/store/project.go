package store

import (
	"cmp"

	"observe/internal/fact"
)

// published is the long lists of a project, which are stored apart from its other facts.
type published struct {
	Releases []fact.Release `json:"releases"`
	Tags     []fact.Tag     `json:"tags"`
}

// Overview returns a project's facts without its releases, tags and stars.
func (tx *Tx) Overview(name string) (fact.Project, error) {
	var project fact.Project
	err := tx.get("project/"+name, &project)
	return project, err
}

// Project returns all of a project's facts.
func (tx *Tx) Project(name string) (fact.Project, error) {
	project, err := tx.Overview(name)
	var lists published
	listsErr := tx.get("published/"+name, &lists)
	days, daysErr := tx.starDays(name)
	snapshots, snapshotsErr := tx.snapshots(name, "")
	project.Releases, project.Tags, project.StarDays, project.Snapshots = lists.Releases, lists.Tags, days, snapshots
	return project, cmp.Or(err, listsErr, daysErr, snapshotsErr)
}

// SetProject replaces a project's facts, apart from its snapshots.
func (tx *Tx) SetProject(name string, project fact.Project) error {
	lists, days := published{project.Releases, project.Tags}, project.StarDays
	project.Releases, project.Tags, project.StarDays = nil, nil, nil
	return cmp.Or(tx.put("project/"+name, project), tx.put("published/"+name, lists), tx.setStarDays(name, days))
}

// Notes returns the notes of the GitHub release with that tag.
func (tx *Tx) Notes(name, tag string) (string, error) {
	var notes string
	err := tx.get("notes/"+name+"/"+tag, &notes)
	return notes, err
}

// SetNotes replaces the notes of the GitHub release with that tag.
func (tx *Tx) SetNotes(name, tag, notes string) error { return tx.put("notes/"+name+"/"+tag, notes) }

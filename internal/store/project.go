package store

import (
	"slices"

	"observe/internal/fact"
)

// Project returns a project's facts, with its snapshots.
func (tx *Tx) Project(name string) (fact.Project, error) {
	var project fact.Project
	if err := tx.get("project/"+name, &project); err != nil {
		return project, err
	}
	months, err := list[[]fact.Snapshot](tx, "snapshots/"+name+"/")
	project.Snapshots = slices.Concat(months...)
	return project, err
}

// SetProject replaces a project's facts, apart from its snapshots.
func (tx *Tx) SetProject(name string, project fact.Project) error {
	return tx.put("project/"+name, project)
}

// AddSnapshot records a count of stars. It replaces one taken at the same instant.
func (tx *Tx) AddSnapshot(name string, snapshot fact.Snapshot) error {
	snapshot.At = snapshot.At.UTC()
	key := "snapshots/" + name + "/" + snapshot.At.Format("2006-01")
	var month []fact.Snapshot
	if err := tx.get(key, &month); err != nil {
		return err
	}
	i, found := slices.BinarySearchFunc(month, snapshot, func(a, b fact.Snapshot) int { return a.At.Compare(b.At) })
	if found {
		month[i] = snapshot
	} else {
		month = slices.Insert(month, i, snapshot)
	}
	return tx.put(key, month)
}

// Notes returns the notes of the GitHub release with that tag.
func (tx *Tx) Notes(name, tag string) (string, error) {
	var notes string
	err := tx.get("notes/"+name+"/"+tag, &notes)
	return notes, err
}

// SetNotes replaces the notes of the GitHub release with that tag.
func (tx *Tx) SetNotes(name, tag, notes string) error { return tx.put("notes/"+name+"/"+tag, notes) }

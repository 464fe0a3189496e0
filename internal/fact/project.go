// Package fact holds what was observed, with no interpretation. The JSON names
// are the stored format: add fields freely, and change none without a migration.
package fact

import "time"

// Project is what is known about one repository, apart from its commits, its
// release notes and its defaults, which are large and are loaded on their own.
type Project struct {
	Repository Repository `json:"repository"`
	Releases   []Release  `json:"releases"`
	// ReleasesTruncated is set when GitHub would not list the oldest releases.
	ReleasesTruncated bool      `json:"releases_truncated,omitempty"`
	Tags              []Tag     `json:"tags"`
	Packages          []Package `json:"packages"`
	StarDays          []StarDay `json:"star_days"`
	// Snapshots are our own star counts, oldest first.
	Snapshots []Snapshot       `json:"-"`
	Sources   map[Source]State `json:"sources"`
}

// Repository is keyed on ID, which survives a rename.
type Repository struct {
	ID            int64     `json:"id"`
	FullName      string    `json:"full_name"`
	DefaultBranch string    `json:"default_branch"`
	CreatedAt     time.Time `json:"created_at,omitzero"`
}

// Release is a published GitHub release. It is keyed on ID: all else can change.
type Release struct {
	ID          int64     `json:"id"`
	Tag         string    `json:"tag"`
	Title       string    `json:"title,omitempty"`
	Prerelease  bool      `json:"prerelease,omitempty"`
	PublishedAt time.Time `json:"published_at"`
	// PromotedAt is when a prerelease was first seen as a full release.
	PromotedAt time.Time `json:"promoted_at,omitzero"`
	// WithdrawnAt is when GitHub first answered 404 for the ID.
	WithdrawnAt time.Time `json:"withdrawn_at,omitzero"`
}

// Tag is a git tag.
type Tag struct {
	Name   string `json:"name"`
	Commit string `json:"commit"`
	// Date is an annotated tag's own date. A lightweight tag has none: it takes
	// its commit's date in a first collection, and later the time it was first seen.
	Date      time.Time `json:"date,omitzero"`
	MovedAt   time.Time `json:"moved_at,omitzero"`
	DeletedAt time.Time `json:"deleted_at,omitzero"`
}

// Package is a version on npm.
type Package struct {
	Version     string    `json:"version"`
	PublishedAt time.Time `json:"published_at"`
}

// StarDay is the number of stars given on one day that still exist. Day is a
// label, kept as midnight UTC.
type StarDay struct {
	Day  time.Time `json:"day"`
	Gain int       `json:"gain"`
}

// Snapshot is a count of stars that we took ourselves. Forks is nil when unknown.
type Snapshot struct {
	At    time.Time `json:"at"`
	Stars int       `json:"stars"`
	Forks *int      `json:"forks,omitempty"`
}

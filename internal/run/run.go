// Package run is the whole path: collect, analyse, judge, write, deliver.
package run

// Version is the version of observe.
const Version = "0.1.0"

package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"observe/internal/store"
	"observe/reports/table"
)

// year runs observe every hour while two projects go on committing, releasing and gaining stars.
func (b *bench) year() error {
	hub, up, err := serve(shape{present().AddDate(-1, 0, 0), present().AddDate(1, 0, 0), 7_300, 200}, 2, present())
	if err != nil {
		return err
	}
	defer hub.Close()
	s, err := b.install("year", up, false)
	if err != nil {
		return err
	}
	const lines = 12
	t := table.New("Runs", "ms", "Slowest", "CPU", "MB", "Entries", "Facts MB", "Store MB", "Files", "Clones MB", "Files").AlignRight(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10)
	var costs []cost
	for hour := 1; hour <= b.hours; hour++ {
		s.now = s.now.Add(time.Hour)
		hub.SetNow(s.now)
		one, err := s.cost(s.observe("run --strict NOW"))
		if err != nil {
			return err
		}
		if costs = append(costs, one); hour%max(b.hours/lines, 1) == 0 {
			c := typical(costs)
			holdings, err := s.holdings()
			if err != nil {
				return err
			}
			t.Add(append([]string{table.Int(hour), milliseconds(c.Wall), milliseconds(c.Slowest), milliseconds(c.CPU), megabytes(c.Peak)}, holdings...)...)
			fmt.Fprintf(os.Stderr, "%d of %d runs\n", hour, b.hours)
			costs = nil
		}
	}
	return t.Write(os.Stdout)
}

// holdings returns the cells that say what is stored, and the room that it takes.
func (s *site) holdings() ([]string, error) {
	st := store.At(filepath.Join(s.dir, "data", "store"))
	var facts int64
	factsErr := st.Records(func(key string, value []byte) error {
		facts += int64(len(key) + len(value))
		return nil
	})
	entries, err := store.Get(st, (*store.Tx).Entries)
	cells := []string{table.Int(len(entries)), megabytes(facts)}
	for _, folder := range []string{"store", "clones"} {
		var bytes int64
		files := 0
		err = cmp.Or(err, filepath.Walk(filepath.Join(s.dir, "data", folder), func(_ string, info fs.FileInfo, err error) error {
			if err == nil && !info.IsDir() {
				bytes, files = bytes+info.Size(), files+1
			}
			return err
		}))
		cells = append(cells, megabytes(bytes), table.Int(files))
	}
	return cells, cmp.Or(factsErr, err)
}

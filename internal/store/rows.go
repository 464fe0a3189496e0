package store

import (
	"encoding/binary"
	"errors"

	"observe/internal/fact"
)

// The packed forms are runs of unsigned varints:
//
//	signatures  for each: first authored, first co-authored, name, address; a text is its length and its bytes
//	rows        the number of commits; for each: seconds since the one before, author, number of co-authors, co-authors

var errDamagedRows = errors.New("the stored rows are damaged")

// signatureTable gives each name and address a number that never changes.
type signatureTable struct {
	signatures []fact.Signature
	numbers    map[fact.Ident]int32
}

func newSignatureTable(signatures []fact.Signature) *signatureTable {
	table := &signatureTable{signatures, make(map[fact.Ident]int32, len(signatures))}
	for i, s := range signatures {
		table.numbers[fact.Ident{Name: s.Name, Email: s.Email}] = int32(i)
	}
	return table
}

// add appends a commit to a history, and takes note of who signed it.
func (t *signatureTable) add(history *fact.History, logged *fact.LoggedCommit) {
	// Zero stands for "never" in a signature, so no commit may have that date.
	at, author := max(logged.At, 1), t.number(logged.Author)
	lower(&t.signatures[author].FirstAuthored, at)
	var coauthors []int32
	for _, ident := range logged.Coauthors {
		number := t.number(ident)
		lower(&t.signatures[number].FirstCoauthored, at)
		coauthors = append(coauthors, number)
	}
	history.Add(at, author, coauthors...)
}

func (t *signatureTable) number(ident fact.Ident) int32 {
	number, known := t.numbers[ident]
	if !known {
		number = int32(len(t.signatures))
		t.numbers[ident] = number
		t.signatures = append(t.signatures, fact.Signature{Name: ident.Name, Email: ident.Email})
	}
	return number
}

func lower(first *int64, at int64) {
	if *first == 0 || at < *first {
		*first = at
	}
}

func packSignatures(signatures []fact.Signature) []byte {
	var packed []byte
	for _, s := range signatures {
		packed = binary.AppendUvarint(packed, uint64(s.FirstAuthored))
		packed = binary.AppendUvarint(packed, uint64(s.FirstCoauthored))
		packed = append(binary.AppendUvarint(packed, uint64(len(s.Name))), s.Name...)
		packed = append(binary.AppendUvarint(packed, uint64(len(s.Email))), s.Email...)
	}
	return packed
}

// appendSignatures unpacks one block. It keeps no reference to it.
func appendSignatures(signatures []fact.Signature, block []byte) ([]fact.Signature, error) {
	r, whole := unpacker{packed: block}, string(block)
	text := func() string {
		length := r.count()
		r.read += length
		return whole[r.read-length : r.read]
	}
	for r.left() > 0 {
		signatures = append(signatures, fact.Signature{FirstAuthored: int64(r.next()), FirstCoauthored: int64(r.next()), Name: text(), Email: text()})
	}
	return signatures, r.err
}

func packCommits(history *fact.History) []byte {
	packed := binary.AppendUvarint(nil, uint64(len(history.Commits)))
	var before int64
	for _, c := range history.Commits {
		packed = binary.AppendUvarint(packed, uint64(c.At-before))
		packed = binary.AppendUvarint(packed, uint64(c.Author))
		packed = binary.AppendUvarint(packed, uint64(len(history.Coauthors(c))))
		for _, coauthor := range history.Coauthors(c) {
			packed = binary.AppendUvarint(packed, uint64(coauthor))
		}
		before = c.At
	}
	return packed
}

// unpackCommits joins weeks of rows into a history with those signatures.
func unpackCommits(signatures []fact.Signature, weeks ...[]byte) (fact.History, error) {
	total := 0
	for _, rows := range weeks {
		total += (&unpacker{packed: rows}).count()
	}
	history := fact.History{Signatures: signatures, Commits: make([]fact.Commit, 0, total)}
	var coauthors []int32
	for _, rows := range weeks {
		if rows == nil {
			continue
		}
		r := unpacker{packed: rows}
		var at int64
		for range r.count() {
			at += int64(r.next())
			author := r.below(len(signatures))
			coauthors = coauthors[:0]
			for range r.count() {
				coauthors = append(coauthors, r.below(len(signatures)))
			}
			history.Add(at, author, coauthors...)
		}
		if r.err != nil {
			return fact.History{}, r.err
		}
	}
	return history, nil
}

// unpacker reads varints. After a fault it yields zeros, and err is set.
type unpacker struct {
	packed []byte
	read   int
	err    error
}

func (r *unpacker) left() int { return len(r.packed) - r.read }

func (r *unpacker) next() uint64 {
	value, size := binary.Uvarint(r.packed[r.read:])
	if size <= 0 {
		return r.fail()
	}
	r.read += size
	return value
}

// count reads a number of things that follow, each of which takes a byte at least.
func (r *unpacker) count() int {
	n := r.next()
	if n > uint64(r.left()) {
		n = r.fail()
	}
	return int(n)
}

func (r *unpacker) below(limit int) int32 {
	n := r.next()
	if n >= uint64(limit) {
		n = r.fail()
	}
	return int32(n)
}

func (r *unpacker) fail() uint64 {
	r.read, r.err = len(r.packed), errDamagedRows
	return 0
}

package store

import "observe/analysis/judge"

// Memory returns what the last entries said.
func (tx *Tx) Memory() (judge.Memory, error) {
	var memory judge.Memory
	err := tx.State("memory", &memory)
	return memory, err
}

// SetMemory replaces what the last entries said.
func (tx *Tx) SetMemory(memory judge.Memory) error { return tx.SetState("memory", memory) }

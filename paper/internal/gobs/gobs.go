// Package gobs saves what a proposer keeps from day to day, for the detector's snapshot.
package gobs

import (
	"bytes"
	"encoding/gob"
)

// Save writes what a proposer has kept.
func Save(state any) ([]byte, error) {
	var saved bytes.Buffer
	err := gob.NewEncoder(&saved).Encode(state)
	return saved.Bytes(), err
}

// Restore replaces a state by what Save wrote. On failure the state is unchanged.
func Restore[T any](saved []byte, state *T) error {
	var restored T
	if err := gob.NewDecoder(bytes.NewReader(saved)).Decode(&restored); err != nil {
		return err
	}
	*state = restored
	return nil
}

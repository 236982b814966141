package event

import (
	"slices"
	"testing"
)

func TestParseNovelties(t *testing.T) {
	if got, err := ParseNovelties("routine, planned,", "", "surprise"); err != nil || !slices.Equal(got, []Novelty{Routine, Planned, Surprise}) {
		t.Errorf("got %q, %v", got, err)
	}
	const want = `there is no novelty "new"; choose from surprise, continuing, explained, planned, routine`
	if _, err := ParseNovelties("routine,new"); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

package words

import (
	"testing"
	"time"
)

func TestWords(t *testing.T) {
	evening := time.Date(2025, time.February, 8, 22, 0, 0, 0, time.UTC)
	for _, c := range [][2]string{
		{Count(-1234567), "-1,234,567"},
		{Plural(1, "gap") + Plural(1000, "gap"), "1 gap1,000 gaps"},
		{About(0.01) + " " + About(4.24) + " " + About(170.6), "<0.1 4.2 171"},
		{Rarity(45.2) + ", " + Rarity(1100), "45 days, 3 years"},
		{Span(evening, evening.Add(2*time.Hour)), "Sat  8 Feb 2025 22:00-00:00"},
		{Span(evening, evening.Add(4*time.Hour)), "Sat  8 Feb 2025 22:00 to Sun 9 Feb 02:00"},
		{Harmless("a\n\x1b[2J\u202e"), "a \ufffd[2J\ufffd"},
		{Inert(" =1+1") + Inert("1-1"), "' =1+11-1"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestOnlyANamesFirstLetterIsMadeACapital(t *testing.T) {
	for name, want := range map[string]string{"near Soho": "Near Soho", "8th St": "8th St", "école-gare": "École-gare", "": ""} {
		if got := Capital(name); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

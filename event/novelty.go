package event

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// ParseNovelties reads names, several of which may be in one text with commas between. Empty texts name none.
func ParseNovelties(texts ...string) (novelties []Novelty, err error) {
	for name := range strings.SplitSeq(strings.Join(texts, ","), ",") {
		if name := strings.TrimSpace(name); name != "" {
			novelties = append(novelties, Novelty(name))
		}
	}
	return novelties, CheckNovelties(novelties)
}

// CheckNovelties refuses the first that is not among [Novelties].
func CheckNovelties(novelties []Novelty) error {
	for _, novelty := range novelties {
		if !slices.Contains(Novelties(), novelty) {
			return fmt.Errorf("there is no novelty %.40q; choose from %s", novelty, strings.Join(NoveltyNames(), ", "))
		}
	}
	return nil
}

// NoveltyNames is [Novelties] as text.
func NoveltyNames() (names []string) {
	for _, novelty := range Novelties() {
		names = append(names, string(novelty))
	}
	return names
}

// OrSurprise returns Surprise for a novelty that is not known, as in an event that an older release stored.
func (n Novelty) OrSurprise() Novelty { return cmp.Or(n, Surprise) }

// Among reports whether a novelty is one of those wanted. An empty list wants all.
func (n Novelty) Among(wanted []Novelty) bool {
	return len(wanted) == 0 || slices.Contains(wanted, n.OrSurprise())
}

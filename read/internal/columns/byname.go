package columns

// ByName returns the names that fit a field best, for a table whose values are not at hand.
func ByName(names []string, f Field) (best []string) {
	highest := scoreAside
	for _, text := range names {
		n := parseName(text)
		score := n.score(f)
		if f == Time {
			score = n.timeScore(score)
			score = scoreIf(n.side() != atEnd, score)
		}
		if score > highest {
			best, highest = []string{text}, score
		} else if score == highest && best != nil {
			best = append(best, text)
		}
	}
	return best
}

package report

import (
	"fmt"

	"github.com/throng/throng/internal/base/words"
)

// change writes how far a count is from the usual: "x41", "+35%", "-80%".
func change(observed int, expected float64) string {
	if expected < 0.5 {
		return "new"
	}
	ratio := float64(observed) / expected
	if ratio >= 2 {
		return "x" + words.About(ratio)
	}
	return fmt.Sprintf("%+.0f%%", 100*(ratio-1))
}

// ordinal writes 1st, 12th or 33rd, and nothing for 0.
func ordinal(n int) string {
	switch last := n % 10; {
	case n == 0:
		return ""
	case n%100/10 == 1 || last == 0 || last > 3:
		return words.Count(n) + "th"
	default:
		return words.Count(n) + []string{1: "st", 2: "nd", 3: "rd"}[last]
	}
}

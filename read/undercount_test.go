package read

import (
	"fmt"
	"strings"
	"testing"

	"github.com/throng/throng/post"
)

func TestAnUndercountIsReadHoweverLateItsFirstMark(t *testing.T) {
	const row = `{"time": "2025-03-01T20:15:00Z", "lat": 52.5, "lon": 13.4`
	result, err := From(t.Context(), "posts", strings.NewReader(strings.Repeat(row+"}\n", 9000)+row+`, "undercounted": true}`), Options{})
	if err != nil || result.Posts.Is(0, post.Undercounted) || !result.Posts.Is(9000, post.Undercounted) || !strings.Contains(fmt.Sprint(result.Notes), "undercounted") {
		t.Errorf("got %v", err)
	}
}

func TestLikeliestColumns(t *testing.T) {
	times, categories := LikeliestColumns([]string{"last_edited_date", "ReportDate", "OccurredDate", "EndDate", "Type", "CallType"})
	if got := fmt.Sprint(times, categories); got != "[OccurredDate] [CallType]" {
		t.Errorf("got %s", got)
	}
}

package push

import (
	"strings"
	"testing"

	"github.com/throng/throng/geo"
)

// traces reads posts as letters, with a space between two seconds. Equal letters are equal posts.
func traces(text string) (list []*trace) {
	for second, letters := range strings.Split(text, " ") {
		for _, letter := range strings.Trim(letters, "-") {
			list = append(list, &trace{time: int64(second), lat: geo.E7(letter), content: uint64(letter), spot: uint64(letter), madeUpID: true})
		}
	}
	return list
}

func TestWhichRowsWithoutIDsAreSent(t *testing.T) {
	for name, c := range map[string]struct{ stored, file, sent string }{
		"a file that has grown":               {"ab cc d", "ab cc dd e", "de"},
		"an overlap from within a second":     {"abbc de", "c dee f", "ef"},
		"an overlap of one row":               {"a bc", "- c d", "d"},
		"an overlap of one second, reordered": {"a bcd", "- dbce f", "ef"},
		"an overlap of one second, and twins": {"aa bcdefg", "- bcdefgh ii", "hii"},
		"a cut among equal rows":              {"a xxx", "- xxx b", "xxxb"},
		"a cut between a pair":                {"aa bcx", "- xd e", "xde"},
		"a run that chance explains":          {"aab bba cab", "- - ab aac", "abaac"},
		"a cut in a day of two stations":      {"abbab", "abaab", "abaab"},
		"a day of two stations that grew":     {"abbabaabbaba", "abbabaabbababb", "bb"},
		"the file before the one stored":      {"- bcdefgh ii", "aa abcdefg", "aaa"},
		"other rows of the same seconds":      {"aab ccd eef", "agg hhi jjf", "agghhijjf"},
		"one source of two, and a third":      {"ab cd ef", "ax cy ez", "xyz"},
	} {
		rows, sent := traces(c.file), ""
		for i, row := range rows {
			row.id = uint64(i + 1)
		}
		match(rows, traces(c.stored), twinRateOf(rows, byContent))
		for _, row := range those(rows, unpaired) {
			sent += string(rune(row.content))
		}
		if sent != c.sent {
			t.Errorf("%s: sent %q, want %q", name, sent, c.sent)
		}
	}
}

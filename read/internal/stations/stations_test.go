package stations

import (
	"strings"
	"testing"

	"github.com/throng/throng/geo"
)

// listOf takes rows parted by '|' and cells by ','. Each station is a kilometre from the last.
func listOf(text string) *List {
	rows := strings.Split(text, "|")
	list := &List{Columns: strings.Split(rows[0], ",")}
	for i, row := range rows[1:] {
		list.Stations = append(list.Stations, Station{Lat: geo.ToE7(float64(i) / 100), Cells: strings.Split(row, ",")})
	}
	return list
}

func TestSpellings(t *testing.T) {
	key := listOf("id|7|70|0|08|8|5329.10|Café Nord|1-2").Keys()[0]
	for value, want := range map[string]string{
		"7.0": "7", "007": "7", `="7"`: "7", "70.00": "70", "7e+01": "70", "000": "0", "08": "08", "8": "8", "8.0": "08 or 8", "5329.1": "5329.10",
		"CAFE\u0301_nord": "Café Nord", "12": "", "7.5": "", "": "", "NA": "",
	} {
		var got []string
		match := key.Find([]byte(value))
		for _, s := range []*Station{match.Station, match.Twin} {
			if s != nil {
				got = append(got, key.Value(s))
			}
		}
		if strings.Join(got, " or ") != want {
			t.Errorf("%q: got %q, want %q", value, got, want)
		}
	}
}

func TestTheLabelIsTheReadableName(t *testing.T) {
	for text, want := range map[string]string{
		"id,address,name|1,3 Long Lane,Quay|2,9 Long Lane,Mill":        "Quay",
		"sensor_name,sensor_description|Qua1_T,Quay|Mil2_T,Mill":       "Quay",
		"id,borough,wo|1,Queens,Quay|2,Queens,Mill|3,Queens,Pier 9":    "Quay",
		"id,status,url|1,open,http://a/1|2,open,http://a/2|3,open,x:y": "",
	} {
		list := listOf(text)
		if got := list.Keys()[0].Label(&list.Stations[0]); got != want {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

package columns

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/read/advice"
)

// madeUp returns rows under a header. In the pattern of a row, a cell is a layout of Go's for the row's
// time, a range such as "1..6" to draw from, or "lat" or "lon" for a coordinate.
func madeUp(header, pattern string, times []time.Time, places []int) string {
	random, rows := rand.New(rand.NewPCG(1, 2)), []string{header}
	for i, at := range times {
		cells := strings.Split(pattern, ",")
		for c, cell := range cells {
			var least, most int
			switch n, _ := fmt.Sscanf(cell, "%d..%d", &least, &most); {
			case n == 2:
				cells[c] = fmt.Sprint(least + random.IntN(most-least+1))
			case cell == "lat" || cell == "lon":
				cells[c] = fmt.Sprint(40.5 + float64(places[i])/1000)
			case cell == "station":
				cells[c] = fmt.Sprint(places[i])
			case cell == "hhmm":
				cells[c] = fmt.Sprint(100*at.Hour() + at.Minute())
			default:
				cells[c] = at.Format(cell)
			}
		}
		rows = append(rows, strings.Join(cells, ","))
	}
	return strings.Join(rows, "|")
}

var firstDay = time.Date(2023, 5, 13, 0, 0, 0, 0, time.UTC)

// happenings come by chance, over two weeks and at some places.
func happenings(n, places int) (times []time.Time, at []int) {
	random := rand.New(rand.NewPCG(3, 4))
	for range n {
		times, at = append(times, firstDay.Add(time.Duration(random.IntN(14*24*60))*time.Minute)), append(at, random.IntN(places))
	}
	return times, at
}

// readings come every hour at every place.
func readings(hours, places int) (times []time.Time, at []int) {
	for i := range hours * places {
		times, at = append(times, firstDay.Add(time.Duration(i/places)*time.Hour)), append(at, i%places)
	}
	return times, at
}

func TestPartsOfTheTimeAreKnownByTheirValues(t *testing.T) {
	times, places := happenings(200, 1000)
	for _, c := range []struct{ header, pattern, want string }{
		{"Incident Date,Incident Time", "1/2/2006,hhmm", "Incident Date+Incident Time"},
		{"date,Response Time,Dispatch Time", "2006-01-02,3..20,hhmm", "date+Dispatch Time"},
		{"date,Cars per Hour,Hour", "2006-01-02,0..1400,15", "date+Hour"},
		{"OCC_DATE,OCC_HOUR", "1/2/2006 8:00:00,15", "OCC_DATE+OCC_HOUR"},
		{"data,ora", "2006-01-02,15:04", "data+ora"},
		{"data,ora", "2006-01-02 00:00:00,15h04", "data+ora"},
		{"date,klo", "2006-01-02,1504", "date+klo"},
		{"date,godzina,minuta", "2006-01-02,15,4", "date+godzina+minuta??"},
		{"Date,Time,AM/PM", "1/2/2006,3:04,PM", "Date+Time+AM/PM"},
		{"Time,kind,Half", "1/2/2006 3:04,x,pm", "Time+Half"},
		{"Time,Shift", "1/2/2006 15:04,PM", "Time"},
		{"an,mois,jour,heure", "2006,1,2,15:04", "an+mois+jour+heure"},
		{"an,mois,jour,hrmn", "06,1,2,hhmm", "an+mois+jour+hrmn"},
		{"dzien,miesiac,rok,czas", "2,1,2006,15:04", "rok+miesiac+dzien+czas"},
		{"rok,miesiac,dzien", "2006,1,2", "rok+miesiac+dzien?"},
		{"Start Time,Stop Time", "2006-01-02 15:04,2006-01-02 15:04", "Start Time"},
		{"date,riders,age,seconds,zip,district,floor", "2006-01-02,1..6,18..80,1..2300,10001..11697,1..25,0..12", "date"},
		{"date,Length", "2006-01-02,00:04:05", "date"},
		{"date,hour,age", "2006-01-02,15,16..59", "date+hour"},
	} {
		if got := outcome(madeUp(c.header+",lat,lon", c.pattern+",lat,lon", times, places), Choices{}, Time, Lat); got != c.want {
			t.Errorf("%s: got %s, want %s", c.header, got, c.want)
		}
	}
	weekdays := madeUp("year,month,day_of_week,lat,lon", "2006,1,1..7,lat,lon", times, places)
	if got := outcome(weekdays, Choices{}, Time, Lat); !strings.Contains(got, "only months") {
		t.Errorf("a day of the week was taken for that of the month: %s", got)
	}
}

func TestSortedHoursKeepStepWithTheDates(t *testing.T) {
	times, places := readings(5, 40)
	if got := outcome(madeUp("date,ora,lat,lon", "2006-01-02,15,lat,lon", times, places), Choices{}, Time, Lat); got != "date+ora?" {
		t.Errorf("got %s", got)
	}
	times, places = readings(10, 20)
	for i := range times {
		times[i] = firstDay.AddDate(0, 0, i/20)
	}
	if got := outcome(madeUp("date,sensor,lat,lon", "2006-01-02,station,lat,lon", times, places), Choices{}, Time, Lat); got != "date" {
		t.Errorf("the stations' numbers were taken for hours: %s", got)
	}
}

func TestABusyFileGetsALongerSample(t *testing.T) {
	times, places := readings(5, 300)
	whole, rows := sampleOf(madeUp("date,ora,lat,lon", "2006-01-02,15,lat,lon", times, places)), 200
	plan, err := Find(Sample{
		Names: whole.Names, Lengthen: func() { rows = len(times) },
		Values: func(column int) [][]byte { return whole.Values(column)[:rows] },
	}, new(Choices))
	if err != nil || plan.Chosen[Clock.String()] != "ora" {
		t.Errorf("got %+v, %v", plan, err)
	}
}

func TestSuggestionsKeepTheClockAndLoseTheFewestRows(t *testing.T) {
	times, places := happenings(200, 1000)
	for text, want := range map[string]string{
		madeUp("aberto,fechado,hora,lat,lon", "2006-01-02,2006-01-02,15:04,lat,lon", times, places): "[{Columns.Time aberto+hora}]",
		madeUp("date,x,x,lat,lon", "2006-01-02,a,15,lat,lon", times, places):                        "[{Columns.Time date+3}]",
		"sent_at,seen_at,lat,lon|,2023-05-13 09:00,1,2|2023-05-13 09:00,2023-05-13 09:00,1,2":       "[{Columns.Time seen_at}]",
		"time,gps_lat,map_lat,lon|2023-05-13 09:00,0,1,2|2023-05-13 09:00,1,1,2":                    "[{Columns.Lat map_lat}]",
	} {
		plan, err := Find(sampleOf(text), new(Choices))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(plan.Questions.Answers()); got != want {
			t.Errorf("%.40s: got %s, want %s", text, got, want)
		}
	}
}

func TestRoundedPlacesStandInForWithheldOnes(t *testing.T) {
	const exact, withheld = "|2023-05-13 09:00,530050,180350,51.5074,-0.1278", "|2023-05-13 09:00,531050,181350,NULL,0" // Charing Cross
	plan, err := Find(sampleOf("time,Easting_rounded,Northing_rounded,Latitude,Longitude"+strings.Repeat(exact+withheld, 5)), new(Choices))
	want := []advice.Setting{advice.Lat.Is("Northing_rounded"), advice.Lon.Is("Easting_rounded"), advice.CRS.Is("EPSG:27700")}
	if err != nil || !slices.Equal(plan.Leads.FullerPlace, want) {
		t.Errorf("got %+v, %v", plan, err)
	}
}

func TestATimeThatIsChosenIsNotAskedAbout(t *testing.T) {
	times, places := happenings(200, 1000)
	text := madeUp("date,ora,h,half,lat,lon", "2006-01-02,15,3:04,PM,lat,lon", times, places)
	for choice, want := range map[string]string{"date": "date", "date+h": "date+h+half", "date+h+half": "date+h+half"} {
		if got := outcome(text, Choices{Named: [Fields]string{Time: choice}}, Time, Lat); got != want {
			t.Errorf("%s: got %s, want %s", choice, got, want)
		}
	}
}

func TestAnIdThatIsACoordinateNamesNobody(t *testing.T) {
	for uid, want := range map[string]string{"29685123": "", "95403211": "", "29785123": "UID"} {
		if got := outcome("time,lat,lon,UID|2023-05-13 09:00,29.685123,-95.403211,"+uid, Choices{}, Box, Fields); got != want {
			t.Errorf("%s: got %q, want %q", uid, got, want)
		}
	}
}

func TestCountsUnderAnyName(t *testing.T) {
	hourly, stations := readings(40, 5)
	rounded, stands := happenings(200, 2)
	for i := range rounded {
		rounded[i] = rounded[i].Truncate(4 * time.Hour)
	}
	for _, c := range []struct {
		header string
		times  []time.Time
		places []int
		want   string // the column that is read, and those that may be asked about
	}{
		{"Hourly_Counts", hourly, stations, "Hourly_Counts []"},
		{"Comptage", hourly, stations, " [Comptage]"},
		{"passenger_count", rounded, stands, " [passenger_count]"},
	} {
		plan, err := Find(sampleOf(madeUp("time,lat,lon,Year,Mdate,Sensor,"+c.header, "2006-01-02 15:04,lat,lon,2006,2,station,1..90", c.times, c.places)), new(Choices))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(plan.Chosen["count"], " ", plan.Leads.Counts); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestTablesAreToldFromLists(t *testing.T) {
	isTable := func(times []time.Time, places []int, keep func(row int) int) bool {
		return IsTable(func(yield func(uint64, int64) bool) {
			for i, at := range times {
				for range keep(i) {
					if !yield(uint64(places[i]), at.Truncate(time.Hour).Unix()) {
						return
					}
				}
			}
		})
	}
	random := rand.New(rand.NewPCG(5, 6))
	for name, keep := range map[string]func(int) int{
		"full": func(int) int { return 1 }, "two directions": func(int) int { return 2 }, "no zeros": func(int) int { return random.IntN(2) },
	} {
		for _, stations := range []int{1, 10, 500} {
			if times, places := readings(300, stations); !isTable(times, places, keep) {
				t.Errorf("%s, at %d stations: not a table", name, stations)
			}
		}
	}
	for n := 50; n < 100_000; n += n / 2 {
		if times, places := happenings(n, 10); isTable(times, places, func(int) int { return 1 }) {
			t.Errorf("%d happenings, rounded to the hour, are a table", n)
		}
	}
}

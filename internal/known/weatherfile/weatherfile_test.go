package weatherfile

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/geo"
)

func newYork() City {
	zone, _ := time.LoadLocation("America/New_York")
	return City{Zone: zone, Area: geo.Circle{Centre: geo.Point{Lat: 40.75, Lon: -74}, RadiusM: 20_000}}
}

// brief gives each observation as start, hours, rain, temperature and snow, and then the notes.
func brief(text string) string {
	series, notes, err := Read(strings.NewReader(text), newYork())
	if err != nil {
		return err.Error()
	}
	var lines []string
	for _, o := range series {
		lines = append(lines, fmt.Sprint(o.Start.Format("01-02 15:04 "), o.Length.Hours(), o.RainMM, o.TempC, o.SnowCM))
	}
	return strings.Join(append(lines, notes...), " | ")
}

const (
	openMeteoHead = "latitude,longitude,elevation,utc_offset_seconds,timezone,timezone_abbreviation\n40.7,-74.0,32.0,-14400,America/New_York,GMT-4\n\n"
	noaaHead      = `"STATION","DATE","PRCP","SNOW","SNWD","TMAX","TMIN"` + "\n"
)

// The inch is 25.4 mm, and 50 °F is 10 °C.
func TestOneDayInEveryForm(t *testing.T) {
	for name, text := range map[string]string{
		"own":              "date,rain_mm,temp_c,snow_cm\n2024-03-10,25.4,10,5.08",
		"semicolons":       "\ufeffWetter\nDate;Rain (mm);Temp (°C);Snow (cm)\r\n10 Mar 2024;25,4;10;5,08\r\n",
		"imperial":         "date,rain_in,temp_f,snow_in\n2024-03-10,1,50,2",
		"all that fell":    "date,rain_mm,precipitation_mm,tmin_c,tmax_c,snowfall_cm\n2024-03-10,3,25.4,5,15,5.08",
		"given twice":      strings.Repeat("date,rain_mm,temp_c,snow_cm\n2024-03-10,25.4,10,5.08\n", 2),
		"NOAA standard":    noaaHead + "USW00094728,2024-03-10,1.00,2.0,9.0,59,41",
		"NOAA metric":      noaaHead + "USW00094728,2024-03-10,25.4,50.8,229.0,15.0,5.0",
		"Open-Meteo, days": openMeteoHead + "time,temperature_2m (°F)\n2024-03-10T00:00,3\n\ntime,precipitation_sum (inch),temperature_2m_mean (°F),snowfall_sum (inch)\n2024-03-10,1,50,2",
	} {
		if got := brief(text); got != "03-10 00:00 23 25.4 10 5.08" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestWhatEachSourceMeans(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"missing is not dry": {"date,rain_mm,temp_c\n2024-01-04,T,-9999\n2024-01-01,,3\n2024-01-02,NA,", "01-01 00:00 24 NaN 3 NaN | 01-04 00:00 24 0 NaN NaN"},
		"own hours":          {"time,rain_mm\n2024-11-03 01:00,1\n2024-11-03 01:00,2\n2024-11-03 02:00,3", "11-03 01:00 1 1 NaN NaN | 11-03 01:00 1 2 NaN NaN | 11-03 02:00 1 3 NaN NaN"},
		"hours in UTC":       {"time_utc,rain_mm\n2024-07-01 12:00,1", "07-01 08:00 1 1 NaN NaN"},
		"days at midnight":   {"date,rain_mm\n2024-07-01T00:00:00Z,1\n2024-07-02T00:00:00Z,2", "07-01 00:00 24 1 NaN NaN | 07-02 00:00 24 2 NaN NaN"},
		"summer's midnight":  {"date,rain_mm\n2024-01-01T04:00:00Z,1\n2024-01-02T04:00:00Z,2", "01-01 00:00 24 1 NaN NaN | 01-02 00:00 24 2 NaN NaN"},
		"Open-Meteo: one offset, and the hour before": {
			openMeteoHead + "time,precipitation (mm)\n2024-01-05T12:15,9\n\ntime,precipitation (mm),snow_depth (m)\n2024-01-05T12:00,1.5,0.2\n\ntime,precipitation_sum (mm)\n2024-01-05,7",
			"01-05 10:00 1 1.5 NaN NaN",
		},
		"Open-Meteo's JSON": {
			`{"latitude":40.7,"longitude":-74,"utc_offset_seconds":0,"hourly_units":{"time":"unixtime","precipitation":"inch","temperature_2m":"°F"},
			"hourly":{"time":[1704456000,1704459600],"precipitation":[0.5,null],"temperature_2m":[32,50]}}`,
			"01-05 06:00 1 12.7 0 NaN | 01-05 07:00 1 NaN 10 NaN",
		},
		"Open-Meteo's days in GMT": {
			`{"latitude":40.7,"longitude":-74,"daily_units":{"rain_sum":"mm"},"daily":{"time":["2024-01-05"],"rain_sum":[2]}}`,
			"01-05 00:00 24 2 NaN NaN | its days are 5 hours off the city's, and are taken as the city's; a file by the hour or in local days fits better",
		},
		"GHCN in tenths": {noaaHead + `USW00094728,2024-01-05,"  254","   51","  229","  150","   50"`, "01-05 00:00 24 25.4 10 5.1"},
		"GHCN by element": {
			"USW00094728,20240105,TMAX,150,,,W,\nUSW00094728,20240105,TMIN,50,,,W,\nUSW00094728,20240105,PRCP,0,T,,W,\nUSW00094728,20240105,SNOW,900,,I,W,",
			"01-05 00:00 24 0 10 NaN | values that NOAA marks as doubtful are taken as unknown: 1",
		},
		"GSOD": {
			"STATION,DATE,TEMP,PRCP,PRCP_ATTRIBUTES,FRSHTT\n7250,2024-01-05,50.0,0.50,G,0\n7250,2024-01-06,9999.9,99.99,,0\n7250,2024-01-07,32.0,0.00,I,0",
			"01-05 00:00 24 12.7 10 NaN | 01-07 00:00 24 NaN 0 NaN | values that NOAA marks as doubtful are taken as unknown: 2",
		},
		"LCD: routine reports, in standard time": {
			"STATION,DATE,REPORT_TYPE,HourlyDryBulbTemperature,HourlyPrecipitation,DailyPrecipitation\n1,2024-07-01T12:15:00,FM-15,70,0.10,\n" +
				"1,2024-07-01T12:51:00,FM-15,68,0.50,\n1,2024-07-01T12:58:00,FM-16,68,0.01,\n1,2024-07-01T13:51:00,FM-15,50s,T,\n1,2024-07-01T23:59:00,SOD  ,,,0.50",
			"07-01 13:00 1 12.7 20 NaN | 07-01 14:00 1 0 NaN NaN | values that NOAA marks as doubtful are taken as unknown: 1",
		},
		"the nearest full station": {
			"STATION,LATITUDE,LONGITUDE,DATE,PRCP\nA,40.75,-74,2024-01-05,\nB,41,-74,2024-01-05,2.0\nC,40.84,-74,2024-01-05,3.0\nD,50,-74,2024-01-05,4.0",
			`01-05 00:00 24 3 NaN NaN | of its 4 stations, "C" is used, 10 km from the centre`,
		},
		"Meteostat's hours": {"year,month,day,hour,temp,temp_source,prcp,prcp_source,snow\n2024,1,5,12,3.5,metar,1.2,metar,2", "01-05 06:00 1 1.2 3.5 2"},
		"Meteostat's days":  {"date,tavg,tmin,tmax,prcp,snow,wdir,wspd\n2024-01-05 00:00:00,,1,3,1.2,300,,\n2024-01-06 00:00:00,4,1,3,0,300,,", "01-05 00:00 24 1.2 2 NaN | 01-06 00:00 24 0 4 NaN"},
		"Meteostat, local":  {"time_local,temp,rhum,prcp\n2024-01-05 12:00:00,3.5,80,1.2", "01-05 11:00 1 1.2 3.5 NaN"},
		"Meteostat, bare": {
			"2024-01-05,12,3.5,1,80,1.2,300,,,,,,",
			"01-05 06:00 1 1.2 3.5 NaN | it has no header, and is taken for Meteostat's: date,hour,temp,dwpt,rhum,prcp,snow,wdir,wspd,wpgt,pres,tsun,coco",
		},
	} {
		if got := brief(c.text); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}

// rows makes a file with a row at every step from the start of 2024.
func rows(header string, n int, step time.Duration, cells func(i int) string) string {
	for i := range n {
		header += "\n" + time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(i)*step).Format("2006-01-02 15:04,") + cells(i)
	}
	return header
}

func TestFaultsAndDoubtsAreNamed(t *testing.T) {
	const day = 24 * time.Hour
	always := func(cells string) func(int) string { return func(int) string { return cells } }
	warmestAt := func(hour int) func(int) string {
		return func(i int) string { return fmt.Sprintf("0,%.1f", 5*math.Cos(float64(i-hour)*math.Pi/12)) }
	}
	for text, want := range map[string]string{
		"":                                       "is empty",
		"rain_mm\n1":                             "needs a header",
		"date,rain_mm\n":                         "no row of weather",
		"date,rain_mm,temp_c\n2024-01-05,,1":     "no row gives the rain",
		"date,wind\n2024-01-05,1":                "no column of rain",
		"date,rain,temp\n2024-01-05,1,2":         `rename "rain" to rain_mm, rain_in or, for tenths of a mm, rain_tenths; "temp" to temp_c, temp_f`,
		"date,rain_mm,temp_c\n2024-01-05,1,72":   "line 2: 72 °C cannot be; if that is another unit",
		"date,rain_mm\n2024-01-05,lots":          `line 2: "lots" in the column "rain_mm" is not a number`,
		"date,rain_mm\n2024-01-05,1,5":           "more cells than the header",
		"date,rain_mm\n2024-01-05,1\n20240105,2": "lines 2 and 3 both give the weather of 2024-01-05",
		noaaHead + "A,2024-01-05,0.5,,,50,40\nA,2024-01-06,0,,,50,40":                             `rename "PRCP"`,
		noaaHead + "A,2024-01-05,0,,,50,40":                                                       `rename "PRCP"`,
		noaaHead + "A,2024-01-05,0.50\nB,2024-01-06,0.00":                                         `2 stations, such as "A" and "B"`,
		strings.Replace(openMeteoHead, "-74.0", "74.0", 1) + "time,rain (mm)\n2024-01-05T12:00,1": "another place: 40.70, 74.00 is",
		strings.TrimSpace(openMeteoHead) + "\n1,2,3,0,GMT,GMT\ntime,rain (mm)":                    "several places",
		strings.Repeat(openMeteoHead+"time,rain (mm)\n2024-01-05T12:00,1\n", 2):                   "line 6 starts another download",
		`{"error":true,"reason":"No data"}`:                                                       `Open-Meteo's error: "No data"`,
		`{"hourly":{"time":["2024-01-05T12:00"],"rain":[]}}`:                                      "0 values for 1 times",
		`{"hourly":{"time":[`:                                      "truncated",
		rows("time,rain_mm", 9, 15*time.Minute, always("1")):       "15 minutes apart",
		rows("time,rain_mm", 9, 3*time.Hour, always("1")):          "3 hours apart",
		rows("time,rain_mm", 9, 30*day, always("1")):               "30 days apart",
		rows("time,rain_mm", 90, day, always("45")):                "if those are tenths",
		rows("time,rain_mm", 90, day, always("0.25")):              "if those are inches",
		rows("time,rain_mm,temp_c", 200, time.Hour, warmestAt(20)): "warmest around 20:00",
		"time,temp,rhum,prcp\n2024-01-05 12:00:00,3.5,80,1.2":      "01-05 06:00 1 1.2 3.5 NaN | times with no offset are taken as UTC",
	} {
		if got := brief(text); !strings.Contains(got, want) {
			t.Errorf("%.80q: got %.300s, want %s", text, got, want)
		}
	}
	if got := brief(rows("time,rain_mm,temp_c", 200, time.Hour, warmestAt(15))); strings.Contains(got, "warmest") {
		t.Error("a warm afternoon is doubted")
	}
}

func FuzzRead(f *testing.F) {
	f.Add("time,rain_mm,temp_c,snow_cm\n2024-11-03 01:00,1,2,3\n2024-11-03 01:00,2,,T")
	f.Add(openMeteoHead + "time,rain (mm)\n2024-01-05T12:00,1")
	f.Add(`{"latitude":40.7,"longitude":-74,"daily_units":{"rain_sum":"mm"},"daily":{"time":["2024-01-05"],"rain_sum":[2]}}`)
	f.Add("STATION,DATE,REPORT_TYPE,HourlyPrecipitation\n1,2024-07-01T12:15:00,FM-15,0.10")
	f.Add("USW00094728,20240105,PRCP,150,,,W,\n")
	f.Add("year,month,day,hour,prcp,prcp_source\n2024,1,5,12,1.2,metar")
	city := newYork()
	f.Fuzz(func(t *testing.T, text string) {
		if series, _, err := Read(strings.NewReader(text), city); err == nil && (len(series) == 0 || series.Check() != nil) {
			t.Errorf("read %v", series)
		}
	})
}

package holiday

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
)

func date(t *testing.T, text string) (d clock.Date) {
	t.Helper()
	if err := d.UnmarshalText([]byte(text)); err != nil {
		t.Fatal(err)
	}
	return d
}

// The dates are those of each place's own law or custom.
func TestHolidays(t *testing.T) {
	for _, c := range []struct{ code, date, name string }{
		{"MX", "2025-03-17", "Juárez"}, // the third Monday of March, since 2007
		{"MX", "2005-03-21", "Juárez"},
		{"AU-VIC", "2012-04-06", "Good Friday"},
		{"AU-VIC", "2012-11-06", "Melbourne Cup"},
		{"ID", "2024-04-10", "Eid al-Fitr"},
		{"ID", "2024-04-12", "Joint Holiday"},
		{"DE-BY", "2025-01-06", "Epiphany"},
		{"de-by", "2025-08-15", "Assumption"},
		{"DE-BY", "2025-10-03", "Unity"},
		{"DE-BE", "2024-03-08", "Women"},
		{"DE-Augsburg", "2025-08-08", "Peace"},
		{"FR-6AE", "2025-12-26", "Stephen"},
		{"IT-MI", "2023-12-07", "Ambrose"},
		{"GB-SCT", "2025-01-02", "New Year"},
		{"GB-ENG", "2022-09-19", "Funeral"},
		{"GB", "2025-04-21", "Easter Monday"},
		{"CH", "2025-04-18", "Good Friday"},
		{"AU", "2025-06-09", "King's Birthday"},
		{"CA", "2025-10-13", "Thanksgiving"},
		{"CA-QC", "2025-06-24", "John the Baptist"},
		{"US-NY", "2014-10-13", "Columbus"},
		{"US-NY", "2014-11-11", "Veterans"},
		{"US-TX", "2014-10-13", "Columbus"},
		{"US-FL", "2025-02-17", "Washington"},
		{"US-MA", "2013-04-15", "Patriots"},
		{"BR-RJ", "2025-03-04", "Carnival"},
		{"IN-DL", "2025-03-14", "Holi"},
		{"SE", "2025-06-20", "Midsummer Eve"},
		{"CN", "2025-01-29", "Chinese New Year"},
		{"JP", "1990-01-01", "New Year"},
		{"FR", "2060-12-25", "Christmas"},
	} {
		day := date(t, c.date)
		if got := Between(c.code, day, day)[day]; !strings.Contains(got, c.name) {
			t.Errorf("%s in %s is %q, want %s", c.date, c.code, got, c.name)
		}
	}
}

func TestOrdinaryDays(t *testing.T) {
	for why, c := range map[string]struct{ code, date string }{
		"Juárez's day has moved":            {"MX", "2025-03-21"},
		"Berlin has no Epiphany":            {"DE-BE", "2025-01-06"},
		"nor has most of Germany":           {"DE", "2025-01-06"},
		"Sydney works on Cup Day":           {"AU-NSW", "2012-11-06"},
		"as most of Australia does":         {"AU", "2012-11-06"},
		"Scotland has no Easter Monday":     {"GB-SCT", "2025-04-21"},
		"Queensland's King's Day is later":  {"AU-QLD", "2025-06-09"},
		"a Swedish Sunday":                  {"SE", "2025-02-09"},
		"Susan B. Anthony Day shuts no one": {"US-NY", "2024-02-15"},
		"nor does Lyndon Johnson's":         {"US-TX", "2025-08-27"},
		"Chennai works at Holi":             {"IN-TN", "2025-03-14"},
		"no calendar":                       {"none", "2025-01-01"},
		"no code":                           {"", "2025-01-01"},
		"no such part":                      {"DE-XX", "2025-01-01"},
	} {
		if got := Between(c.code, date(t, c.date), date(t, c.date)); len(got) > 0 {
			t.Errorf("%s: got %v", why, got)
		}
	}
}

func TestAHolidayAtTheWeekendIsOnBothDates(t *testing.T) {
	// New Year's Day 2022 was a Saturday, and federal offices closed on the eve.
	got := fmt.Sprint(Between("US", date(t, "2021-12-27"), date(t, "2022-01-17")))
	if want := "map[2021-12-31:New Year's Day (observed) 2022-01-01:New Year's Day 2022-01-17:Martin Luther King Jr. Day]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEveryCalendarIsSound(t *testing.T) {
	const mostInAYear = 50 // fewer than there are Sundays
	if len(countries()) != 250 {
		t.Errorf("%d countries", len(countries()))
	}
	for countryCode, unpack := range countries() {
		for part := range unpack().days {
			code := strings.TrimSuffix(countryCode+"-"+part, "-")
			if err := Validate(code); err != nil {
				t.Error(err)
			}
			if days := len(Between(code, date(t, "2025-01-01"), date(t, "2025-12-31"))); days > mostInAYear {
				t.Errorf("%s has %d holidays in a year", code, days)
			}
			for day, name := range Between(code, math.MinInt32, math.MaxInt32) {
				if strings.ContainsAny(name, ";\n") || strings.Contains(name, "substituted from") {
					t.Fatalf("%s in %s is %q", day, code, name)
				}
			}
		}
		for where, part := range unpack().parts {
			if err := Validate(countryCode + "-" + part); err != nil {
				t.Errorf("%v: %v", where, err)
			}
		}
	}
}

func TestValidate(t *testing.T) {
	for _, code := range []string{"", "none", "NONE", "DE", "de-by", "Au-Vic", "br-sao-paulo-capital"} {
		if err := Validate(code); err != nil {
			t.Errorf("%q: %v", code, err)
		}
	}
	for code, advice := range map[string]string{
		"Germany": "give a country such as DE, a part of one such as DE-BY, or none",
		"-BY":     "give a country such as DE, a part of one such as DE-BY, or none",
		"gb-lon":  "the parts of GB are ENG, NIR, SCT, WLS",
		"GB-":     "the parts of GB are ENG, NIR, SCT, WLS",
		"MX-JAL":  "MX has one calendar, so give MX alone",
	} {
		if got, want := fmt.Sprint(Validate(code)), `no holidays are known for "`+code+`": `+advice; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAt(t *testing.T) {
	for _, c := range []struct {
		name     string
		lat, lon float64
		code     string
	}{
		{"Munich", 48.137, 11.575, "DE-BY"},
		{"Augsburg", 48.369, 10.898, "DE-AUGSBURG"},
		{"Berlin", 52.52, 13.405, "DE-BE"},
		{"Hamburg", 53.55, 9.993, "DE-HH"},
		{"Melbourne", -37.814, 144.963, "AU-VIC"},
		{"Sydney", -33.868, 151.207, "AU-NSW"},
		{"Canberra", -35.281, 149.129, "AU-ACT"},
		{"Boston", 42.36, -71.058, "US-MA"},
		{"Houston", 29.76, -95.37, "US-TX"},
		{"Toronto", 43.653, -79.383, "CA-ON"},
		{"Montreal", 45.502, -73.567, "CA-QC"},
		{"Zurich", 47.377, 8.541, "CH-ZH"},
		{"Madrid", 40.417, -3.704, "ES-MD"},
		{"Barcelona", 41.387, 2.17, "ES-CT"},
		{"Palma", 39.57, 2.65, "ES-IB"},
		{"Murcia", 37.984, -1.128, "ES-MC"},
		{"London", 51.507, -0.128, "GB-ENG"},
		{"Edinburgh", 55.953, -3.188, "GB-SCT"},
		{"Belfast", 54.597, -5.93, "GB-NIR"},
		{"Mumbai", 19.076, 72.878, "IN-MH"},
		{"Hyderabad", 17.385, 78.487, "IN-TS"},
		{"São Paulo", -23.561, -46.656, "BR-SAO-PAULO-CAPITAL"},
		{"Campinas", -22.906, -47.061, "BR-SP"},
		{"Auckland", -36.849, 174.763, "NZ-AUK"},
		{"Gisborne", -38.662, 178.018, "NZ-GIS"},
		{"Timaru", -44.397, 171.255, "NZ-SOUTH-CANTERBURY"},
		{"Metz", 49.119, 6.176, "FR-57"},
		{"Nancy", 48.692, 6.184, "FR"},
		{"Milan", 45.478, 9.227, "IT-MI"},
		{"Rome", 41.89, 12.492, "IT-RM"},
		{"Padua", 45.406, 11.877, "IT-PD"},
		{"Merano", 46.671, 11.16, "IT-BZ"},
		{"Sanremo, which has not Imperia's saint", 43.816, 7.776, "IT"},
		{"Lisbon", 38.722, -9.139, "PT-11"},
		{"Guimarães, which has not Braga's", 41.443, -8.292, "PT"},
		{"San Juan", 18.466, -66.106, "PR"},
		{"Mexico City", 19.433, -99.133, "MX"},
		{"Jakarta", -6.2, 106.845, "ID"},
		{"the Pacific", -45, -130, ""},

		// Beside a border.
		{"Times Square", 40.758, -73.9855, "US-NY"},
		{"Chelsea Piers", 40.7465, -74.0095, "US-NY"},
		{"the Battery", 40.703, -74.016, "US-NY"},
		{"Jersey City", 40.728, -74.07, "US-NJ"},
		{"Newark", 40.736, -74.172, "US-NJ"},
		{"Philadelphia", 39.95, -75.145, "US-PA"},
		{"Washington", 38.89, -77.035, "US-DC"},
		{"Kansas City", 39.1, -94.58, "US-MO"},
		{"Detroit", 42.331, -83.046, "US-MI"},
		{"Windsor", 42.305, -83.02, "CA-ON"},
		{"El Paso", 31.759, -106.488, "US-TX"},
		{"Ottawa", 45.421, -75.697, "CA-ON"},
		{"Gatineau", 45.477, -75.701, "CA-QC"},
		{"Potsdam", 52.396, 13.059, "DE-BB"},
		{"Mainz", 49.999, 8.274, "DE-RP"},
		{"Wiesbaden", 50.082, 8.24, "DE-HE"},
		{"the fields west of Chepstow", 51.655, -2.72, "GB-WLS"},
		{"Mayur Vihar, in Delhi beside Noida", 28.606, 77.294, "IN-DL"},
		{"Strasbourg", 48.582, 7.751, "FR-6AE"},
		{"Kehl", 48.573, 7.815, "DE-BW"},
		{"Geneva", 46.204, 6.143, "CH-GE"},
		{"Basel", 47.558, 7.588, "CH-BS"},
		{"Kuala Lumpur", 3.158, 101.712, "MY-14"},
		{"Petaling Jaya", 3.107, 101.607, "MY-10"},
		{"Johor Bahru", 1.465, 103.76, "MY-01"},
		{"Singapore", 1.29, 103.852, "SG"},
		{"Delhi", 28.632, 77.22, "IN-DL"},
		{"Gurgaon", 28.46, 77.027, "IN-HR"},
		{"Shenzhen", 22.543, 114.058, "CN"},
		{"Hong Kong", 22.3, 114.172, "HK"},
	} {
		if got := At(geo.Point{Lat: c.lat, Lon: c.lon}); got != c.code {
			t.Errorf("%s is in %q, want %q", c.name, got, c.code)
		}
	}
}
